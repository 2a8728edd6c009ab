"""Small spaces, and running scripts."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import padcheck as pc

_WITHOUT_PADCHECK = """import runpy, sys
sys.modules["padcheck"] = None
runpy.run_path(sys.argv[1], run_name="__main__")"""


def small(**parameters: Any) -> pc.Space:
    usual = {
        "batch": [1, 2],
        "in_channels": range(1, 13),
        "out_channels": range(1, 5),
        "size": range(1, 9),
        "window": range(1, 4),
    }
    return pc.Conv2d(**usual | parameters)


def only_finding(kernel: Any, space: pc.Space | None = None, **options: Any) -> pc.Finding:
    options = {"cases": 300, "max_failures": 1} | options
    report = pc.fuzz(space or small(), kernel, **options)
    assert len(report.findings) == 1, report
    assert report.findings[0].detail in report.text
    return report.findings[0]


def python(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=200)


def reproduce(finding: pc.Finding) -> subprocess.CompletedProcess[str]:
    """Runs its script where padcheck cannot be imported."""
    assert finding.script
    return python("-c", _WITHOUT_PADCHECK, finding.script)
