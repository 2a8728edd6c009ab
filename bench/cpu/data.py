"""The row on generated data: each kind against the quickest random numbers of the peers."""

import ctypes
from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from library import BenchError, view_of
from settings import Settings
from shapes import NUMPY_TYPES
from table import Case, Row, compared
from timing import PADCHECK, race

TENSORS = [("f32", (2, 14, 14, 16)), ("f32", (16, 56, 56, 64)), ("f16", (16, 56, 56, 64))]


def kinds(module: ctypes.CDLL) -> Iterator[tuple[int, str]]:
    module.bench_kind_name.restype = ctypes.c_char_p
    kind = 0
    while name := module.bench_kind_name(kind):
        yield kind, name.decode()
        kind += 1


def generate(settings: Settings) -> list[Row]:
    module, cases = ctypes.PyDLL(str(settings.build / "lib/libpadcheck_bench_fill.so")), []
    for dtype, shape in TENSORS:
        array = np.zeros(shape, NUMPY_TYPES[dtype])
        view, tensor = ctypes.byref(view_of(array)), torch.from_numpy(array)
        names = {f"{name}, {dtype} {'x'.join(map(str, shape))}": k for k, name in kinds(module)}
        ours = {
            f"{PADCHECK} {name}": partial(module.bench_fill, kind, view)
            for name, kind in names.items()
            if settings.wants(name)
        }
        if not ours:
            continue
        for name, fill in ours.items():
            array[...] = 0
            fill()
            if not array.view(np.uint8).any():
                raise BenchError(f"{name} leaves the tensor as it was")
        peers = {"PyTorch uniform_": tensor.uniform_, "PyTorch normal_": tensor.normal_}
        if dtype == "f32":
            peers["NumPy random"] = partial(settings.random.random, dtype=np.float32, out=array)
        seconds = race(ours | peers, settings.seconds)
        theirs = {name: seconds[name] for name in peers}
        cases += [
            Case(
                name.removeprefix(f"{PADCHECK} "),
                array.size / 1e6,
                theirs | {PADCHECK: seconds[name]},
            )
            for name in ours
        ]
    return [compared("generate each kind of data", "M elements/s", 1, cases)] if cases else []
