"""Tries the package on PyTorch tensors that lie on a device. scripts/gpu-check runs this.

Usage: on_device.py DEVICE
"""

import sys
from typing import Any

import padcheck as pc
import torch

device = torch.device(sys.argv[1])
space = pc.Conv2d(dtype=["f16", "bf16", "f32"], size=range(1, 20), strided_views=True)
options: dict[str, Any] = {"like": "torch", "device": device, "cases": 200, "out": None}


def right(p: pc.Problem, image: Any, filter: Any, out: Any) -> None:
    """Sums on the host, so that only the way there and back is tested."""
    assert {each.device.type for each in (image, filter, out)} == {device.type}
    out.copy_(pc.reference(p, image, filter))


def adds_to_out(p: pc.Problem, image: Any, filter: Any, out: Any) -> None:
    out += pc.reference(p, image, filter).to(device)


def changes_input(p: pc.Problem, image: Any, filter: Any, out: Any) -> None:
    right(p, image, filter, out)
    image.fill_(7)


report = pc.fuzz(space, right, **options)
assert not report.findings, report
for kernel, kind in ((adds_to_out, "wrong value"), (changes_input, "kernel fault")):
    report = pc.fuzz(space, kernel, max_failures=1, **options)
    assert [finding.kind for finding in report.findings] == [kind], report
print(f"On {device}, a right kernel passes and two wrong ones are found")
