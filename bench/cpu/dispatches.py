"""The rows on what IREE compiles. Their peer is a GPU, so they have none here."""

import math
import re
from functools import partial
from pathlib import Path

import numpy as np
import torch
from library import BenchError
from settings import Settings
from table import Row, Timing, timed
from timing import least_time, run_command

MOST_SECONDS = 2
SIZE, CHANNELS = 56, 64
TARGETS = {
    "gfx942": "--iree-hal-target-device=hip --iree-rocm-target=gfx942",
    "sm_80": "--iree-hal-target-device=cuda --iree-cuda-target=sm_80",
    "llvm-cpu": "--iree-hal-target-device=local --iree-hal-local-target-device-backends=llvm-cpu "
    "--iree-llvmcpu-target-cpu=x86-64-v4",
}
DUMP_BEFORE_LLVM = (
    "--compile-to=executable-targets",
    "--mlir-disable-threading",
    "--mlir-print-ir-before=iree-convert-to-rocdl,iree-convert-to-nvvm,iree-convert-to-llvm",
)
TYPES = {"conv": np.float32, "convfp16": np.float16}


def conv_text(settings: Settings, verb: str, size: int, channels: int) -> str:
    shape = f"-n 1 -c {channels} -H {size} -W {size} -k {channels} -y 3 -x 3 -p 1 -q 1"
    return run_command((settings.program, "conv", f"{verb} {shape} -F 1 -I NHWC -f NHWC -O NHWC"))


def last_dispatch(text: str, target: str) -> str:
    """The convolution's own function, with its launch as attributes."""
    compiler = ("iree-compile", "-", *TARGETS[target].split(), *DUMP_BEFORE_LLVM)
    dump = run_command(compiler, text, wants_errors=True).split("// -----// IR Dump")[-1]
    launch = re.search(r"dispatch_config @\S+([^{]*) \{.*?yield (.*?) :", dump, re.DOTALL)
    if not launch:
        raise BenchError(f"iree-compile's last dump for {target} has no dispatch_config")
    grid = ", ".join(re.findall(r"%c(\d+)", launch[2]))
    attributes = (
        f"translation_info = #iree_codegen.translation_info<x{launch[1]}>, "
        f"gpu.known_grid_size = array<i32: {grid}>"
    )
    header = r"(func.func @\w+\(\))( attributes \{.*\})? \{\n"
    return re.sub(header, rf"\1 attributes {{{attributes}}} {{\n", dump.split("\n", 1)[1])


def dispatch_time(settings: Settings, verb: str, target: str) -> float:
    """On one core. The dispatch takes the padded image, the filter and the result."""
    program = settings.scratch / "dispatch.mlir"
    program.write_text(last_dispatch(conv_text(settings, verb, SIZE, CHANNELS), target))
    shapes = [(1, SIZE + 2, SIZE + 2, CHANNELS), (CHANNELS, 3, 3, CHANNELS)]
    image, weights = (
        settings.random.integers(-1, 2, shape).astype(TYPES[verb]) for shape in shapes
    )
    wide = (torch.from_numpy(array).float().permute(0, 3, 1, 2) for array in (image, weights))
    expected = torch.conv2d(*wide).permute(0, 2, 3, 1).numpy().astype(TYPES[verb])
    bindings = dict(re.findall(r"binding\((\d)\).*: memref<(\w+)", program.read_text()))
    command: list[str | Path] = ["env", "OMP_NUM_THREADS=1", settings.program, "run", program]
    for index, array in enumerate((image, weights, np.zeros_like(expected))):
        given, saved = (settings.scratch / f"{stem}{index}.bin" for stem in ("in", "out"))
        array.tofile(given)
        command += [f"--input={bindings[str(index)]}=@{given}", f"--output=@{saved}"]
    seconds = least_time(partial(run_command, command), settings.seconds)
    if not np.array_equal(np.fromfile(saved, expected.dtype), expected.reshape(-1)):
        raise BenchError(f"{verb} for {target}: PyTorch and the dispatch disagree")
    return seconds


def dispatches(settings: Settings) -> list[Row]:
    note = f"{math.prod((SIZE, SIZE, CHANNELS, CHANNELS, 3, 3)):,} products"
    timings = [
        Timing(f"{verb} for {target}", dispatch_time(settings, verb, target), note)
        for target in TARGETS
        for verb in TYPES
        if settings.wants(f"{verb} for {target}")
    ]
    work = f"run IREE's dispatch for a {SIZE}x{SIZE} convolution, one core"
    return [timed(work, MOST_SECONDS, timings)] if timings else []


def compiled(settings: Settings) -> list[Row]:
    """The compiler's own time is part of these."""
    programs = {
        "right, c16 hw8": (conv_text(settings, "convfp16", 8, 16), 0),
        f"right, c{CHANNELS} hw{SIZE}": (conv_text(settings, "convfp16", SIZE, CHANNELS), 0),
        "wrong, with the pass named": ((settings.examples / "hwfc-conv.mlir").read_text(), 1),
    }
    timings = []
    for name, (text, code) in programs.items():
        if settings.wants(name):
            words = (settings.program, "diff", "-", f"--compile=iree-compile {TARGETS['gfx942']}")
            seconds = least_time(partial(run_command, words, text, code), settings.seconds)
            timings.append(Timing(name, seconds, "f16, for gfx942"))
    return [timed("`padcheck diff --compile`", None, timings)] if timings else []
