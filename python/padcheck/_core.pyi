"""The C API. A call that gives an outcome judges; any other raises Failure(status, message)."""

from collections.abc import Callable
from typing import Any, Self, TypeAlias, final

from ._kernel import Kernel

# The status, its message, and the report as text and as JSON.
_Outcome: TypeAlias = tuple[int, str, str | None, str | None]
_Arrays: TypeAlias = tuple[Array, ...]
_Inputs: TypeAlias = tuple[Array | str, ...]

VERSION: str
OK: int
WRONG: int
INVALID: int
UNSUPPORTED: int
UNDEFINED: int

class Failure(Exception): ...

@final
class Array:
    def __new__(cls, capsule: object, dtype: str | None = None) -> Self: ...
    @property
    def dtype(self) -> str: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def strides(self) -> tuple[int, ...]: ...
    def bits(self) -> Array: ...
    def storage(self) -> tuple[Array, int]: ...
    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...

def fuzz(
    *,
    kernel: Kernel | None,
    name: str,
    host_command: tuple[str, ...],
    seed: int,
    cases: int,
    seconds: float,
    max_failures: int,
    timeout: float,
    jobs: int,
    math: str | None,
    out: str | None,
    known: str | None,
    junit: str | None,
    replay: str | None,
    takes_ctrl_c: bool,
    elements: int,
) -> tuple[_Outcome, bool]: ...
def serve(open_kernel: Callable[[], Kernel | str], /) -> None: ...
def replay(folder: str, kernel: Kernel, math: str | None, /) -> _Outcome: ...
def describe(problem: str, /) -> tuple[str, str]: ...
def check_space(space: str, /) -> None: ...
def solve(problem: str, inputs: _Arrays, math: str | None, ranges: bool, /) -> _Arrays: ...
def check_problem(
    problem: str,
    actual: Array,
    inputs: _Arrays,
    math: str | None,
    picture: str | None,
    /,
) -> _Outcome: ...
def run(text: str, function: str | None, inputs: _Inputs, /) -> _Arrays: ...
def check(
    text: str,
    function: str | None,
    inputs: _Inputs,
    outputs: _Arrays,
    math: str | None,
    picture: str | None,
    /,
) -> _Outcome: ...
def diff(
    before: str,
    after: str,
    function: str | None,
    inputs: _Inputs,
    seed: int,
    assumptions: tuple[str, ...],
    math: str | None,
    picture: str | None,
    /,
) -> _Outcome: ...
