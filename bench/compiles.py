"""Measures `padcheck diff --compile` on programs, and `padcheck bisect` on logs of iree-compile.

A program may start with a line `// FLAGS: ...` of its iree-compile flags. With --target, its flags
for the target are replaced. Each file gets a row, and a summary follows. Times are CPU seconds.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

CPU_FLAGS = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=x86-64-v4",
]


def target_flags(target: str) -> list[str]:
    if target.startswith("gfx"):
        return ["--iree-hal-target-device=hip", f"--iree-rocm-target={target}"]
    if target.startswith("sm_"):
        return ["--iree-hal-target-device=cuda", f"--iree-cuda-target={target}"]
    return CPU_FLAGS


def flags_of(program: Path, target: str | None) -> list[str]:
    lines = [line for line in program.read_text().splitlines() if line.startswith("// FLAGS:")]
    own = lines[0].split()[2:] if lines else []
    if target is None:
        return own
    return target_flags(target) + [flag for flag in own if "target" not in flag]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str]) -> tuple[subprocess.CompletedProcess[str], float]:
    before = children_seconds()
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result, children_seconds() - before


def first_line(report: dict[str, Any]) -> str:
    text = report.get("detail") or report.get("error") or report.get("message") or ""
    return str(text).partition("\n")[0][:240]


def judge_programs(padcheck: str, programs: list[Path], target: str | None) -> None:
    outcomes: Counter[str] = Counter()
    ratios = []
    for program in programs:
        command = ["iree-compile", *flags_of(program, target)]
        alone, alone_seconds = timed([*command, str(program), "-o", os.devnull])
        result, seconds = timed(
            [padcheck, "diff", str(program), f"--compile={' '.join(command)}", "--json"]
        )
        report = json.loads(result.stdout) if result.stdout else {}
        outcome = f"exit {result.returncode}"
        if alone.returncode == 0:
            ratios.append(seconds / alone_seconds)
        else:
            outcome += ", and IREE cannot compile it"
        outcomes[outcome] += 1
        columns = [program.stem, outcome, f"{seconds:.2f}", f"{alone_seconds:.2f}"]
        columns += [report.get("kind") or "", report.get("pass") or "", first_line(report)]
        print(*columns, sep="\t", flush=True)
    for outcome, count in sorted(outcomes.items()):
        print(f"{outcome}: {count}")
    if ratios:
        print(f"median time against the compile alone: {statistics.median(ratios):.2f}")


def judge_logs(padcheck: str, logs: list[Path]) -> None:
    judged = total = 0
    for log in logs:
        result, seconds = timed([padcheck, "bisect", str(log), "--json"])
        report = json.loads(result.stdout) if result.stdout else {}
        own, missed = report.get("judged", 0), report.get("unreadable", 0)
        judged += own
        total += own + missed
        note = report.get("not_judged") or report.get("repaired") or report
        columns = [log, f"exit {result.returncode}", f"{seconds:.2f}", f"{own} of {own + missed}"]
        print(*columns, note.get("pass") or "", first_line(note), sep="\t", flush=True)
    print(f"dumps judged: {judged} of {total}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="programs (.mlir) and logs")
    parser.add_argument("--target", help="gfx942, sm_80 and the like, or llvm-cpu")
    parser.add_argument("--padcheck", default="padcheck")
    arguments = parser.parse_args()
    programs = [file for file in arguments.files if file.suffix == ".mlir"]
    logs = [file for file in arguments.files if file.suffix != ".mlir"]
    if programs:
        judge_programs(arguments.padcheck, programs, arguments.target)
    if logs:
        judge_logs(arguments.padcheck, logs)


if __name__ == "__main__":
    main()
