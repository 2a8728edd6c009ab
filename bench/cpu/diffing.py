"""The rows on `diff` and `bisect`."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import padcheck
import torch
from gathers import tensor_type
from library import BenchError
from settings import Settings
from table import Case, Row, Timing, compared, timed
from timing import PADCHECK, Call, least_time, race, run_command

Form = Callable[..., torch.Tensor]


def relu_text(shape: tuple[int, ...], body: str, name: str = "main") -> str:
    tensor, dims = tensor_type(shape, "f32"), ", ".join(f"d{d}" for d in range(len(shape)))
    same, loops = f"affine_map<({dims}) -> ({dims})>", ", ".join(['"parallel"'] * len(shape))
    return f"""func.func @{name}(%x: {tensor}) -> {tensor} {{
  %empty = tensor.empty() : {tensor}
  %result = linalg.generic {{indexing_maps = [{same}, {same}], iterator_types = [{loops}]}}
      ins(%x : {tensor}) outs(%empty : {tensor}) {{
  ^bb0(%a: f32, %unused: f32):
    %zero = arith.constant 0.0 : f32
    {body}
    linalg.yield %y : f32
  }} -> {tensor}
  return %result : {tensor}
}}
"""


MAXIMUM = "%y = arith.maximumf %a, %zero : f32"
SELECT = "%above = arith.cmpf ugt, %a, %zero : f32\n    %y = arith.select %above, %a, %zero : f32"


@dataclass
class Pair:
    """Two forms of a function, in MLIR and in PyTorch."""

    name: str
    texts: tuple[str, str]
    forms: tuple[Form, Form]
    shapes: list[tuple[int, ...]]


def relu_pair(shape: tuple[int, ...]) -> Pair:
    texts = (relu_text(shape, MAXIMUM), relu_text(shape, SELECT))
    forms = (torch.relu, lambda x: torch.where(x > 0, x, 0))
    return Pair(f"relu {'x'.join(map(str, shape))}", texts, forms, [shape])


def conv_pair(settings: Settings, batch: int, channels: int, size: int) -> Pair:
    """The second form is the first as a `linalg.generic`."""
    problem = f"conv2d layout=NCHW batch={batch} in_channels={channels} out_channels={channels} "
    text = run_command((settings.program, "conv", f"{problem} size={size} window=3 padding=1"))
    generic = run_command(("mlir-opt-22", "--linalg-generalize-named-ops"), text)
    form = partial(torch.conv2d, padding=1)
    shapes: list[tuple[int, ...]] = [(batch, channels, size, size), (channels, channels, 3, 3)]
    return Pair(f"conv n{batch} c{channels} hw{size}", (text, generic), (form, form), shapes)


def diff_cases(settings: Settings, pair: Pair) -> tuple[Case, Case]:
    """The peer compares its two forms on as many sets of random inputs as padcheck tries."""
    paths = [settings.scratch / name for name in ("before.mlir", "after.mlir")]
    for path, text in zip(paths, pair.texts):
        path.write_text(text)
    command: list[str | Path] = [settings.program, "diff", *paths, "--seed=1", "--json"]
    answer = json.loads(run_command(command))
    inputs = [torch.empty(shape) for shape in pair.shapes]

    def peer() -> None:
        for _ in range(answer["runs"]):
            for tensor in inputs:
                tensor.uniform_(-1, 1)
            if not torch.equal(*(form(*inputs) for form in pair.forms)):
                raise BenchError(f"{pair.name}: PyTorch's two forms differ")

    def in_python() -> None:
        if not padcheck.diff(*pair.texts):
            raise BenchError(f"{pair.name}: padcheck.diff finds a difference")

    ours: dict[str, Call] = {
        PADCHECK: partial(run_command, command),
        f"{PADCHECK} in Python": in_python,
    }
    seconds = race(ours | {"PyTorch": peer}, settings.seconds)
    name, amount = f"{pair.name}, {answer['runs']} sets", answer["elements"] / 1e6
    command_case, python_case = (
        Case(name, amount, {PADCHECK: seconds[how], "PyTorch": seconds["PyTorch"]}) for how in ours
    )
    return command_case, python_case


def diff(settings: Settings) -> list[Row]:
    pairs = [
        relu_pair((2, 5, 5, 3)),
        relu_pair((16, 64, 56, 56)),
        conv_pair(settings, 1, 4, 8),
        conv_pair(settings, 2, 64, 56),
    ]
    raced = [diff_cases(settings, pair) for pair in pairs if settings.wants(pair.name)]
    return [
        compared(work, "M elements/s", 1, cases)
        for work, cases in zip(("`padcheck diff`", "Python: `diff`"), zip(*raced))
    ]


def write_log(path: Path, functions: int, shape: tuple[int, ...]) -> None:
    """Of three real passes. The last dump of the last function is then made wrong."""
    module = "".join(relu_text(shape, MAXIMUM, f"f{i}") for i in range(functions))
    passes = ("--canonicalize", "--linalg-generalize-named-ops", "--cse")
    dumps = ("--mlir-print-ir-before-all", "--mlir-print-ir-after-all", "--mlir-disable-threading")
    log = run_command(("mlir-opt-22", *passes, *dumps), module, wants_errors=True)
    path.write_text("arith.minimumf".join(log.rsplit("arith.maximumf", 1)))


def bisect(settings: Settings) -> list[Row]:
    timings, log = [], settings.scratch / "passes.log"
    for functions, shape in ((1, (2, 5, 3)), (1000, (2, 5, 3)), (1, (16, 64, 56, 56))):
        name = f"3 passes on {functions} of relu {'x'.join(map(str, shape))}"
        if not settings.wants(name):
            continue
        write_log(log, functions, shape)
        command = partial(run_command, (settings.program, "bisect", log, "--json"), code=1)
        if "cse" not in json.loads(command())["pass"].lower():
            raise BenchError(f"{name}: bisect blames the wrong pass")
        note = f"{math.ceil(log.stat().st_size / 1e3):,} kB of log"
        timings.append(Timing(name, least_time(command, settings.seconds), note))
    return [timed("`padcheck bisect`", None, timings)] if timings else []
