"""padcheck beside Hypothesis with an f64 PyTorch reference, on the tiled convolution of the tests.

Both call the kernel through one wrapper, on one thread, with problems from one space. The first
table has their speed on the kernel with no fault. For the second, each has a minute, in equal shares
for the faults, and stops at its first failure without shrinking. A crash counts as a catch.
"""

# Hypothesis is not among the tools that lint installs.
# mypy: allow-untyped-decorators

import argparse
import ctypes
import math
import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import hypothesis
import padcheck as pc
import torch
import torch.nn.functional as F
from hypothesis import strategies as st
from tiled_faults import ROOT, read_faults
from torch import Tensor

DTYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16, "i8": torch.int8}
CODES = {torch.int8: 1, torch.int32: 3, torch.float16: 6, torch.bfloat16: 7, torch.float32: 8}
CLEAN, CAUGHT = 0, 3  # How a child process ends.
# Hypothesis drops a problem that has more, or a few of them would take all of its time.
MOST_PRODUCTS = 2e7


@dataclass(frozen=True)
class Limits:
    """The most channels and filters in a group, and the longest side of an image."""

    channels: int
    size: int


SPACES = {"small": Limits(16, 16), "real sizes": Limits(2048, 256)}

# ---- The kernel


class TiledTensor(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("dtype", ctypes.c_int), ("strides", ctypes.c_int64 * 5))


class TiledConv(ctypes.Structure):
    _fields_ = (
        ("tensors", TiledTensor * 4),
        ("sizes", ctypes.c_int64 * 16),
        ("zero_points", ctypes.c_int32 * 2),
        ("relu", ctypes.c_bool),
        ("accumulates", ctypes.c_bool),
    )


def load_kernel(path: Path, fault: int, totals: Any) -> Callable[..., None]:
    library = ctypes.CDLL(str(path))
    library.tiled_create.restype = ctypes.c_void_p
    library.tiled_convolve.restype = ctypes.c_bool
    state = ctypes.c_void_p(library.tiled_create(fault))

    def describe(tensor: Tensor, grouped_dim: int, per_group: int) -> tuple[object, ...]:
        strides = tensor.stride()
        group = strides[grouped_dim] * per_group
        return tensor.data_ptr(), CODES[tensor.dtype], (strides[0], group, *strides[1:])

    def convolve(
        p: Any, image: Tensor, filter: Tensor, bias: Tensor | None = None, *, out: Tensor
    ) -> None:
        channels, filters = p.channels_per_group, p.filters_per_group
        tensors = [describe(image, 1, channels), describe(filter, 0, filters)]
        tensors.append(describe(out, 1, filters))
        if bias is not None:
            tensors.append(describe(bias[None], 1, filters))
        sizes = (p.batch, p.groups, channels, filters, *p.size, *p.out_size, *p.window)
        conv = TiledConv(
            tuple(tensors),
            (*sizes, *p.stride, *p.dilation, *p.padding),
            (p.image_zero_point, p.filter_zero_point),
            p.relu,
        )
        start = time.perf_counter()
        if not library.tiled_convolve(state, ctypes.byref(conv)):
            raise MemoryError
        totals.end = time.perf_counter()
        totals.start = totals.start or start
        totals.in_kernel += totals.end - start
        totals.products += out.numel() * channels * p.window[0] * p.window[1]
        totals.calls += 1

    return convolve


class Totals(ctypes.Structure):
    _fields_ = tuple(
        (name, ctypes.c_double)
        for name in ("cases", "calls", "products", "in_kernel", "start", "end")
    )


@dataclass
class Trial:
    kernel: Callable[..., None]
    limits: Limits
    seconds: float
    seed: int
    totals: Any


# ---- padcheck


def try_padcheck(trial: Trial) -> NoReturn:
    space = pc.Conv2d(
        dtype=list(DTYPES),
        batch=pc.between(1, 4),
        groups=pc.between(1, 4),
        channels_per_group=pc.between(1, trial.limits.channels),
        filters_per_group=pc.between(1, trial.limits.channels),
        size=pc.between(1, trial.limits.size),
        window=pc.between(1, 5),
        stride=pc.between(1, 3),
        dilation=pc.between(1, 3),
        padding=pc.between(0, 3),
        **dict.fromkeys(["bias", "relu", "image_zero_point", "filter_zero_point"], "any"),
    )
    options: dict[str, Any] = {"time": trial.seconds, "seed": trial.seed, "max_failures": 1}
    report = pc.fuzz(space, trial.kernel, like="torch", out=None, **options)
    trial.totals.cases = report.cases
    os._exit(CAUGHT if report.findings else CLEAN)


# ---- Hypothesis


def extents(most: int) -> st.SearchStrategy[int]:
    """Small ones, those around the usual tile sizes, and any."""
    edges = [2**power + step for power in range(3, 12) for step in (0, -1, 1)]
    return (
        st.integers(1, 8) | st.sampled_from([n for n in edges if n <= most]) | st.integers(1, most)
    )


