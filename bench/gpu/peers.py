"""Times PyTorch on the cases that `padcheck_gpu_bench --save=FOLDER` left in FOLDER.

Exits 1 if PyTorch's result differs from padcheck's, and 2 if PyTorch has no GPU.
"""

import json
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

DTYPES = {"i8": torch.int8, "f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32}
SAMPLES = 7
RUNS_A_SAMPLE = 10

Ways = dict[str, Callable[[], Tensor]]


@dataclass
class Case:
    path: Path
    name: str
    op: str
    layout: str
    dtype: str
    batch: int
    channels: int
    size: int
    pad: int
    window: int
    stride: int
    m_multiple: int
    rounds: bool
    seconds: float

    @property
    def channels_last(self) -> bool:
        return self.layout.startswith("NHWC")

    def load(self, suffix: str, dtype: torch.dtype) -> Tensor:
        data = bytearray(self.path.with_suffix(suffix).read_bytes())
        return torch.frombuffer(data, dtype=dtype).cuda()

    def repeat(self, sample: Tensor) -> Tensor:
        """The whole batch from its first few images."""
        return sample[torch.arange(self.batch, device="cuda") % len(sample)]

    def images(self) -> Tensor:
        c, size = self.channels, self.size
        shape = (size, size, c) if self.channels_last else (c, size, size)
        return self.repeat(self.load(".source", DTYPES[self.dtype]).view(-1, *shape))

    def padded(self, images: Tensor) -> Tensor:
        return functional.pad(images, [0, 0] * self.channels_last + [self.pad] * 4)


def im2col_ways(case: Case, images: Tensor) -> Ways:
    k_first = case.layout == "NCHW"

    def pad_m(columns: Tensor) -> Tensor:
        if not case.m_multiple:
            return columns
        extra = -columns.shape[2 if k_first else 1] % case.m_multiple
        return functional.pad(columns, [0, extra] if k_first else [0, 0, 0, extra])

    def copy_windows() -> Tensor:
        windows = case.padded(images)
        for dim in (1, 2) if case.channels_last else (2, 3):
            windows = windows.unfold(dim, case.window, case.stride)
        order = {"NHWC": (1, 2, 4, 5, 3), "NCHW": (1, 4, 5, 2, 3), "NCHW-T": (2, 3, 1, 4, 5)}
        dense = windows.permute(0, *order[case.layout]).contiguous()
        return pad_m(dense.flatten(1, 3 if k_first else 2).flatten(2))

    def unfold() -> Tensor:
        return pad_m(functional.unfold(images, case.window, padding=case.pad, stride=case.stride))

    ways: Ways = {"pad, strided copy": copy_windows}
    if k_first and images.is_floating_point():
        ways["unfold"] = unfold
    return ways


def conv_ways(case: Case, images: Tensor) -> Ways:
    if not images.is_floating_point():
        return {}
    c, w = case.channels, case.window
    weights = case.load(".extra", images.dtype)
    if case.layout == "NCHW":
        weights = weights.view(-1, c, w, w)
    else:
        if case.layout == "NHWC-HWCF":
            weights = weights.view(w * w * c, -1).t().contiguous()
        weights = weights.view(-1, w, w, c).permute(0, 3, 1, 2)
        images = images.permute(0, 3, 1, 2)

    def convolve() -> Tensor:
        result = functional.conv2d(images, weights, stride=case.stride, padding=case.pad)
        return result.permute(0, 2, 3, 1) if case.channels_last else result

    return {"MIOpen" if torch.version.hip else "cuDNN": convolve}


def find_ways(case: Case) -> Ways:
    if case.op not in ("im2col", "pad", "conv"):
        return {}
    images = case.images()
    if case.op == "pad":
        return {"pad": lambda: case.padded(images)}
    return (im2col_ways if case.op == "im2col" else conv_ways)(case, images)


def agrees(case: Case, result: Tensor) -> bool:
    dtype = torch.float32 if case.op == "conv" and not case.rounds else result.dtype
    expected = case.repeat(case.load(".result", dtype).view(-1, *result.shape[1:]))
    if case.op != "conv":
        return bool(torch.equal(result, expected))
    # padcheck's sums are exact. The library rounds to the operands' type, and may use transforms.
    expected = expected.float()
    tolerance = max(torch.finfo(result.dtype).eps, 1e-4) * float(expected.abs().max())
    return float((result.float() - expected).abs().max()) <= tolerance


def median_seconds(way: Callable[[], Tensor]) -> float:
    def sample() -> float:
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        for _ in range(RUNS_A_SAMPLE):
            way()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) / 1e3 / RUNS_A_SAMPLE

    sample()
    return statistics.median(sample() for _ in range(SAMPLES))


def main(folder: Path) -> int:
    if not torch.cuda.is_available():
        print("peers.py: this PyTorch has no GPU", file=sys.stderr)
        return 2
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    print(f"PyTorch {torch.__version__}\n")
    print("| case | peer | us | padcheck's speed-up |\n| --- | --- | --- | --- |")
    for path in sorted(folder.glob("*.json")):
        case = Case(path, **json.loads(path.read_text()))
        for peer, way in find_ways(case).items():
            if not agrees(case, way()):
                print(f"peers.py: {case.name}: {peer} gives another result", file=sys.stderr)
                return 1
            seconds = median_seconds(way)
            print(f"| {case.name} | {peer} | {seconds * 1e6:.0f} | {seconds / case.seconds:.2f}x |")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
