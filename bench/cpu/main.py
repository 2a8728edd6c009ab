"""Times padcheck and its peers side by side, checks that they agree, and prints Markdown tables.

Exits with 0 when every row was measured, whether or not it met its target, and else with 2.
"""

import argparse
import importlib
import os
import random
import re
import sys
import tempfile
from pathlib import Path
from time import perf_counter

# A row is a function from Settings to a list of table.Row, named here as module.function.
ROWS = {
    "convolve": "convolutions.reference",
    "check-conv": "convolutions.check",
    "directions": "directions.directions",
    "check-data": "directions.kinds_of_data",
    "evaluate": "movement.evaluate",
    "check": "movement.check",
    "files": "movement.files",
    "check-files": "movement.check_files",
    "fuzz": "fuzzing.fuzz",
    "pooling": "pooling.evaluate",
    "transfers": "transfers.transfers",
    "data": "data.generate",
    "diff": "diffing.diff",
    "bisect": "diffing.bisect",
    "explain": "explaining.explain",
    "golden": "golden.golden",
    "python-run": "package.run",
    "python-conv": "package.assert_conv",
    "python-result": "package.assert_result",
    "interpret": "interpreting.interpret",
    "crossover": "interpreting.crossover",
    "start": "interpreting.start",
    "threads": "threads.matmul",
    "dispatches": "dispatches.dispatches",
    "compile": "dispatches.compiled",
    "growth": "scale.growth",
    "huge": "scale.huge",
    "cores": "cores.cores",
}


def row_names(text: str) -> list[str]:
    for name in text.split(","):
        if name not in ROWS:
            raise argparse.ArgumentTypeError(f"'{name}' is none of {','.join(ROWS)}")
    return text.split(",")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    add = parser.add_argument
    add("--rows", type=row_names, default=list(ROWS), help=f"some of {','.join(ROWS)}")
    add("--cases", default="", metavar="TEXT", help="only the cases with this in their names")
    add("--lines", type=Path, help="MIOpenDriver lines to draw from: a file, or a folder of .txt")
    add("--draw", type=positive, default=6, help="how many shapes to draw (default 6)")
    add("--seed", type=positive, default=random.randrange(1, 10**6), help="default: a new one")
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)), help="default: all cores")
    add("--seconds", type=float, default=0.3, help="time for each case (default 0.3)")
    add("--build", type=Path, default=Path(__file__).parents[2] / "build", help="the build tree")
    return parser.parse_args()


def processor() -> str:
    text = Path("/proc/cpuinfo").read_text()
    found = re.search(r"model name\s*: (.*)", text)
    # A virtual machine's name for it may say little.
    family = re.search(r"cpu family\s*: (\d+)\nmodel\s*: (\d+)", text)
    name = found[1] if found else os.uname().machine
    return f"{name} (family {family[1]}, model {family[2]})" if family else name


def main() -> int:
    arguments = read_arguments()
    # OpenMP reads this when it is loaded, so the imports have to come after it.
    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    build = arguments.build.resolve()
    sys.path.append(str(build / "python"))
    import numpy as np
    import torch
    from library import BenchError, Library
    from settings import Settings
    from shapes import draw_convs
    from table import summary

    torch.set_num_threads(arguments.threads)
    rows = []
    try:
        library = Library(build / "lib/libpadcheck.so")
        drawn = (
            draw_convs(arguments.lines, arguments.draw, arguments.seed) if arguments.lines else []
        )
        for name in arguments.rows:
            module, function = ROWS[name].split(".")
            with tempfile.TemporaryDirectory(prefix="padcheck-bench-") as scratch:
                settings = Settings(
                    library,
                    build,
                    arguments.threads,
                    Path(scratch),
                    arguments.seconds,
                    np.random.default_rng(arguments.seed),
                    drawn,
                    arguments.cases,
                )
                start = perf_counter()
                for row in getattr(importlib.import_module(module), function)(settings):
                    print(f"### {row.work}\n\n{row.details}\n", flush=True)
                    rows.append(row)
                print(f"scripts/bench: {name} took {perf_counter() - start:.0f} s", file=sys.stderr)
        if not rows:
            raise BenchError(f"no case has '{arguments.cases}' in its name")
    except (BenchError, OSError) as error:
        print(f"scripts/bench: {error}", file=sys.stderr)
        return 2
    print(
        f"### Summary\n\n{processor()}, {library.instruction_set()} kernels, "
        f"{arguments.threads} threads, NumPy {np.__version__}, PyTorch {torch.__version__}, "
        f"seed {arguments.seed}.\n\n{summary(rows)}"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
