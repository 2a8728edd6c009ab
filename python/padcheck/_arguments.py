"""Arguments that several calls take, as the C API wants them."""

import os
from collections.abc import Iterable

PathLike = str | os.PathLike[str]
Words = str | Iterable[str] | None


def path_text(path: PathLike | None) -> str | None:
    return None if path is None else os.fspath(path)


def word_list(words: Words) -> tuple[str, ...]:
    return () if words is None else (words,) if isinstance(words, str) else tuple(words)


def math_text(math: Words) -> str | None:
    return ",".join(word_list(math)) or None
