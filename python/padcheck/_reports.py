"""What padcheck has to say."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _core
from ._errors import Mismatch, error_for
from ._problem import Problem


@dataclass(frozen=True)
class Finding:
    """One bug, on the smallest problem that shows it."""

    kind: str  # "wrong value", "kernel fault", "crash" or "hang".
    detail: str
    problem: Problem
    folder: Path | None
    script: Path | None
    data: dict[str, Any] = field(repr=False)  # Its finding.json.


@dataclass(frozen=True, repr=False)
class Report:
    """The summary of a campaign. It prints as `padcheck fuzz` would print it."""

    findings: list[Finding]
    cases: int  # Those that were judged.
    text: str
    data: dict[str, Any]  # What `padcheck fuzz --json` would print.

    def __repr__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        raise TypeError("a report is neither true nor false; use `assert not report.findings`")


@dataclass(frozen=True, repr=False)
class Verdict:
    """Whether two results agree, and if not, how they differ. It is true if they agree."""

    agrees: bool
    text: str
    data: dict[str, Any]

    def __repr__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return self.agrees


def verdict_of(status: int, message: str, text: str | None, data: str | None) -> Verdict:
    if status not in (_core.OK, _core.WRONG):
        raise error_for(status, message)
    return Verdict(status == _core.OK, (text or message).rstrip(), json.loads(data or "{}"))


def require_agreement(verdict: Verdict) -> Verdict:
    __tracebackhide__ = True
    if not verdict.agrees:
        mismatch = Mismatch(verdict.text)
        mismatch.verdict = verdict
        raise mismatch
    return verdict
