"""The process in which an isolated kernel runs, and getting the kernel there."""

import faulthandler
import importlib.util
import io
import os
import pickle
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from . import _core
from ._errors import InvalidInput
from ._kernel import Kernel
from ._libraries import library

_START = """import pickle, sys
with open(sys.argv[1], "rb") as file:
    sys.path[:], modules, kernel = pickle.load(file)
from padcheck._host import serve
serve(modules, kernel)"""


def _unwrap(module: str, name: str) -> Any:
    return attrgetter(f"{name}.__wrapped__")(importlib.import_module(module))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the files of the modules that it refers to, since pytest's are not on sys.path."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: dict[str, str] = {}

    def reducer_override(self, value: object) -> Any:
        # Some of PyTorch's modules are objects of classes of their own.
        if isinstance(value, ModuleType) and type(value) is not ModuleType:
            for name, each in list(sys.modules.items()):
                if each is value:
                    return importlib.import_module, (name,)
        if not isinstance(value, FunctionType | type) or value.__module__ == "__main__":
            return super().reducer_override(value)
        module = sys.modules.get(value.__module__)
        if path := getattr(module, "__file__", None):
            self.modules[value.__module__] = path
        # Else a decorated function is sent with its globals, which may be libraries or handles.
        name = value.__qualname__
        named = getattr(module, name, None)
        if named is not value and getattr(named, "__wrapped__", None) is value:
            return _unwrap, (value.__module__, name)
        return super().reducer_override(value)


@contextmanager
def host_command(kernel: Kernel) -> Iterator[tuple[str, ...]]:
    """A command that serves the kernel, for as long as the context lasts."""
    pickled = io.BytesIO()
    pickler = _Pickler(pickled)
    try:
        pickler.dump(kernel)
    except (pickle.PicklingError, TypeError, ValueError, AttributeError) as error:
        raise InvalidInput(
            f"{kernel.name} cannot be sent to another process: {error}. "
            "Define it at the top level of a module that can be imported."
        ) from error
    with TemporaryDirectory(prefix="padcheck-") as folder:
        path = Path(folder, "kernel.pickle")
        path.write_bytes(pickle.dumps((sys.path, pickler.modules, pickled.getvalue())))
        yield sys.executable, "-c", _START, str(path)


def _import_file(name: str, path: str) -> None:
    try:
        if name in sys.modules or importlib.util.find_spec(name):
            return
    except ImportError:
        pass
    spec = importlib.util.spec_from_file_location(name, path)
    if spec and spec.loader:
        # Pickle imports the packages too.
        for end in (index for index, letter in enumerate(name) if letter == "."):
            sys.modules.setdefault(name[:end], ModuleType(name[:end]))
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


def _load(modules: dict[str, str], pickled: bytes) -> Kernel:
    for name, path in modules.items():
        _import_file(name, path)
    kernel: Kernel = pickle.loads(pickled)
    library(kernel.like)
    return kernel


def _describe(error: Exception) -> str:
    reason = traceback.format_exception_only(error)[-1].strip()
    return f"the kernel cannot be loaded in its own process: {reason}"


def _open(kernel: Kernel | str) -> Kernel | str:
    """Runs in each copy of the host. A setting may start threads, after which none can be made."""
    try:
        for setting in () if isinstance(kernel, str) else kernel.settings:
            if setting.kind != "context":
                setting.apply()
    except Exception as error:  # noqa: BLE001
        return _describe(error)
    return kernel


def serve(modules: dict[str, str], pickled: bytes) -> None:
    kernel: Kernel | str
    try:
        kernel = _load(modules, pickled)
    except Exception as error:  # noqa: BLE001
        kernel = _describe(error)
    # Its dump would hide the last line that the kernel printed.
    faulthandler.disable()
    _core.serve(lambda: _open(kernel))
    os._exit(0)
