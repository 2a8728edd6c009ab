"""Convolution shapes, and drawing them from MIOpenDriver command lines."""

import random
from dataclasses import dataclass
from pathlib import Path

from library import BenchError

Pair = tuple[int, int]

# By MLIR's name. NumPy has no bf16; where only bits move, f16 stands for it.
NUMPY_TYPES = {"i8": "int8", "i32": "int32", "f16": "float16", "f32": "float32", "f64": "float64"}
DRIVER_TYPES = {"conv": "f32", "convfp16": "f16", "convbfp16": "f16", "convint8": "i8"}


def pair_text(pair: Pair) -> str:
    return str(pair[0]) if pair[0] == pair[1] else f"{pair[0]}x{pair[1]}"


@dataclass(frozen=True, order=True)
class Conv:
    """A 2-D convolution. Pairs are height, then width."""

    layout: str  # NHWC or NCHW
    dtype: str
    batch: int
    channels: int
    image: Pair
    window: Pair
    pad: Pair = (0, 0)
    stride: Pair = (1, 1)
    dilation: Pair = (1, 1)
    filters: int = 1
    groups: int = 1

    @property
    def name(self) -> str:
        """Without the filters and groups, which im2col does not have."""
        dilation = "" if self.dilation == (1, 1) else f" d{pair_text(self.dilation)}"
        return (
            f"{self.layout} {self.dtype} n{self.batch} c{self.channels} hw{pair_text(self.image)} "
            f"p{pair_text(self.pad)} k{pair_text(self.window)} s{pair_text(self.stride)}{dilation}"
        )


def parse_line(line: str) -> Conv | None:
    """None for a line that is not a 2-D convolution in NHWC or NCHW."""
    words = line.split()
    start = next((i for i, word in enumerate(words) if word in DRIVER_TYPES), None)
    if start is None or words[0].startswith("#"):
        return None
    flags = dict(zip(words[start + 1 :: 2], words[start + 2 :: 2]))

    def number(short: str, long: str, default: int) -> int:
        return int(flags.get(f"-{short}", flags.get(f"--{long}", default)))

    def pair(shorts: str, stem: str, default: int) -> Pair:
        return number(shorts[0], f"{stem}_h", default), number(shorts[1], f"{stem}_w", default)

    layout = flags.get("--in_layout", flags.get("-I", flags.get("--out_layout", "NCHW")))
    is_transposed = flags.get("--mode", flags.get("-m", "conv")) != "conv"
    if number("_", "spatial_dim", 2) != 2 or layout not in ("NHWC", "NCHW") or is_transposed:
        return None
    return Conv(
        layout,
        DRIVER_TYPES[words[start]],
        number("n", "batchsize", 100),
        number("c", "in_channels", 3),
        pair("HW", "in", 32),
        pair("yx", "fil", 3),
        pair("pq", "pad", 0),
        pair("uv", "conv_stride", 1),
        pair("lj", "dilation", 1),
        number("k", "out_channels", 32),
        number("g", "group_count", 1),
    )


def draw_convs(source: Path, count: int, seed: int) -> list[Conv]:
    """Different convolutions from a file of lines, or from the .txt files of a folder."""
    found = set()
    for path in sorted(source.glob("*.txt")) if source.is_dir() else [source]:
        for number, line in enumerate(path.read_text(errors="replace").splitlines(), 1):
            try:
                conv = parse_line(line)
            except ValueError as error:
                raise BenchError(f"{path}:{number}: {error}") from error
            if conv:
                found.add(conv)
    if not found:
        raise BenchError(f"{source} has no MIOpenDriver line of a 2-D convolution")
    return random.Random(seed).sample(sorted(found), min(count, len(found)))
