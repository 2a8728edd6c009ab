"""Fuzzing a kernel."""

import functools
import inspect
import json
import os
import shlex
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from . import _core
from ._arguments import PathLike, Words, math_text, path_text
from ._errors import CannotJudge, Error, InvalidInput, error_for, translated
from ._kernel import Function, Kernel, takes_output
from ._libraries import Like, library
from ._problem import problem
from ._reports import Finding, Report, Verdict, verdict_of
from ._settings import current_settings
from ._spaces import Space

_DEFAULT_CASES = 2000
_SCRIPT = "reproduce.py"


def _describe_kernel(
    function: Function, space: str, like: Like, device: object, overread: int
) -> Kernel:
    if not callable(function):
        raise TypeError(f"a kernel is a function of a problem and its inputs, not {function!r}")
    arrays = library(like)
    place = None if device is None else str(device)
    arrays.check_device(place)
    has_out = takes_output(function)
    if has_out and like == "jax":
        raise InvalidInput("JAX's arrays cannot be written, so its kernels take no `out`")
    return Kernel(function, space, like, place, current_settings(arrays), has_out, overread)


def _require_positive(**numbers: float | None) -> None:
    for name, number in numbers.items():
        if number is not None and not number > 0:
            raise InvalidInput(f"{name} must be above 0, not {number}")


def _takes_ctrl_c() -> bool:
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and signal.getsignal(signal.SIGINT) is not signal.SIG_IGN


def _finish_finding(data: dict[str, Any], kernel: Kernel) -> Finding:
    from ._script import write_script

    folder = Path(data["folder"]) if data.get("folder") else None
    script = None
    try:
        if folder:
            write_script(folder / _SCRIPT, kernel, data)
            script = folder / _SCRIPT
        if folder and "original" in data:
            write_script(folder / "original" / _SCRIPT, kernel, data | data["original"])
    except (Error, OSError) as error:
        # The finding stands without it.
        warnings.warn(f"a script for {folder} could not be written: {error}", stacklevel=4)
    return Finding(data["kind"], data["detail"], problem(data["problem"]), folder, script, data)


def fuzz(
    space: Space | str,
    kernel: Function,
    *,
    like: Like = "numpy",
    device: object = None,
    cases: int | None = None,
    time: float | None = None,
    seed: int = 1,
    max_failures: int | None = None,
    elements: int | None = None,
    math: Words = None,
    overread: int = 0,
    isolate: bool = False,
    timeout: float = 20,
    jobs: int = 1,
    out: PathLike | None = "padcheck-findings",
    known: PathLike | None = None,
    junit: PathLike | None = None,
) -> Report:
    """Holds `kernel(p, *inputs)` against the reference, on problems from `space`.

    The kernel returns its result, or fills its argument `out` if it has one. It declines a problem
    by raising NotImplementedError. If nothing is found but the run is no evidence, as when the
    kernel declined most problems, this raises CannotJudge. Ctrl-C prints the summary so far.

    like: whose arrays the kernel gets. device: where they lie, such as "cuda".
    cases, time: when to stop; by default after 2,000 cases. max_failures stops it too.
    elements: keeps cases small, for a slow kernel: to about 100 times as many multiply-adds.
    math: what the kernel may do beyond summing in any order, such as "tf32".
    overread: how many bytes past an input it may read.
    isolate: run it in a process of its own, so that a crash or a hang is a finding like any other.
    timeout: the seconds after which a call is a hang.
    jobs: threads that make and judge cases. With `isolate`, each has a process for the kernel.
    out: the folder for findings, or None. known: a folder of findings that do not count.
    """
    __tracebackhide__ = True
    if not isinstance(space, Space | str):
        raise TypeError(f"a space comes first, such as Conv2d(); not {space!r}")
    _require_positive(
        cases=cases,
        time=time,
        max_failures=max_failures,
        elements=elements,
        timeout=timeout,
        jobs=jobs,
    )
    if not 0 <= seed < 1 << 63:
        raise InvalidInput(f"a seed cannot be negative or have 64 bits, as {seed} does")
    if not 0 <= overread < 1 << 16:
        raise InvalidInput(f"overread must be from 0 to 65535 bytes, not {overread}")
    described = _describe_kernel(kernel, str(Space(str(space))), like, device, overread)
    with ExitStack() as stack, translated():
        command: tuple[str, ...] = ()
        if isolate:
            from ._host import host_command

            command = stack.enter_context(host_command(described))
        (status, message, text, data), was_interrupted = _core.fuzz(
            kernel=None if isolate else described,
            name=described.name,
            host_command=command,
            seed=seed,
            cases=cases or (0 if time else _DEFAULT_CASES),
            seconds=time or 0,
            max_failures=max_failures or 0,
            timeout=timeout,
            jobs=jobs,
            math=math_text(math),
            out=path_text(out),
            known=path_text(known),
            junit=path_text(junit),
            replay=f"{shlex.quote(os.path.basename(sys.executable))} {{}}/{_SCRIPT}",
            takes_ctrl_c=_takes_ctrl_c(),
            elements=elements or 0,
        )
    described.cancel()
    report = None
    if text and data:
        summary = json.loads(data)
        findings = [_finish_finding(each, described) for each in summary["findings"]]
        report = Report(findings, summary["judged"], text.rstrip(), summary)
    if was_interrupted:
        print(text or "", end="", file=sys.stderr)
        raise KeyboardInterrupt
    if report is None:
        raise error_for(status, message)
    if status == _core.OK or report.findings:
        return report
    error = CannotJudge(f"{message}\n\n{report}")
    error.report = report
    raise error


def replay(
    finding: PathLike, kernel: Function, *, like: Like = "numpy", device: object = None
) -> Verdict:
    """Runs the kernel, on this thread, on the case in a finding's folder. True if it passes."""
    saved = json.loads(Path(finding, "finding.json").read_text())
    if "problem" not in saved:
        raise InvalidInput(f"the finding in {finding} is not about a problem")
    space = saved["problem"] + (" strided_views=true" if saved["placement"] else "")
    described = _describe_kernel(kernel, space, like, device, 0)
    with translated():
        return verdict_of(*_core.replay(os.fspath(finding), described, saved.get("math")))


def kernel_test(space: Space | str, **options: Any) -> Callable[[Function], Callable[..., None]]:
    """Makes a pytest test of a kernel. The options are those of fuzz().

    The kernel's keyword-only arguments, but for `out`, are left to fixtures and parametrize. The
    test stops at the first failure unless `max_failures` says otherwise.
    """
    inspect.signature(fuzz).bind(space, None, **options)

    def decorate(kernel: Function) -> Callable[..., None]:
        @functools.wraps(kernel)
        def test(*owner: object, **fixtures: object) -> None:
            __tracebackhide__ = True
            bound = functools.partial(kernel, *owner, **fixtures) if owner or fixtures else kernel
            report = fuzz(space, bound, **{"max_failures": 1, **options})
            if report.findings:
                raise AssertionError(f"padcheck found a bug in {kernel.__name__}\n\n{report}")

        signature = inspect.signature(kernel)
        left = [
            each
            for name, each in signature.parameters.items()
            if name == "self" or (each.kind is each.KEYWORD_ONLY and name != "out")
        ]
        test.__signature__ = signature.replace(parameters=left)  # type: ignore[attr-defined]
        return test

    return decorate
