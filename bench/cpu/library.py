"""padcheck's C API through ctypes, on NumPy arrays."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from numpy.typing import NDArray

Array = NDArray[Any]

MAX_RANK = 12  # PC_MAX_RANK
OK, WRONG = 0, 1
# pc_dtype, as far as NumPy has the types. bf16 is held as its bits.
DTYPES = {"int8": 1, "int16": 2, "int32": 3, "int64": 4, "float16": 6, "float32": 8, "float64": 9}
DTYPES["uint16"] = 7
Extents = ctypes.c_int64 * MAX_RANK


class View(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_int),
        ("rank", ctypes.c_int),
        ("shape", Extents),
        ("strides", Extents),
    )


class Tensor(ctypes.Structure):
    _fields_ = (("view", View), ("storage", ctypes.c_void_p))


class Diag(ctypes.Structure):
    _fields_ = (("line", ctypes.c_int), ("column", ctypes.c_int), ("message", ctypes.c_char * 1024))


class BenchError(Exception):
    """Something failed or disagreed, so there is no figure to give."""


def view_of(array: Array) -> View:
    strides = [stride // array.itemsize for stride in array.strides]
    dtype = DTYPES[array.dtype.name]
    return View(array.ctypes.data, dtype, array.ndim, Extents(*array.shape), Extents(*strides))


def borrow(arrays: Sequence[Array]) -> object:
    return ctypes.byref((Tensor * len(arrays))(*(Tensor(view_of(array)) for array in arrays)))


@dataclass
class Program:
    """A parsed module's main function. The calls that it gives do nothing but enter the library;
    the arrays must outlive them."""

    api: ctypes.CDLL
    handle: ctypes.c_void_p
    function: ctypes.c_void_p

    def runner(self, inputs: Sequence[Array], outputs: Sequence[Array]) -> Callable[[], None]:
        """pc_run_to()"""
        diag, run = Diag(), self.api.pc_run_to
        views = ctypes.byref((View * len(outputs))(*map(view_of, outputs)))
        arguments = (self.function, None, borrow(inputs), len(inputs), views, len(outputs), None)
        arguments_and_diag = (*arguments, ctypes.byref(diag))

        def call() -> None:
            if run(*arguments_and_diag) != OK:
                raise BenchError(diag.message.decode())

        return call

    def checker(self, inputs: Sequence[Array], actual: Sequence[Array]) -> Callable[[], bool]:
        """pc_check(); the call says whether `actual` is right."""
        diag, check = Diag(), self.api.pc_check
        tensors = (borrow(inputs), len(inputs), borrow(actual), len(actual))
        arguments = (self.function, *tensors, None, ctypes.byref(diag))

        def call() -> bool:
            status: int = check(*arguments)
            if status > WRONG:
                raise BenchError(diag.message.decode())
            return status == OK

        return call

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.api.pc_program_free(self.handle)


class Library:
    def __init__(self, path: Path) -> None:
        # This kind keeps Python's lock during a call, which makes the call cheaper.
        self.api = ctypes.PyDLL(str(path))

    def instruction_set(self) -> str:
        self.api.pc_instruction_set.restype = ctypes.c_char_p
        return str(self.api.pc_instruction_set().decode())

    def parse(self, text: str) -> Program:
        """For a `with` statement, which frees the program."""
        handle, function, diag, data = ctypes.c_void_p(), ctypes.c_void_p(), Diag(), text.encode()
        if self.api.pc_program_parse(
            b"bench", data, ctypes.c_size_t(len(data)), ctypes.byref(handle), ctypes.byref(diag)
        ) or self.api.pc_program_function(handle, None, ctypes.byref(function), ctypes.byref(diag)):
            raise BenchError(diag.message.decode())
        return Program(self.api, handle, function)
