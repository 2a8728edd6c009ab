"""The rows on time and memory at large sizes, through the command line and files."""

import json
import math
from dataclasses import dataclass, replace
from statistics import geometric_mean
from time import perf_counter
from typing import Any

import numpy as np
from gathers import Gather, Im2col, Pad, bits
from library import BenchError
from movement import evaluators, random_source, result_bytes, square
from settings import Settings
from shapes import NUMPY_TYPES
from table import Row, duration, figure, markdown
from timing import run_command

MEGABYTE = 1e6
FIXED_SCRATCH = 16 * MEGABYTE
SLACK = 1.1
MOST_GROWTH = 12  # Of time, for ten times the work.

USUAL_CONV = square("NHWC", "f32", n=8, c=64, hw=56, k=3, p=1)
USUAL_PAD = Pad("NCHW", "f16", (128, 64, 56, 56), (0, 0, 1, 1), (0, 0, 1, 1))
USUAL_AND_TENFOLD: list[tuple[Gather, Gather]] = [
    (Im2col(USUAL_CONV), Im2col(replace(USUAL_CONV, batch=80))),
    (USUAL_PAD, replace(USUAL_PAD, source_shape=(1280, 64, 56, 56))),
]
HUGE = Im2col(square("NHWC", "i8", n=300, c=64, hw=112, k=3, p=1))


@dataclass
class Cost:
    seconds: float
    peak: float  # Resident bytes, mapped files included.
    answer: dict[str, Any]


class Files:
    """A program, its input, and the result that a peer has made."""

    def __init__(self, settings: Settings, gather: Gather) -> None:
        self.program, self.folder = settings.program, settings.scratch
        source = random_source(gather, settings.random)
        result = np.empty(gather.result_shape, NUMPY_TYPES[gather.dtype])
        next(iter(evaluators(gather, source, result).values()))()
        (self.folder / "case.mlir").write_text(gather.text)
        np.save(self.folder / "input.npy", source)
        np.save(self.folder / "actual.npy", result)
        self.bytes = source.nbytes + result.nbytes

    def cost(self, verb: str, option: str, name: str, repeats: int, code: int = 0) -> Cost:
        # A child of this process would count this one's memory as its own.
        timer = ("time", "--quiet", "--format=%M", f"--output={self.folder / 'peak'}")
        files = (f"--input=@{self.folder / 'input.npy'}", f"{option}=@{self.folder / name}")
        command = (*timer, self.program, verb, self.folder / "case.mlir", *files, "--json")
        seconds = math.inf
        for _ in range(repeats):
            if verb == "run":
                (self.folder / name).unlink(missing_ok=True)
            start = perf_counter()
            answer = run_command(command, code=code)
            seconds = min(seconds, perf_counter() - start)
        return Cost(seconds, 1024 * int((self.folder / "peak").read_text()), json.loads(answer))

    def check(self, repeats: int, code: int = 0) -> Cost:
        return self.cost("check", "--actual", "actual.npy", repeats, code)

    def run(self, repeats: int) -> Cost:
        cost = self.cost("run", "--output", "output.npy", repeats)
        ours, theirs = (np.load(self.folder / name, "r") for name in ("output.npy", "actual.npy"))
        if not np.array_equal(bits(ours), bits(theirs)):
            raise BenchError("padcheck run and NumPy disagree")
        return cost

    def fits(self, cost: Cost) -> bool:
        return cost.peak <= SLACK * self.bytes + FIXED_SCRATCH

    def line(self, name: str, cost: Cost) -> list[str]:
        megabytes = (figure(amount / MEGABYTE) for amount in (self.bytes, cost.peak))
        return [name, duration(cost.seconds), *megabytes]


HEADER = ("case", "time", "MB of input and output", "peak MB")
MEMORY_TARGET = "the files' memory, 10% and 16 MB"


def growth(settings: Settings) -> list[Row]:
    lines, growths, fits = [], [], True
    for pair in USUAL_AND_TENFOLD:
        if not settings.wants(pair[0].name):
            continue
        seconds: dict[str, list[float]] = {"check": [], "run": []}
        for gather in pair:
            files = Files(settings, gather)
            for verb, cost in (("check", files.check(5)), ("run", files.run(3))):
                lines.append(files.line(f"{verb} {gather.name}", cost))
                seconds[verb].append(cost.seconds / result_bytes(gather))
                fits &= files.fits(cost)
        growths += [10 * tenfold / usual for usual, tenfold in seconds.values()]
    if not lines:
        return []
    mean, worst = (f"{figure(each(growths))} times" for each in (geometric_mean, max))
    target = f"{MOST_GROWTH} times; {MEMORY_TARGET}"
    is_met = fits and max(growths) <= MOST_GROWTH
    return [
        Row("time for ten times the size", mean, worst, target, is_met, markdown(HEADER, lines))
    ]


def huge(settings: Settings) -> list[Row]:
    if not settings.wants(HUGE.name):
        return []
    files, count = Files(settings, HUGE), math.prod(HUGE.result_shape)
    right = files.check(2)
    index = int(settings.random.integers(2**31, count))
    position = [int(at) for at in np.unravel_index(index, HUGE.result_shape)]
    actual = np.load(settings.scratch / "actual.npy", "r+")
    actual[tuple(position)] ^= 1
    wrong = files.check(1, code=1)
    if (wrong.answer["mismatches"], wrong.answer["first"]) != (1, position):
        raise BenchError(f"element {position} is wrong, but padcheck says {wrong.answer}")
    lines = [
        files.line(f"check {HUGE.name}", right),
        files.line(f"the same with element {index:,} wrong", wrong),
    ]
    times = (duration(right.seconds), f"{duration(wrong.seconds)} if one is wrong")
    work = f"check {count:,} elements"
    return [Row(work, *times, MEMORY_TARGET, files.fits(right), markdown(HEADER, lines))]
