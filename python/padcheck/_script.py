"""A finding's script, which reproduces it without padcheck."""

import dataclasses
import io
import json
import os
import textwrap
from pathlib import Path
from typing import Any

import numpy

from . import _core
from ._dtypes import LIBRARY_NAMES, ML_DTYPES
from ._errors import translated
from ._kernel import Kernel
from ._libraries import to_numpy
from ._problem import Problem
from ._source import Source

_VALUES = "values.npz"

_PLAIN_MEMORY = '''
def memory_for(span, misalignment):
    """Bytes for an operand and around it, and where it starts. All are NaN as floats."""
    block = numpy.full(span + 1024, 0xFF, numpy.uint8)
    return block[-block.ctypes.data % 256 :][: span + 512], 256 + misalignment
'''

_GUARDED_MEMORY = '''
def memory_for(span, misalignment):
    """Bytes for an operand, between pages that fault, and where it starts."""
    size, guard = -(-(span + {overread} + 16) // mmap.PAGESIZE) * mmap.PAGESIZE, 1 << 20
    block = numpy.frombuffer(mmap.mmap(-1, size + 2 * guard), numpy.uint8)
    for start in (0, guard + size):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(block.ctypes.data + start), guard, 0)
    block[guard:-guard] = 0xFF
    last = size - span - {overread}
    return block[guard:-guard], last - last % {alignment} if at_end else misalignment
'''

# Each lays `value` out as `array` in the bytes `memory`; and then turns a result into f64.
_LIBRARY_PARTS = {
    "numpy": (
        """array = numpy.ndarray(value.shape, dtype, memory, start, [s * size for s in strides])
array[...] = value""",
        "numpy.asarray(array).astype(numpy.float64)",
    ),
    "torch": (
        """memory = torch.from_numpy(memory){move}
array = memory.view(getattr(torch, dtype)).as_strided(value.shape, strides, start // size)
array = array.copy_(torch.from_numpy(value)).detach()""",
        "array.detach().cpu().double().numpy()",
    ),
    "cupy": (
        """memory = cupy.asarray(memory)
array = cupy.ndarray(value.shape, dtype, memory[start:].data, [s * size for s in strides])
array[...] = cupy.asarray(value.astype(dtype))""",
        "array.get().astype(numpy.float64)",
    ),
    "jax": (
        "array = jax.device_put(value.astype(dtype){move})",
        "numpy.asarray(array).astype(numpy.float64)",
    ),
}

_CHECK = '''
def operand(name, dtype, size, strides, misalignment):
    """Gives the array, its memory, and a copy of that."""
    value = numpy.load(values_path)[name]
    span = size * (1 + sum((n - 1) * s for n, s in zip(value.shape, strides)))
    memory, start = memory_for(span, misalignment)
{place}
    return array, memory, memory + 0


def ordered(array):
    """Integers in the order of these floats, in which -0 is below 0."""
    bits = array.view(numpy.int64)
    return numpy.where(bits < 0, ~(bits & (2**63 - 1)), bits)


def check_result(array):
    values = numpy.load(values_path)
    expected, low, high = values["expected"], values["low"], values["high"]
    assert tuple(array.shape) == expected.shape, f"the shape is {{tuple(array.shape)}}"
    assert str(array.dtype).split(".")[-1] == "{dtype}", f"the type is {{array.dtype}}"
    actual = {to_f64}
    in_range = (ordered(low) <= ordered(actual)) & (ordered(actual) <= ordered(high))
    wrong = numpy.argwhere(~numpy.where(numpy.isnan(expected), numpy.isnan(actual), in_range))
    for at in map(tuple, wrong[:10].tolist()):
        print(f"at {{at}}: expected {{expected[at]}}, got {{actual[at]}}")
    assert not len(wrong), f"{{len(wrong)}} of {{expected.size}} elements are wrong"


def run_case():
    call_earlier()
    operands = [
{operands}
    ]
    arrays = [array for array, _, _ in operands]
{call}
    for _, memory, before in operands:
        assert (memory == before).all(), "the kernel changed an input, or wrote beside an operand"
'''

