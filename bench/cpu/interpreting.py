"""The rows on the interpreter: tiled and vectorized IR against compiling it, and starting up."""

import math
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gathers import Gather, Im2col, Pad, tensor_type
from library import Array, BenchError
from movement import square
from settings import Settings
from table import Case, Row, Timing, compared, duration, figure, timed
from timing import PADCHECK, Call, least_time, race, run_command

BOUNDARIES = "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
LOWER_TO_LLVM = (
    f"--one-shot-bufferize={BOUNDARIES}",
    "--cse",
    "--canonicalize",
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--affine-expand-index-ops",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)
START_SECONDS = 3e-3


@dataclass
class Lowering:
    gather: Gather
    passes: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.gather.name}, {' '.join(self.passes)}"


def vectorized(batch: int, channels: int, size: int) -> Lowering:
    conv = square("NHWC", "i32", n=batch, c=channels, hw=size, k=3, p=1)
    return Lowering(Im2col(conv), (f"tile=1,8,{channels}", "vectorize-im2col"))


SMALL = [
    vectorized(1, 4, 8),
    Lowering(
        Im2col(square("NCHW", "i32", 1, 3, 9, k=3, p=1, s=2)), ("tile=1,9,5", "vectorize-im2col")
    ),
    Lowering(
        Im2col(square("NHWC", "i32", 1, 4, 5, k=3, p=1), multiple=8),
        ("tile=0,8,4", "decompose-im2col"),
    ),
    Lowering(Pad("NHWC", "i32", (1, 5, 5, 4), (0, 0, 0, 0), (0, 2, 2, 0)), ("vectorize-pad",)),
]
GROWING = [
    vectorized(1, 16, 16),
    vectorized(1, 16, 56),
    vectorized(4, 16, 56),
    vectorized(16, 16, 56),
    vectorized(32, 16, 56),
]


def with_entry(module: str, gather: Gather) -> str:
    """mlir-runner takes no inputs and gives one number. So this counts upwards into the input, and
    sums the result with a weight for each position."""
    source, result = (tensor_type(s, "i32") for s in (gather.source_shape, gather.result_shape))
    inputs, outputs = math.prod(gather.source_shape), math.prod(gather.result_shape)
    in_dims, out_dims = (list(range(len(s))) for s in (gather.source_shape, gather.result_shape))
    entry = f"""func.func @entry() -> i64 {{
  %flat = tensor.generate {{
  ^bb0(%i: index):
    %element = arith.index_cast %i : index to i32
    tensor.yield %element : i32
  }} : tensor<{inputs}xi32>
  %source = tensor.expand_shape %flat [{in_dims}] output_shape {list(gather.source_shape)}
      : tensor<{inputs}xi32> into {source}
  %result = func.call @main(%source) : ({source}) -> {result}
  %all = tensor.collapse_shape %result [{out_dims}] : {result} into tensor<{outputs}xi32>
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %end = arith.constant {outputs} : index
  %zero = arith.constant 0 : i64
  %total = scf.for %i = %first to %end step %step iter_args(%sum = %zero) -> i64 {{
    %element = tensor.extract %all[%i] : tensor<{outputs}xi32>
    %wide = arith.extsi %element : i32 to i64
    %place = arith.addi %i, %step : index
    %weight = arith.index_cast %place : index to i64
    %term = arith.muli %wide, %weight : i64
    %next = arith.addi %sum, %term : i64
    scf.yield %next : i64
  }}
  return %total : i64
}}
"""
    return module + entry


def weighted_sum(result: Array) -> int:
    return int(np.dot(result.reshape(-1).astype(np.int64), np.arange(1, result.size + 1)))


def compiler(text: str, level: int) -> Call:
    program = Path(shutil.which("mlir-runner-22") or "mlir-runner-22").resolve()
    support = program.parents[1].glob("lib/libmlir_c_runner_utils.so*")
    options = (f"-O{level}", "-e", "entry", "--entry-point-result=i64")
    runner = (str(program), *options, *(f"--shared-libs={path}" for path in support))
    return lambda: int(run_command(runner, run_command(("mlir-opt-22", *LOWER_TO_LLVM), text)))


def race_lowering(settings: Settings, lowering: Lowering) -> tuple[Case, Case]:
    """Through the C API, parsing included; and as a command, from file to file."""
    gather = lowering.gather
    passes = (f"--pass={name}" for name in lowering.passes)
    module = run_command((settings.program, "opt", "-", *passes), gather.text)
    source = np.arange(math.prod(gather.source_shape), dtype=np.int32).reshape(gather.source_shape)
    result = np.zeros(gather.result_shape, np.int32)
    path, given, saved = (settings.scratch / name for name in ("case.mlir", "in.npy", "out.npy"))
    path.write_text(module)
    np.save(given, source)

    def in_process() -> None:
        with settings.library.parse(module) as program:
            program.runner([source], [result])()

    def as_command() -> None:
        saved.unlink(missing_ok=True)
        run_command((settings.program, "run", path, f"--input=@{given}", f"--output=@{saved}"))

    peers = {f"MLIR -O{level}": compiler(with_entry(module, gather), level) for level in (0, 2)}
    ours = {PADCHECK: in_process, f"{PADCHECK} run": as_command}
    seconds = race(ours | peers, settings.seconds)
    sums = {weighted_sum(result), weighted_sum(np.load(saved)), *(run() for run in peers.values())}
    if len(sums) > 1:
        raise BenchError(f"{lowering.name}: padcheck and mlir-runner disagree")
    theirs = {name: seconds[name] for name in peers}
    api, command = (
        Case(lowering.name, result.size / 1e6, theirs | {PADCHECK: seconds[name]}) for name in ours
    )
    return api, command


def interpret(settings: Settings) -> list[Row]:
    raced = [race_lowering(settings, small) for small in SMALL if settings.wants(small.name)]
    return [
        compared(f"interpret lowered programs, {how}", "M elements/s", 100, cases)
        for how, cases in zip(("C API", "command line"), zip(*raced))
    ]


def crossover(settings: Settings) -> list[Row]:
    cases: list[Case] = []
    for lowering in GROWING:
        if settings.wants(lowering.name) and (not cases or cases[-1].ratio >= 1):
            cases.append(race_lowering(settings, lowering)[1])
    if not cases:
        return []
    row = compared("where compiling overtakes interpreting", "M elements/s", None, cases)
    last, row.worst = cases[-1], ""
    if last.ratio >= 1 or len(cases) == 1:
        row.mean = f"{figure(last.ratio)}x at {figure(last.amount)} M elements"
    else:
        # Both times are linear in the work.
        lead, lag = (c.seconds[c.best_peer] - c.seconds[PADCHECK] for c in cases[-2:])
        amount = cases[-2].amount + (last.amount - cases[-2].amount) * lead / (lead - lag)
        row.mean = f"at {amount:.2g} M elements"
    return [row]


def start(settings: Settings) -> list[Row]:
    name = "padcheck run examples/im2col.mlir"
    if not settings.wants(name):
        return []
    example = settings.examples / "im2col.mlir"
    command = (settings.program, "run", example, "--input=1x3x3x1xf32=1 2 3 4 5 6 7 8 9")
    if not run_command(command).startswith("1x6x6xf32=[[-1 -1 1 2 -1 -1]"):
        raise BenchError(f"{name} prints the wrong result")
    seconds = least_time(lambda: run_command(command), settings.seconds)
    note = f"`true` takes {duration(least_time(lambda: run_command(['true']), settings.seconds))}"
    return [timed("start and run a tiny program", START_SECONDS, [Timing(name, seconds, note)])]
