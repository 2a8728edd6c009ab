"""Fuzzes a small Triton convolution, which writes into the memory that padcheck gives it.

With TRITON_INTERPRET=1 it runs on the CPU, in Triton's interpreter.
"""

# mypy: allow-untyped-decorators

import os
import sys

import padcheck as pc
import triton
import triton.language as tl
from campaign import Campaign, make_parser, run
from torch import Tensor

TILE = 32


@triton.jit
def implicit_gemm(  # type: ignore[no-untyped-def]
    image, filter, output, image_strides, filter_strides, output_strides,
    positions, filters, channels, size, out_size, window, stride, dilation, padding,
    TILE: tl.constexpr,
):  # fmt: skip
    """One tile of positions by filters."""
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    f = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    n = row // (out_size[0] * out_size[1])
    out_y = row // out_size[1] % out_size[0]
    out_x = row % out_size[1]
    depth = channels * window[0] * window[1]

    sums = tl.zeros((TILE, TILE), tl.float32)
    for first in range(0, depth, TILE):
        k = first + tl.arange(0, TILE)
        c = k % channels
        tap_y = k // channels // window[1]
        tap_x = k // channels % window[1]
        y = out_y * stride[0] + tap_y[None, :] * dilation[0] - padding[0]
        x = out_x * stride[1] + tap_x[None, :] * dilation[1] - padding[1]
        is_inside = (y >= 0) & (y < size[0]) & (x >= 0) & (x < size[1])
        pixels = image + n * image_strides[0] + c[None, :] * image_strides[1]
        pixels += y * image_strides[2] + x * image_strides[3]
        taps = c * filter_strides[1] + tap_y * filter_strides[2] + tap_x * filter_strides[3]
        weights = filter + f * filter_strides[0] + taps[:, None]
        a = tl.load(pixels, is_inside & (row < positions) & (k[None, :] < depth), other=0)
        b = tl.load(weights, (f < filters) & (k[:, None] < depth), other=0)
        sums = tl.dot(a, b, sums, input_precision="ieee")

    results = output + n * output_strides[0] + f * output_strides[1]
    results += out_y * output_strides[2] + out_x * output_strides[3]
    tl.store(results, sums.to(output.dtype.element_ty), (row < positions) & (f < filters))


def conv(p: pc.Problem, image: Tensor, filter: Tensor, out: Tensor) -> None:
    grid = (triton.cdiv(p.positions, TILE), triton.cdiv(p.out_channels, TILE))
    implicit_gemm[grid](
        *(image, filter, out, image.stride(), filter.stride(), out.stride()),
        *(p.positions, p.out_channels, p.in_channels, p.size, p.out_size),
        *(p.window, p.stride, p.dilation, p.padding, TILE),
    )


if __name__ == "__main__":
    space = pc.Conv2d(dtype=["f16", "f32"], groups=1, padding_high="any")
    options = make_parser(__doc__).parse_args()
    device = None if os.environ.get("TRITON_INTERPRET") == "1" else "cuda"
    sys.exit(run({"conv": Campaign(space, conv)}, options, like="torch", device=device))
