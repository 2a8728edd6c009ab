"""The row on vector transfers."""

import math

import numpy as np
from gathers import PAD_NUMBER, function_text, tensor_type
from library import BenchError
from settings import Settings
from table import Case, Row, compared
from timing import PADCHECK, race


def transfer_case(settings: Settings, rows: int, columns: int, how: str) -> Case:
    """A read that starts one element in, and runs over the last row and column."""
    lanes = (columns, rows) if how == "transposed" else (rows, columns)
    source_type, result_type = tensor_type((rows, columns), "f32"), tensor_type(lanes, "f32")
    vector = result_type.replace("tensor", "vector")
    turn = "{permutation_map = affine_map<(i, j) -> (j, i)>}" if how == "transposed" else ""
    mask = f"""%three = arith.constant 3 : index
  %most = arith.constant {columns - 2} : index
  %mask = vector.create_mask %three, %most : {vector.replace("f32", "i1")}"""
    is_masked = how == "masked"
    body = f"""%zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  {mask if is_masked else ""}
  %read = vector.transfer_read %source[%one, %one], %pad{", %mask" if is_masked else ""} {turn}
      : {source_type}, {vector}
  %empty = tensor.empty() : {result_type}
  %result = vector.transfer_write %read, %empty[%zero, %zero] : {vector}, {result_type}"""
    source = settings.random.random((rows, columns), np.float32)
    result, theirs = np.zeros(lanes, np.float32), np.zeros(lanes, np.float32)
    inside = source[1:4, 1:-1] if is_masked else source[1:, 1:]
    target = theirs.T if how == "transposed" else theirs
    height, width = inside.shape
    kept, below, beside = target[:height, :width], target[height:], target[:height, width:]

    def peer() -> None:
        kept[...], below[...], beside[...] = inside, PAD_NUMBER, PAD_NUMBER

    name = f"transfer {rows}x{columns} f32, {how}"
    with settings.library.parse(function_text(source_type, result_type, "f32", body)) as program:
        contenders = {PADCHECK: program.runner([source], [result]), "NumPy": peer}
        seconds = race(contenders, settings.seconds / 3)
    if not np.array_equal(result, theirs):
        raise BenchError(f"{name}: NumPy and padcheck disagree")
    return Case(name, math.prod(lanes) * 4 / 1e9, seconds)


def transfers(settings: Settings) -> list[Row]:
    cases = [
        transfer_case(settings, rows, columns, how)
        for rows, columns in ((8, 16), (200, 300))
        for how in ("over the end", "masked", "transposed")
        if settings.wants(f"transfer {rows}x{columns} f32, {how}")
    ]
    return [compared("evaluate a transfer read and write", "GB/s", 1, cases)] if cases else []
