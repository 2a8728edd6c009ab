"""The rows on the Python package. Each call parses its program and allocates its result."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import padcheck
import pooling
import torch
from gathers import Gather, bits
from library import BenchError
from movement import SMALL_AND_LARGE, evaluators, random_source
from settings import Settings
from table import Case, Row, compared
from timing import PADCHECK, Call, race

# Type, batch, channels, image size and filters, of a 3x3 convolution with padding.
CONVS = [
    (torch.float32, 1, 4, 8, 8),
    (torch.float32, 2, 64, 56, 64),
    (torch.bfloat16, 8, 96, 28, 160),
]


def run_case(settings: Settings, gather: Gather) -> Case:
    """The peers keep their views and their result from call to call."""
    source = random_source(gather, settings.random)
    expected = np.empty(gather.result_shape, source.dtype)
    ours, peers = partial(padcheck.run, gather.text, source), evaluators(gather, source, expected)
    seconds = race({PADCHECK: ours} | peers, settings.seconds)
    if not np.array_equal(bits(ours()), bits(expected)):
        raise BenchError(f"{gather.name}: the peers and padcheck disagree")
    return Case(gather.name, expected.nbytes / 1e9, seconds)


def run(settings: Settings) -> list[Row]:
    cases = [run_case(settings, each) for each in SMALL_AND_LARGE if settings.wants(each.name)]
    return [compared("Python: `run`", "GB/s", 1, cases)] if cases else []


def conv_case(settings: Settings, name: str, image: torch.Tensor, weights: torch.Tensor) -> Case:
    def reference() -> torch.Tensor:
        return torch.conv2d(image.double(), weights.double(), padding=1).to(image.dtype)

    actual = torch.conv2d(image.float(), weights.float(), padding=1).to(image.dtype)
    contenders: dict[str, Call] = {
        PADCHECK: partial(padcheck.assert_conv, actual, image, weights, padding=1),
        "PyTorch f64, assert_close": lambda: torch.testing.assert_close(
            actual, reference(), atol=1e-3, rtol=2 * torch.finfo(image.dtype).eps
        ),
    }
    return Case(
        name, 2e-9 * actual.numel() * weights[0].numel(), race(contenders, settings.seconds)
    )


def assert_conv(settings: Settings) -> list[Row]:
    draws: dict[str, Callable[..., Any]] = {
        "small integers": partial(settings.random.integers, -3, 4),
        "normal data": partial(settings.random.normal, 0, 1),
    }
    rows = []
    for data, draw in draws.items():
        cases = []
        for dtype, batch, channels, size, filters in CONVS:
            name = f"{dtype} n{batch} c{channels} hw{size} p1 k3 s1 f{filters}"
            shapes = ((batch, channels, size, size), (filters, channels, 3, 3))
            if settings.wants(name):
                image, weights = (torch.from_numpy(draw(shape)).to(dtype) for shape in shapes)
                cases.append(conv_case(settings, name, image, weights))
        rows += [compared(f"Python: `assert_conv`, {data}", "GFLOP/s", 1, cases)] if cases else []
    return rows


def result_case(settings: Settings, problem: pooling.Problem) -> Case:
    source = pooling.draw_source(problem, settings.random)
    reference = problem.pytorch(source)
    actual = reference()
    contenders: dict[str, Call] = {
        PADCHECK: partial(padcheck.assert_result, problem.text, actual, source),
        "PyTorch assert_close": lambda: torch.testing.assert_close(actual, reference()),
    }
    seconds = race(contenders, settings.seconds / 3)
    return Case(problem.name, (source.nbytes + actual.nbytes) / 1e9, seconds)


def assert_result(settings: Settings) -> list[Row]:
    cases = [result_case(settings, each) for each in pooling.BUILT_IN if settings.wants(each.name)]
    work = "Python: `assert_result` on pooling, col2im and pad"
    return [compared(work, "GB/s", 1, cases)] if cases else []
