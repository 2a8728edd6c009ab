"""Campaigns in this process."""

import gc
import itertools
import threading
from pathlib import Path
from typing import Any

import numpy
import padcheck as pc
import pytest
from kernels import conv, drops_ninth_channel, hangs_on_stride
from support import only_finding, small


def test_a_right_kernel_passes_and_leaves_no_files() -> None:
    space = small(dtype=["f16", "bf16", "f32"], bias=[False, True], padding_high=range(3))
    space |= small(dtype="i8", image_zero_point=[0, 5], strided_views=True)
    report = pc.fuzz(space, conv, cases=200, jobs=2)
    assert not report.findings, report
    assert report.cases == 200
    assert not list(Path().iterdir())


def test_a_wrong_value_is_shrunk_replayed_and_then_known() -> None:
    finding = only_finding(drops_ninth_channel)
    assert finding.kind == "wrong value"
    assert finding.problem.channels_per_group >= 9
    assert finding.folder
    assert not pc.replay(finding.folder, drops_ninth_channel)
    assert pc.replay(finding.folder, conv)
    report = pc.fuzz(
        small(), drops_ninth_channel, cases=finding.data["case"] + 20, known="padcheck-findings"
    )
    assert report.data["known_failures"] > 0


def test_without_a_folder_nothing_is_written() -> None:
    finding = only_finding(drops_ninth_channel, out=None)
    assert finding.problem and not finding.folder and not finding.script
    assert not list(Path().iterdir())


def test_the_kernel_gets_the_declared_problems_with_the_layout_in_the_strides() -> None:
    seen = set()

    def kernel(p: pc.Problem, image: Any, filter: Any) -> Any:
        assert (image.shape, filter.shape) == (p.image_shape, p.filter_shape)
        assert p.in_channels % 4 == 0 and p.window[0] == 3 and p.padding == p.padding_high
        assert pc.problem(str(p)) == p
        dims = [(0, 1, 2, 3), (0, 2, 3, 1)][p.layout == "NHWC"]
        assert image.transpose(dims).flags.c_contiguous
        seen.add(p.layout)
        return conv(p, image, filter)

    space = small(in_channels=pc.multiple_of(4, most=12), window=(3, [1, 2]))
    assert not pc.fuzz(space, kernel, cases=50).findings
    assert seen == {"NCHW", "NHWC"}


@pytest.mark.parametrize("direction", ["backward_data", "backward_weights", "backward_bias"])
def test_each_direction_has_its_inputs(direction: str) -> None:
    space = small(direction=direction) | pc.ConvTranspose1d(direction=direction, size=range(1, 9))
    assert not pc.fuzz(space, pc.reference, cases=30).findings


def changes_input(p: Any, image: Any, filter: Any) -> Any:
    result = conv(p, image, filter)
    filter.view(numpy.int32)[0, 0, 0, 0] ^= 1
    return result


def raises(p: Any, image: Any, filter: Any) -> Any:
    raise KeyError("no tile for é")


def writes_before_out(p: Any, image: Any, filter: Any, out: Any) -> None:
    out[...] = conv(p, image, filter)
    numpy.lib.stride_tricks.as_strided(out, (2,), (-4,))[1] = 0


@pytest.mark.parametrize(
    ("kernel", "detail"),
    [
        (changes_input, "changed its input `filter`"),
        (raises, "KeyError: 'no tile for"),
        (raises, ", in raises\n    raise KeyError"),
        (writes_before_out, "wrote beside `out`"),
        (lambda p, x, w: conv(p, x, w).astype("f8"), "should have the type f32, not f64"),
        (lambda p, x, w: conv(p, x, w).view("u4"), "should have the type f32, not ui32"),
        (lambda p, x, w: conv(p, x, w).astype("c8"), "no such element type"),
        (lambda p, x, w: conv(p, x, w)[0], "should have the shape"),
        (lambda p, x, w: conv(p, x, w).tolist(), "list is not an array"),
        (lambda p, x, w: None, "returned None"),
        (lambda p, x: x, "TypeError"),
        (lambda p, x, w: __import__("sys").exit(0), "SystemExit"),
    ],
)
def test_a_fault_is_a_finding(kernel: Any, detail: str) -> None:
    finding = only_finding(kernel, out=None)
    assert finding.kind == "kernel fault"
    assert detail in finding.detail