_CALL = "check_result(kernel(problem, *arrays))"
_CALL_WITH_OUT = """result = kernel(problem, *arrays[:-1], out=arrays[-1])
check_result(arrays[-1] if result is None else result)
arrays[-1][...] = {fresh_out}[0]"""

_EARLIER_CALLS = '''
def call_earlier():
    """What padcheck ran just before the case. A kernel that keeps state may need it to fail."""
{calls}
'''
_EARLIER_CALL = """with contextlib.suppress(NotImplementedError):
    kernel(
        {problem},
{operands}
    )"""

# M_PERTURB is -6.
_DIRTY_HEAP = "ctypes.CDLL(None).mallopt(-6, 0x100)  # New memory reads as NaN."

_OWN_NAMES = (
    "problem operand ordered check_result call_earlier run_case memory_for values_path at_end"
)


@dataclasses.dataclass
class _Call:
    problem: Problem
    operands: dict[str, _core.Array]
    solution: tuple[_core.Array, ...]  # The right result, and the ends of its range.


@dataclasses.dataclass
class _Recorder(Kernel):
    """Stands in for the kernel in a replay, to see its calls. Only the last one is judged."""

    math: str | None = None
    calls: list[_Call] = dataclasses.field(default_factory=list)

    def __call__(self, fields: str, *operands: _core.Array) -> _core.Array:
        p = Problem(json.loads(fields))
        solution = _core.solve(str(p), operands[: len(p.inputs)], self.math, True)
        self.calls.append(_Call(p, dict(zip([*p.inputs, "out"], operands, strict=False)), solution))
        return solution[0]


def _plain(array: _core.Array) -> Any:
    values = to_numpy(array)
    return values.astype(numpy.float32 if array.dtype in ML_DTYPES else values.dtype, order="C")


def _define_kernel(kernel: Kernel) -> Source:
    reserved: dict[str, object] = dict.fromkeys(_OWN_NAMES.split(), object())
    source = Source(reserved)
    try:
        source.define("kernel", kernel.function)
    # Looking into a user's objects may raise anything.
    except Exception as reason:  # noqa: BLE001
        source = Source(reserved)
        plea = f"Put your kernel into this script. It could not be copied: {reason}."
        source.statements.append(f"def kernel(p, *inputs):\n    raise SystemExit({plea!r})")
    return source


def _indent(text: str, levels: int = 1) -> str:
    return textwrap.indent(text, "    " * levels)


def _spell_operand(name: str, array: _core.Array) -> str:
    size = to_numpy(array).itemsize
    misalignment = array.storage()[1] * size % 16
    return f"operand{(name, LIBRARY_NAMES[array.dtype], size, array.strides, misalignment)!r}"


def _earlier_name(index: int, name: str) -> str:
    return f"earlier{index}_{name}"


def _spell_earlier_calls(calls: list[_Call]) -> str:
    texts = []
    for index, call in enumerate(calls):
        operands = [
            f"{'out=' * (name == 'out')}{_spell_operand(_earlier_name(index, name), array)}[0],"
            for name, array in call.operands.items()
        ]
        changes = {
            name: value
            for name, value in vars(call.problem).items()
            if value != getattr(calls[-1].problem, name)
        }
        problem = f"types.SimpleNamespace(**vars(problem) | {changes!r})" if changes else "problem"
        texts.append(
            _EARLIER_CALL.format(problem=problem, operands=_indent("\n".join(operands), 2))
        )
    return _EARLIER_CALLS.format(calls=_indent("\n".join(texts[:-1])))


def _spell_check(kernel: Kernel, operands: dict[str, _core.Array], dtype: str) -> str:
    place, to_f64 = _LIBRARY_PARTS[kernel.like]
    platform, _, index = (kernel.device or "").partition(":")
    moves = {
        "torch": f".to({kernel.device!r})",
        "jax": f", jax.devices({platform!r})[{index or 0}]",
    }
    calls = [_spell_operand(*each) for each in operands.items()]
    return _CHECK.format(
        place=_indent(place.format(move=moves.get(kernel.like) if kernel.device else "")),
        dtype=LIBRARY_NAMES[dtype],
        to_f64=to_f64,
        operands=_indent(",\n".join(calls) + ",", 2),
        call=_indent(_CALL_WITH_OUT.format(fresh_out=calls[-1]) if kernel.takes_output else _CALL),
    )


