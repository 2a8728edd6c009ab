"""The rows for the programs that `padcheck conv` writes: each direction, and each kind of data."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from convolutions import FORMATS, TORCH_TYPES, convs, magnitude_for, name_of
from library import Array, BenchError
from settings import Settings
from shapes import Conv
from table import Case, Row, compared
from timing import PADCHECK, race, run_command

IMAGE_ZERO_POINT, FILTER_ZERO_POINT = -119, 7
# The start of each one's problem.
DIRECTIONS = {
    "bias": "conv2d bias=true",
    "bias and ReLU": "conv2d bias=true relu=true",
    "zero points": f"conv2d image_zero_point={IMAGE_ZERO_POINT} "
    f"filter_zero_point={FILTER_ZERO_POINT}",
    "backward data": "conv2d direction=backward_data",
    "backward weights": "conv2d direction=backward_weights",
    "transposed with bias": "conv_transpose2d bias=true",
}
KINDS = ("all negative", "full mantissas", "special values", "subnormal", "normal")

# From the size of a fuzzer's smallest case to that of a layer.
SHAPES = [
    Conv("NCHW", "f32", 1, 3, (6, 6), (3, 3), (1, 1), filters=4),
    Conv("NHWC", "f16", 2, 16, (9, 9), (3, 3), (1, 1), (2, 2), filters=32),
    Conv("NCHW", "bf16", 1, 2048, (3, 3), (3, 3), (1, 1), filters=40),
    Conv("NHWC", "f32", 3, 70, (4, 5), (1, 1), filters=1030),
    Conv("NCHW", "f16", 2, 48, (13, 11), (5, 5), (2, 2), filters=48, groups=48),
    Conv("NHWC", "bf16", 2, 64, (28, 28), (3, 3), (1, 1), filters=64),
    Conv("NCHW", "f32", 2, 64, (29, 29), (3, 3), (1, 1), (2, 2), filters=128),
]

Shape = tuple[int, ...]
Draw = Callable[[int, Shape], Array]


def problem_text(conv: Conv, direction: str) -> str:
    pairs = {"size": conv.image, "window": conv.window, "padding": conv.pad}
    pairs |= {"stride": conv.stride, "dilation": conv.dilation}
    return (
        f"{DIRECTIONS[direction]} dtype={conv.dtype} layout={conv.layout} batch={conv.batch} "
        f"in_channels={conv.channels} out_channels={conv.filters} groups={conv.groups} "
        + " ".join(f"{name}={height}x{width}" for name, (height, width) in pairs.items())
    )


def operation(conv: Conv, direction: str) -> tuple[list[Shape], Callable[..., torch.Tensor]]:
    """The shapes of the inputs, in NCHW, and PyTorch's function of them."""
    geometry = {"stride": conv.stride, "padding": conv.pad, "dilation": conv.dilation}
    bind = partial(partial, **geometry, groups=conv.groups)
    image = (conv.batch, conv.channels, *conv.image)
    weights = (conv.filters, conv.channels // conv.groups, *conv.window)
    spans = zip(conv.image, conv.pad, conv.window, conv.dilation, conv.stride)
    sizes = ((size + 2 * p - (k - 1) * d - 1) // s + 1 for size, p, k, d, s in spans)
    output = (conv.batch, conv.filters, *sizes)
    if direction == "backward data":
        to_image = bind(torch.nn.grad.conv2d_input, image)
        return [output, weights], lambda d_output, filters: to_image(filters, d_output)
    if direction == "backward weights":
        to_weights = bind(torch.nn.grad.conv2d_weight)
        return [output, image], lambda d_output, given: to_weights(given, weights, d_output)
    forward = bind(torch.conv2d)
    if direction == "bias":
        return [image, weights, (conv.filters,)], forward
    if direction == "bias and ReLU":
        return [image, weights, (conv.filters,)], lambda *inputs: forward(*inputs).relu_()
    if direction == "zero points":
        return [image, weights], lambda x, w: forward(x - IMAGE_ZERO_POINT, w - FILTER_ZERO_POINT)
    weights = (conv.channels, conv.filters // conv.groups, *conv.window)
    return [image, weights, (conv.filters,)], bind(torch.conv_transpose2d)


def data_of_kind(kind: str, conv: Conv, random: np.random.Generator) -> Draw:
    """Like padcheck's own kinds. The first input is the one that is singled out."""
    terms = conv.channels // conv.groups * math.prod(conv.window)

    def draw(index: int, shape: Shape) -> Array:
        signs = random.choice((-1.0, 1.0), shape)
        small: Array = random.integers(1, magnitude_for(conv) + 1, shape) * signs
        sparse: Array = signs * (random.random(shape) < 2 / terms)
        if kind == "all negative":
            return -abs(small)
        if kind == "normal":
            return random.normal(size=shape)
        if kind == "full mantissas":
            return sparse if index else signs * (1 + random.random(shape))
        if kind == "subnormal":
            least_normal = torch.finfo(TORCH_TYPES[conv.dtype]).smallest_normal
            return sparse * 1024 if index else signs * random.random(shape) * least_normal
        if kind == "special values" and index == 0:
            odd = random.choice((math.inf, -math.inf, math.nan), shape)
            small = np.where(random.random(shape) < 0.1, signs * 0.0, small)
            return np.where(random.random(shape) < 1 / (6 * terms), odd, small)
        return small

    return draw


@dataclass
class Job:
    conv: Conv
    text: str
    inputs: list[torch.Tensor]
    function: Callable[..., torch.Tensor]

    @classmethod
    def draw(cls, settings: Settings, conv: Conv, direction: str, kind: str) -> "Job":
        shapes, function = operation(conv, direction)
        draw = data_of_kind(kind, conv, settings.random)
        inputs = [
            laid_out(torch.from_numpy(draw(i, shape)), TORCH_TYPES[conv.dtype], conv.layout)
            for i, shape in enumerate(shapes)
        ]
        text = run_command([settings.program, "conv", problem_text(conv, direction)])
        return cls(conv, text, inputs, function)

    def peer(self, dtype: torch.dtype, layout: str) -> Callable[[], torch.Tensor]:
        """PyTorch gets its inputs in this type and layout for free."""
        return partial(self.function, *(laid_out(tensor, dtype, layout) for tensor in self.inputs))

    def result(self, dtype: torch.dtype) -> torch.Tensor:
        sums = self.peer(dtype, self.conv.layout)()
        if self.conv.dtype == "i8":
            return laid_out(sums, torch.int32, self.conv.layout)
        return laid_out(sums.float(), self.inputs[0].dtype, self.conv.layout)

    def array(self, tensor: torch.Tensor) -> Array:
        if tensor.dtype == torch.bfloat16:
            tensor = tensor.view(torch.uint16)
        is_turned = self.conv.layout == "NHWC" and tensor.dim() == 4
        array: Array = (tensor.permute(0, 2, 3, 1) if is_turned else tensor).numpy()
        return array


def laid_out(tensor: torch.Tensor, dtype: torch.dtype, layout: str) -> torch.Tensor:
    order = FORMATS[layout if tensor.dim() == 4 else "NCHW"]
    return torch.empty(tensor.shape, dtype=dtype, memory_format=order).copy_(tensor)


def named(settings: Settings, variants: tuple[str, ...]) -> Iterator[tuple[str, Conv, str]]:
    drawn = [conv for conv in convs(settings, []) if conv.dtype != "i8"]
    for variant, shape in itertools.product(variants, SHAPES + drawn):
        conv = replace(shape, dtype="i8") if variant == "zero points" else shape
        if settings.wants(name := f"{variant}, {name_of(conv)}"):
            yield name, conv, variant


def direction_case(settings: Settings, name: str, conv: Conv, direction: str) -> Case:
    job = Job.draw(settings, conv, direction, "small integers")
    expected = job.result(torch.float64)
    result = torch.zeros_like(expected)
    with settings.library.parse(job.text) as program:
        ours = program.runner([job.array(tensor) for tensor in job.inputs], [job.array(result)])
        ours()
        if not torch.equal(result, expected):
            raise BenchError(f"{name}: PyTorch and padcheck disagree")
        peers = {f"PyTorch f64 {layout}": job.peer(torch.float64, layout) for layout in FORMATS}
        return Case(name, 1, race({PADCHECK: ours} | peers, settings.seconds / 3))


def directions(settings: Settings) -> list[Row]:
    cases = [direction_case(settings, *case) for case in named(settings, tuple(DIRECTIONS))]
    return [compared("reference convolution, each direction", "runs/s", 1, cases)] if cases else []


def data_case(settings: Settings, name: str, conv: Conv, kind: str) -> Case:
    job = Job.draw(settings, conv, "bias", kind)
    candidate = job.result(torch.float32)
    step = 100 * torch.finfo(torch.float32).eps + torch.finfo(candidate.dtype).eps
    floor = step * float(candidate.nan_to_num(0, 0, 0).abs().max())

    def is_close(reference: Callable[[], torch.Tensor]) -> bool:
        return bool(torch.allclose(candidate.double(), reference(), step, floor, equal_nan=True))

    with settings.library.parse(job.text) as program:
        ours = program.checker([job.array(tensor) for tensor in job.inputs], [job.array(candidate)])
        contenders = {PADCHECK: ours} | {
            f"PyTorch f64 {layout}, allclose": partial(is_close, job.peer(torch.float64, layout))
            for layout in FORMATS
        }
        for contender, check in contenders.items():
            if not check():
                raise BenchError(f"{name}: {contender} refuses PyTorch's result in f32")
        return Case(name, 1, race(contenders, settings.seconds / 3))


def kinds_of_data(settings: Settings) -> list[Row]:
    cases = [data_case(settings, *case) for case in named(settings, KINDS)]
    return [compared("check a convolution, each kind of data", "runs/s", 1, cases)] if cases else []
