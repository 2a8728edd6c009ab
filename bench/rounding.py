"""Holds the tolerances of `padcheck check` against real and emulated kernels.

`pytorch` checks PyTorch's results for random convolutions, in all three directions. `modes` emulates
each mode of --math in NumPy, and checks it undeclared, declared, and declared with a fault.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from conv_lines import as_array, run
from numpy.typing import NDArray

Array = NDArray[Any]
NAMES = {torch.float32: "conv", torch.bfloat16: "convbfp16", torch.float16: "convfp16"}
DIRECTIONS = ("main", "backward_data", "backward_weights")


@dataclass
class Conv:
    dtype: torch.dtype
    n: int
    c: int
    k: int
    size: int
    taps: int = 3
    pad: int = 0
    stride: int = 1
    dilation: int = 1
    groups: int = 1

    def line(self) -> str:
        return (
            f"{NAMES[self.dtype]} -n {self.n} -c {self.c} -k {self.k} -H {self.size} "
            f"-W {self.size} -y {self.taps} -x {self.taps} -p {self.pad} -q {self.pad} "
            f"-u {self.stride} -v {self.stride} -l {self.dilation} -j {self.dilation} "
            f"-g {self.groups} -F 0"
        )


@dataclass
class Checker:
    padcheck: str
    folder: Path

    def check(
        self, conv: Conv, function: str, tensors: list[torch.Tensor], *options: str
    ) -> tuple[int, dict[str, Any]]:
        """`tensors` has the two inputs and the result."""
        command = [self.padcheck, "check", "-", f"--function={function}", "--json", *options]
        for i, tensor in enumerate(tensors):
            np.save(self.folder / f"{i}.npy", as_array(tensor.detach().contiguous()))
            command.append(f"--{'actual' if i == 2 else 'input'}=@{self.folder}/{i}.npy")
        mlir = run(self.padcheck, "conv", conv.line())
        result = subprocess.run(command, input=mlir, capture_output=True, text=True, check=False)
        return result.returncode, json.loads(result.stdout)


def draw_conv(rng: random.Random, dtype: torch.dtype, is_long: bool) -> Conv:
    if is_long and rng.random() < 0.3:
        return Conv(dtype, rng.choice([16, 64, 256]), 2, 2, 64, pad=1)
    if is_long:
        wide, narrow = rng.choice([512, 1024, 2048]), rng.randint(2, 8)
        c, k = rng.sample([wide, narrow], 2)
        return Conv(dtype, 1, c, k, rng.randint(4, 7), pad=1)
    groups, taps, dilation = rng.choice([1, 1, 2, 8]), rng.choice([1, 3, 3, 5]), rng.randint(1, 2)
    c, k = (groups * rng.choice([1, 3, 8, 16, 33]) for _ in range(2))
    size = (taps - 1) * dilation + rng.randint(1, 12)
    pad, stride = rng.randint(0, taps // 2), rng.randint(1, 2)
    return Conv(dtype, rng.randint(1, 4), c, k, size, taps, pad, stride, dilation, groups)


def differentiate(conv: Conv, x: torch.Tensor, w: torch.Tensor, dy: torch.Tensor | None) -> Any:
    """The output; or with `dy` all three results."""
    x, w = x.detach().requires_grad_(), w.detach().requires_grad_()
    y = torch.nn.functional.conv2d(x, w, None, conv.stride, conv.pad, conv.dilation, conv.groups)
    return y if dy is None else (y, *torch.autograd.grad(y, (x, w), dy))


def check_pytorch(checker: Checker, count: int) -> int:
    rng = random.Random(1)
    outcomes: Counter[tuple[str, str, int]] = Counter()
    for i in range(count):
        dtype = (torch.float32, torch.bfloat16)[i % 2]
        data = ("normal", "positive", "long normal", "normal", "positive", "long positive")[
            i // 2 % 6
        ]
        conv = draw_conv(rng, dtype, "long" in data)
        draw = torch.rand if "positive" in data else torch.randn
        x = draw(conv.n, conv.c, conv.size, conv.size).to(dtype)
        w = draw(conv.k, conv.c // conv.groups, conv.taps, conv.taps).to(dtype)
        dy = draw(differentiate(conv, x, w, None).shape).to(dtype)
        results = differentiate(conv, x, w, dy)
        for d, inputs in enumerate([(x, w), (dy, w), (dy, x)]):
            code, report = checker.check(conv, DIRECTIONS[d], [*inputs, results[d]])
            outcomes[NAMES[dtype], data, code] += 1
            if code:
                # PyTorch's own f64 result says who is right, without padcheck.
                exact = differentiate(conv, x.double(), w.double(), dy.double())[d].detach()
                error = (results[d].detach() - exact).abs().max() / exact.square().mean().sqrt()
                differ = (results[d] != exact.to(dtype)).double().mean()
                print(
                    f"exit {code}, {DIRECTIONS[d]}, {data}: {conv.line()}\n  against f64, "
                    f"{differ:.0%} differ, by up to {error:.2g} of a typical output; "
                    f"fits --math={report.get('fitting_math')}"
                )
    for (name, data, code), number in sorted(outcomes.items()):
        print(f"{name:10} {data:14} exit {code}: {number}")
    return any(code for _, _, code in outcomes)


# ---- Kernels in NumPy. Each takes one NCHW image and 3x3 filters, as f32.


def windows_of(x: Array) -> Array:
    """Terms by positions."""
    windows = np.lib.stride_tricks.sliding_window_view(x[0], (3, 3), axis=(1, 2))
    return np.asarray(windows.transpose(0, 3, 4, 1, 2).reshape(x.shape[1] * 9, -1))


def direct(x: Array, w: Array) -> Array:
    return np.asarray(w.reshape(len(w), -1) @ windows_of(x))


def cut(x: Array, bits: int, how: str) -> Array:
    """Drops the low bits of each f32."""
    word, half = np.ascontiguousarray(x).view(np.uint32), np.uint32(1 << (bits - 1))
    carries: dict[str, Any] = {"even": half - 1 + (word >> bits & 1), "away": half, "zero": 0}
    return np.asarray(((word + carries[how]) >> bits << bits).view(np.float32))


def tf32(how: str) -> Callable[[Array, Array], Array]:
    return lambda x, w: direct(cut(x, 13, how), cut(w, 13, how))


def partial_sums(is_bf16: bool, step: int) -> Callable[[Array, Array], Array]:
    def kernel(x: Array, w: Array) -> Array:
        windows, rows = windows_of(x), w.reshape(len(w), -1)
        total = np.zeros((len(w), windows.shape[1]), np.float32)
        for k in range(0, len(windows), step):
            total += rows[:, k : k + step] @ windows[k : k + step]
            total = cut(total, 16, "even") if is_bf16 else total.astype("f2").astype("f4")
        return total

    return kernel


def flush(x: Array, w: Array) -> Array:
    return direct(*(np.where(abs(a) < 2.0**-14, np.float32(0), a) for a in (x, w)))


def winograd(tile: int) -> Callable[[Array, Array], Array]:
    """F(tile x tile, 3 x 3), by Toom and Cook's construction."""
    points = np.array([0, 1, -1, 2, -2, 0.5, -0.5][: tile + 1])

    def evaluation(terms: int) -> Array:
        return np.vstack([np.vander(points, terms, increasing=True), np.eye(terms)[-1]])

    a, g = evaluation(tile).T.astype("f4"), evaluation(3).astype("f4")
    b = np.linalg.inv(evaluation(tile + 2)).T.astype("f4")

    def kernel(x: Array, w: Array) -> Array:
        size, filters = x.shape[2] - 2, g @ w @ g.T
        y = np.zeros((len(w), size, size), np.float32)
        for i, j in np.ndindex(size // tile, size // tile):
            patch = b @ x[0, :, i * tile :, j * tile :][:, : tile + 2, : tile + 2] @ b.T
            y[:, i * tile :, j * tile :][:, :tile, :tile] = a @ (filters * patch).sum(1) @ a.T
        return y

    return kernel


def fft(x: Array, w: Array) -> Array:
    shape = x.shape[2:]
    product = np.fft.rfft2(x) * np.conj(np.fft.rfft2(w, shape))
    return np.asarray(np.fft.irfft2(product.sum(1), shape)[:, :-2, :-2], np.float32)


KERNELS = [
    *((f"TF32, {how}", "tf32", torch.float32, tf32(how)) for how in ("even", "away", "zero")),
    ("f16 partial sums of 16", "partial16", torch.float16, partial_sums(False, 16)),
    ("f16 partial sums of 1", "partial16", torch.float16, partial_sums(False, 1)),
    ("bf16 partial sums of 64", "partial16", torch.bfloat16, partial_sums(True, 64)),
    ("flushed f16", "flush", torch.float16, flush),
    *((f"Winograd F({m}, 3)", "winograd", torch.float32, winograd(m)) for m in (2, 4, 6)),
    ("FFT", "winograd", torch.float32, fft),
]


def draw_operand(shape: tuple[int, ...], data: str, dtype: torch.dtype) -> torch.Tensor:
    if data == "integers":
        return torch.randint(-9, 10, shape).to(dtype)
    return (torch.rand(shape) if data == "positive" else torch.randn(shape)).to(dtype)


def check_modes(checker: Checker) -> int:
    print("kernel, data, channels: undeclared (named), declared, declared but 4 channels lacking")
    failures = 0
    for name, mode, dtype, kernel in KERNELS:
        for data, channels in [
            (d, c) for d in ("normal", "positive", "integers") for c in (16, 256)
        ]:
            conv = Conv(dtype, 1, channels, 8, 14)
            x = draw_operand((1, channels, 14, 14), data, dtype) * (
                2**-13 if mode == "flush" else 1
            )
            w = draw_operand((8, channels, 3, 3), data, dtype)
            lacking = w.clone()
            lacking[:, 4:8] = 0
            right, wrong = (
                torch.tensor(kernel(x.float().numpy(), f.float().numpy()))
                .reshape(1, 8, 12, 12)
                .to(dtype)
                for f in (w, lacking)
            )
            undeclared, report = checker.check(conv, "main", [x, w, right])
            declared, _ = checker.check(conv, "main", [x, w, right], f"--math={mode}")
            faulty, _ = checker.check(conv, "main", [x, w, wrong], f"--math={mode}")
            named = report.get("fitting_math")
            # 16-bit sums of 2,304 positive terms may be further off than this fault is.
            is_hidden = (mode, data, channels) == ("partial16", "positive", 256)
            is_missed = faulty == 0 and not is_hidden
            is_bad = declared != 0 or is_missed or (undeclared != 0 and named != mode)
            failures += is_bad
            print(
                f"{name}, {data}, {channels}: {undeclared} ({named}), {declared}, {faulty}"
                + (" UNEXPECTED" if is_bad else "")
            )
    return failures > 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["pytorch", "modes"])
    parser.add_argument("--count", type=int, default=300, help="convolutions for PyTorch")
    parser.add_argument("--padcheck", default="build/bin/padcheck")
    options = parser.parse_args()
    torch.manual_seed(1)
    with tempfile.TemporaryDirectory() as folder:
        checker = Checker(options.padcheck, Path(folder))
        if options.what == "modes":
            return check_modes(checker)
        return check_pytorch(checker, options.count)


if __name__ == "__main__":
    sys.exit(main())
