"""The fuzz row: `padcheck fuzz` on the simulator against the loop that one would write in Python."""

import json
import math
import random
from time import perf_counter

import numpy as np
import torch
from library import Array, BenchError
from numpy.lib.stride_tricks import as_strided
from settings import Settings
from table import Case, Row, compared
from timing import LEAST_ROUNDS, PADCHECK, run_command

CASES_A_TURN = 2000


def python_case(draw: random.Random, counting: Array, largest: int) -> int:
    """Holds PyTorch's `unfold` against NumPy's windows on a random shape. Returns its elements."""
    below = draw.randrange
    n, c, kh, kw = 1 + below(2), 1 + below(4), 1 + below(3), 1 + below(3)
    oh, ow, stride, gap = 1 + below(largest), 1 + below(largest), 1 + below(2), 1 + below(2)
    height, width = (oh - 1) * stride + (kh - 1) * gap + 1, (ow - 1) * stride + (kw - 1) * gap + 1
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


def race_fuzzers(settings: Settings, largest: int) -> Case:
    """Each side's time is for one case, in its best turn; neither pays for starting."""
    seed = int(settings.random.integers(1, 10**6))
    counting = np.arange(1, 1 + 8 * (2 * largest + 4) ** 2, dtype=np.float32)
    ours = theirs = math.inf
    for _ in range(LEAST_ROUNDS):
        draw, start = random.Random(seed), perf_counter()
        elements = sum(python_case(draw, counting, largest) for _ in range(CASES_A_TURN))
        theirs = min(theirs, (perf_counter() - start) / CASES_A_TURN)
        size = round(elements / CASES_A_TURN)
        options = (f"--cases={CASES_A_TURN}", f"--seed={seed}", f"--elements={size}")
        fixed = ("--ops=im2col", "--backend=sim", "--jobs=1", "--json", f"--out={settings.scratch}")
        answer = json.loads(run_command((settings.program, "fuzz", *fixed, *options)))
        ours = min(ours, answer["seconds"] / answer["judged"])
    compared_size = answer["elements"] / answer["judged"]
    name = f"{size} elements a case; padcheck compares {compared_size:.0f}"
    return Case(name, 1, {PADCHECK: ours, "NumPy and PyTorch": theirs})


def fuzz(settings: Settings) -> list[Row]:
    work = "fuzz im2col on `sim`, one core"
    if not settings.wants(work):
        return []
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    case = race_fuzzers(settings, largest=6)
    torch.set_num_threads(threads)
    return [compared(work, "cases/s", 3, [case])]
