"""Arrays to and from NumPy, PyTorch, JAX and CuPy. Each is imported only when it is used."""

import importlib
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, Literal

from ._core import Array
from ._dtypes import LIBRARY_NAMES, ML_DTYPES, OWN_NAMES
from ._errors import InvalidInput

Like = Literal["numpy", "torch", "jax", "cupy"]
# Brings a copy on a device back to the memory that it was made from.
Fetch = Callable[[], object]


def _share(array: Any) -> object:
    try:
        return array.__dlpack__(max_version=(1, 1))
    except TypeError:
        return array.__dlpack__()


def to_numpy(array: Array) -> Any:
    import numpy

    if array.dtype not in ML_DTYPES:
        return numpy.from_dlpack(array)
    import ml_dtypes

    return numpy.from_dlpack(array.bits()).view(getattr(ml_dtypes, LIBRARY_NAMES[array.dtype]))


def _from_numpy(value: Any) -> Array:
    import numpy

    array = numpy.asarray(value)
    # DLPack has one byte order, and counts strides in elements.
    if not array.dtype.isnative or any(stride % array.itemsize for stride in array.strides):
        array = array.astype(array.dtype.newbyteorder("="), order="C")
    name = None if array.dtype.isbuiltin == 1 else OWN_NAMES.get(array.dtype.name)
    try:
        if name in ML_DTYPES:
            return Array(_share(array.view(f"u{array.itemsize}")), name)
        return Array(_share(array))
    except BufferError:
        raise TypeError(f"padcheck has no element type {array.dtype}") from None


class Library:
    """NumPy; and what any other library has to provide."""

    name: Like = "numpy"

    def __init__(self) -> None:
        self.module: Any = importlib.import_module(self.name)

    def check_device(self, device: str | None) -> None:
        if device is not None:
            raise InvalidInput('NumPy has no devices; give like="torch", "jax" or "cupy"')

    def borrow(self, value: Any) -> Array:
        """The value in host memory, without a copy if it is there."""
        return _from_numpy(value)

    def lend(self, array: Array) -> Any:
        """One of the library's arrays, in its usual place."""
        return to_numpy(array)

    def place(self, operand: Array, device: str | None) -> tuple[Any, Fetch | None]:
        """A kernel's operand on the device, with its strides and all that lies around it."""
        return self.lend(operand), None


class Torch(Library):
    name: Like = "torch"

    def check_device(self, device: str | None) -> None:
        if device is not None:
            self.module.empty(1, device=device).cpu()

    def borrow(self, value: Any) -> Array:
        # A lazy negation is only a flag, which DLPack would lose.
        if value.requires_grad or value.is_neg() or not value.is_cpu:
            value = value.detach().resolve_neg().cpu()
        return Array(self.module.utils.dlpack.to_dlpack(value))

    def lend(self, array: Array) -> Any:
        return self.module.from_dlpack(array.__dlpack__())

    def place(self, operand: Array, device: str | None) -> tuple[Any, Fetch | None]:
        if device is None:
            return self.lend(operand), None
        storage, offset = operand.storage()
        host = self.lend(storage)
        copy = host.to(device, copy=True)
        # The kernel may ask for the operand's gradient, which a view cannot be asked for.
        tensor = copy.as_strided(operand.shape, operand.strides, offset).detach()
        return tensor, lambda: host.copy_(copy)


class Jax(Library):
    """Its arrays have no strides and cannot be changed."""

    name: Like = "jax"

    def check_device(self, device: str | None) -> None:
        self._find(device)

    def _find(self, device: str | None) -> Any:
        if device is None:
            return None
        platform, _, index = device.partition(":")
        return self.module.devices(platform)[int(index or 0)]

    def lend(self, array: Array) -> Any:
        return self.place(array, None)[0]

    def place(self, operand: Array, device: str | None) -> tuple[Any, Fetch | None]:
        host = to_numpy(operand)
        copy = self.module.device_put(host, self._find(device))
        if copy.dtype != host.dtype:
            raise InvalidInput(f"JAX turns {host.dtype} into {copy.dtype} without jax_enable_x64")
        return copy, None


class CuPy(Library):
    name: Like = "cupy"

    def check_device(self, device: str | None) -> None:
        if device not in (None, "cuda"):
            raise InvalidInput(f"CuPy's arrays are on its current device, not on {device!r}")
        self.module.cuda.Device().synchronize()

    def borrow(self, value: Any) -> Array:
        return _from_numpy(value.get())

    def lend(self, array: Array) -> Any:
        return self.module.asarray(to_numpy(array))

    def place(self, operand: Array, device: str | None) -> tuple[Any, Fetch | None]:
        storage, offset = operand.storage()
        host = to_numpy(storage)
        copy = self.module.asarray(host)
        strides = tuple(stride * host.itemsize for stride in operand.strides)
        view = self.module.ndarray(operand.shape, host.dtype, copy[offset:].data, strides)
        return view, lambda: copy.get(out=host)


_LIBRARIES = {kind.name: kind for kind in (Library, Torch, Jax, CuPy)}


@cache
def library(like: Like) -> Library:
    if like not in _LIBRARIES:
        raise InvalidInput(f"like is one of {', '.join(map(repr, _LIBRARIES))}; not {like!r}")
    return _LIBRARIES[like]()


def like_of(value: object) -> Like | None:
    """Whose array it is."""
    classes: dict[Like, str] = {
        "torch": "Tensor",
        "numpy": "ndarray",
        "jax": "Array",
        "cupy": "ndarray",
    }
    for like, name in classes.items():
        if isinstance(value, getattr(sys.modules.get(like), name, ())):
            return like
    return None


def borrow(value: object) -> Array:
    """An array of any library that has DLPack, or a scalar of NumPy's."""
    if like := like_of(value):
        return library(like).borrow(value)
    if hasattr(value, "__dlpack__"):
        return Array(_share(value))
    if hasattr(value, "__array_interface__"):
        return _from_numpy(value)
    raise TypeError(f"{type(value).__name__} is not an array")
