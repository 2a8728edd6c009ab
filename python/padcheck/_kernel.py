"""A user's function, as the C API calls it."""

import copy
import ctypes
import functools
import inspect
import json
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._errors import InvalidInput
from ._libraries import Like, borrow, library
from ._problem import Problem
from ._settings import Setting, entered

Function = Callable[..., object]
# A result, or else a status and why.
Answer = _core.Array | tuple[int, str]

# A message of the C API has room for about this much.
_MOST_CHARACTERS = 880


def name_of(function: Function) -> str:
    while isinstance(function, functools.partial):
        function = function.func
    return str(getattr(function, "__name__", type(function).__name__))


def takes_output(function: Function) -> bool:
    try:
        parameter = inspect.signature(function).parameters.get("out")
    except ValueError:
        return False
    return parameter is not None


def _describe_exception(error: BaseException) -> str:
    """What was raised, and as many of the innermost frames as fit."""
    text = "the kernel raised " + "".join(traceback.format_exception_only(error)).strip()
    text = text[: _MOST_CHARACTERS // 2]
    frames: list[str] = []
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename == __file__:
            continue
        lines = (
            f'\n  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n    {frame.line}'
        )
        if len(text) + sum(map(len, frames)) + len(lines) > _MOST_CHARACTERS:
            break
        frames.insert(0, lines.rstrip())
    return text + "".join(frames)


def _printable(text: str) -> str:
    return text.replace("\0", " ").encode("ascii", "backslashreplace").decode()


@functools.lru_cache(maxsize=1)
def _parse_problem(fields: str) -> Problem:
    """A case runs its problem more than once."""
    return Problem(json.loads(fields))


def _check_result(p: Problem, result: _core.Array) -> Answer:
    dtype = getattr(p, "output_dtype", p.dtype)
    name = p.output.removeprefix("d_")
    shape = (p.out_channels,) if name == "bias" else getattr(p, f"{name}_shape")
    if result.shape != shape:
        return _core.WRONG, f"the {p.output} should have the shape {shape}, not {result.shape}"
    if result.dtype != dtype:
        return _core.WRONG, f"the {p.output} should have the type {dtype}, not {result.dtype}"
    return result


@dataclass
class Kernel:
    """The extension reads `name`, `space`, `place`, `takes_output` and `overread`."""

    function: Function
    space: str
    like: Like = "numpy"
    device: str | None = None
    settings: tuple[Setting, ...] = ()
    takes_output: bool = False
    overread: int = 0
    _contexts: tuple[Setting, ...] = field(init=False)
    _busy_thread: int | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self._contexts = tuple(each for each in self.settings if each.kind == "context")

    @property
    def name(self) -> str:
        return name_of(self.function)

    @property
    def place(self) -> str:
        return f"{self.like} on {self.device}" if self.device else self.like

    def __call__(self, fields: str, *operands: _core.Array) -> Answer:
        self._busy_thread = threading.get_ident()
        try:
            if self._contexts:
                with entered(self._contexts):
                    return self._answer(fields, operands)
            return self._answer(fields, operands)
        finally:
            self._busy_thread = None

    def cancel(self) -> None:
        """Ends a call that was left behind, as soon as that runs Python code."""
        if thread := self._busy_thread:
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))

    def _answer(self, fields: str, operands: tuple[_core.Array, ...]) -> Answer:
        problem = _parse_problem(fields)
        place = library(self.like).place
        try:
            placed = [place(operand, self.device) for operand in operands]
        except InvalidInput as error:
            return _core.INVALID, str(error)
        try:
            # The kernel may change its `p`.
            result = self._run(copy.copy(problem), [array for array, _ in placed])
            # A fault on a device shows only now.
            for _, fetch in placed:
                if fetch:
                    fetch()
        except NotImplementedError as error:
            return _core.UNSUPPORTED, _printable(str(error) or "the kernel declined")
        except BaseException as error:  # noqa: BLE001
            return _core.WRONG, _printable(_describe_exception(error))
        if result is None and self.takes_output:
            return operands[-1]
        if result is None:
            return _core.WRONG, "the kernel returned None"
        if isinstance(result, str):
            return _core.WRONG, _printable(result)
        return _check_result(problem, result)

    def _run(self, p: Problem, arrays: list[Any]) -> _core.Array | str | None:
        """Gives the result, or why what the kernel returned is none."""
        if self.takes_output:
            result = self.function(p, *arrays[:-1], out=arrays[-1])
        else:
            result = self.function(p, *arrays)
        if result is NotImplemented:
            raise NotImplementedError
        try:
            return None if result is None else borrow(result)
        except (TypeError, NotImplementedError) as error:
            return f"the kernel's result cannot be used: {error}"
