"""The command line that the campaigns on kernel libraries share."""

import argparse
import functools
import operator
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import padcheck as pc


@dataclass
class Campaign:
    space: pc.Space
    kernel: Callable[..., object]
    math: str | None = None


def spaces(*operators: Callable[..., pc.Space], **parameters: object) -> pc.Space:
    """The problems of all of these operators that have these parameters."""
    return functools.reduce(operator.or_, (each(**parameters) for each in operators))


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "names", nargs="*", help="the beginnings of campaigns' names (default: all)"
    )
    parser.add_argument("--list", action="store_true", help="print the campaigns and their spaces")
    parser.add_argument("--space", default="", help="more constraints, such as 'window=3 groups=1'")
    parser.add_argument("--cases", type=int, default=2000, help="for each campaign")
    parser.add_argument("--elements", type=int, help="keeps cases small, as in `padcheck fuzz`")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=20, help="seconds until a call is a hang")
    parser.add_argument("--out", type=Path, default=Path("padcheck-findings"))
    return parser


def run(campaigns: Mapping[str, Campaign], options: argparse.Namespace, **more: Any) -> int:
    """Gives padcheck's exit code: 1 for a finding, else 2 if a campaign could not be judged."""
    for start in options.names:
        if not any(name.startswith(start) for name in campaigns):
            print(f"no campaign's name starts with {start!r}; see --list", file=sys.stderr)
            return 2
    has_findings = has_gaps = False
    for name, campaign in campaigns.items():
        if not name.startswith(tuple(options.names) or ""):
            continue
        print(f"## {name}\n", flush=True)
        space = ";".join(f"{clause} {options.space}" for clause in str(campaign.space).split(";"))
        if options.list:
            print(f"{space}\n")
            continue
        try:
            report = pc.fuzz(
                space,
                campaign.kernel,
                math=campaign.math,
                cases=options.cases,
                elements=options.elements,
                seed=options.seed,
                timeout=options.timeout,
                out=options.out / name,
                isolate=True,
                **more,
            )
        except pc.Error as error:
            print(f"{error}\n")
            has_gaps = True
        else:
            print(f"{report}\n", flush=True)
            has_findings |= bool(report.findings)
    return 1 if has_findings else 2 if has_gaps else 0