@st.composite
def problems(draw: st.DrawFn, limits: Limits) -> SimpleNamespace:
    def pair(each: st.SearchStrategy[int]) -> tuple[int, int]:
        return draw(each), draw(each)

    p = SimpleNamespace(
        dtype=draw(st.sampled_from(list(DTYPES))),
        channels_last=draw(st.booleans()),
        batch=draw(st.integers(1, 4)),
        groups=draw(st.integers(1, 4)),
        channels_per_group=draw(extents(limits.channels)),
        filters_per_group=draw(extents(limits.channels)),
        size=pair(extents(limits.size)),
        window=pair(st.integers(1, 5)),
        stride=pair(st.integers(1, 3)),
        dilation=pair(st.integers(1, 3)),
        padding=pair(st.integers(0, 3)),
        bias=draw(st.booleans()),
        relu=draw(st.booleans()),
        has_infinity=draw(st.booleans()),
        seed=draw(st.integers(0, 2**32)),
    )
    zero_points = st.integers(-128, 127) if p.dtype == "i8" else st.just(0)
    p.image_zero_point, p.filter_zero_point = pair(zero_points)
    p.out_size = tuple(
        (size + 2 * padding - (window - 1) * dilation - 1) // stride + 1
        for size, padding, window, dilation, stride in zip(
            p.size, p.padding, p.window, p.dilation, p.stride
        )
    )
    p.depth = p.channels_per_group * math.prod(p.window)
    outputs = p.batch * p.groups * p.filters_per_group * math.prod(p.out_size)
    hypothesis.assume(min(p.out_size) > 0 and outputs * p.depth <= MOST_PRODUCTS)
    return p


def compare_with_pytorch(kernel: Callable[..., None], p: SimpleNamespace) -> None:
    random = torch.Generator().manual_seed(p.seed)
    layout = torch.channels_last if p.channels_last else torch.contiguous_format
    dtype = DTYPES[p.dtype]
    is_float = dtype.is_floating_point
    sums = dtype if is_float else torch.int32

    def fill(dtype: torch.dtype, *shape: int) -> Tensor:
        if is_float:
            return torch.randn(shape, generator=random).to(dtype)
        return torch.randint(-128, 128, shape, generator=random, dtype=dtype)

    filters = p.groups * p.filters_per_group
    image = fill(dtype, p.batch, p.groups * p.channels_per_group, *p.size).to(memory_format=layout)
    filter = fill(dtype, filters, p.channels_per_group, *p.window).to(memory_format=layout)
    bias = fill(sums, filters) if p.bias else None
    if is_float and p.has_infinity and not p.relu:
        image[0, 0, 0, 0] = math.inf
    out = torch.empty((p.batch, filters, *p.out_size), dtype=sums, memory_format=layout)
    kernel(p, image, filter, bias, out=out.fill_(math.nan if is_float else -12345))

    expected = F.conv2d(
        image.double() - p.image_zero_point,
        filter.double() - p.filter_zero_point,
        None if bias is None else bias.double(),
        *(p.stride, p.padding, p.dilation, p.groups),
    )
    expected = expected.relu() if p.relu else expected
    # The relative tolerances are assert_close's own. Its absolute one fails right deep sums.
    rtol = {"f32": 1.3e-6, "f16": 1e-3, "bf16": 1.6e-2, "i8": 0}[p.dtype]
    atol = 1e-5 * math.sqrt(p.depth) if is_float else 0
    torch.testing.assert_close(out, expected.to(sums), rtol=rtol, atol=atol, equal_nan=True)


def try_hypothesis(trial: Trial) -> NoReturn:
    @hypothesis.seed(trial.seed)
    @hypothesis.settings(
        max_examples=10**9,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(problems(trial.limits))
    def test(p: SimpleNamespace) -> None:
        try:
            compare_with_pytorch(trial.kernel, p)
        except AssertionError:
            os._exit(CAUGHT)
        trial.totals.cases += 1
        if time.perf_counter() - trial.totals.start > trial.seconds:
            os._exit(CLEAN)

    test()
    raise RuntimeError("Hypothesis ran out of examples")


# ---- Side by side

TOOLS = {"padcheck": try_padcheck, "Hypothesis": try_hypothesis}


def run_trial(
    options: argparse.Namespace, tool: str, limits: Limits, fault: int, seconds: float
) -> tuple[bool, Any]:
    """Whether the tool found a failure. It has a process of its own, since faults can crash."""
    context = multiprocessing.get_context("fork")
    totals = context.RawValue(Totals)
    kernel = load_kernel(options.build / "lib/tiled.so", fault, totals)
    trial = Trial(kernel, limits, seconds, options.seed, totals)
    child = context.Process(target=TOOLS[tool], args=(trial,))
    child.start()
    child.join()
    if child.exitcode is None or child.exitcode == 1 or (child.exitcode and not fault):
        sys.exit(f"{tool} failed on fault {fault}, where 0 is none: exit code {child.exitcode}")
    return child.exitcode != CLEAN, totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--speed-seconds", type=float, default=10, help="for each row")
    parser.add_argument("--fault-seconds", type=float, default=60, help="for each tool")
    options = parser.parse_args()
    torch.set_num_threads(1)
    # The first calls load much of PyTorch, which no trial should pay for.
    one = torch.ones(1, 1, 1, 1, dtype=torch.float64)
    torch.testing.assert_close(F.conv2d(one, one), one)

    print("| space | tool | cases a second | products a call | time in the kernel |")
    print("| --- | --- | ---: | ---: | ---: |")
    for space, limits in SPACES.items():
        for tool in TOOLS:
            _, totals = run_trial(options, tool, limits, 0, options.speed_seconds)
            seconds = totals.end - totals.start
            cells = f"{totals.cases / seconds:,.0f} | {totals.products / totals.calls:,.0f}"
            print(f"| {space} | {tool} | {cells} | {totals.in_kernel / seconds:.0%} |", flush=True)

    faults = read_faults()
    share = options.fault_seconds / len(faults)
    print(f"\n| tool | caught of {len(faults)}, in {share:.2f} s each | missed |")
    print("| --- | ---: | --- |")
    for tool in TOOLS:
        missed = [
            fault.name
            for number, fault in enumerate(faults, 1)
            if not run_trial(options, tool, SPACES["real sizes"], number, share)[0]
        ]
        print(f"| {tool} | {len(faults) - len(missed)} | {' '.join(missed)} |", flush=True)


if __name__ == "__main__":
    main()
