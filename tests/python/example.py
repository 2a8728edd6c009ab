"""The first things that a kernel author tries. scripts/check-wheel runs this on each install."""

from typing import Any

import padcheck as pc
import torch
import torch.nn.functional as F


def kernel(p: pc.Problem, image: Any, filter: Any) -> Any:
    return F.conv2d(image, filter, None, p.stride, p.padding, p.dilation, p.groups)


space = pc.Conv2d(dtype="bf16", in_channels=pc.multiple_of(8))
report = pc.fuzz(space, kernel, like="torch", cases=2000, seed=1)
assert not report.findings, report
print(report)

torch.manual_seed(1)
image, filter = torch.randn(2, 8, 9, 9), torch.randn(4, 8, 3, 3)
pc.assert_conv(F.conv2d(image, filter, padding=1), image, filter, padding=1)

negate = """func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = arith.negf %x : tensor<?xf32>
  return %y : tensor<?xf32>
}"""
assert pc.run(negate, torch.ones(2)).tolist() == [-1, -1]
assert not pc.diff(negate, negate.replace("return %y", "return %x"))
