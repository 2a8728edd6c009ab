"""The rows on reports about wrong results."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
import padcheck
import torch
from gathers import Gather, bits
from library import Array, BenchError
from movement import SMALL_AND_LARGE, evaluators
from settings import Settings
from shapes import NUMPY_TYPES
from table import Case, Row, Timing, compared, timed
from timing import PADCHECK, least_time, race, run_command

MOST_SECONDS = 2


def one_wrong(right: Array, random: np.random.Generator) -> Array:
    wrong = right.copy()
    bits(wrong).reshape(-1)[random.integers(right.size)] ^= 1
    return wrong


FAULTS: dict[str, Callable[[Array, np.random.Generator], Array]] = {
    "one element wrong": one_wrong,
    "shifted by one": lambda right, _: np.roll(right, 1),
    "all noise": lambda right, random: random.random(right.shape, np.float32).astype(right.dtype),
}


def explain_cases(settings: Settings, gather: Gather, fault: str) -> tuple[Timing, Case]:
    """The peer makes the reference, and says how many elements are wrong and which is worst."""
    name, text = f"{gather.name}, {fault}", gather.text
    source = settings.random.normal(size=gather.source_shape).astype(NUMPY_TYPES[gather.dtype])
    right = np.empty(gather.result_shape, source.dtype)
    make = next(iter(evaluators(gather, source, right).values()))
    make()
    wrong = FAULTS[fault](right, settings.random)
    program, given, actual = (settings.scratch / n for n in ("case.mlir", "in.npy", "actual.npy"))
    program.write_text(text)
    np.save(given, source)
    np.save(actual, wrong)
    words = (settings.program, "check", program, f"--input=@{given}", f"--actual=@{actual}")
    command = partial(run_command, (*words, "--json"), code=1)
    answer = json.loads(command())
    if answer["mismatches"] != np.count_nonzero(bits(wrong) != bits(right)):
        raise BenchError(f"{name}: NumPy counts other wrong elements than padcheck")

    def ours() -> None:
        with suppress(padcheck.Mismatch):
            padcheck.assert_outputs(text, wrong, source)

    def peer() -> None:
        make()
        with suppress(AssertionError):
            torch.testing.assert_close(*map(torch.from_numpy, (wrong, right)), rtol=0, atol=0)

    seconds = race({PADCHECK: ours, "PyTorch assert_close": peer}, settings.seconds)
    timing = Timing(name, least_time(command, settings.seconds), f"{right.size:,} elements")
    return timing, Case(name, right.size / 1e6, seconds)


def explain(settings: Settings) -> list[Row]:
    found = [
        explain_cases(settings, gather, fault)
        for gather in SMALL_AND_LARGE
        for fault in FAULTS
        if settings.wants(f"{gather.name}, {fault}")
    ]
    if not found:
        return []
    timings, cases = zip(*found)
    return [
        timed("explain a wrong result, command line", MOST_SECONDS, timings),
        compared("Python: explain a wrong result", "M elements/s", None, cases),
    ]
