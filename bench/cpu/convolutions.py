"""The rows that compute and check convolutions."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch
from library import Array, BenchError
from settings import Settings
from shapes import Conv
from table import Case, Row, compared
from timing import PADCHECK, race

DRAWN_BATCH = 2
PRECISIONS = {"f16": 11, "bf16": 8}
TORCH_TYPES = {
    "i8": torch.int8,
    "i32": torch.int32,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
}
FORMATS = {"NCHW": torch.contiguous_format, "NHWC": torch.channels_last}

BUILT_IN = [
    Conv("NHWC", "f32", 1, 4, (8, 8), (3, 3), (1, 1), filters=8),
    Conv("NHWC", "f32", 2, 64, (56, 56), (3, 3), (1, 1), filters=64),
    Conv("NHWC", "f32", 2, 3, (224, 224), (7, 7), (3, 3), (2, 2), filters=64),
    Conv("NHWC", "f32", 2, 256, (56, 56), (1, 1), filters=64),
    Conv("NHWC", "f16", 1, 640, (32, 32), (3, 3), (1, 1), filters=320),
    Conv("NHWC", "bf16", 2, 128, (56, 56), (3, 3), (1, 1), (2, 2), filters=128),
    Conv("NHWC", "i8", 2, 96, (33, 33), (3, 3), (2, 2), dilation=(2, 2), filters=128),
    Conv("NHWC", "f32", 2, 256, (28, 28), (3, 3), (1, 1), filters=256, groups=32),
    Conv("NHWC", "f32", 2, 144, (56, 56), (3, 3), (1, 1), filters=144, groups=144),
    Conv("NCHW", "f16", 1, 4, (8, 8), (3, 3), (1, 1), filters=8),
    Conv("NCHW", "f32", 2, 64, (56, 56), (3, 3), (1, 1), filters=64),
    Conv("NCHW", "f32", 2, 640, (14, 14), (3, 3), (1, 1), filters=320),
    Conv("NCHW", "f32", 2, 512, (28, 28), (1, 1), stride=(2, 2), filters=1024),
    Conv("NCHW", "bf16", 2, 3, (224, 224), (7, 7), (3, 3), (2, 2), filters=64),
    Conv("NCHW", "i8", 2, 512, (7, 7), (3, 3), (1, 1), filters=512),
    Conv("NCHW", "f16", 2, 144, (56, 56), (3, 3), (1, 1), filters=144, groups=144),
]


def name_of(conv: Conv) -> str:
    return f"{conv.name} f{conv.filters}" + (f" g{conv.groups}" if conv.groups > 1 else "")


def convs(settings: Settings, built_in: list[Conv]) -> Iterator[Conv]:
    drawn = [replace(conv, batch=DRAWN_BATCH) for conv in settings.drawn]
    return (conv for conv in [*built_in, *drawn] if settings.wants(name_of(conv)))


def magnitude_for(conv: Conv) -> int:
    """As in the data that padcheck generates: most sums fit the type that they are rounded to."""
    terms = conv.channels // conv.groups * math.prod(conv.window)
    room = 2 ** PRECISIONS.get(conv.dtype, 53) / math.sqrt(terms)
    return max([2, *(m for m in range(33) if (m + 1) * (2 * m + 1) <= room)])


def in_order(layout: str, batch: list[str], channels: list[str], spatial: list[str]) -> list[str]:
    return batch + channels + spatial if layout == "NCHW" else batch + spatial + channels


def program_text(conv: Conv, image: Array, weights: Array, result: Array) -> str:
    """Pads, sums in 32 bits, and rounds to a 16-bit type. Groups are a dim of their own."""

    def tensor(shape: tuple[int, ...], dtype: str) -> str:
        return f"tensor<{'x'.join(map(str, shape))}x{dtype}>"

    narrow, wide, kind = (
        conv.dtype,
        *(("i32", "i") if conv.dtype == "i8" else ("f32", "f")),
    )
    zero, extend = ("0", "extsi") if kind == "i" else ("0.0", "extf")
    pads = in_order(conv.layout, ["0"], ["0", "0"], [str(pad) for pad in conv.pad])
    padded = tuple(size + 2 * int(pad) for size, pad in zip(image.shape, pads))
    windows = [f"o{i} * {conv.stride[i]} + w{i} * {conv.dilation[i]}" for i in range(2)]
    maps = [
        f"affine_map<(n, g, f, o0, o1, c, w0, w1) -> ({', '.join(in_order(conv.layout, *dims))})>"
        for dims in (
            (["n"], ["g", "c"], windows),
            (["g", "f"], ["c"], ["w0", "w1"]),
            (["n"], ["g", "f"], ["o0", "o1"]),
        )
    ]
    iterators = ", ".join(['"parallel"'] * 5 + ['"reduction"'] * 3)
    given, filters = tensor(image.shape, narrow), tensor(weights.shape, narrow)
    read, sums = tensor(padded, narrow), tensor(result.shape, wide)
    is_rounded = narrow in ("f16", "bf16")
    returned = tensor(result.shape, narrow) if is_rounded else sums
    pad = f"""%read = tensor.pad %image low[{", ".join(pads)}] high[{", ".join(pads)}] {{
        ^bb0({", ".join(f"%i{d}: index" for d in range(5))}):
          tensor.yield %padding : {narrow}
        }} : {given} to {read}"""
    casts = "".join(f"%{x}_wide = arith.{extend} %{x} : {narrow} to {wide}\n" for x in "ab")
    return f"""
      func.func @main(%image: {given}, %filter: {filters}) -> {returned} {{
        %padding = arith.constant {zero} : {narrow}
        %zero = arith.constant {zero} : {wide}
        {pad if any(conv.pad) else ""}
        %empty = tensor.empty() : {sums}
        %zeros = linalg.fill ins(%zero : {wide}) outs(%empty : {sums}) -> {sums}
        %sums = linalg.generic {{indexing_maps = [{", ".join(maps)}], iterator_types = [{iterators}]}}
            ins({"%read" if any(conv.pad) else "%image"}, %filter : {read}, {filters})
            outs(%zeros : {sums}) {{
        ^bb0(%a: {narrow}, %b: {narrow}, %sum: {wide}):
          {"" if narrow == wide else casts}
          %product = arith.mul{kind} {"%a, %b" if narrow == wide else "%a_wide, %b_wide"} : {wide}
          %next = arith.add{kind} %sum, %product : {wide}
          linalg.yield %next : {wide}
        }} -> {sums}
        {f"%rounded = arith.truncf %sums : {sums} to {returned}" if is_rounded else ""}
        return {"%rounded" if is_rounded else "%sums"} : {returned}
      }}"""


def as_array(tensor: torch.Tensor, layout: str, grouped_dim: int, groups: int) -> Array:
    """The same memory in the layout's order, with one dim of NCHW split into groups."""
    if tensor.dtype == torch.bfloat16:
        tensor = tensor.view(torch.uint16)
    if layout == "NHWC":
        tensor, grouped_dim = tensor.permute(0, 2, 3, 1), 3 * grouped_dim
    shape = list(tensor.shape)
    shape[grouped_dim : grouped_dim + 1] = [groups, shape[grouped_dim] // groups]
    array: Array = tensor.numpy()
    return array.reshape(shape)


@dataclass
class Problem:
    conv: Conv
    image: torch.Tensor
    weights: torch.Tensor

    @classmethod
    def draw(cls, conv: Conv, random: np.random.Generator, is_exact: bool) -> "Problem":
        def draw_tensor(*shape: int) -> torch.Tensor:
            values = (
                random.integers(1, magnitude_for(conv) + 1, shape) * random.choice((-1, 1), shape)
                if is_exact
                else random.normal(size=shape)
            )
            dtype, layout = TORCH_TYPES[conv.dtype], FORMATS[conv.layout]
            return torch.from_numpy(values).to(dtype).contiguous(memory_format=layout)

        image = draw_tensor(conv.batch, conv.channels, *conv.image)
        weights = draw_tensor(conv.filters, conv.channels // conv.groups, *conv.window)
        return cls(conv, image, weights)

    def peer(self, dtype: torch.dtype, layout: str) -> Callable[[], torch.Tensor]:
        """PyTorch gets its inputs in this type and layout for free."""
        conv = self.conv
        image, weights = (
            tensor.to(dtype).contiguous(memory_format=FORMATS[layout])
            for tensor in (self.image, self.weights)
        )
        geometry = (conv.stride, conv.pad, conv.dilation, conv.groups)
        return partial(torch.conv2d, image, weights, None, *geometry)

    def expected(self) -> torch.Tensor:
        sums = self.peer(torch.float64, self.conv.layout)()
        result = (
            sums.to(torch.int32) if self.conv.dtype == "i8" else sums.float().to(self.image.dtype)
        )
        return result.contiguous(memory_format=FORMATS[self.conv.layout])

    def arrays(self, result: torch.Tensor) -> tuple[Array, Array, Array]:
        layout, groups = self.conv.layout, self.conv.groups
        return (
            as_array(self.image, layout, 1, groups),
            as_array(self.weights, layout, 0, groups),
            as_array(result, layout, 1, groups),
        )

    def gigaflop(self, result: torch.Tensor) -> float:
        return 2e-9 * int(result.numel() * self.weights[0].numel())


def reference_case(settings: Settings, conv: Conv, is_exact: bool) -> Case:
    problem = Problem.draw(conv, settings.random, is_exact)
    expected = problem.expected()
    result = torch.zeros_like(expected)
    *inputs, output = arrays = problem.arrays(result)
    with settings.library.parse(program_text(conv, *arrays)) as program:
        ours = program.runner(inputs, [output])
        ours()
        # Two orders of a sum in f64 may round to neighbours.
        step = 0 if is_exact else torch.finfo(result.dtype).eps
        if not torch.allclose(result.double(), expected.double(), rtol=step, atol=step * 1e-4):
            raise BenchError(f"{name_of(conv)}: PyTorch and padcheck disagree")
        peers = {f"PyTorch f64 {name}": problem.peer(torch.float64, name) for name in FORMATS}
        seconds = race({PADCHECK: ours} | peers, settings.seconds)
    return Case(name_of(conv), problem.gigaflop(result), seconds)


def reference(settings: Settings) -> list[Row]:
    exact = [reference_case(settings, conv, True) for conv in convs(settings, BUILT_IN)]
    real = [
        reference_case(settings, conv, False)
        for conv in convs(settings, BUILT_IN)
        if conv.dtype != "i8"
    ]
    return [
        compared(f"reference convolution, {data}", "GFLOP/s", target, cases)
        for data, target, cases in (
            ("small integers", 2.5, exact),
            ("normal data", 1.5, real),
        )
        if cases
    ]


def checkers(problem: Problem, claim: torch.Tensor) -> dict[str, Callable[[], bool]]:
    """PyTorch convolves in f32, rounds as the claim was rounded, and one of the two compares."""
    convolve, rounded = (
        problem.peer(torch.float32, problem.conv.layout),
        torch.empty_like(claim),
    )

    def words(tensor: torch.Tensor) -> Array:
        flat = tensor.as_strided((tensor.numel(),), (1,)).view(torch.uint8).numpy()
        wide: Array = flat.view(f"i{math.gcd(flat.nbytes, 8)}")
        return wide

    def result() -> torch.Tensor:
        return convolve() if claim.dtype == torch.float32 else rounded.copy_(convolve())

    claimed = words(claim)
    same = np.empty_like(claimed, bool)
    return {
        "PyTorch f32, torch.equal": lambda: torch.equal(result(), claim),
        "PyTorch f32, NumPy compares": lambda: bool(
            np.equal(words(result()), claimed, out=same).all()
        ),
    }


def check_case(settings: Settings, conv: Conv) -> Case:
    problem = Problem.draw(conv, settings.random, is_exact=True)
    claim = problem.expected()
    *inputs, actual = arrays = problem.arrays(claim)
    with settings.library.parse(program_text(conv, *arrays)) as program:
        contenders = {PADCHECK: program.checker(inputs, [actual])} | checkers(problem, claim)
        elements = claim.as_strided((claim.numel(),), (1,))
        wrong = int(settings.random.integers(claim.numel()))
        right = elements[wrong].item()
        for value in (2 * abs(right) + 1, right):
            elements[wrong] = value
            for name, check in contenders.items():
                if check() != (value == right):
                    raise BenchError(f"{name_of(conv)}: {name} gives the wrong verdict")
        return Case(name_of(conv), problem.gigaflop(claim), race(contenders, settings.seconds))


def check(settings: Settings) -> list[Row]:
    cases = [check_case(settings, conv) for conv in convs(settings, BUILT_IN)]
    return [compared("check a convolution on exact data", "GFLOP/s", 5, cases)] if cases else []
