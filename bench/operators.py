"""Holds pooling, col2im and pad against PyTorch, on random problems with random data.

The problems are drawn here, with no regard for what either side takes. So it also shows which
problems only one of them refuses. Run it with PYTHONPATH=build/python.
"""

import argparse
import math
import random
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import padcheck as pc
import torch
import torch.nn.functional as F

FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
INTEGERS = [torch.int8, torch.int16, torch.int32, torch.int64]
SPECIALS = [math.inf, -math.inf, math.nan, 0.0, -0.0]
OUTCOMES = [
    "same bits",
    "allowed",
    "DISAGREE",
    "both refuse",
    "PyTorch refuses",
    "we refuse",
]


@dataclass
class Case:
    name: str  # Of the class in padcheck.
    parameters: dict[str, Any]
    input: torch.Tensor
    pytorch: Callable[[], torch.Tensor]


def draw_axes(rng: random.Random, dims: int, least: int, most: int) -> tuple[int, ...]:
    return tuple(rng.randint(least, most) for _ in range(dims))


def draw_data(rng: random.Random, dtype: torch.dtype, *shape: int) -> torch.Tensor:
    if not dtype.is_floating_point:
        return torch.randint(torch.iinfo(dtype).min, torch.iinfo(dtype).max, shape, dtype=dtype)
    data = torch.randn(shape, dtype=torch.float64) + rng.choice([0, 0, 4, -4])
    for special in rng.sample(SPECIALS, rng.choice([0, 0, 2, 5])):
        data[torch.rand(shape) < rng.choice([0.02, 0.5])] = special
    return data.to(dtype)


def draw_image(rng: random.Random, dims: int, dtypes: list[torch.dtype]) -> torch.Tensor:
    size = draw_axes(rng, dims, 1, [40, 14, 7][dims - 1])
    channels = rng.choice([1, 2, 3, 17, 64])
    image = draw_data(rng, rng.choice(dtypes), rng.randint(1, 2), channels, *size)
    return image.movedim(1, -1).contiguous().movedim(-1, 1) if rng.random() < 0.5 else image


def draw_pool(rng: random.Random, name: str) -> Case:
    dims = rng.randint(1, 3)
    image = draw_image(rng, dims, FLOATS + INTEGERS if name == "Max" else FLOATS)
    window = draw_axes(rng, dims, 1, 4)
    options: dict[str, Any] = {
        "stride": draw_axes(rng, dims, 1, 4),
        "padding": tuple(rng.randint(0, taps // 2 + (rng.random() < 0.03)) for taps in window),
        "ceil_mode": rng.random() < 0.5,
    }
    if name == "Max":
        options["dilation"] = draw_axes(rng, dims, 1, rng.choice([1, 3]))
    else:
        options["count_include_pad"] = rng.random() < 0.5
    call = getattr(F, f"{name.lower()}_pool{dims}d")
    parameters = options | {"window": window}
    return Case(f"{name}Pool{dims}d", parameters, image, lambda: call(image, window, **options))


def draw_col2im(rng: random.Random) -> Case:
    """PyTorch has only the 2-D one. A 1-D one is that with a height of 1."""
    dims = rng.randint(1, 2)
    ranges = {"size": (1, 16), "window": (1, 4), "dilation": (1, 3), "padding": (0, 4)}
    drawn = {
        key: draw_axes(rng, dims, *ends) for key, ends in (ranges | {"stride": (1, 3)}).items()
    }
    full = {key: (int(key != "padding"),) * (2 - dims) + axes for key, axes in drawn.items()}
    windows = [
        (size + 2 * padding - dilation * (taps - 1) - 1) // stride + 1
        for size, taps, dilation, padding, stride in zip(*full.values(), strict=True)
    ]
    batch, channels = rng.randint(1, 2), rng.choice([1, 2, 3, 17])
    shape = (
        batch,
        channels * math.prod(full["window"]),
        math.prod(max(n, 1) for n in windows),
    )
    columns = draw_data(rng, rng.choice(FLOATS), *shape)
    return Case(
        f"Col2Im{dims}d",
        drawn | {"batch": batch, "in_channels": channels},
        columns,
        lambda: F.fold(columns, *full.values()).reshape(batch, channels, *drawn["size"]),
    )


def draw_pad(rng: random.Random) -> Case:
    dims = rng.randint(1, 3)
    image = draw_image(rng, dims, FLOATS + INTEGERS)
    low, high = draw_axes(rng, dims, 0, 3), draw_axes(rng, dims, 0, 3)
    mode = rng.choice(["constant", "reflect", "replicate", "circular"])
    value = rng.randint(-128, 127) if mode == "constant" else 0
    pads = [pad for pair in zip(low[::-1], high[::-1], strict=True) for pad in pair]
    parameters = {
        "padding": low,
        "padding_high": high,
        "mode": mode,
        "pad_value": value,
    }
    return Case(f"Pad{dims}d", parameters, image, lambda: F.pad(image, pads, mode, value))


def bits(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.contiguous().flatten().view(torch.uint8)


def compare(case: Case) -> tuple[str, str]:
    """One of OUTCOMES, and its reason."""
    problem = getattr(pc, case.name)(**case.parameters)
    theirs = ours = None
    reason = ""
    try:
        theirs = case.pytorch()
    except (RuntimeError, NotImplementedError) as error:
        reason = str(error)
    try:
        ours = pc.reference(problem, case.input)
    except pc.InvalidInput as error:
        reason = str(error)
    if theirs is None or ours is None:
        return OUTCOMES[3 if theirs is ours else 4 if theirs is None else 5], reason
    try:
        pc.assert_result(problem, theirs, case.input)
    except (pc.Mismatch, pc.CannotJudge, pc.InvalidInput) as error:
        return "DISAGREE", str(error)
    return ("same bits" if torch.equal(bits(ours), bits(theirs)) else "allowed"), ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3000, help="problems for each operator")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    torch.manual_seed(options.seed)
    draws: dict[str, Callable[[], Case]] = {
        "max_pool": lambda: draw_pool(rng, "Max"),
        "avg_pool": lambda: draw_pool(rng, "Avg"),
        "col2im": lambda: draw_col2im(rng),
        "pad": lambda: draw_pad(rng),
    }
    refusals: Counter[str] = Counter()
    disagreements = 0
    for name, draw in draws.items():
        outcomes: Counter[str] = Counter()
        for _ in range(options.count):
            case = draw()
            outcome, reason = compare(case)
            outcomes[outcome] += 1
            if outcome == "DISAGREE":
                layout = f"{case.input.dtype} {case.input.shape} {case.input.stride()}"
                print(f"{case.name} {case.parameters} {layout}\n{reason}\n")
            elif outcome in OUTCOMES[4:]:
                words = "".join(letter for letter in reason if not letter.isdigit())
                refusals[f"{name}: {outcome}: {words[:70]}"] += 1
        print(
            f"{name}:",
            ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in OUTCOMES),
        )
        disagreements += outcomes["DISAGREE"]
    for reason, count in sorted(refusals.items()):
        print(f"{count:6} {reason}")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
