"""The rows on golden sets."""

import shutil
from functools import partial
from pathlib import Path

from settings import Settings
from table import Row, Timing, figure, timed
from timing import least_time, run_command

LINE = "convfp16 -n {} -c {} -H {size} -W {size} -k 64 -y 3 -x 3 -p 1 -q 1 -F 1"
SOURCES = {
    "generated cases": None,
    "a line, n1 c8 hw14": LINE.format(1, 8, size=14),
    "a line, n32 c64 hw56": LINE.format(32, 64, size=56),
}


def golden(settings: Settings) -> list[Row]:
    made, checked = [], []
    folder, lines = settings.scratch / "set", settings.scratch / "lines.txt"
    for name, line in SOURCES.items():
        if not settings.wants(name):
            continue
        lines.write_text(line or "")
        make: list[str | Path] = [settings.program, "golden", "make", folder]
        make += [lines] if line else []
        remove = partial(shutil.rmtree, folder, ignore_errors=True)
        seconds = least_time(partial(run_command, make), settings.seconds, before=remove)
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        made.append(Timing(name, seconds, f"{figure(size / 1e6)} MB"))
        check = (settings.program, "golden", "check", folder, "--backend=interp")
        checked.append(Timing(name, least_time(partial(run_command, check), settings.seconds), ""))
    return [
        timed(f"`padcheck golden {verb}`", None, timings)
        for verb, timings in (("make", made), ("check", checked))
        if timings
    ]
