"""Scores `padcheck diff`, given no inputs, on a folder of mutants, and lists what it got wrong.

Exits with 1 if it missed a mutant that differs or did not pass an unbroken output.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import corpus
from corpus import Entry

CPU_LIMIT = 20  # Seconds for one diff.


@dataclass(frozen=True)
class Result:
    case: Path
    entry: Entry
    status: int
    report: dict[str, Any]
    seconds: float


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def padcheck(program: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [program, *arguments],
        capture_output=True,
        text=True,
        check=False,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_LIMIT, CPU_LIMIT)),
    )


def diff(program: Path, case: Path, entry: Entry, *flags: str) -> Result:
    start = children_seconds()
    done = padcheck(program, "diff", "--json", *flags, case / corpus.SOURCE, case / entry.file)
    report = json.loads(done.stdout) if done.returncode >= 0 else {"message": "killed"}
    return Result(case, entry, done.returncode, report, children_seconds() - start)


def replays(program: Path, result: Result) -> bool:
    """Whether, on diff's inputs, the mutant differs where the unbroken output does not."""
    flags = [f"--input={value}" for value in result.report.get("inputs") or []]
    if layout := [f"--assume={fact}" for fact in result.report.get("assume", [])]:
        # Only diff can lay out a view or alias two arguments.
        replay = ["diff", *flags, *layout, str(result.case / corpus.SOURCE)]
        files = (corpus.UNBROKEN, result.entry.file)
        return [padcheck(program, *replay, result.case / f).returncode for f in files] == [0, 1]
    source, unbroken, mutant = (
        padcheck(program, "run", result.case / file, *flags)
        for file in (corpus.SOURCE, corpus.UNBROKEN, result.entry.file)
    )
    if source.returncode or unbroken.returncode or mutant.returncode not in (0, 3):
        return False
    if not mutant.stdout:
        return mutant.returncode == 3
    words = (re.split(r"[\s=\[\]]+", run.stdout.strip()) for run in (source, unbroken, mutant))
    return any(s == u != m for s, u, m in zip(*words))


def confirmed(program: Path, result: Result) -> bool:
    if replays(program, result):
        return True
    # A report gives only the type of a large input, unless the input is saved.
    with tempfile.TemporaryDirectory() as folder:
        saved = diff(program, result.case, result.entry, f"--out={folder}")
        return saved.status == 1 and replays(program, saved)


def evidence(report: dict[str, Any]) -> str:
    if "not_reached" not in report:
        return "saying nothing of what was reached"
    return "listing what was not reached" if report["not_reached"] else "with every goal reached"


def show(label: str, result: Result) -> None:
    entry = result.entry
    said = str(result.report.get("message") or result.report.get("detail") or "").split("\n")[0]
    print(f"{label} (exit {result.status}): {result.case.name}/{entry.file}", end="")
    print(f":{entry.line}" if entry.line else "", entry.kind, f"[{entry.detail}]", said[:200])


def score(program: Path, cases: list[Path]) -> bool:
    counts: Counter[str] = Counter()
    kinds: Counter[tuple[str, bool]] = Counter()
    timed: list[Result] = []
    for case in cases:
        first, *entries = corpus.load(case)
        unbroken = diff(program, case, first)
        timed.append(unbroken)
        if unbroken.status == 0:
            outcome = "passed" if first.truth == "same" else "MISSED MISCOMPILE"
        elif unbroken.status == 1:
            outcome = "FALSE ALARM" if first.truth == "same" else "miscompile found"
        else:
            outcome = "NOT JUDGED"
        counts[f"unbroken outputs: {outcome}"] += 1
        if outcome != "passed":
            show(outcome, unbroken)
        if unbroken.status == 1:
            # Rejecting these would prove nothing.
            counts["mutants left out, as their unbroken output fails"] += len(entries)
            continue
        for entry in entries:
            result = diff(program, case, entry)
            timed.append(result)
            if entry.truth == "differs" or (result.status == 1 and confirmed(program, result)):
                group, outcome = "differ", "caught" if result.status == 1 else "MISSED"
                kinds[entry.kind, result.status == 1] += 1
                counts["(of those caught, the search had missed)"] += entry.truth != "differs"
            elif result.status == 0:
                group, outcome = "no difference known", f"exit 0, {evidence(result.report)}"
            else:
                group = "no difference known"
                outcome = "UNCONFIRMED" if result.status == 1 else "exit 2"
            counts[f"mutants, {group}: {outcome}"] += 1
            if outcome.isupper():
                show(outcome, result)
    summarize(counts, kinds, timed)
    return not any(re.search("[A-Z]{4}", name) for name in counts)


def summarize(counts: Counter[str], kinds: Counter[tuple[str, bool]], timed: list[Result]) -> None:
    print()
    for kind in sorted({kind for kind, _ in kinds}):
        print(f"{kinds[kind, True]:6} of {kinds[kind, True] + kinds[kind, False]:4}  {kind}")
    print()
    for name, count in sorted(counts.items(), reverse=True):
        print(f"{count:6}  {name}")
    caught = sum(count for (_, hit), count in kinds.items() if hit)
    print(f"\ncaught {caught} of {kinds.total()} ({caught / max(1, kinds.total()):.2%})")
    timed = sorted(timed, key=lambda result: result.seconds)
    median, slow, slowest = (timed[int(q * (len(timed) - 1))] for q in (0.5, 0.99, 1))
    print(
        f"CPU time of {len(timed)} diffs: median {median.seconds * 1000:.0f} ms, "
        f"99% {slow.seconds:.2f} s, total {sum(result.seconds for result in timed):.0f} s, "
        f"most {slowest.seconds:.2f} s ({slowest.case.name}/{slowest.entry.file})"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("padcheck", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the cases' names")
    options = parser.parse_args()
    cases = [case for case in corpus.cases(options.folder) if re.search(options.only, case.name)]
    if not cases:
        parser.error(f"{options.folder} has no such case")
    return 0 if score(options.padcheck.resolve(), cases) else 1


if __name__ == "__main__":
    sys.exit(main())
