"""Runs the passes on the seeds, breaks their outputs, and searches for the ground truth."""

import argparse
import random
import re
import sys
import time
import zlib
from collections.abc import Sequence
from pathlib import Path

import corpus
import passes
from interpreter import Library
from mutate import mutants
from search import Search
from seed import Seed
from seeds import HALVES


def make_case(
    case: Path,
    seed: Seed,
    dynamic: bool,
    steps: Sequence[passes.Step],
    count: int,
    library: Library,
) -> list[corpus.Entry]:
    source = output = passes.apply(passes.Step("print"), seed.program(dynamic))
    for step in steps:
        output = passes.apply(step, output)
    # The attribute only told the schedules which op to take.
    source, output = (re.sub(r"( attrs = )? \{root\}|, root", "", t) for t in (source, output))
    case.mkdir(parents=True, exist_ok=True)
    (case / corpus.SOURCE).write_text(source)
    (case / corpus.UNBROKEN).write_text(output)
    key = zlib.crc32(case.name.encode())
    search = Search(library, seed, dynamic, source, output, key)
    if not search.known:
        raise RuntimeError(f"{case.name}: no input is usable; {search.unbroken_truth.detail}")
    truth = search.unbroken_truth
    entries = [corpus.Entry(corpus.UNBROKEN, "unbroken", 0, truth.verdict, truth.detail)]
    for number, (edit, text) in enumerate(mutants(output, count, random.Random(key))):
        file, truth = f"{number:02}.mlir", search.truth(text)
        (case / file).write_text(text)
        entries.append(corpus.Entry(file, edit.kind, edit.line + 1, truth.verdict, truth.detail))
    return entries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the cases go; finished ones are kept")
    parser.add_argument("--half", choices=HALVES, required=True)
    parser.add_argument("--library", type=Path, required=True, help="libpadcheck.so")
    parser.add_argument("--mutants", type=int, default=14, help="for each output of a pipeline")
    parser.add_argument("--only", default="", help="a regular expression for the cases' names")
    options = parser.parse_args()
    library = Library(options.library)
    for seed in HALVES[options.half]:
        for form, pipelines in (("static", seed.static), ("dynamic", seed.dynamic)):
            for steps in pipelines:
                case = options.folder / "-".join([seed.name, form, *(step.name for step in steps)])
                if (case / corpus.TRUTH).exists() or not re.search(options.only, case.name):
                    continue
                start = time.process_time()
                entries = make_case(case, seed, form == "dynamic", steps, options.mutants, library)
                corpus.save(case, entries)
                differ = sum(entry.truth == "differs" for entry in entries[1:])
                print(
                    f"{case.name}: {differ} of {len(entries) - 1} mutants differ "
                    f"({time.process_time() - start:.1f} s) {entries[0].detail}",
                    file=sys.stderr,
                )


if __name__ == "__main__":
    main()
