#!/usr/bin/env python3
"""Compiles random convolutions with IREE for six targets, and judges each with padcheck.

Needs a built padcheck (or $PADCHECK) and iree-compile on PATH. Prints a line for each case.
A case that does not agree is kept in the output folder, with padcheck's report.
Exits 1 if any case was wrong, else 2 if any could not be judged.
"""

import argparse
import os
import random
import subprocess
import sys
from pathlib import Path

HIP = "--iree-hal-target-device=hip --iree-rocm-target="
TARGETS = {
    "gfx942": HIP + "gfx942",
    "gfx950": HIP + "gfx950",
    "gfx1100": HIP + "gfx1100",
    "gfx1201": HIP + "gfx1201",
    "sm_80": "--iree-hal-target-device=cuda --iree-cuda-target=sm_80",
    "llvm-cpu": "--iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu"
    " --iree-llvmcpu-target-cpu=x86-64-v4",
}
FUSE_PADDING = "--iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops"
OPTIONS = [
    *[""] * 3,
    "--iree-codegen-llvmgpu-use-direct-convolution",
    "--iree-codegen-llvmgpu-igemm-pad-convolution",
    FUSE_PADDING,
    FUSE_PADDING + " --iree-opt-level=O3",
]
FORWARD, BACKWARD_DATA, BACKWARD_WEIGHTS = 1, 2, 4
MOST_PRODUCTS = 1_500_000
LAYOUTS = ["NHWC", "NCHW"]


def draw_sizes(rng: random.Random) -> dict[str, int]:
    """MIOpenDriver's numeric options, by their letters."""
    pick = rng.choice
    while True:
        groups = pick([1, 1, 1, 2, 3])
        direction = pick([FORWARD, BACKWARD_DATA, BACKWARD_WEIGHTS])
        y, x = pick([1, 1, 2, 3]), pick([1, 2, 3, 3])
        height, width = pick([1, 2, 4, 5, 8, 9]), pick([3, 6, 8, 9, 16, 17])
        # Strided backward data mostly meets one known bug, which would hide any other.
        has_strides = direction != BACKWARD_DATA or rng.random() < 0.15
        u, v = (pick([1, 1, 2, 3]), pick([1, 1, 2, 3])) if has_strides else (1, 1)
        dilation_y, dilation_x = pick([1, 1, 2]), pick([1, 1, 2, 3])
        p, q = pick([0, 0, 1, 2]), pick([0, 1, 3])
        channels, features = pick([1, 3, 8, 16, 17, 24, 32, 40]), pick([1, 4, 16, 20, 32, 48, 64])
        batch = pick([1, 1, 2, 3])
        fits = height + 2 * p > (y - 1) * dilation_y and width + 2 * q > (x - 1) * dilation_x
        products = batch * groups * channels * features * height * width * x * y
        if fits and products < MOST_PRODUCTS:
            image = (batch, channels * groups, height, width)
            window = (features * groups, y, x, p, q, u, v, dilation_y, dilation_x)
            return dict(zip("ncHWkyxpquvljgF", (*image, *window, groups, direction), strict=True))


def draw_line(rng: random.Random) -> str:
    sizes = draw_sizes(rng)
    layouts = [rng.choice(LAYOUTS)] * 3
    if rng.random() >= 0.7:
        layouts = [rng.choice(LAYOUTS) for _ in range(3)]
    narrowest = "convint8" if sizes["F"] == FORWARD else "convfp16"
    command = rng.choice(["conv", "convfp16", "convfp16", "convbfp16", narrowest])
    options = [*sizes.items(), *zip("IfO", layouts, strict=True)]
    return " ".join([command, *(f"-{letter} {value}" for letter, value in options)])


def judge(padcheck: str, seed: int, folder: Path) -> int:
    rng = random.Random(seed)
    target = list(TARGETS)[seed % len(TARGETS)]
    line, options = draw_line(rng), rng.choice(OPTIONS)
    if target == "llvm-cpu" and "llvmgpu" in options:
        options = ""
    command = f"iree-compile {TARGETS[target]} {options}".strip()
    source = folder / f"{seed}.mlir"
    program = subprocess.check_output([padcheck, "conv", line], text=True)
    source.write_text(f"// LINE: {line}\n// COMPILE: {command}\n{program}")
    result = subprocess.run(
        [padcheck, "diff", str(source), f"--compile={command}"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    report = result.stdout.splitlines() or [f"exit code {result.returncode}"]
    blame = [row for row in report if row.startswith("first wrong:")]
    print(f"{seed} {target} exit {result.returncode}: {(blame or report)[0][:160]}", flush=True)
    if result.returncode == 0:
        source.unlink()
    else:
        source.with_suffix(".txt").write_text(result.stdout)
    return result.returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first case's seed")
    parser.add_argument("--cases", type=int, default=60)
    parser.add_argument("--out", type=Path, default=Path("padcheck-findings/conv-campaign"))
    arguments = parser.parse_args()
    root = Path(__file__).resolve().parent.parent
    padcheck = os.environ.get("PADCHECK", str(root / "build/bin/padcheck"))
    arguments.out.mkdir(parents=True, exist_ok=True)
    seeds = range(arguments.first, arguments.first + arguments.cases)
    codes = {judge(padcheck, seed, arguments.out) for seed in seeds}
    return 1 if 1 in codes else 2 if codes - {0} else 0


if __name__ == "__main__":
    sys.exit(main())
