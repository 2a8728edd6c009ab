"""The folder of pass outputs and mutants: one folder for each output, with its ground truth."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

SOURCE, UNBROKEN, TRUTH = "source.mlir", "unbroken.mlir", "truth.json"


@dataclass(frozen=True)
class Entry:
    file: str
    kind: str  # Of mutation, or "unbroken".
    line: int
    truth: str  # "differs", "same" or "unreadable".
    detail: str


def save(case: Path, entries: list[Entry]) -> None:
    partial = case / f"{TRUTH}.partial"
    partial.write_text(json.dumps([asdict(entry) for entry in entries], indent=1) + "\n")
    partial.rename(case / TRUTH)


def load(case: Path) -> list[Entry]:
    """The unbroken output comes first."""
    return [Entry(**entry) for entry in json.loads((case / TRUTH).read_text())]


def cases(folder: Path) -> list[Path]:
    return sorted(path.parent for path in folder.glob(f"*/{TRUTH}"))
