"""The row that evaluates pooling, col2im and the modes of pad."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
import torch.nn.functional as F
from library import Array, BenchError
from settings import Settings
from table import Case, Row, compared
from timing import PADCHECK, race

TYPES = {
    "i8": torch.int8,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
}


@dataclass
class Problem:
    op: str
    layout: str
    dtype: str
    batch: int
    channels: int
    size: int
    window: int = 1
    stride: int = 1
    padding: int = 0
    mode: str = ""

    @property
    def name(self) -> str:
        windows = "" if self.mode else f" k{self.window} s{self.stride}"
        shape = f"{self.batch}x{self.channels}x{self.size}x{self.size}"
        return f"{self.mode or self.op} {self.layout} {self.dtype} {shape}{windows} p{self.padding}"

    @property
    def text(self) -> str:
        own = f"mode={self.mode}" if self.mode else f"window={self.window} stride={self.stride}"
        return (
            f"{self.op}2d layout={self.layout} dtype={self.dtype} batch={self.batch} "
            f"in_channels={self.channels} size={self.size} padding={self.padding} {own}"
        )

    def pytorch(self, source: torch.Tensor) -> Callable[[], torch.Tensor]:
        steps = {"stride": self.stride, "padding": self.padding}
        if self.op == "pad":
            return partial(F.pad, source, [self.padding] * 4, self.mode)
        if self.op == "col2im":
            return partial(F.fold, source, self.size, self.window, 1, self.padding, self.stride)
        if self.op == "avg_pool":
            return partial(F.avg_pool2d, source, self.window, count_include_pad=False, **steps)
        return partial(F.max_pool2d, source, self.window, **steps)


BUILT_IN = [
    Problem("max_pool", "NHWC", "f32", 1, 4, 8, 3, 2, 1),
    Problem("max_pool", "NHWC", "f32", 2, 64, 112, 3, 2, 1),
    Problem("max_pool", "NHWC", "bf16", 2, 256, 56, 2, 2),
    Problem("max_pool", "NCHW", "i8", 2, 512, 20, 5, 1, 2),
    Problem("max_pool", "NCHW", "f32", 2, 64, 112, 3, 2, 1),
    Problem("max_pool", "NCHW", "f16", 2, 832, 7, 3, 1, 1),
    Problem("avg_pool", "NHWC", "f32", 1, 4, 8, 3, 1, 1),
    Problem("avg_pool", "NHWC", "f32", 2, 288, 35, 3, 1, 1),
    Problem("avg_pool", "NHWC", "bf16", 2, 128, 56, 2, 2),
    Problem("avg_pool", "NHWC", "f32", 8, 2048, 7, 7),
    Problem("avg_pool", "NCHW", "f32", 2, 288, 35, 3, 1, 1),
    Problem("avg_pool", "NCHW", "f16", 8, 2048, 7, 7),
    Problem("col2im", "NCHW", "f32", 1, 4, 8, 3, 1, 1),
    Problem("col2im", "NCHW", "f32", 2, 64, 56, 3, 1, 1),
    Problem("col2im", "NCHW", "bf16", 2, 128, 56, 3, 2, 1),
    Problem("col2im", "NCHW", "f32", 2, 3, 224, 16, 16),
    Problem("pad", "NCHW", "f32", 1, 4, 8, padding=1, mode="reflect"),
    Problem("pad", "NCHW", "f32", 2, 64, 128, padding=3, mode="reflect"),
    Problem("pad", "NHWC", "f16", 2, 256, 64, padding=1, mode="reflect"),
    Problem("pad", "NCHW", "bf16", 2, 512, 14, padding=1, mode="replicate"),
    Problem("pad", "NHWC", "f32", 2, 64, 128, padding=2, mode="circular"),
]


def as_array(tensor: torch.Tensor, layout: str) -> Array:
    """With its dims in the order of the layout."""
    tensor = tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor
    array: Array = (tensor.movedim(1, -1) if layout == "NHWC" else tensor).numpy()
    return array


def draw_source(problem: Problem, random: np.random.Generator) -> torch.Tensor:
    """Small integers, on which every right kernel gives the same bits."""
    shape = [problem.batch, problem.channels, problem.size, problem.size]
    if problem.op == "col2im":
        across = (problem.size + 2 * problem.padding - problem.window) // problem.stride + 1
        shape[1:] = [problem.channels * problem.window**2, across**2]
    source = torch.from_numpy(random.integers(-9, 10, shape)).to(TYPES[problem.dtype])
    is_last = problem.layout == "NHWC"
    return source.contiguous(memory_format=torch.channels_last) if is_last else source


def evaluate_case(settings: Settings, problem: Problem) -> Case:
    source = draw_source(problem, settings.random)
    peer = problem.pytorch(source)
    given, expected = as_array(source, problem.layout), as_array(peer(), problem.layout)
    result = np.empty(expected.shape, expected.dtype)
    command = [str(settings.program), "conv", problem.text]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    with settings.library.parse(text) as program:
        ours = program.runner([given], [result])
        ours()
        if not np.array_equal(result, expected):
            raise BenchError(f"{problem.name}: PyTorch and padcheck disagree")
        seconds = race({PADCHECK: ours, "PyTorch": peer}, settings.seconds)
    return Case(problem.name, (given.nbytes + result.nbytes) / 1e9, seconds)


def evaluate(settings: Settings) -> list[Row]:
    cases = [evaluate_case(settings, case) for case in BUILT_IN if settings.wants(case.name)]
    return [compared("evaluate pooling, col2im and pad modes", "GB/s", 1, cases)] if cases else []