def _spell_main(kernel: Kernel, finding: dict[str, Any]) -> str:
    lines = [*(str(each) for each in kernel.settings if each.kind != "context"), _DIRTY_HEAP]
    if finding["kind"] == "hang":
        lines.append(f"faulthandler.dump_traceback_later({finding['timeout']}, exit=True)")
    run = "run_case()"
    if finding["kind"] == "crash":
        lines.append("faulthandler.enable()")
        run = f"for at_end in (False, True):\n    {run}"
    if contexts := [str(each) for each in kernel.settings if each.kind == "context"]:
        run = f"with {', '.join(contexts)}:\n{_indent(run)}"
    return "\n".join([*lines, run, 'print("The result is right.")'])


def _spell_script(kernel: Kernel, finding: dict[str, Any], calls: list[_Call]) -> str:
    p, operands, dtype = calls[-1].problem, calls[-1].operands, calls[-1].solution[0].dtype
    source = _define_kernel(kernel)
    modules = {"contextlib", "ctypes", "pathlib", "types", "numpy", kernel.like}
    memory = _PLAIN_MEMORY
    if finding["kind"] == "crash":
        modules.add("mmap")
        alignment = 16 if "strided_views=true" not in kernel.space else "8"
        memory = _GUARDED_MEMORY.format(overread=kernel.overread, alignment=alignment)
    if finding["kind"] in ("crash", "hang"):
        modules.add("faulthandler")
    if kernel.like != "torch" and {dtype, p.dtype} & ML_DTYPES:
        modules.add("ml_dtypes")
    imports = dict.fromkeys([*(f"import {name}" for name in sorted(modules)), *source.imports])
    folders = [f"sys.path.insert(0, {folder!r})" for folder in dict.fromkeys(source.folders)]
    fields = "".join(f"{name}={value!r},\n" for name, value in vars(p).items())
    heading = f"{p}\n{finding['kind']}: {finding['detail']}"
    parts = [
        "\n".join(f"# {line}" for line in heading.splitlines()),
        "\n".join(["import sys", *folders] if folders else []),
        "\n".join(imports),
        f"values_path = pathlib.Path(__file__).with_name({_VALUES!r})",
        f"problem = types.SimpleNamespace(\n{_indent(fields)})",
        *source.statements,
        memory,
        _spell_earlier_calls(calls),
        _spell_check(kernel, operands, dtype),
        _spell_main(kernel, finding),
    ]
    return "\n\n\n".join(part.strip() for part in parts if part) + "\n"


def _write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name(f".partial-{os.getpid()}-{path.name}")
    partial.write_bytes(content)
    partial.replace(path)


def write_script(path: Path, kernel: Kernel, finding: dict[str, Any]) -> None:
    """Writes the script, and the values that it needs, into the finding's folder."""
    fields = {
        each.name: getattr(kernel, each.name) for each in dataclasses.fields(kernel) if each.init
    }
    recorder = _Recorder(**fields, math=finding.get("math"))
    with translated():
        status, message, _, _ = _core.replay(str(path.parent), recorder, None)
        if status != _core.OK:
            raise _core.Failure(status, message)
    *earlier, case = recorder.calls
    arrays = case.operands | dict(zip(("expected", "low", "high"), case.solution, strict=True))
    for index, call in enumerate(earlier):
        arrays |= {_earlier_name(index, name): array for name, array in call.operands.items()}
    values = io.BytesIO()
    numpy.savez_compressed(values, **{name: _plain(array) for name, array in arrays.items()})
    _write_whole(path.with_name(_VALUES), values.getvalue())
    _write_whole(path, _spell_script(kernel, finding, recorder.calls).encode())
