"""Checking one result of one problem."""

from collections.abc import Sequence
from typing import Any

from . import _core
from ._arguments import PathLike, Words, math_text, path_text
from ._errors import InvalidInput, translated
from ._libraries import borrow, library, like_of
from ._problem import Problem
from ._reports import Verdict, require_agreement, verdict_of
from ._spaces import PER_AXIS, Operator, spell

Axes = int | Sequence[int]

# What a convolution's inputs and then its result are, or are the gradients of.
_ROLES = {
    "forward": ("image", "filter", "output"),
    "backward_data": ("output", "filter", "image"),
    "backward_weights": ("output", "image", "filter"),
}


def _borrow(value: object) -> _core.Array:
    array = borrow(value)
    if array.dtype.startswith("u"):
        raise InvalidInput("integers are signed; subtract 128 from uint8 and from its zero point")
    return array


def _measure_conv(
    op: str, given: dict[str, Any], inputs: Sequence[_core.Array], actual: _core.Array | None
) -> dict[str, object]:
    """The parameters that the tensors of a convolution show."""
    direction = given.get("direction", "forward")
    if direction == "backward_bias":
        batch, filters, *size = inputs[0].shape
        return {"batch": batch, "out_channels": filters, "size": tuple(size)}
    if direction not in _ROLES or len(inputs) < 2:
        return {}
    tensors = dict(zip(_ROLES[direction], [*inputs[:2], actual], strict=True))
    measured: dict[str, object] = {"bias": len(inputs) > 2}
    if (image := tensors["image"]) is not None:
        measured |= _measure_image(image)
    if (filter := tensors["filter"]) is not None:
        is_plain = op == "conv"
        filters = filter.shape[0] if is_plain else filter.shape[1] * given.get("groups", 1)
        measured |= {"out_channels": filters, "window": filter.shape[2:]}
    # Any other change of type would loosen the check, so it has to be declared.
    if actual is not None and actual.dtype == "f32" and inputs[0].dtype in ("f16", "bf16"):
        measured["output_dtype"] = "f32"
    return measured


def _measure_image(image: _core.Array) -> dict[str, object]:
    return {"batch": image.shape[0], "in_channels": image.shape[1], "size": image.shape[2:]}


def _spell_problem(
    op: str,
    spatial_dims: int,
    parameters: dict[str, Any],
    inputs: Sequence[_core.Array],
    actual: _core.Array | None,
) -> str:
    """The text of a problem, whose tensors say what the parameters leave out."""
    if not inputs:
        raise InvalidInput("the inputs are missing")
    given = {
        name: tuple(value)
        if name in PER_AXIS and isinstance(value, Sequence) and not isinstance(value, str)
        else value
        for name, value in parameters.items()
        if value is not None
    }
    if op == "col2im":
        shaped = [] if actual is None else [actual]
    elif given.get("direction", "forward") == "forward" or actual is None:
        shaped = [*inputs[:2]]
    else:
        shaped = [*inputs] if given["direction"] == "backward_bias" else [*inputs, actual]
    for array in shaped:
        if len(array.shape) != 2 + spatial_dims:
            raise InvalidInput(
                f"the tensors of {op}{spatial_dims}d have {2 + spatial_dims} dims, "
                f"but one has the shape {array.shape}"
            )
    if op.startswith("conv"):
        measured = _measure_conv(op, given, inputs, actual)
    else:
        measured = _measure_image(shaped[0]) if shaped else {}
    return spell(f"{op}{spatial_dims}d", ({"dtype": inputs[0].dtype} | measured | given).items())


def _text_of(
    problem: Problem | Operator | str, inputs: Sequence[_core.Array], actual: _core.Array | None
) -> str:
    if isinstance(problem, Operator):
        return _spell_problem(problem.op, problem.spatial_dims, problem.parameters, inputs, actual)
    if isinstance(problem, Problem | str):
        return str(problem)
    raise TypeError(f"a problem comes first, such as MaxPool2d(window=3); not {type(problem)}")


def _judge(
    text: str,
    actual: _core.Array,
    inputs: tuple[_core.Array, ...],
    math: Words,
    picture: PathLike | None,
) -> Verdict:
    with translated():
        outcome = _core.check_problem(text, actual, inputs, math_text(math), path_text(picture))
    return verdict_of(*outcome)


def assert_result(
    problem: Problem | Operator | str,
    actual: object,
    *inputs: object,
    math: Words = None,
    picture: PathLike | None = None,
) -> Verdict:
    """Raises Mismatch, with the whole report, unless `actual` is a right result of the problem.

    The problem is a kernel's `p`, a text, or an operator such as `MaxPool2d(window=3, stride=2)`,
    whose sizes and types are then those of the tensors.
    """
    __tracebackhide__ = True
    result, arrays = _borrow(actual), tuple(map(_borrow, inputs))
    return require_agreement(
        _judge(_text_of(problem, arrays, result), result, arrays, math, picture)
    )


def assert_conv(
    actual: object,
    image: object,
    filter: object,
    bias: object = None,
    stride: Axes = 1,
    padding: Axes = 0,
    dilation: Axes = 1,
    groups: int = 1,
    *,
    transposed: bool = False,
    math: Words = None,
    picture: PathLike | None = None,
    **parameters: object,
) -> Verdict:
    """Raises Mismatch, with the whole report, unless `actual` is this convolution's result.

    After `actual` the arguments are those of torch.nn.functional.conv2d, for any number of spatial
    dims. `parameters` are further ones of the problem, such as `relu` or `padding_high`. With a
    `direction`, the two inputs are those that a kernel would get.
    """
    __tracebackhide__ = True
    result = _borrow(actual)
    inputs = tuple(map(_borrow, (image, filter) if bias is None else (image, filter, bias)))
    if not 3 <= len(inputs[0].shape) <= 5:
        raise InvalidInput(f"an image is [N, C] and 1 to 3 spatial dims, not {inputs[0].shape}")
    parameters |= {"stride": stride, "padding": padding, "dilation": dilation, "groups": groups}
    op = "conv_transpose" if transposed else "conv"
    text = _spell_problem(op, len(inputs[0].shape) - 2, parameters, inputs, result)
    return require_agreement(_judge(text, result, inputs, math, picture))


def reference(problem: Problem | Operator | str, *inputs: object) -> Any:
    """The right result, as an array of the first input's library. See assert_result()."""
    arrays = tuple(map(_borrow, inputs))
    with translated():
        (result,) = _core.solve(_text_of(problem, arrays, None), arrays, None, False)
    return library(like_of(inputs[0]) or "numpy").lend(result)
