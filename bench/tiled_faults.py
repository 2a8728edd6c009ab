"""Counts the cases that `padcheck fuzz` needs to find each fault in the tiled convolution.

A cell has the median and the most cases over the seeds, or how many seeds missed the fault. The
exit code is 1 if any did, and 2 if the kernel fails without a fault.
"""

import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The plugin's entry point, and what it does about multiples of 8.
SETUPS = ("conv:any", "conv:decline", "solve:any", "solve:declare", "solve:decline")


@dataclass(frozen=True)
class Fault:
    name: str
    kind: str
    is_held_out: bool
    needs_solve: bool


def read_faults() -> list[Fault]:
    text = (ROOT / "tests/faults/tiled/faults.def").read_text()
    rows = re.findall(r"^FAULT\((\w+), (\w), (\w+), (\w+),", text, re.MULTILINE)
    return [
        Fault(name, kind, use == "HELD_OUT", faces == "SOLVE") for name, kind, use, faces in rows
    ]


def cases_to_find(options: argparse.Namespace, fault: str, setup: str, seed: int) -> float:
    """Infinite if nothing is found."""
    face, multiples = setup.split(":")
    choices = {"TILED_FAULT": fault, "TILED_FACE": face, "TILED_MULTIPLES": multiples}
    with tempfile.TemporaryDirectory() as out:
        done = subprocess.run(
            [
                options.build / "bin/padcheck",
                "fuzz",
                f"--backend={options.build}/lib/tiled.so",
                *(f"--seed={seed}", f"--cases={options.cases}", f"--out={out}"),
                *("--max-failures=1", "--shrink=0", "--jobs=1", "--json"),
            ],
            env=os.environ | choices,
            capture_output=True,
            text=True,
            check=False,
        )
    if done.returncode not in (0, 1):
        print(f"{fault}, {setup}, seed {seed}: {done.stderr}{done.stdout}", file=sys.stderr)
        sys.exit(2)
    findings = json.loads(done.stdout)["findings"]
    return min((finding["case"] + 1 for finding in findings), default=math.inf)


def cell(counts: list[float]) -> str:
    misses = counts.count(math.inf)
    if misses:
        return f"missed {misses} of {len(counts)}"
    return f"{statistics.median(counts):.0f} / {max(counts):.0f}"


def print_row(label: str, cells: list[str]) -> None:
    print(f"{label:28}" + "".join(f"{text:>16}" for text in cells), flush=True)


def print_totals(label: str, columns: list[list[list[float]]]) -> None:
    """A column has the counts of each fault that its setup can show."""
    if not all(columns):
        return
    print(f"\n{label}")
    caught = [f"{sum(max(c) < math.inf for c in column)} of {len(column)}" for column in columns]
    print_row("caught with every seed", caught)
    medians = [statistics.median(map(statistics.median, column)) for column in columns]
    print_row("cases for the median fault", [f"{median:.0f}" for median in medians])
    found = [[n for counts in column for n in counts if n < math.inf] for column in columns]
    print_row("most cases for a catch", [f"{max(counts, default=0):.0f}" for counts in found])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help="names in faults.def (default: all of --set)")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--set", choices=("open", "held-out", "all"), default="all")
    parser.add_argument("--setups", nargs="+", choices=SETUPS, default=SETUPS)
    parser.add_argument("--cases", type=int, default=10000)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    faults = read_faults()
    if unknown := set(options.faults) - {fault.name for fault in faults}:
        parser.error(f"faults.def has no {', '.join(sorted(unknown))}")
    if options.faults:
        faults = [fault for fault in faults if fault.name in options.faults]
    if options.set != "all":
        faults = [fault for fault in faults if fault.is_held_out == (options.set == "held-out")]

    print_row("", list(options.setups))
    counts: dict[tuple[Fault, str], list[float]] = {}
    for fault in faults:
        for setup in options.setups:
            if setup.startswith("solve") or not fault.needs_solve:
                counts[fault, setup] = [cases_to_find(options, fault.name, setup, s) for s in seeds]
        cells = [cell(counts[fault, s]) if (fault, s) in counts else "-" for s in options.setups]
        print_row(f"{fault.kind} {fault.name}", cells)

    # A catch counts only if the same cases pass without the fault.
    for setup in options.setups:
        for seed in seeds:
            if (case := cases_to_find(options, "none", setup, seed)) < math.inf:
                print(f"{setup}, seed {seed}: case {case - 1} fails with no fault", file=sys.stderr)
                return 2

    for label, is_held_out in (("open faults", False), ("held-out faults", True)):
        chosen = [fault for fault in faults if fault.is_held_out == is_held_out]
        columns = [[counts[f, s] for f in chosen if (f, s) in counts] for s in options.setups]
        print_totals(label, columns)
    return int(any(math.inf in found for found in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