def test_out_must_be_overwritten() -> None:
    def fills(p: Any, image: Any, filter: Any, *, out: Any) -> None:
        out[...] = conv(p, image, filter)

    def skips_a_column(p: Any, image: Any, filter: Any, *, out: Any) -> None:
        out[..., :3] = conv(p, image, filter)[..., :3]

    assert not pc.fuzz(small(strided_views=True), fills, cases=50).findings
    assert only_finding(skips_a_column, out=None).kind == "wrong value"


def test_a_result_may_have_negative_strides() -> None:
    def kernel(p: Any, image: Any, filter: Any) -> Any:
        return conv(p, image, filter)[:, ::-1, :, ::-1].copy()[:, ::-1, :, ::-1]

    assert not pc.fuzz(small(), kernel, cases=30).findings


def test_inputs_that_the_kernel_keeps_stay_as_they_were() -> None:
    kept = []

    def kernel(p: Any, image: Any, filter: Any) -> Any:
        kept.append((image, image.tobytes()))
        return conv(p, image, filter)

    assert not pc.fuzz(small(), kernel, cases=30).findings
    gc.collect()
    assert len(kept) >= 30 and all(image.tobytes() == bytes for image, bytes in kept)


def test_thread_local_data_lasts_between_calls() -> None:
    local, counts = threading.local(), []

    def kernel(p: Any, image: Any, filter: Any) -> Any:
        local.calls = getattr(local, "calls", 0) + 1
        counts.append(local.calls)
        return conv(p, image, filter)

    pc.fuzz(small(), kernel, cases=10, jobs=2)
    assert counts[:10] == list(range(1, 11))


def test_a_kernel_may_decline_some_problems() -> None:
    def kernel(p: Any, image: Any, filter: Any) -> Any:
        if p.groups > 1:
            raise NotImplementedError("no groups")
        return NotImplemented if p.stride[0] > 1 else conv(p, image, filter)

    report = pc.fuzz(small(), kernel, cases=100)
    assert not report.findings
    assert "no groups" in report.text


@pytest.mark.parametrize("calls", [0, 3])
def test_declining_nearly_everything_is_no_pass(calls: int) -> None:
    allowed = iter(range(calls))

    def kernel(p: Any, image: Any, filter: Any) -> Any:
        return NotImplemented if next(allowed, None) is None else conv(p, image, filter)

    with pytest.raises(pc.CannotJudge) as raised:
        pc.fuzz(small(in_channels=[1, 2], size=3), kernel, cases=8)
    assert raised.value.report is not None


def test_a_hang_is_a_finding_and_ends_the_run() -> None:
    has_ended = threading.Event()

    def kernel(p: Any, image: Any, filter: Any) -> Any:
        try:
            hangs_on_stride(p, image, filter)
        finally:
            has_ended.set()

    finding = only_finding(kernel, small(stride=2), timeout=0.3, max_failures=None)
    assert has_ended.wait(60)
    assert finding.kind == "hang"
    assert finding.script and finding.script.exists()


def test_a_hang_when_the_time_is_up_is_no_pass() -> None:
    calls = itertools.count()

    def kernel(p: Any, image: Any, filter: Any) -> Any:
        if next(calls) == 3:
            threading.Event().wait()
        return conv(p, image, filter)

    with pytest.raises(pc.CannotJudge, match="cases  "):
        pc.fuzz(small(), kernel, time=1, timeout=1000)


def test_a_report_has_no_truth_value() -> None:
    with pytest.raises(TypeError, match="report.findings"):
        bool(pc.fuzz(small(), conv, cases=1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cases": 0}, "cases must be above 0"),
        ({"time": float("nan")}, "time must be above 0"),
        ({"jobs": 5000}, "number of jobs"),
        ({"seed": -1}, "negative"),
        ({"overread": 1 << 20}, "overread"),
        ({"like": "tensorflow"}, "like is one of"),
        ({"device": "cuda"}, "NumPy has no devices"),
        ({"math": "fast"}, "fast"),
    ],
)
def test_bad_options_are_refused(options: dict[str, Any], message: str) -> None:
    with pytest.raises(pc.InvalidInput, match=message):
        pc.fuzz(small(), conv, **options)


def test_elements_keeps_cases_small() -> None:
    products = []

    def counting(p: pc.Problem, *inputs: Any) -> Any:
        products.append(p.positions * p.out_channels * p.depth)
        return conv(p, *inputs)

    assert not pc.fuzz(pc.Conv2d(), counting, cases=40, elements=100).findings
    assert 1000 < max(products) <= 100 * 100
