"""A problem, as a kernel sees it."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _core
from ._errors import translated
from ._spaces import spell

if TYPE_CHECKING:
    from ._spaces import Operator


class Problem:
    """One op with all of its parameters, which have PyTorch's meaning.

    It has only the attributes that its operator has; `vars(p)` lists them. One that has a value for
    each spatial dim is a tuple.
    """

    op: str
    spatial_dims: int
    direction: str
    dtype: str
    output_dtype: str
    layout: str
    filter_layout: str
    output_layout: str
    batch: int
    in_channels: int
    out_channels: int
    groups: int
    size: tuple[int, ...]
    window: tuple[int, ...]
    stride: tuple[int, ...]
    dilation: tuple[int, ...]
    padding: tuple[int, ...]
    padding_high: tuple[int, ...]
    output_padding: tuple[int, ...]
    bias: bool
    relu: bool
    image_zero_point: int
    filter_zero_point: int
    ceil_mode: bool
    count_include_pad: bool
    mode: str
    pad_value: int
    out_size: tuple[int, ...]
    channels_per_group: int
    filters_per_group: int
    positions: int
    depth: int
    image_shape: tuple[int, ...]
    filter_shape: tuple[int, ...]
    output_shape: tuple[int, ...]
    inputs: tuple[str, ...]
    output: str

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.__dict__ = {
            name: tuple(value) if type(value) is list else value for name, value in fields.items()
        }

    def __str__(self) -> str:
        parameters = [
            (name, value)
            for name, value in vars(self).items()
            if name not in ("op", "spatial_dims", "inputs", "output") and "_shape" not in name
        ]
        with translated():
            return _core.describe(spell(f"{self.op}{self.spatial_dims}d", parameters))[0]

    def __repr__(self) -> str:
        return f"problem({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Problem) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))


def problem(description: "str | Operator") -> Problem:
    """The problem of a text such as a finding has, or of an operator with single values."""
    with translated():
        return Problem(json.loads(_core.describe(str(description))[1]))
