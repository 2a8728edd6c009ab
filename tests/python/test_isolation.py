"""Kernels in a process of their own, and Ctrl-C."""

import os
import sys
import threading
from pathlib import Path
from typing import Any

import padcheck as pc
import pytest
from kernels import conv, crashes_on_stride, hangs_on_stride, reads_past_image
from support import only_finding, python, reproduce, small


def test_a_closure_runs_elsewhere_and_may_keep_its_inputs() -> None:
    here, kept = os.getpid(), []

    def kernel(p: Any, image: Any, filter: Any) -> Any:
        assert os.getpid() != here
        kept.append((image, image.tobytes()))
        assert kept[0][0].tobytes() == kept[0][1]
        return conv(p, image, filter)

    report = pc.fuzz(small(), kernel, cases=50, isolate=True, jobs=2)
    assert not report.findings, report


def test_a_crash_is_shrunk_and_reproduced() -> None:
    finding = only_finding(crashes_on_stride, isolate=True)
    assert finding.kind == "crash" and "SIGABRT" in finding.detail
    assert finding.problem.stride == (2, 1)
    assert reproduce(finding).returncode == -6


def test_a_hang_is_found_and_reproduced() -> None:
    finding = only_finding(hangs_on_stride, small(stride=2), isolate=True, timeout=0.5)
    assert finding.kind == "hang"
    assert "Timeout" in reproduce(finding).stderr


def test_an_exception_is_a_finding() -> None:
    finding = only_finding(lambda p, x, w: 1 // 0, isolate=True)
    assert "ZeroDivisionError" in finding.detail


def test_a_read_past_an_input_must_be_declared() -> None:
    finding = only_finding(reads_past_image, isolate=True)
    assert finding.kind == "crash"
    assert reproduce(finding).returncode == -11
    assert not pc.fuzz(small(), reads_past_image, cases=50, isolate=True, overread=32).findings


def test_a_hang_when_the_time_is_up_is_no_pass() -> None:
    with pytest.raises(pc.CannotJudge, match="cases  "):
        pc.fuzz(small(stride=2), hangs_on_stride, time=0.2, timeout=1000, isolate=True)


def test_a_kernel_that_cannot_be_sent_is_refused() -> None:
    lock = threading.Lock()
    with pytest.raises(pc.InvalidInput, match="cannot be sent to another process"):
        pc.fuzz(small(), lambda p, x, w: lock, isolate=True)


def test_a_kernel_that_cannot_be_loaded_is_no_finding(monkeypatch: pytest.MonkeyPatch) -> None:
    Path("fragile.py").write_text(f"import os\nassert os.getpid() == {os.getpid()}\ndef f(): ...")
    monkeypatch.syspath_prepend(os.getcwd())
    with pytest.raises(pc.Error, match="cannot be loaded in its own process: AssertionError"):
        pc.fuzz(small(), __import__("fragile").f, isolate=True)
    del sys.modules["fragile"]


INTERRUPTED = """
import ctypes, os, signal, padcheck as pc
signal.signal(signal.SIGINT, signal.default_int_handler)
tester = os.getpid()
def kernel(p, image, filter):
    os.kill(tester, signal.SIGINT)
    while True:
        ctypes.{library}(None).sleep(1000)
try:
    pc.fuzz(pc.Conv2d(), kernel, isolate={isolate}, timeout=1000)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize("isolate", [False, True])
def test_ctrl_c_ends_a_hang_with_a_summary(isolate: bool) -> None:
    ended = python("-c", INTERRUPTED.format(library="CDLL", isolate=isolate))
    assert ended.stdout == "interrupted\n", ended.stderr
    assert "findings   0" in ended.stderr


def test_there_is_a_summary_even_if_the_hang_holds_the_gil() -> None:
    ended = python("-c", INTERRUPTED.format(library="PyDLL", isolate=False))
    assert ended.returncode == 1
    assert "findings   0" in ended.stderr and "isolate=True" in ended.stderr


def test_pytorch_is_imported_once_however_often_its_kernel_crashes(tmp_path: Path) -> None:
    torch = pytest.importorskip("torch")
    parents = tmp_path / "parents"

    def kernel(*_: Any) -> Any:
        with parents.open("a") as file:
            print(os.getppid(), file=file)
        os.abort()

    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        pc.fuzz(pc.Conv2d(), kernel, like="torch", cases=2, isolate=True)
    finally:
        torch.set_num_threads(threads)
    seen = parents.read_text().split()
    assert len(seen) > 2 and len(set(seen)) == 1 and int(seen[0]) != os.getpid()
