"""Convolutions in NumPy, right and wrong. This module does not import padcheck."""

import ctypes
import os
import time
from typing import Any

import numpy


def conv(p: Any, image: Any, filter: Any, bias: Any = None) -> Any:
    """A forward 2-d convolution, summed in f64 and rounded as f32 sums would be."""
    zero_points = (p.image_zero_point, p.filter_zero_point)
    x, w = (a.astype(numpy.float64) - z for a, z in zip((image, filter), zero_points, strict=True))
    x = numpy.pad(x, [(0, 0), (0, 0), *zip(p.padding, p.padding_high, strict=True)])
    x = x.reshape(p.batch, p.groups, -1, *x.shape[2:])
    w = w.reshape(p.groups, -1, *w.shape[1:])
    sums = numpy.zeros((p.batch, p.groups, p.filters_per_group, *p.out_size))
    with numpy.errstate(all="ignore"):
        for tap in numpy.ndindex(*p.window):
            rows, columns = (
                slice(t * d, t * d + (n - 1) * s + 1, s)
                for t, d, n, s in zip(tap, p.dilation, p.out_size, p.stride, strict=True)
            )
            sums += numpy.einsum("ngchw,gfc->ngfhw", x[..., rows, columns], w[..., *tap])
        sums = sums.reshape(p.output_shape)
        if bias is not None:
            sums += bias.astype(numpy.float64)[:, None, None]
        return (
            sums.astype(numpy.int32) if p.dtype == "i8" else sums.astype("f4").astype(image.dtype)
        )


def drops_ninth_channel(p: Any, image: Any, filter: Any) -> Any:
    filter = filter.copy()
    filter[:, 8:9] = 0
    return conv(p, image, filter)


def crashes_on_stride(p: Any, image: Any, filter: Any) -> Any:
    if p.stride[0] > 1:
        os.abort()
    return conv(p, image, filter)


def hangs_on_stride(p: Any, image: Any, filter: Any) -> Any:
    while p.stride[0] > 1:
        time.sleep(0.01)
    return conv(p, image, filter)


def reads_past_image(p: Any, image: Any, filter: Any) -> Any:
    ctypes.string_at(image.ctypes.data + image.nbytes, 32)
    return conv(p, image, filter)
