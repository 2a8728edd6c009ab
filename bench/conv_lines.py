"""Holds `padcheck conv` against mlir-opt and PyTorch.

Each line of the files must give MLIR that mlir-opt accepts. Each distinct problem, with its batch
cut, must then give PyTorch's bits in all three directions. The data is small integers, so the sums
are exact. The lines are read here a second time, so a misread flag shows.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch

TYPES = {
    "conv": torch.float32,
    "convfp16": torch.float16,
    "convbfp16": torch.bfloat16,
    "convint8": torch.int8,
}
# The short flags for depth, height and width, and the default.
AXIS_FLAGS = {
    "in": ("!HW", 32),
    "fil": ("@yx", 3),
    "conv_stride": ("#uv", 1),
    "dilation": ("^lj", 1),
    "pad": ("$pq", 0),
    "trans_output_pad": ("%YX", 0),
}
OTHER_FLAGS = {
    "batchsize": ("n", "100"),
    "in_channels": ("c", "3"),
    "out_channels": ("k", "32"),
    "group_count": ("g", "1"),
    "spatial_dim": ("_", "2"),
    "mode": ("m", "conv"),
    "pad_mode": ("z", "default"),
    "in_layout": ("I", ""),
    "fil_layout": ("f", ""),
    "out_layout": ("O", ""),
}
FLAGS = OTHER_FLAGS | {
    f"{name}_{axis}": (letter, str(default))
    for name, (letters, default) in AXIS_FLAGS.items()
    for axis, letter in zip("dhw", letters, strict=True)
}

Problem = dict[str, str]
# A function's name, its two arguments and its result.
Direction = tuple[str, torch.Tensor, torch.Tensor, torch.Tensor]


def read_problem(line: str, batch: int) -> Problem:
    words = line.split()
    start = next(i for i, word in enumerate(words) if word in TYPES)
    given = dict(zip(words[start + 1 :: 2], words[start + 2 :: 2], strict=True))
    problem = {
        name: given.get(f"--{name}", given.get(f"-{letter}", default))
        for name, (letter, default) in FLAGS.items()
    }
    if problem["pad_mode"] != "default":
        sys.exit(f"PyTorch has no pad mode like the driver's: {line}")
    return problem | {
        "type": words[start],
        "batchsize": str(min(int(problem["batchsize"]), batch)),
    }


def run_pytorch(problem: Problem) -> list[Direction]:
    axes = "dhw"[-int(problem["spatial_dim"]) :]
    size, taps, stride, dilation, pad, output_pad = (
        [int(problem[f"{name}_{axis}"]) for axis in axes] for name in AXIS_FLAGS
    )
    n, c, k, groups = (
        int(problem[name]) for name in ("batchsize", "in_channels", "out_channels", "group_count")
    )
    transposed = problem["mode"] == "trans"

    def draw(*shape: int) -> torch.Tensor:
        return (torch.randint(1, 4, shape) * (torch.randint(0, 2, shape) * 2 - 1)).double()

    image = draw(n, c, *size).requires_grad_()
    weights = draw(*((c, k // groups) if transposed else (k, c // groups)), *taps).requires_grad_()
    output = torch.convolution(
        image, weights, None, stride, pad, dilation, transposed, output_pad, groups
    )
    d_output = draw(*output.shape)
    d_image, d_weights = torch.autograd.grad(output, (image, weights), d_output)

    def lay_out(tensor: torch.Tensor, flag: str, is_result: bool = False) -> torch.Tensor:
        letters = "NC" + axes.upper()
        dtype = TYPES[problem["type"]]
        # Adding zero turns the -0 of an empty sum into the +0 that a zeroed accumulator gives.
        ordered = tensor.detach().permute([letters.index(d) for d in problem[flag] or letters]) + 0
        return ordered.to(torch.int32 if is_result and dtype == torch.int8 else dtype).contiguous()

    x, w = lay_out(image, "in_layout"), lay_out(weights, "fil_layout")
    dy = lay_out(d_output, "out_layout")
    return [
        ("main", x, w, lay_out(output, "out_layout", True)),
        ("backward_data", dy, w, lay_out(d_image, "in_layout", True)),
        ("backward_weights", dy, x, lay_out(d_weights, "fil_layout", True)),
    ]


def as_array(
    tensor: torch.Tensor,
) -> "np.ndarray[tuple[int, ...], np.dtype[np.generic]]":
    if tensor.dtype == torch.bfloat16:
        return np.asarray(tensor.view(torch.int16).numpy()).view(np.uint16)
    return np.asarray(tensor.numpy())


def run(*command: str, text: str = "") -> str:
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(command)}\n{result.stderr}")
    return result.stdout


def compare(padcheck: str, mlir: str, problem: Problem, folder: Path) -> list[str]:
    """Gives the functions that disagree."""
    wrong = []
    for name, first, second, expected in run_pytorch(problem):
        np.save(folder / "a.npy", as_array(first))
        np.save(folder / "b.npy", as_array(second))
        files = [
            f"--input=@{folder}/a.npy",
            f"--input=@{folder}/b.npy",
            f"--output=@{folder}/c.npy",
        ]
        run(padcheck, "run", "-", f"--function={name}", *files, text=mlir)
        got, want = np.load(folder / "c.npy"), as_array(expected)
        if (got.shape, got.dtype, got.tobytes()) != (
            want.shape,
            want.dtype,
            want.tobytes(),
        ):
            wrong.append(name)
    return wrong


def draw_line(rng: random.Random) -> str:
    """A small line with groups, odd layouts, dilations and stride remainders."""
    axes = rng.choice(["hw", "dhw"])
    groups, mode = rng.randint(1, 3), rng.choice(["conv", "conv", "trans"])
    line = f"{rng.choice(list(TYPES))} -_ {len(axes)} -m {mode} -n 2 -g {groups}"
    line += f" -c {groups * rng.randint(1, 3)} -k {groups * rng.randint(1, 3)}"
    for flag in "IfO":
        line += f" -{flag} {''.join(rng.sample('NC' + axes.upper(), len(axes) + 2))}"
    for axis in axes:
        taps, stride, dilation, pad = (rng.randint(low, 3) for low in (1, 1, 1, 0))
        least = max((taps - 1) * dilation + 1 - 2 * pad, 1) if mode == "conv" else 2 * pad + 1
        output_pad = rng.randrange(stride) if mode == "trans" else 0
        values = (least + rng.randint(0, 4), taps, stride, dilation, pad, output_pad)
        for name, value in zip(AXIS_FLAGS, values, strict=True):
            line += f" --{name}_{axis} {value}"
    return line


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="files of MIOpenDriver lines")
    parser.add_argument("--random", type=int, default=0, help="add this many small lines")
    parser.add_argument("--batch", type=int, default=2)
    parser.add_argument("--padcheck", default="build/bin/padcheck")
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    options = parser.parse_args()
    rng = random.Random(1)
    torch.manual_seed(1)
    lines = [line for path in options.files for line in path.read_text().splitlines() if line]
    lines += [draw_line(rng) for _ in range(options.random)]
    if not lines:
        parser.error("give a file, or --random")

    problems = {str(read_problem(line, options.batch)): line for line in lines}
    modules = [run(options.padcheck, "conv", line) for line in lines]
    cut = {
        line: run(options.padcheck, "conv", f"--batch={options.batch}", f"{line} -F 0")
        for line in problems.values()
    }
    run(
        options.mlir_opt,
        "--split-input-file",
        text="// -----\n".join([*modules, *cut.values()]),
    )
    print(f"{options.mlir_opt} accepts all {len(lines)} lines")
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for line, mlir in cut.items():
            wrong = compare(options.padcheck, mlir, read_problem(line, options.batch), Path(folder))
            failures += len(wrong)
            if wrong:
                print(f"PyTorch disagrees on {', '.join(wrong)}: {line}")
    total = 3 * len(cut)
    print(f"{total - failures} of {total} results ({len(cut)} problems) have PyTorch's bits")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
