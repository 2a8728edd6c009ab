"""im2col and pad: each as MLIR, and as the ways in which NumPy and PyTorch do it best.

Peers see all data as integers, which keeps every bit and is their fastest way to compare.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from library import Array
from numpy.lib.stride_tricks import as_strided
from shapes import NUMPY_TYPES, Conv
from timing import Call

PAD_NUMBER = -77
Shape = tuple[int, ...]
Copy = tuple[Array, Array]  # A target, and a source that has its shape or is 0-d.


def tensor_type(shape: Sequence[int], dtype: str) -> str:
    return f"tensor<{''.join(f'{extent}x' for extent in shape)}{dtype}>"


def function_text(source: str, result: str, dtype: str, body: str) -> str:
    number = PAD_NUMBER if dtype.startswith("i") else float(PAD_NUMBER)
    return f"""func.func @main(%source: {source}) -> {result} {{
  %pad = arith.constant {number} : {dtype}
  {body}
  return %result : {result}
}}
"""


def bits(array: Array) -> Array:
    return array.view(f"i{array.itemsize}")


def pad_bits(dtype: str) -> Array:
    return bits(np.array(PAD_NUMBER, NUMPY_TYPES[dtype]))


def copies_to_pad(target: Array, source: Array, low: Sequence[int], value: Array) -> list[Copy]:
    """The interior, then each slab of the border once."""
    inner = tuple(slice(start, start + extent) for start, extent in zip(low, source.shape))
    slabs = [
        target[(*inner[:dim], side)]
        for dim, kept in enumerate(inner)
        for side in (slice(kept.start), slice(kept.stop, None))
    ]
    return [(target[inner], source), *((slab, value) for slab in slabs if slab.size)]


def in_numpy(copies: Sequence[Copy]) -> Call:
    def call() -> None:
        for target, source in copies:
            target[...] = source

    return call


def in_torch(copies: Sequence[Copy]) -> Call:
    steps = [
        (torch.from_numpy(target).copy_, torch.from_numpy(source))
        if source.ndim
        else (torch.from_numpy(target).fill_, source.item())
        for target, source in copies
    ]

    def call() -> None:
        for step, argument in steps:
            step(argument)

    return call


@dataclass
class Plan:
    """Strided copies that make a result, after others that prepare their sources."""

    copies: list[Copy]
    before: list[Copy]


@dataclass(frozen=True)
class Pad:
    layout: str
    dtype: str
    source_shape: Shape
    low: Shape
    high: Shape

    @property
    def name(self) -> str:
        low, high = (",".join(map(str, side)) for side in (self.low, self.high))
        shape = "x".join(map(str, self.source_shape))
        return f"pad {self.layout} {self.dtype} {shape} by {low}{'' if low == high else f' and {high}'}"

    @property
    def result_shape(self) -> Shape:
        return tuple(map(sum, zip(self.low, self.source_shape, self.high)))

    @property
    def text(self) -> str:
        source = tensor_type(self.source_shape, self.dtype)
        result = tensor_type(self.result_shape, self.dtype)
        position = ", ".join(f"%i{dim}: index" for dim in range(len(self.low)))
        body = f"""%result = tensor.pad %source low{list(self.low)} high{list(self.high)} {{
  ^bb0({position}):
    tensor.yield %pad : {self.dtype}
  }} : {source} to {result}"""
        return function_text(source, result, self.dtype, body)

    def plans(self, source: Array, result: Array) -> dict[str, Plan]:
        return {"slabs": Plan(copies_to_pad(result, source, self.low, pad_bits(self.dtype)), [])}

    def builtins(self, source: Array) -> dict[str, Call]:
        """The peers' own functions, which return a new tensor."""
        amounts = [amount for pair in zip(self.low[::-1], self.high[::-1]) for amount in pair]
        tensor, value = torch.from_numpy(source), pad_bits(self.dtype).item()
        return {"PyTorch pad": lambda: torch.nn.functional.pad(tensor, amounts, value=value)}


