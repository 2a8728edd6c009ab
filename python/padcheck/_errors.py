"""What padcheck raises."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from . import _core

if TYPE_CHECKING:
    from ._reports import Report, Verdict


class Error(Exception):
    """There is no verdict."""

    __module__ = "padcheck"


class InvalidInput(Error, ValueError):
    """An argument, a space or a program is malformed."""

    __module__ = "padcheck"


class UndefinedBehaviour(Error):
    """The program has undefined behaviour on these inputs."""

    __module__ = "padcheck"


class CannotJudge(Error):
    """Nothing was found wrong, but there is too little evidence to pass."""

    __module__ = "padcheck"
    report: "Report | None" = None


class Mismatch(AssertionError):
    """A result is wrong."""

    __module__ = "padcheck"
    verdict: "Verdict"


def error_for(status: int, message: str) -> Error:
    kinds = {_core.INVALID: InvalidInput, _core.UNDEFINED: UndefinedBehaviour}
    return kinds.get(status, CannotJudge)(message)


@contextmanager
def translated() -> Iterator[None]:
    """Turns a failure of the C API into one of the errors above."""
    try:
        yield
    except _core.Failure as failure:
        raise error_for(*failure.args) from None
