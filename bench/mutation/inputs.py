"""Inputs for the broad search, made from what each seed says about itself."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from interpreter import STORAGE, Value
from library import Array
from seed import Argument, Seed, Sizes, signature

Generator = np.random.Generator
KINDS = ("small", "full", "special", "negative", "wide", "ties", "positive", "large")
MOST_ELEMENTS = 600_000
MOST_POINTS = 20_000  # The product of the sizes, where all of them are drawn.


@dataclass(frozen=True)
class Inputs:
    values: list[Value]
    # Where a memref's layout is dynamic, it is a view with this offset and step in each dim.
    offset: int
    step: int
    description: str


def floats(kind: str, element: str, shape: tuple[int, ...], rng: Generator) -> Array:
    info = np.finfo("f4" if element == "bf16" else STORAGE[element])
    normal = rng.standard_normal(shape)
    if kind in ("small", "ties"):
        top = 4 if kind == "small" else 1
        return np.copysign(rng.integers(0, top + 1, shape), normal)
    if kind == "special":
        ends = [float(end) for end in (info.max, info.min, info.smallest_subnormal)]
        special = [0.0, -0.0, np.inf, -np.inf, np.nan, *ends]
        rate = rng.choice([0.02, 0.3, 1.0])
        return np.where(rng.random(shape) < rate, rng.choice(special, shape), normal)
    if kind == "wide":
        return np.ldexp(normal, rng.integers(info.minexp, info.maxexp - 3, shape))
    if kind == "large":
        return np.asarray(np.ldexp(rng.choice([-1, 1]) * (1 + abs(normal)), info.maxexp - 4))
    return {"full": normal * 8, "negative": -abs(normal), "positive": abs(normal)}[kind]


def integers(kind: str, element: str, shape: tuple[int, ...], rng: Generator) -> Array:
    info = np.iinfo(STORAGE[element])
    full = rng.integers(info.min, info.max, shape, endpoint=True)
    if kind in ("special", "large"):
        return rng.choice([info.min, info.min + 1, -1, 0, 1, info.max - 1, info.max], shape)
    if kind in ("small", "ties"):
        return rng.integers(-4, 5, shape)
    if kind == "full":
        return full
    scaled = full >> rng.integers(0, info.bits, shape)
    return {"wide": scaled, "negative": -abs(scaled), "positive": abs(scaled)}[kind]


def exact_floats(
    kind: str, element: str, shape: tuple[int, ...], lone: bool, rng: Generator
) -> Array:
    """Data whose sums no order can change: small integers, or one product that is not 0."""
    if kind in ("full", "wide", "large"):
        if not lone:
            return rng.choice([-1.0, 1.0], shape)
        values = floats(kind, element, shape, rng)
        chosen = np.arange(math.prod(shape)) == rng.integers(max(1, math.prod(shape)))
        return np.where(chosen.reshape(shape), values, 0.0)
    small = floats("ties" if kind == "ties" else "small", element, shape, rng)
    if kind == "special":
        rare = rng.random(shape) < 1.5 / max(1, math.prod(shape))
        return np.where(rare, rng.choice([np.inf, -np.inf, np.nan], shape), small)
    return {"negative": -1 - abs(small), "positive": 1 + abs(small)}.get(kind, small)


def in_range(low: int, high: int, near: list[int], shape: tuple[int, ...], rng: Generator) -> Array:
    count = math.prod(shape)
    magnitudes = np.exp2(rng.uniform(0, math.log2(max(2, -low, high // 2)), count)).astype("i8")
    ways = np.stack(
        [
            rng.integers(low, high, count, endpoint=True),
            rng.integers(-1, 10, count),
            rng.integers(0, 20, count),
            rng.choice(near, count) + rng.integers(-1, 2, count),
            high - rng.integers(0, 20, count),
            low + rng.integers(0, 3, count),
            magnitudes * rng.choice([-1, 1] if low < 0 else [1], count),
        ]
    )
    drawn = ways[rng.integers(0, len(ways), count), np.arange(count)]
    return np.clip(drawn, low, high).reshape(shape)


def stored(element: str, array: Array) -> Value:
    with np.errstate(over="ignore"):
        if element == "bf16":
            array = np.asarray(array, "f4").view("u4") >> 16
        return Value(element, np.array(array, STORAGE[element], order="C"))


def shape_of(argument: Argument, sizes: Sizes) -> tuple[int, ...]:
    return tuple(sizes[dim] if dim in sizes else int(dim) for dim in argument.dims)


def make(seed: Seed, free: Sizes, kind: str, near: list[int], rng: Generator) -> Inputs | None:
    sizes = seed.all_sizes(free)
    arguments, _ = signature(seed.text)
    shapes = [shape_of(argument, sizes) for argument in arguments]
    ranges = seed.ranges(sizes)
    if min(sizes.values()) < 0 or any(low > high for low, high in ranges.values()):
        return None
    if sum(map(math.prod, shapes)) > MOST_ELEMENTS:
        return None
    lone = rng.choice(seed.summed) if seed.summed else None
    values, words = [], [f"{name}={size}" for name, size in free.items()]
    for argument, shape in zip(arguments, shapes):
        name, element = argument.name, argument.element
        if name in ranges:
            array = in_range(*ranges[name], near, shape, rng)
        elif element.startswith("i"):
            array = integers(kind, element, shape, rng)
        elif seed.summed:
            array = exact_floats(kind, element, shape, name == lone, rng)
        else:
            array = floats(kind, element, shape, rng)
        values.append(stored(element, array))
        if not shape:
            words.append(f"%{name}={array}")
    far = max(map(len, shapes)) <= 2 and rng.random() < 0.1
    offset, step = 200 if far else int(rng.integers(3)), int(rng.integers(1, 3))
    return Inputs(values, offset, step, f"{' '.join(words)}, {kind} data, views {offset}:{step}")


def size_sets(seed: Seed, dynamic: bool, near: list[int], rng: Generator) -> Iterator[Sizes]:
    """Small sizes first, since they settle most mutants cheaply."""
    names = [name for name in seed.sizes if dynamic and name in seed.unknown.split()]
    scalars = bool(seed.ranges(seed.all_sizes(seed.sizes)))

    def small(most: int) -> Sizes:
        return seed.sizes | {name: int(rng.integers(1, most + 1)) for name in names}

    if not names:
        yield from (seed.sizes for _ in range(400 if scalars else 32))
        return
    yield from (small(5) for _ in range(32))
    yield from (small(3) | {name: 0} for name in names for _ in range(2))
    for _ in range(300 if scalars else 64):
        sizes, room = dict(seed.sizes), MOST_POINTS
        for name in map(str, rng.permutation(names)):
            sizes[name] = int(np.exp(rng.uniform(0, math.log(min(room, 1200) + 1))))
            room = max(1, room // sizes[name])
        yield sizes
    # One long dim at a time: around multiples of each number in the program, and past i8 and i16.
    edges = {times * n + more for n in near for times, more in ((1, 0), (1, 1), (2, -1), (3, 2))}
    for size in [*sorted(edges | {131, 259, 700}), 33_001]:
        yield from (small(2) | {name: size} for name in names)
        # Code behind a peeled loop runs only if the other dims fill a tile too.
        yield from (small(24) | {name: size} for name in names if size < 4000)
    for _ in range(12):
        yield small(3) | {
            str(name): int(rng.choice(sorted(edges))) for name in rng.choice(names, 2)
        }
    yield from (seed.sizes for _ in KINDS)


def search_inputs(seed: Seed, dynamic: bool, program: str, rng: Generator) -> Iterator[Inputs]:
    numbers = {int(n) for n in re.findall(r"(?<![\w%.#])\d{1,4}(?![\d.])", program)}
    near = sorted(n for n in numbers | {4} if 2 < n <= 1100)
    for turn, sizes in enumerate(size_sets(seed, dynamic, near, rng)):
        # Long runs get dense data, in which every position counts.
        long = dynamic and max(sizes.values()) > 100 and turn % 4 != 0
        dense = "positive" if seed.summed else "full"
        if inputs := make(seed, sizes, dense if long else KINDS[turn % 11 % 8], near, rng):
            yield inputs
