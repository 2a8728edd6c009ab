"""Timing contenders against each other on a machine that is not quiet."""

import math
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from time import perf_counter

from library import BenchError

Call = Callable[[], object]

PADCHECK = "padcheck"
LEAST_ROUNDS = 3
TURN_SECONDS = 0.01
BATCH_SECONDS = 50e-6  # Long enough that reading the clock does not count.
HOPELESS = 3


def least_time(call: Call, seconds: float, before: Call | None = None) -> float:
    """Of the calls that start within `seconds`. `before` runs ahead of each, and is not timed."""
    least, end = math.inf, perf_counter() + seconds
    while perf_counter() < end or least == math.inf:
        if before:
            before()
        start = perf_counter()
        call()
        least = min(least, perf_counter() - start)
    return least


def take_turn(call: Call, guess: float, before: Call | None) -> float:
    """The least time of a call, over several in a row, so that the caches hold its own data."""
    if before:
        return least_time(call, TURN_SECONDS, before)
    batch = range(max(1, int(BATCH_SECONDS / guess)))
    least, end = math.inf, perf_counter() + TURN_SECONDS
    while (start := perf_counter()) < end or least == math.inf:
        for _ in batch:
            call()
        least = min(least, (perf_counter() - start) / len(batch))
    return least


def race(
    contenders: Mapping[str, Call], seconds: float, before: Call | None = None
) -> dict[str, float]:
    """Each contender's least time. They take turns for about `seconds`, so a busy spell hits all.
    After two rounds, a peer that is far behind the best peer is left out."""
    least = dict.fromkeys(contenders, math.inf)
    running, rounds, end = list(contenders), 0, perf_counter() + seconds
    while rounds < LEAST_ROUNDS or perf_counter() < end:
        for name in running:
            least[name] = min(least[name], take_turn(contenders[name], least[name], before))
        rounds += 1
        if rounds >= 2:
            peers = [name for name in running if not name.startswith(PADCHECK)]
            limit = HOPELESS * min((least[name] for name in peers), default=0)
            running = [name for name in running if name not in peers or least[name] <= limit]
    return least


def run_command(
    command: Sequence[str | Path],
    given: str | None = None,
    code: int = 0,
    wants_errors: bool = False,
) -> str:
    """Its standard output, or its standard error. It must exit with `code`."""
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if done.returncode != code:
        words = " ".join(map(str, command))
        raise BenchError(f"{words}: exit code {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stderr if wants_errors else done.stdout
