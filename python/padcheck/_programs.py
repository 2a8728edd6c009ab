"""Running, checking and comparing MLIR."""

from collections.abc import Sequence
from typing import Any

from . import _core
from ._arguments import PathLike, Words, math_text, path_text, word_list
from ._errors import translated
from ._libraries import Like, borrow, library, like_of
from ._reports import Verdict, require_agreement, verdict_of


def _borrow_all(values: Sequence[object]) -> tuple[_core.Array | str, ...]:
    """A Python number becomes a text, which is read with the type of its argument."""
    return tuple(
        str(value).lower() if type(value) in (bool, int, float) else borrow(value)
        for value in values
    )


def run(mlir: str, *inputs: object, function: str | None = None, like: Like | None = None) -> Any:
    """Runs a function on the interpreter, and gives its output, or a tuple of several.

    The outputs are arrays of the library `like`, or else of the first input's.
    """
    lend = library(like or next(filter(None, map(like_of, inputs)), "numpy")).lend
    with translated():
        outputs = tuple(map(lend, _core.run(mlir, function, _borrow_all(inputs))))
    return outputs[0] if len(outputs) == 1 else outputs


def assert_outputs(
    mlir: str,
    actual: object,
    *inputs: object,
    function: str | None = None,
    math: Words = None,
    picture: PathLike | None = None,
) -> Verdict:
    """Raises Mismatch unless `actual`, an array or a tuple, is what the function gives."""
    __tracebackhide__ = True
    outputs = tuple(map(borrow, actual if isinstance(actual, tuple | list) else [actual]))
    with translated():
        outcome = _core.check(
            mlir, function, _borrow_all(inputs), outputs, math_text(math), path_text(picture)
        )
    return require_agreement(verdict_of(*outcome))


def diff(
    before: str,
    after: str,
    *inputs: object,
    function: str | None = None,
    seed: int = 1,
    assume: Words = None,
    math: Words = None,
    picture: PathLike | None = None,
) -> Verdict:
    """Compares two forms of a function, on inputs that padcheck chooses unless they are given.

    The verdict is true if they agree, so write `assert pc.diff(before, after)`.
    """
    with translated():
        outcome = _core.diff(
            before,
            after,
            function,
            _borrow_all(inputs),
            seed,
            word_list(assume),
            math_text(math),
            path_text(picture),
        )
    return verdict_of(*outcome)
