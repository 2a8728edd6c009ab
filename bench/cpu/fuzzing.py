"""The fuzz rows: `padcheck fuzz` against the loop that one would write in Python."""

import json
import math
import random
from pathlib import Path
from time import perf_counter

import numpy as np
import torch
from library import Array, BenchError
from numpy.lib.stride_tricks import as_strided
from settings import Settings
from table import Case, Row, compared
from timing import PADCHECK, run_command

CASES_A_TURN = 2000
ROUNDS = 5
ROOT = Path(__file__).parents[2]


def python_case(draw: random.Random, counting: Array, largest: int) -> int:
    """Holds PyTorch's `unfold` against NumPy's windows on a random shape. Returns its elements."""
    below = draw.randrange
    n, c, kh, kw = 1 + below(2), 1 + below(4), 1 + below(3), 1 + below(3)
    oh, ow, stride, gap = (
        1 + below(largest),
        1 + below(largest),
        1 + below(2),
        1 + below(2),
    )
    height, width = (
        (oh - 1) * stride + (kh - 1) * gap + 1,
        (ow - 1) * stride + (kw - 1) * gap + 1,
    )
    top, left = below(min(2, (height + 1) // 2)), below(min(2, (width + 1) // 2))
    shape = (n, c, height - 2 * top, width - 2 * left)
    image = counting[: math.prod(shape)].reshape(shape)

    padded = np.zeros((n, c, height, width), np.float32)
    padded[:, :, top : height - top, left : width - left] = image
    batch, channel, row, column = padded.strides
    steps = (batch, channel, row * gap, column * gap, row * stride, column * stride)
    expected = as_strided(padded, (n, c, kh, kw, oh, ow), steps)
    actual = torch.nn.functional.unfold(torch.from_numpy(image), (kh, kw), gap, (top, left), stride)
    if actual.numpy().tobytes() != expected.tobytes():
        raise BenchError(f"NumPy and PyTorch disagree on the image {shape}")
    return expected.size


def padcheck_turn(settings: Settings, backend: str, seed: int, option: int) -> tuple[float, float]:
    """The seconds and the compared elements of a mean case."""
    fixed = (
        "--ops=im2col",
        f"--backend={backend}",
        "--jobs=1",
        "--kernels-only",
        "--json",
    )
    options = (f"--cases={CASES_A_TURN}", f"--seed={seed}", f"--elements={option}")
    answer = json.loads(run_command((settings.program, "fuzz", *fixed, *options)))
    return answer["seconds"] / answer["judged"], answer["elements"] / answer["judged"]


def race_fuzzers(settings: Settings, backend: str, largest: int) -> Case:
    """Each side's time is for one case, in its best turn; neither pays for starting."""
    seed = int(settings.random.integers(1, 10**6))
    counting = np.arange(1, 1 + 8 * (2 * largest + 4) ** 2, dtype=np.float32)

    def python_turn() -> tuple[float, float]:
        draw, start = random.Random(seed), perf_counter()
        elements = sum(python_case(draw, counting, largest) for _ in range(CASES_A_TURN))
        return (perf_counter() - start) / CASES_A_TURN, elements / CASES_A_TURN

    # Padding makes cases larger than --elements says, so it is raised from below until they match.
    size = python_turn()[1]
    option = math.ceil(size / 16)
    while (our_size := padcheck_turn(settings, backend, seed, option)[1]) < size:
        option = math.ceil(option * 1.02 * size / our_size)
    turns = [
        (padcheck_turn(settings, backend, seed, option)[0], python_turn()[0]) for _ in range(ROUNDS)
    ]
    ours, theirs = map(min, zip(*turns))
    name = f"{size:,.0f} elements a case; padcheck's have {our_size:,.0f}"
    return Case(name, 1, {PADCHECK: ours, "NumPy and PyTorch": theirs})


def fuzz_row(
    settings: Settings, work: str, backend: str, targets: tuple[float, float]
) -> list[Row]:
    if not settings.wants(work):
        return []
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    cases = [race_fuzzers(settings, backend, largest) for largest in (6, 27)]
    torch.set_num_threads(threads)
    return [
        compared(f"{work}, {case.name.split(' a case')[0]}", "cases/s", target, [case])
        for case, target in zip(cases, targets)
    ]


def fuzz(settings: Settings) -> list[Row]:
    source, plugin = (
        ROOT / "examples/plugins/im2col_f16.c",
        settings.scratch / "im2col_f16.so",
    )
    run_command(("cc", "-O2", "-shared", "-fPIC", f"-I{ROOT / 'include'}", source, "-o", plugin))
    return [
        *fuzz_row(settings, "fuzz im2col on `sim`, one core", "sim", (2, 1)),
        *fuzz_row(settings, "fuzz im2col on the example plugin, one job", str(plugin), (1, 1)),
    ]
