"""Each finding's script fails with the bug, passes without it, and needs no padcheck."""

import ctypes
import functools
import os
import shlex
import sys
import threading
from pathlib import Path
from typing import Any

import kernels
import padcheck as pc
import pytest
from support import only_finding, python, reproduce, small

LIBRARY = ctypes.CDLL(None)
LIBRARY.labs.restype = ctypes.c_long
BUG = "has a bug"


def check_script(finding: pc.Finding, message: str = "elements are wrong") -> None:
    """Turning off the text "has a bug" must mend the kernel."""
    failed = reproduce(finding)
    assert failed.returncode == 1 and message in failed.stderr, failed.stderr
    assert finding.script
    finding.script.write_text(finding.script.read_text().replace("'has a bug'", "''"))
    mended = reproduce(finding)
    assert mended.returncode == 0 and "is right" in mended.stdout, mended.stderr


def helper(p: pc.Problem, *inputs: Any) -> Any:
    return (kernels.drops_ninth_channel if BUG and LIBRARY.labs(-1) else kernels.conv)(p, *inputs)


class Layer:
    def __init__(self, bug: str) -> None:
        self.bug = bug

    def __call__(self, p: Any, *inputs: Any) -> Any:
        return (helper if self.bug else kernels.conv)(p, *inputs)


def closure(bug: str) -> Any:
    def kernel(p: Any, *inputs: Any) -> Any:
        return (helper if bug else kernels.conv)(p, *inputs)

    return kernel


def with_option(p: Any, *inputs: Any, bug: str) -> Any:
    return (helper if bug else kernels.conv)(p, *inputs)


LAMBDAS = [lambda p, x, w: None, lambda p, x, w: helper(p, x, w), lambda p, x, w: 1]


@pytest.mark.parametrize(
    "kernel",
    [helper, LAMBDAS[1], closure(BUG), Layer(BUG), functools.partial(with_option, bug=BUG)],
    ids=["function", "lambda", "closure", "object", "partial"],
)
def test_a_kernel_of_a_module_that_imports_padcheck_is_copied(kernel: Any) -> None:
    check_script(only_finding(kernel))


def drops_signs(p: Any, image: Any, filter: Any) -> Any:
    return kernels.conv(p, abs(image) if BUG else image, filter)


def test_the_script_has_the_data_that_failed() -> None:
    check_script(only_finding(drops_signs))


def keeps_filter(p: Any, image: Any, filter: Any) -> Any:
    kept = vars(kernels.conv).setdefault("filters", {})
    return kernels.conv(p, image, kept.setdefault(filter.shape, filter + 0) if BUG else filter)


def keeps_dilation(p: Any, image: Any, filter: Any) -> Any:
    last = vars(kernels.conv).setdefault("last", {})
    if BUG and last.get("size") == p.size and last["dilation"] < p.dilation:
        return kernels.conv(p, image, filter) + 1
    last.update(size=p.size, dilation=p.dilation)
    return kernels.conv(p, image, filter)


@pytest.mark.parametrize("kernel", [keeps_filter, keeps_dilation])
def test_the_script_makes_the_calls_that_came_before(kernel: Any) -> None:
    check_script(only_finding(kernel, small(stride=1, padding=0, window=2)))


def test_any_other_is_imported_so_that_a_fix_shows(monkeypatch: pytest.MonkeyPatch) -> None:
    source = Path(kernels.__file__).read_text()
    Path("my_kernels.py").write_text(source)
    monkeypatch.syspath_prepend(os.getcwd())
    finding = only_finding(__import__("my_kernels").drops_ninth_channel, small(dtype="bf16"))
    del sys.modules["my_kernels"]
    assert "elements are wrong" in reproduce(finding).stderr
    Path("my_kernels.py").write_text(source.replace("filter[:, 8:9] = 0", "pass"))
    assert reproduce(finding).returncode == 0


def test_the_layout_of_strided_views_is_kept() -> None:
    def kernel(p: Any, image: Any, filter: Any) -> Any:
        return kernels.conv(p, image, filter) + bool(BUG and image.ctypes.data % 16)

    check_script(only_finding(kernel, small(strided_views=True)))


def test_a_changed_input_is_reproduced() -> None:
    def kernel(p: Any, image: Any, filter: Any, out: Any) -> None:
        out[...] = kernels.conv(p, image, filter)
        image.view("i4")[...] ^= bool(BUG)

    check_script(only_finding(kernel), "changed an input")


def test_rounding_passes_but_too_much_of_it_does_not() -> None:
    def kernel(p: Any, image: Any, filter: Any) -> Any:
        if BUG and abs(image).max() < 1000 and abs(image).min() > 0.001:
            image = image.astype("f2").astype("f4")
        return kernels.conv(p, image, filter)

    check_script(only_finding(kernel))


def test_a_kernel_that_cannot_be_copied_is_asked_for() -> None:
    lock = threading.Lock()
    asked = reproduce(only_finding(lambda p, x, w: lock))
    assert "Put your kernel into this script" in asked.stderr


def test_the_replay_command_is_the_script() -> None:
    finding = only_finding(helper, out="a folder")
    assert finding.data["replay"].endswith(f" '{finding.folder}'/reproduce.py")
    original = shlex.split(finding.data["original"]["replay"])[1]
    assert "elements are wrong" in python(original).stderr


TESTS = """
import ctypes, pytest, padcheck as pc
from kernels import conv, drops_ninth_channel
library = ctypes.CDLL(None)
space = pc.Conv2d(in_channels=range(1, 13), out_channels=2, size=range(1, 9), batch=1)

@pytest.mark.parametrize("tile", [8, 16])
@pc.kernel_test(space, cases=100, isolate=True)
def test_tiles(p, image, filter, *, tile):
    return (drops_ninth_channel if library.abs(tile) == 8 else conv)(p, image, filter)

class TestClass:
    @pc.kernel_test(space, cases=10)
    def test_method(self, p, image, filter):
        return conv(p, image, filter)
"""


@pytest.mark.parametrize("mode", ["prepend", "importlib"])
def test_the_decorator_makes_a_test(mode: str, monkeypatch: pytest.MonkeyPatch) -> None:
    Path("suite").mkdir()
    Path("suite/test_mine.py").write_text(TESTS)
    monkeypatch.setenv("PYTHONPATH", str(Path(kernels.__file__).parent), prepend=os.pathsep)
    ended = python("-m", "pytest", "suite", f"--import-mode={mode}")
    assert "1 failed, 2 passed" in ended.stdout, ended.stdout
    assert "test_tiles[8]" in ended.stdout and "conv2d dtype=f32" in ended.stdout
    assert "wrong value" in ended.stdout and "_campaign.py" not in ended.stdout
    (script,) = Path("padcheck-findings").glob("*/reproduce.py")
    assert "elements are wrong" in python(script).stderr
    assert "import padcheck" not in script.read_text()
