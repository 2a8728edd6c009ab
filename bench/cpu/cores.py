"""The rows on how work scales with threads."""

import json
from collections.abc import Callable
from functools import partial

import numpy as np
from settings import Settings
from table import Row, duration, figure, markdown
from timing import least_time, run_command

FUZZ_CASES = 20_000
CONV = "conv2d layout=NHWC batch=16 in_channels=256 out_channels=256 size=28 window=3 padding=1"


def scaling(settings: Settings, work: str, seconds_with: Callable[[int], float]) -> list[Row]:
    """From one thread to all, doubling."""
    if not settings.wants(work):
        return []
    counts = sorted({min(2**power, settings.threads) for power in range(settings.threads)})
    seconds = [seconds_with(count) for count in counts]
    lines = [
        (str(count), duration(time), f"{figure(seconds[0] / time)}x")
        for count, time in zip(counts, seconds)
    ]
    details = markdown(("threads", "time", "speedup"), lines)
    return [Row(f"{work}, {counts[-1]} threads over 1", lines[-1][2], "", "", None, details)]


def fuzz_seconds(settings: Settings, threads: int) -> float:
    options = (f"--cases={FUZZ_CASES}", "--seed=1", f"--jobs={threads}", "--json")
    command = (settings.program, "fuzz", "--ops=im2col,pad,transfer", "--backend=sim", *options)
    return float(min(json.loads(run_command(command))["seconds"] for _ in range(2)))


def cores(settings: Settings) -> list[Row]:
    program, image, weights, result = (
        settings.scratch / name for name in ("conv.mlir", "image.npy", "filter.npy", "result.npy")
    )
    program.write_text(run_command((settings.program, "conv", CONV)))
    np.save(image, settings.random.normal(size=(16, 28, 28, 256)).astype(np.float32))
    np.save(weights, settings.random.normal(size=(256, 3, 3, 256)).astype(np.float32))
    case = (program, f"--input=@{image}", f"--input=@{weights}")
    run_command((settings.program, "run", *case, f"--output=@{result}"))

    def check_seconds(threads: int) -> float:
        check = (settings.program, "check", *case, f"--actual=@{result}")
        command = partial(run_command, ("env", f"OMP_NUM_THREADS={threads}", *check))
        return least_time(command, settings.seconds)

    return [
        *scaling(settings, "`padcheck fuzz`", partial(fuzz_seconds, settings)),
        *scaling(settings, "`padcheck check` on a convolution", check_seconds),
    ]
