"""Runs programs through libpadcheck's pc_run. The C types are those of bench/cpu/library.py."""

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from library import Array, Diag, Extents, Tensor, View

PC_OK, PC_UNDEFINED = 0, 6
# In the order of pc_dtype. A bf16 is held as its bits.
STORAGE = {
    "i1": "u1",
    "i8": "i1",
    "i16": "i2",
    "i32": "i4",
    "i64": "i8",
    "index": "i8",
    "f16": "f2",
    "bf16": "u2",
    "f32": "f4",
    "f64": "f8",
}
ELEMENTS = list(STORAGE)


class Limits(ctypes.Structure):
    _fields_ = [(name, c_int64) for name in ("rank", "nesting", "tensor", "memory", "steps")]


@dataclass(frozen=True)
class Value:
    element: str
    array: Array


class Refused(Exception):
    """padcheck cannot read the program, or a run met a limit."""


class Undefined(Exception):
    """A run had undefined behaviour, or gave an undefined element."""


def borrowed(value: Value) -> Tensor:
    array = value.array
    strides = [int(np.prod(array.shape[dim + 1 :])) for dim in range(array.ndim)]
    element = ELEMENTS.index(value.element)
    return Tensor(
        View(array.ctypes.data, element, array.ndim, Extents(*array.shape), Extents(*strides))
    )


def copied(view: View) -> Array:
    element = ELEMENTS[view.dtype]
    array = np.empty(view.shape[: view.rank], STORAGE[element])
    if array.size:
        ctypes.memmove(array.ctypes.data, view.data, array.nbytes)
    return (array.astype("u4") << 16).view("f4") if element == "bf16" else array


class Library:
    def __init__(self, path: Path) -> None:
        self.c = ctypes.CDLL(str(path))
        self.c.pc_tensor_count_undefined.restype = c_int64

    def limit(self, steps: int) -> None:
        limits = Limits()
        self.c.pc_get_limits(byref(limits))
        limits.steps, limits.tensor = steps, 64 << 20
        if self.c.pc_set_limits(byref(limits), byref(Diag())) != PC_OK:
            raise RuntimeError("pc_set_limits failed")


class Function:
    def __init__(self, library: Library, text: str, name: str) -> None:
        self.c, self.program, self.function = library.c, c_void_p(), c_void_p()
        diag, data = Diag(), text.encode()
        if self.c.pc_program_parse(
            b"program", data, c_size_t(len(data)), byref(self.program), byref(diag)
        ) or self.c.pc_program_function(
            self.program, name.encode(), byref(self.function), byref(diag)
        ):
            raise Refused(diag.message.decode())
        self.output_count: int = self.c.pc_function_output_count(self.function)

    def __del__(self) -> None:
        if self.program:
            self.c.pc_program_free(self.program)

    def run(self, values: Sequence[Value], wanted: int) -> list[Array]:
        """The first `wanted` outputs."""
        inputs = (Tensor * len(values))(*map(borrowed, values))
        outputs, diag = (Tensor * self.output_count)(), Diag()
        status = self.c.pc_run(self.function, None, inputs, len(values), outputs, None, byref(diag))
        if status != PC_OK:
            message = diag.message.decode().split("\n")[0]
            raise Undefined(message) if status == PC_UNDEFINED else Refused(message)
        try:
            if any(self.c.pc_tensor_count_undefined(byref(t), None) for t in outputs[:wanted]):
                raise Undefined("an undefined element")
            return [copied(tensor.view) for tensor in outputs[:wanted]]
        finally:
            for tensor in outputs:
                self.c.pc_tensor_release(byref(tensor))
