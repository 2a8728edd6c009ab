"""Spelling a space, the set of problems that a kernel takes, as the C API reads it."""

import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import ClassVar

from . import _core
from ._dtypes import dtype_name
from ._errors import InvalidInput, translated

PER_AXIS = frozenset(
    [
        "size",
        "window",
        "stride",
        "dilation",
        "padding",
        "padding_high",
        "output_padding",
        "out_size",
    ]
)


@dataclass(frozen=True)
class Numbers:
    """The multiples of `step` from `least` to `most`. None is no limit."""

    step: int
    least: int | None
    most: int | None


def multiple_of(step: int, least: int | None = None, most: int | None = None) -> Numbers:
    """The multiples of `step`, perhaps only from `least` to `most`."""
    return Numbers(step, least, most)


def between(least: int | None, most: int | None) -> Numbers:
    """The numbers from `least` to `most`, both included. None is no limit."""
    return Numbers(1, least, most)


def _spell_value(name: str, value: object) -> str:
    if name.endswith("dtype"):
        value = dtype_name(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and re.fullmatch(r"[^\s;]+", value):
        return value
    if hasattr(value, "__index__"):
        return str(operator.index(value))
    raise InvalidInput(f"{name} cannot be {value!r}")


def _spell_constraint(name: str, value: object) -> list[str]:
    """Gives texts that must all hold."""
    if isinstance(value, range) and len(value) > 0 and value[0] % value.step == 0:
        ends = sorted([value[0], value[-1]])
        value = Numbers(abs(value.step), *ends)
    if isinstance(value, Numbers):
        least, most = (
            "" if n is None else _spell_value(name, n) for n in (value.least, value.most)
        )
        texts = [f"{least}..{most}"] if least or most else []
        if value.step != 1:
            texts.append(f"{_spell_value(name, value.step)}n")
        return texts or ["any"]
    if isinstance(value, list | tuple | set | frozenset | range):
        if not 0 < len(value) < 1000:
            raise InvalidInput(f"{name} cannot have {len(value)} values")
        choices = [_spell_value(name, choice) for choice in value]
        return [",".join(sorted(choices) if isinstance(value, set | frozenset) else choices)]
    return [_spell_value(name, value)]


def spell(op: str, parameters: Iterable[tuple[str, object]]) -> str:
    words = [op]
    for name, value in parameters:
        if value is None:
            continue
        axes = value if name in PER_AXIS and isinstance(value, tuple) and value else (value,)
        constraints = [_spell_constraint(name, axis) for axis in axes]
        for texts in zip_longest(*constraints, fillvalue="any"):
            words.append(f"{_spell_value('a name', name)}={'x'.join(texts)}")
    return " ".join(words)


class Space:
    """The problems that a kernel takes, from a text such as "conv2d window=3 stride=1..2".

    `a | b` has the problems of both.
    """

    def __init__(self, text: str) -> None:
        with translated():
            _core.check_space(text)
        self._text = text

    def __or__(self, other: "Space") -> "Space":
        return Space(f"{self}; {other}") if isinstance(other, Space) else NotImplemented

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Space({self._text!r})"


class Operator(Space):
    """The problems of one operator whose parameters have the given values.

    A value is a number or a word, a list of those, a range, `between()` or `multiple_of()`. A tuple
    has one such value for each spatial dim.
    """

    op: ClassVar[str]
    spatial_dims: ClassVar[int]

    def __init_subclass__(cls, op: str, spatial_dims: int) -> None:
        cls.op = op
        cls.spatial_dims = spatial_dims
        cls.__doc__ = Operator.__doc__

    def __init__(self, **parameters: object) -> None:
        self.parameters = parameters
        super().__init__(spell(f"{self.op}{self.spatial_dims}d", parameters.items()))


class Conv1d(Operator, op="conv", spatial_dims=1): ...


class Conv2d(Operator, op="conv", spatial_dims=2): ...


class Conv3d(Operator, op="conv", spatial_dims=3): ...


class ConvTranspose1d(Operator, op="conv_transpose", spatial_dims=1): ...


class ConvTranspose2d(Operator, op="conv_transpose", spatial_dims=2): ...


class ConvTranspose3d(Operator, op="conv_transpose", spatial_dims=3): ...


class MaxPool1d(Operator, op="max_pool", spatial_dims=1): ...


class MaxPool2d(Operator, op="max_pool", spatial_dims=2): ...


class MaxPool3d(Operator, op="max_pool", spatial_dims=3): ...


class AvgPool1d(Operator, op="avg_pool", spatial_dims=1): ...


class AvgPool2d(Operator, op="avg_pool", spatial_dims=2): ...


class AvgPool3d(Operator, op="avg_pool", spatial_dims=3): ...


class Col2Im1d(Operator, op="col2im", spatial_dims=1): ...


class Col2Im2d(Operator, op="col2im", spatial_dims=2): ...


class Col2Im3d(Operator, op="col2im", spatial_dims=3): ...


class Pad1d(Operator, op="pad", spatial_dims=1): ...


class Pad2d(Operator, op="pad", spatial_dims=2): ...


class Pad3d(Operator, op="pad", spatial_dims=3): ...