@dataclass(frozen=True)
class Im2col:
    """NHWC gives [n, m, k]. NCHW gives [n, k, m] as `unfold` does, or with `k_last` [n, m, k]."""

    conv: Conv
    k_last: bool = False
    extra: tuple[int, int] = (0, 0)  # High input padding beyond the low, as SAME padding has.
    multiple: int = 1  # Output padding brings M and K up to multiples of this.

    @property
    def name(self) -> str:
        name = self.conv.name.replace("NCHW", "NCHW-T") if self.k_last else self.conv.name
        uneven = " uneven" if any(self.extra) else ""
        return f"im2col {name}{uneven}{f' padded to {self.multiple}' if self.multiple > 1 else ''}"

    @property
    def dtype(self) -> str:
        return self.conv.dtype

    def in_layout(self, batch: Any, channels: Any, spatial: Sequence[Any]) -> tuple[Any, ...]:
        is_nhwc = self.conv.layout == "NHWC"
        return (batch, *spatial, channels) if is_nhwc else (batch, channels, *spatial)

    @property
    def source_shape(self) -> Shape:
        return self.in_layout(self.conv.batch, self.conv.channels, self.conv.image)

    @property
    def high(self) -> Shape:
        return tuple(map(sum, zip(self.conv.pad, self.extra)))

    @property
    def padded_image(self) -> Shape:
        return tuple(map(sum, zip(self.conv.pad, self.conv.image, self.high)))

    @property
    def m_sizes(self) -> Shape:
        dims = zip(self.padded_image, self.conv.window, self.conv.dilation, self.conv.stride)
        return tuple((size - (taps - 1) * gap - 1) // step + 1 for size, taps, gap, step in dims)

    @property
    def k_sizes(self) -> Shape:
        return self.in_layout(0, self.conv.channels, self.conv.window)[1:]

    @property
    def order(self) -> Shape:
        return (0, 1, 2) if self.conv.layout == "NHWC" or self.k_last else (0, 2, 1)

    @property
    def output_pad(self) -> Shape:
        amounts = (0, *(-math.prod(s) % self.multiple for s in (self.m_sizes, self.k_sizes)))
        return tuple(amounts[dim] for dim in self.order)

    @property
    def result_shape(self) -> Shape:
        sizes = (self.conv.batch, math.prod(self.m_sizes), math.prod(self.k_sizes))
        return tuple(sizes[dim] + amount for dim, amount in zip(self.order, self.output_pad))

    @property
    def text(self) -> str:
        conv, is_nhwc = self.conv, self.conv.layout == "NHWC"
        source = tensor_type(self.source_shape, self.dtype)
        result = tensor_type(self.result_shape, self.dtype)
        body = f"""%empty = tensor.empty() : {result}
  %result = iree_linalg_ext.im2col strides = {list(conv.stride)} dilations = {list(conv.dilation)}
      kernel_size = {list(conv.window)} offsets = [0, 0, 0]
      output_sizes = [[{conv.batch}], {list(self.m_sizes)}, {list(self.k_sizes)}]
      batch_pos = [0] m_pos = {[1, 2] if is_nhwc else [2, 3]} k_pos = {[3] if is_nhwc else [1]}
      input_k_perm = [0, 1, 2] output_perm = {list(self.order)}
      input_pad_low = {list(self.in_layout(0, 0, conv.pad))}
      input_pad_high = {list(self.in_layout(0, 0, self.high))}
      output_pad_low = [0, 0, 0] output_pad_high = {list(self.output_pad)}
      pad_value(%pad : {self.dtype}) ins(%source : {source}) outs(%empty : {result}) -> {result}"""
        return function_text(source, result, self.dtype, body)

    def windows(self, padded: Array) -> Array:
        """A view [n, m..., k...] of the padded image."""
        spatial = padded.strides[1:3] if self.conv.layout == "NHWC" else padded.strides[2:]
        channel = padded.strides[3 if self.conv.layout == "NHWC" else 1]
        m_steps = np.multiply(spatial, self.conv.stride)
        k_steps = self.in_layout(0, channel, list(np.multiply(spatial, self.conv.dilation)))[1:]
        shape = (self.conv.batch, *self.m_sizes, *self.k_sizes)
        return as_strided(padded, shape, (padded.strides[0], *m_steps, *k_steps))

    def taps(self, source: Array, cells: Array) -> list[Copy]:
        """A padded copy for each tap of the window, which needs no padded image."""
        conv, copies = self.conv, []
        for tap in itertools.product(*map(range, conv.window)):
            low, kept = [], []
            for dim in (0, 1):
                start, step = tap[dim] * conv.dilation[dim] - conv.pad[dim], conv.stride[dim]
                low.append(max(0, -(start // step)))
                end = max(0, start + self.m_sizes[dim] * step)
                kept.append(slice(start + low[dim] * step, end, step))
            target = cells[(slice(None),) * 2 + self.in_layout(slice(None), slice(None), tap)]
            target = target if conv.layout == "NHWC" else target.transpose(0, 3, 1, 2)
            part = source[self.in_layout(slice(None), slice(None), kept)]
            copies += copies_to_pad(target, part, self.in_layout(0, 0, low), pad_bits(self.dtype))
        return copies

    def plans(self, source: Array, result: Array) -> dict[str, Plan]:
        value = pad_bits(self.dtype)
        matrices = result.transpose(self.order)
        m, k = math.prod(self.m_sizes), math.prod(self.k_sizes)
        cells = matrices[:, :m, :k].reshape(-1, *self.m_sizes, *self.k_sizes, copy=False)
        border = copies_to_pad(matrices, matrices[:, :m, :k], (0, 0, 0), value)[1:]
        if not any(self.high):
            return {"windows": Plan([(cells, self.windows(source)), *border], [])}
        # The padded image is kept from call to call, so its border costs nothing.
        shape = self.in_layout(self.conv.batch, self.conv.channels, self.padded_image)
        padded = np.full(shape, value)
        interior = copies_to_pad(padded, source, self.in_layout(0, 0, self.conv.pad), value)[:1]
        return {
            "windows": Plan([(cells, self.windows(padded)), *border], interior),
            "taps": Plan(self.taps(source, cells) + border, []),
        }

    def builtins(self, source: Array) -> dict[str, Call]:
        conv, value = self.conv, pad_bits(self.dtype).item()
        if self.order != (0, 2, 1) or any(self.output_pad) or self.dtype.startswith("i"):
            return {}
        tensor, floats = torch.from_numpy(source), getattr(torch, NUMPY_TYPES[self.dtype])
        amounts = (conv.pad[1], self.high[1], conv.pad[0], self.high[0])

        def unfold() -> Any:
            # Its own padding is always zero.
            image = (
                torch.nn.functional.pad(tensor, amounts, value=value) if any(amounts) else tensor
            )
            columns = torch.nn.functional.unfold(
                image.view(floats), conv.window, conv.dilation, 0, conv.stride
            )
            return columns.view(tensor.dtype)

        return {"PyTorch unfold": unfold}


Gather = Im2col | Pad
