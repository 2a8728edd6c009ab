"""Shows bugs in PyTorch's CPU convolutions without padcheck: those that you name, or else all.

Each runs in a process of its own, in f64 and then in its type. Both sums are exact.
"""

import ctypes
import math
import multiprocessing
import sys
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, dtype
from torch.nn.grad import conv2d_weight


def ones(kind: dtype, *shape: int) -> Tensor:
    """The shape is in the order of memory, with the channels last."""
    return torch.ones(shape, dtype=kind).movedim(-1, 1)


def f32_deep_sum(kind: dtype) -> Tensor:
    return F.conv3d(ones(kind, 1, 3, 4, 1, 1707), ones(kind, 1, 2, 1, 1, 1707), stride=(2, 1, 1))


def f32_deep_groups(kind: dtype) -> Tensor:
    return F.conv2d(ones(kind, 1, 2, 1, 2562), ones(kind, 2, 2, 1, 1281), groups=2)


def bf16_padded_depth(kind: dtype) -> Tensor:
    return F.conv3d(ones(kind, 1, 1, 3, 3, 1), ones(kind, 1, 2, 3, 3, 1), padding=(1, 0, 0))


def bf16_neighbour(kind: dtype) -> Tensor:
    image = torch.tensor([[[1], [math.inf]]], dtype=kind).movedim(-1, 1)
    return F.conv1d(image, ones(kind, 1, 1, 1))


def bf16_depthwise_hang(kind: dtype) -> Tensor:
    return F.conv1d(ones(kind, 1, 45, 2), ones(kind, 2, 15, 1), groups=2)[0, :, 0]


def bf16_filter_gradient(kind: dtype) -> Tensor:
    image, d_output = torch.ones(1, 16, 1, 1, dtype=kind), torch.ones(1, 1, 1, 1, dtype=kind)
    return conv2d_weight(image, (1, 16, 1, 2), d_output, stride=(1, 2), padding=(0, 1))[0, :3]


def bf16_filter_gradient_3d(kind: dtype) -> Tensor:
    """As autograd computes it: torch.nn.grad does not pass on the filter's layout."""
    filter = ones(kind, 1, 2, 1, 1, 2).requires_grad_()
    output = F.conv3d(ones(kind, 1, 1, 1, 1, 2), filter, padding=(1, 0, 0))
    return torch.autograd.grad(output, filter, ones(kind, 1, 2, 1, 1, 1))[0]


def bf16_bias_gradient(kind: dtype) -> Tensor:
    bias = torch.ones(1, dtype=kind, requires_grad=True)
    output = F.conv3d(ones(kind, 1, 1, 1, 1, 1), ones(kind, 1, 3, 1, 1, 1), bias, padding=(2, 0, 0))
    return torch.autograd.grad(output, bias, ones(kind, 1, 3, 1, 1, 1))[0]


def bf16_transposed(kind: dtype) -> Tensor:
    image = torch.arange(30, dtype=kind).view(1, 2, 15, 1).movedim(-1, 1)
    options = {"stride": (2, 1), "dilation": (1, 2), "output_padding": (1, 0)}
    return F.conv_transpose2d(image, ones(kind, 1, 1, 1, 1), **options)[0, 0, :, :3]


def bf16_strided_1x1(kind: dtype) -> Tensor:
    image, d_output = torch.ones(1, 1, 1, 1, dtype=kind), torch.ones(1, 16, 1, 1, dtype=kind)
    return conv2d_weight(image, (16, 1, 1, 1), d_output, stride=(1, 2))[:3]


def show(bug: Callable[[dtype], Tensor]) -> None:
    torch.set_num_threads(1)
    # M_PERTURB: glibc fills new memory with bytes 0xFF, so what is never written reads as NaN.
    ctypes.CDLL(None).mallopt(-6, 0x100)
    print("  right", bug(torch.float64).flatten().tolist(), flush=True)
    kind = torch.float32 if bug.__name__.startswith("f32") else torch.bfloat16
    print("  got  ", bug(kind).flatten().tolist(), flush=True)


if __name__ == "__main__":
    bugs = {name: bug for name, bug in globals().items() if name.startswith(("f32_", "bf16_"))}
    for name in sys.argv[1:] or bugs:
        print(name, flush=True)
        child = multiprocessing.get_context("fork").Process(target=show, args=(bugs[name],))
        child.start()
        child.join(30)
        if child.exitcode != 0:
            print("  hangs" if child.is_alive() else f"  ends with exit code {child.exitcode}")
            child.kill()
