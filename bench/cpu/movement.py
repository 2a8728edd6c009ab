"""The rows that evaluate and check im2col and pad."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from gathers import Copy, Gather, Im2col, Pad, Plan, bits, in_numpy, in_torch
from library import Array, BenchError
from settings import Settings
from shapes import NUMPY_TYPES, Conv
from table import Case, Row, compared
from timing import PADCHECK, Call, race, run_command

LARGEST_DRAWN_BYTES = 128 << 20


def square(
    layout: str, dtype: str, n: int, c: int, hw: int, k: int, p: int, s: int = 1, d: int = 1
) -> Conv:
    return Conv(layout, dtype, n, c, (hw, hw), (k, k), (p, p), (s, s), (d, d))


BUILT_IN: list[Gather] = [
    Im2col(square("NHWC", "f32", n=1, c=4, hw=8, k=3, p=1)),
    Im2col(square("NHWC", "f32", n=2, c=64, hw=56, k=3, p=1)),
    Im2col(square("NHWC", "f32", n=16, c=64, hw=56, k=3, p=1)),
    Im2col(square("NHWC", "f16", n=1, c=640, hw=32, k=3, p=1)),
    Im2col(square("NHWC", "f16", n=4, c=128, hw=56, k=3, p=0, s=2), extra=(1, 1)),
    Im2col(square("NHWC", "i8", n=4, c=32, hw=65, k=3, p=2, d=2)),
    Im2col(square("NHWC", "f32", n=2, c=3, hw=224, k=7, p=3, s=2)),
    Im2col(square("NHWC", "i8", n=4, c=3, hw=224, k=3, p=1)),
    Im2col(square("NHWC", "f16", n=8, c=40, hw=27, k=3, p=1), multiple=16),
    Im2col(square("NCHW", "f16", n=1, c=4, hw=8, k=3, p=1)),
    Im2col(square("NCHW", "f32", n=2, c=64, hw=56, k=3, p=1)),
    Im2col(square("NCHW", "f16", n=4, c=640, hw=14, k=3, p=1)),
    Im2col(square("NCHW", "i8", n=8, c=512, hw=7, k=3, p=1)),
    Im2col(square("NCHW", "f32", n=2, c=3, hw=224, k=7, p=3, s=2)),
    Im2col(square("NCHW", "f16", n=4, c=64, hw=35, k=3, p=0, d=2)),
    Im2col(square("NCHW", "f16", n=2, c=64, hw=56, k=3, p=1), k_last=True),
    Pad("NHWC", "f32", (1, 8, 8, 4), (0, 1, 1, 0), (0, 1, 1, 0)),
    Pad("NHWC", "f32", (8, 56, 56, 64), (0, 1, 1, 0), (0, 1, 1, 0)),
    Pad("NHWC", "f16", (64, 32, 32, 640), (0, 0, 0, 0), (0, 1, 1, 0)),
    Pad("NHWC", "i8", (8, 224, 224, 3), (0, 3, 3, 0), (0, 3, 3, 0)),
    Pad("NHWC", "f16", (8, 224, 224, 3), (0, 0, 0, 0), (0, 0, 0, 1)),
    Pad("NCHW", "f32", (8, 64, 56, 56), (0, 0, 1, 1), (0, 0, 1, 1)),
    Pad("NCHW", "f16", (32, 256, 14, 14), (0, 0, 1, 1), (0, 0, 1, 1)),
]
ON_FILES = [BUILT_IN[2], BUILT_IN[11], BUILT_IN[18]]
TO_CHECK_IN_FILES = [*ON_FILES[1:], Im2col(square("NHWC", "f32", n=25, c=64, hw=56, k=3, p=1))]
SMALL_AND_LARGE = [BUILT_IN[0], BUILT_IN[2], BUILT_IN[22]]


def result_bytes(gather: Gather) -> int:
    return math.prod(gather.result_shape) * np.dtype(NUMPY_TYPES[gather.dtype]).itemsize


def gathers(settings: Settings) -> Iterator[Gather]:
    """A drawn shape gets a smaller batch if its result would be very large."""
    drawn = []
    for conv in settings.drawn:
        most = max(1, LARGEST_DRAWN_BYTES // result_bytes(Im2col(replace(conv, batch=1))))
        drawn.append(Im2col(replace(conv, batch=min(conv.batch, most))))
    return (gather for gather in [*BUILT_IN, *drawn] if settings.wants(gather.name))


def random_source(gather: Gather, random: np.random.Generator) -> Array:
    dtype = np.dtype(NUMPY_TYPES[gather.dtype])
    size = math.prod(gather.source_shape) * dtype.itemsize
    return random.integers(0, 256, size, np.uint8).view(dtype).reshape(gather.source_shape)


def evaluators(gather: Gather, source: Array, result: Array) -> dict[str, Call]:
    return {
        f"{peer} {name}": make(plan.before + plan.copies)
        for name, plan in gather.plans(bits(source), bits(result)).items()
        for peer, make in (("NumPy", in_numpy), ("PyTorch", in_torch))
    }


def evaluate_case(settings: Settings, gather: Gather) -> Case:
    source = random_source(gather, settings.random)
    result = np.zeros(gather.result_shape, source.dtype)
    with settings.library.parse(gather.text) as program:
        ours = program.runner([source], [result])
        ours()
        expected = bits(result).copy()
        peers = evaluators(gather, source, result) | gather.builtins(bits(source))
        for name, peer in peers.items():
            np.invert(expected, out=bits(result))
            returned = peer()
            if not np.array_equal(
                bits(result) if returned is None else np.asarray(returned), expected
            ):
                raise BenchError(f"{gather.name}: {name} and padcheck disagree")
        return Case(
            gather.name, result.nbytes / 1e9, race({PADCHECK: ours} | peers, settings.seconds)
        )


def evaluate(settings: Settings) -> list[Row]:
    cases = [evaluate_case(settings, gather) for gather in gathers(settings)]
    return [compared("evaluate im2col and pad", "GB/s", 3, cases)] if cases else []


def numpy_comparer(pairs: Sequence[Copy]) -> Callable[[], bool]:
    steps = [(left, right, np.empty_like(left, bool)) for left, right in pairs]
    return lambda: all(np.equal(left, right, out=same).all() for left, right, same in steps)


def torch_comparer(pairs: Sequence[Copy]) -> Callable[[], bool]:
    steps = [(torch.from_numpy(a), torch.from_numpy(b).expand(a.shape)) for a, b in pairs]
    return lambda: all(torch.equal(left, right) for left, right in steps)


def as_words(left: Array, right: Array) -> list[Copy]:
    """Dense arrays compare fastest in the widest integers that divide them."""
    word = f"i{math.gcd(left.nbytes, 8)}"
    return [(left.reshape(-1).view(word), right.reshape(-1).view(word))]


def then(first: Call, second: Callable[[], bool]) -> Callable[[], bool]:
    def call() -> bool:
        first()
        return second()

    return call


def checkers(
    gather: Gather, source: Array, claim: Array, reference: Array
) -> dict[str, Callable[[], bool]]:
    """Each peer compares the claim with views of the source, or makes a reference to compare."""
    words = as_words(claim, reference)
    plans: dict[str, Plan] = gather.plans(bits(source), bits(claim))
    found = {}
    for peer, copier, comparer in (
        ("NumPy", in_numpy, numpy_comparer),
        ("PyTorch", in_torch, torch_comparer),
    ):
        for name, plan in plans.items():
            found[f"{peer} {name}, in place"] = then(copier(plan.before), comparer(plan.copies))
        for name, make in evaluators(gather, source, reference).items():
            found[f"{name}, {peer} compares"] = then(make, comparer(words))
    return found


def check_case(settings: Settings, gather: Gather) -> Case:
    source = random_source(gather, settings.random)
    claim = np.empty(gather.result_shape, source.dtype)
    evaluators(gather, source, claim).popitem()[1]()
    with settings.library.parse(gather.text) as program:
        contenders = {PADCHECK: program.checker([source], [claim])}
        contenders |= checkers(gather, source, claim, np.empty_like(claim))
        elements, wrong = bits(claim).reshape(-1), settings.random.integers(claim.size)
        for is_right in (False, True):
            elements[wrong] ^= 1
            for name, check in contenders.items():
                if check() != is_right:
                    raise BenchError(f"{gather.name}: {name} gives the wrong verdict")
        return Case(gather.name, claim.nbytes / 1e9, race(contenders, settings.seconds))


def check(settings: Settings) -> list[Row]:
    cases = [check_case(settings, gather) for gather in gathers(settings)]
    return [compared("check im2col and pad", "GB/s", 5, cases)] if cases else []


def file_case(settings: Settings, gather: Gather) -> Case:
    """padcheck pays for starting a process. The peers are already running."""
    program, given, ours, theirs = (
        settings.scratch / name for name in ("case.mlir", "input.npy", "ours.npy", "theirs.npy")
    )
    program.write_text(gather.text)
    np.save(given, random_source(gather, settings.random))
    result = np.empty(gather.result_shape, NUMPY_TYPES[gather.dtype])

    def peer(name: str) -> Call:
        def call() -> None:
            evaluators(gather, np.load(given, mmap_mode="c"), result)[name]()
            np.save(theirs, result)

        return call

    def command() -> None:
        run_command((settings.program, "run", program, f"--input=@{given}", f"--output=@{ours}"))

    def remove() -> None:
        ours.unlink(missing_ok=True)
        theirs.unlink(missing_ok=True)

    peers = {name: peer(name) for name in evaluators(gather, np.load(given), result)}
    seconds = race({PADCHECK: command} | peers, settings.seconds, before=remove)
    command()
    peers.popitem()[1]()
    if not np.array_equal(bits(np.load(ours)), bits(np.load(theirs))):
        raise BenchError(f"{gather.name}: the files differ")
    return Case(gather.name, result.nbytes / 1e9, seconds)


def files(settings: Settings) -> list[Row]:
    cases = [file_case(settings, gather) for gather in ON_FILES if settings.wants(gather.name)]
    return [compared("`padcheck run`, file to file", "GB/s", 1.2, cases)] if cases else []


def check_file_case(settings: Settings, gather: Gather) -> Case:
    """The peers are already running, and have both files mapped."""
    program, given, actual = (settings.scratch / n for n in ("case.mlir", "in.npy", "actual.npy"))
    source = random_source(gather, settings.random)
    reference = np.empty(gather.result_shape, source.dtype)
    evaluators(gather, source, reference).popitem()[1]()
    program.write_text(gather.text)
    np.save(given, source)
    np.save(actual, reference)
    peers = checkers(gather, np.load(given, "c"), np.load(actual, "c"), reference)
    if not all(peer() for peer in peers.values()):
        raise BenchError(f"{gather.name}: a peer refuses the right result")
    command = (settings.program, "check", program, f"--input=@{given}", f"--actual=@{actual}")
    seconds = race({PADCHECK: partial(run_command, command)} | peers, settings.seconds)
    return Case(gather.name, reference.nbytes / 1e9, seconds)


def check_files(settings: Settings) -> list[Row]:
    cases = [check_file_case(settings, g) for g in TO_CHECK_IN_FILES if settings.wants(g.name)]
    return [compared("`padcheck check`, from files", "GB/s", 3, cases)] if cases else []
