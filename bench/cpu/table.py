"""Results, and their tables in Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from timing import PADCHECK


@dataclass
class Case:
    name: str
    amount: float  # Of work, such that amount / seconds is in the row's unit.
    seconds: dict[str, float]  # By contender, as race() gives them.

    @property
    def best_peer(self) -> str:
        return min(
            (name for name in self.seconds if name != PADCHECK), key=self.seconds.__getitem__
        )

    @property
    def ratio(self) -> float:
        return self.seconds[self.best_peer] / self.seconds[PADCHECK]


@dataclass
class Timing:
    """A case that has no peer."""

    name: str
    seconds: float
    note: str


@dataclass
class Row:
    """One line of the summary, and the table behind it."""

    work: str
    mean: str
    worst: str
    target: str
    is_met: bool | None  # None where there is no target.
    details: str


def markdown(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def figure(value: float) -> str:
    """Three digits, or all that stand before the point."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "us")
    return f"{figure(seconds * scale)} {unit}"


def compared(work: str, unit: str, target: float | None, cases: Sequence[Case]) -> Row:
    """A row that is met if the geometric mean reaches `target` and no case is slower than a peer."""
    mean = geometric_mean(case.ratio for case in cases)
    worst = min(cases, key=lambda case: case.ratio)
    lines = [
        (
            case.name,
            duration(case.seconds[PADCHECK]),
            figure(case.amount / case.seconds[PADCHECK]),
            case.best_peer,
            figure(case.amount / case.seconds[case.best_peer]),
            f"{figure(case.ratio)}x",
        )
        for case in cases
    ]
    return Row(
        work,
        f"{figure(mean)}x",
        f"{figure(worst.ratio)}x",
        "" if target is None else f"{target:g}x",
        None if target is None else mean >= target and worst.ratio >= 1,
        markdown(("case", "time", unit, "best peer", f"its {unit}", "ratio"), lines),
    )


def timed(work: str, most_seconds: float | None, timings: Sequence[Timing]) -> Row:
    """A row that is met if no case takes longer than `most_seconds`."""
    seconds = [timing.seconds for timing in timings]
    lines = [(timing.name, duration(timing.seconds), timing.note) for timing in timings]
    return Row(
        work,
        duration(geometric_mean(seconds)),
        duration(max(seconds)),
        "" if most_seconds is None else duration(most_seconds),
        None if most_seconds is None else max(seconds) <= most_seconds,
        markdown(("case", "time", "note"), lines),
    )


def summary(rows: Iterable[Row]) -> str:
    verdicts = {True: "met", False: "missed", None: ""}
    lines = [(row.work, row.mean, row.worst, row.target, verdicts[row.is_met]) for row in rows]
    return markdown(("work", "mean", "worst", "target", "verdict"), lines)
