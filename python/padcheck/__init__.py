"""Find wrong results in convolution, pooling and padding kernels.

def kernel(p, image, filter):
    return F.conv2d(image, filter, None, p.stride, p.padding, p.dilation, p.groups)

report = padcheck.fuzz(padcheck.Conv2d(dtype="bf16"), kernel, like="torch")
assert not report.findings, report
"""

from pathlib import Path

from . import _core
from ._campaign import fuzz, kernel_test, replay
from ._checks import assert_conv, assert_result, reference
from ._errors import CannotJudge, Error, InvalidInput, Mismatch, UndefinedBehaviour
from ._problem import Problem, problem
from ._programs import assert_outputs, diff, run
from ._reports import Finding, Report, Verdict
from ._spaces import (
    AvgPool1d,
    AvgPool2d,
    AvgPool3d,
    Col2Im1d,
    Col2Im2d,
    Col2Im3d,
    Conv1d,
    Conv2d,
    Conv3d,
    ConvTranspose1d,
    ConvTranspose2d,
    ConvTranspose3d,
    MaxPool1d,
    MaxPool2d,
    MaxPool3d,
    Pad1d,
    Pad2d,
    Pad3d,
    Space,
    between,
    multiple_of,
)

__version__ = _core.VERSION
__all__ = [
    "AvgPool1d",
    "AvgPool2d",
    "AvgPool3d",
    "CannotJudge",
    "Col2Im1d",
    "Col2Im2d",
    "Col2Im3d",
    "Conv1d",
    "Conv2d",
    "Conv3d",
    "ConvTranspose1d",
    "ConvTranspose2d",
    "ConvTranspose3d",
    "Error",
    "Finding",
    "InvalidInput",
    "MaxPool1d",
    "MaxPool2d",
    "MaxPool3d",
    "Mismatch",
    "Pad1d",
    "Pad2d",
    "Pad3d",
    "Problem",
    "Report",
    "Space",
    "UndefinedBehaviour",
    "Verdict",
    "assert_conv",
    "assert_outputs",
    "assert_result",
    "between",
    "diff",
    "fuzz",
    "include_dir",
    "kernel_test",
    "multiple_of",
    "problem",
    "reference",
    "replay",
    "run",
]


def include_dir() -> Path:
    """The folder to give a C compiler, for a plugin that includes <padcheck/backend.h>."""
    return Path(__file__).parent / "include"
