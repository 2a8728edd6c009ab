"""Prints the processor time of `padcheck check` on large wrong results, for docs/debugging.md."""

import argparse
import json
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
CONV = "conv2d dtype=bf16 batch=32 in_channels=64 out_channels=64 size=56x56 window=3x3 padding=1"
IM2COL = {
    "1x6x8x2x": "128x56x56x64x",
    "1x48x18x": "128x3136x576x",
    "f32": "f16",
    "[[1], [6, 8], [3, 3, 2]]": "[[128], [56, 56], [3, 3, 64]]",
}


def padcheck(program: Path, *words: str) -> str:
    done = subprocess.run([program, *words], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return done.stdout


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def normal_input(shape: tuple[int, ...], dtype: str, path: Path) -> str:
    values = np.random.default_rng(len(shape) + shape[0]).standard_normal(shape, dtype=np.float32)
    bits = (values.view(np.uint32) >> 16).astype(np.uint16)
    (values.astype(np.float16) if dtype == "f16" else bits).tofile(path)
    return f"--input={'x'.join(map(str, shape))}x{dtype}=@{path}"


def spoil(path: Path, tile: slice, row: int) -> Iterator[str]:
    """Makes a right result wrong in one way after another."""
    result = np.memmap(path, dtype=np.uint16, mode="r+").reshape(-1, row)
    right = result[0, tile].copy()
    result[0, tile.start] ^= 0x4000
    yield "one element"
    result[0, tile] = right
    result[:, tile] = 0
    yield "one tile, left at 0"


def time_check(program: Path, mlir: Path, inputs: list[str], actual: Path) -> str:
    started = children_seconds()
    out = padcheck(program, "check", str(mlir), *inputs, f"--actual=@{actual}", "--json")
    fitting = len(json.loads(out)["explanation"]["candidates"])
    return f"{fitting} | {children_seconds() - started:.1f}"


def time_checks(
    program: Path,
    name: str,
    texts: tuple[str, str],
    inputs: list[str],
    tile: slice,
    folder: Path,
) -> None:
    """The texts are the right program, and one with another padding."""
    right, shifted, actual = (
        folder / "right.mlir",
        folder / "shifted.mlir",
        folder / "actual.bin",
    )
    right.write_text(texts[0])
    shifted.write_text(texts[1])
    padcheck(program, "run", str(right), *inputs, f"--output=@{actual}")
    for how in spoil(actual, tile, tile.stop):
        print(
            f"| {name} | {how} | {time_check(program, right, inputs, actual)} |",
            flush=True,
        )
        name = ""
    padcheck(program, "run", str(shifted), *inputs, f"--output=@{actual}")
    print(f"| | nearly all | {time_check(program, right, inputs, actual)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    program = parser.parse_args().build / "bin/padcheck"
    im2col = (ROOT / "examples/debugging/im2col.mlir").read_text()
    for small, large in IM2COL.items():
        im2col = im2col.replace(small, large)
    shifted = im2col.replace("low = [0, 1, 1, 0]", "low = [0, 0, 0, 0]")
    shifted = shifted.replace("high = [0, 1, 1, 0]", "high = [0, 2, 2, 0]")
    convs = (
        padcheck(program, "conv", CONV),
        padcheck(program, "conv", CONV.replace("padding=1", "padding=0 padding_high=2")),
    )
    print("| result | wrong | mutations that fit | seconds |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inputs = [normal_input((128, 56, 56, 64), "f16", folder / "image.bin")]
        title = "im2col, `128x3136x576xf16` (231 million elements)"
        time_checks(program, title, (im2col, shifted), inputs, slice(512, 576), folder)
        inputs = [
            normal_input((32, 64, 56, 56), "bf16", folder / "image.bin"),
            normal_input((64, 64, 3, 3), "bf16", folder / "filter.bin"),
        ]
        title = "3x3 convolution, `32x64x56x56xbf16`, sums that round"
        time_checks(program, title, convs, inputs, slice(48 * 56 * 56, 64 * 56 * 56), folder)


if __name__ == "__main__":
    main()
