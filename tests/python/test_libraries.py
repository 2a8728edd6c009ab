"""PyTorch and JAX. CuPy, and a device, have stand-ins, since the tests need no GPU."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy
import padcheck as pc
import pytest
from kernels import conv, drops_ninth_channel
from support import only_finding, reproduce, small


def torch_conv(p: Any, image: Any, filter: Any) -> Any:
    """In f64, so that the test is not one of PyTorch's own kernels."""
    import torch

    arguments = (image.double(), filter.double(), None, p.stride, p.padding, p.dilation, p.groups)
    return torch.nn.functional.conv2d(*arguments).float().to(image.dtype)


# "cpu" takes the way that a GPU's tensors take: a copy there, and one back.
@pytest.mark.parametrize("device", [None, "cpu"])
def test_torch(torch: Any, device: str | None) -> None:
    space = small(dtype=[torch.bfloat16, torch.float32], strided_views=True)
    report = pc.fuzz(space, torch_conv, like="torch", device=device, cases=100)
    assert not report.findings, report

    def clears_input(p: Any, image: Any, filter: Any) -> Any:
        result = torch_conv(p, image, filter)
        image.fill_(7)
        return result

    finding = only_finding(clears_input, space, like="torch", device=device)
    assert "changed its input `image`" in finding.detail
    assert "changed an input" in reproduce(finding).stderr


def test_a_result_without_data_is_no_refusal(torch: Any) -> None:
    finding = only_finding(lambda p, x, w: x.to("meta"), like="torch", out=None)
    assert "cannot be used" in finding.detail


def test_the_check_for_a_gpu_runs_without_one(torch: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "argv", ["on_device.py", "cpu"])
    runpy.run_path(str(Path(__file__).with_name("on_device.py")))


def test_torch_out_and_gradients(torch: Any) -> None:
    def kernel(p: Any, d_output: Any, image: Any, *, out: Any) -> None:
        filter = torch.zeros(p.filter_shape, requires_grad=True)
        out.copy_(torch.autograd.grad(torch_conv(p, image, filter), filter, d_output)[0])

    space = small(direction="backward_weights")
    report = pc.fuzz(space, kernel, like="torch", device="cpu", cases=50)
    assert not report.findings, report


@pytest.mark.parametrize("isolate", [False, True])
def test_torch_settings_reach_the_kernel(torch: Any, isolate: bool) -> None:
    def kernel(p: Any, image: Any, filter: Any) -> Any:
        state = (
            torch.is_grad_enabled(),
            torch.is_autocast_enabled("cpu"),
            torch.backends.mkldnn.enabled,
        )
        raise ValueError(state)

    with torch.no_grad(), torch.autocast("cpu"), torch.backends.mkldnn.flags(enabled=False):
        finding = only_finding(kernel, like="torch", isolate=isolate)
    assert "(False, True, False)" in finding.detail
    if isolate:
        assert "(False, True, False)" in reproduce(finding).stderr


def test_torch_tensors_are_checked(torch: Any) -> None:
    torch.manual_seed(1)
    image = torch.randn(2, 8, 9, 9).bfloat16().to(memory_format=torch.channels_last)
    filter = torch.randn(4, 8, 3, 3).bfloat16().requires_grad_()
    actual = torch.nn.functional.conv2d(image.float(), filter.float(), padding=1).bfloat16()
    pc.assert_conv(actual, image, filter, padding=1)
    with pytest.raises(pc.Mismatch):
        pc.assert_conv(actual._neg_view(), image, filter, padding=1)
    expected = pc.reference(pc.Conv2d(padding=1), image, filter)
    torch.testing.assert_close(expected, actual)


def test_jax(jax: Any) -> None:
    def kernel(p: Any, image: Any, filter: Any) -> Any:
        padding = list(zip(p.padding, p.padding_high, strict=True))
        return jax.lax.conv_general_dilated(
            image, filter, p.stride, padding, preferred_element_type="float32"
        ).astype(image.dtype)

    space = small(dtype="bf16", dilation=1, groups=1)
    report = pc.fuzz(space, kernel, like="jax", device="cpu", cases=10, math="flush")
    assert not report.findings, report
    finding = only_finding(
        lambda p, x, w: x, small(batch=1, in_channels=1, out_channels=2), like="jax"
    )
    assert "the shape is" in reproduce(finding).stderr
    with pytest.raises(pc.Error, match="jax_enable_x64"):
        pc.fuzz(small(dtype="f64"), kernel, like="jax")


class DeviceArray:
    """As much of cupy.ndarray as padcheck uses."""

    def __init__(self, shape: Any, dtype: Any, memory: Any, strides: Any = None) -> None:
        self.data = memory
        self.host = numpy.ndarray(shape, dtype, memory, strides=strides)

    def __getitem__(self, part: slice) -> "DeviceArray":
        rest = self.host[part]
        return DeviceArray(rest.shape, rest.dtype, rest)

    def get(self, out: Any = None) -> Any:
        return self.host.copy() if out is None else numpy.copyto(out, self.host)


class Device:
    id = 0

    def __init__(self, id: int = 0) -> None: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *error: object) -> None: ...
    def synchronize(self) -> None: ...


def to_device(array: Any) -> DeviceArray:
    return DeviceArray(array.shape, array.dtype, array.copy())


def test_cupy_on_a_stand_in(monkeypatch: pytest.MonkeyPatch) -> None:
    cupy = SimpleNamespace(
        __spec__=None, ndarray=DeviceArray, asarray=to_device, cuda=SimpleNamespace(Device=Device)
    )
    monkeypatch.setitem(sys.modules, "cupy", cupy)

    def on_device(kernel: Any) -> Any:
        return lambda p, image, filter: to_device(kernel(p, image.host, filter.host))

    def clears_input(p: Any, image: Any, filter: Any) -> Any:
        image.fill(7)
        return conv(p, image, filter)

    assert not pc.fuzz(small(strided_views=True), on_device(conv), like="cupy", cases=50).findings
    assert only_finding(on_device(drops_ninth_channel), like="cupy").kind == "wrong value"
    assert "changed its input" in only_finding(on_device(clears_input), like="cupy").detail
