"""Single results, spaces and MLIR."""

from pathlib import Path
from typing import Any

import ml_dtypes
import numpy
import padcheck as pc
import pytest
from kernels import conv


def case(dtype: Any = numpy.float32, **parameters: Any) -> tuple[Any, Any, Any]:
    random = numpy.random.default_rng(1)
    image = random.standard_normal((2, 6, 7, 9)).astype(dtype)
    filter = random.standard_normal((4, 6, 3, 3)).astype(dtype)
    shape = {"batch": 2, "in_channels": 6, "out_channels": 4, "size": (7, 9), "window": 3}
    p = pc.problem(pc.Conv2d(dtype=dtype, **shape, **parameters))
    return conv(p, image, filter), image, filter


@pytest.mark.parametrize("dtype", [numpy.float32, numpy.float16, ml_dtypes.bfloat16])
def test_assert_conv_passes_rounding_and_reports_a_wrong_element(dtype: Any) -> None:
    actual, image, filter = case(dtype, padding=1, stride=(2, 1))
    assert pc.assert_conv(actual, image, filter, padding=1, stride=[2, 1])
    actual[1, 2, 3, 4] += 1
    with pytest.raises(pc.Mismatch, match="1 of 288") as raised:
        pc.assert_conv(actual, image, filter, padding=1, stride=(2, 1), picture="wrong.png")
    assert isinstance(raised.value, AssertionError) and raised.value.verdict.data
    assert Path("wrong.png").exists()


def test_any_strides_and_byte_orders_are_read() -> None:
    actual, image, filter = case()
    backwards = image[:, :, ::-1].copy()[:, :, ::-1]
    unaligned = numpy.frombuffer(b"." + filter.tobytes(), "f4", offset=1).reshape(filter.shape)
    pc.assert_conv(numpy.asfortranarray(actual), backwards, unaligned)
    pc.assert_conv(actual.astype(">f4"), image, filter)
    repeated = numpy.broadcast_to(image[:1], image.shape)
    pc.assert_conv(numpy.broadcast_to(actual[:1], actual.shape), repeated, filter)
    with pytest.raises(pc.Mismatch):
        pc.assert_conv(actual, repeated, filter)


def test_a_wrong_shape_or_type_is_a_mismatch() -> None:
    actual, image, filter = case()
    with pytest.raises(pc.Mismatch, match="should be a 2x4x7x9xf32"):
        pc.assert_conv(actual, image, filter, padding=1)
    for dtype in ("f8", "f2"):
        with pytest.raises(pc.Mismatch, match="xf32, but"):
            pc.assert_conv(actual.astype(dtype), image, filter)


def test_gradients_take_a_kernels_inputs() -> None:
    d_output, image, filter = case()
    d_filter = numpy.einsum(
        "nkhw,nchwrs->kcrs",
        d_output,
        numpy.lib.stride_tricks.sliding_window_view(image, (3, 3), (2, 3)),
    )
    pc.assert_conv(d_filter, d_output, image, direction="backward_weights")
    pc.assert_result(pc.Conv2d(direction="backward_bias"), d_output.sum((0, 2, 3)), d_output)
    d_image = pc.reference(pc.ConvTranspose2d(), d_output, filter)
    pc.assert_conv(d_image, d_output, filter, direction="backward_data")
    with pytest.raises(pc.Mismatch):
        pc.assert_conv(d_image, d_output, filter[..., ::-1], direction="backward_data")


def test_what_cannot_be_judged_raises() -> None:
    image = numpy.array([3e38, 3e38, -3e38, -3e38], "f4").reshape(1, 4, 1)
    with pytest.raises(pc.CannotJudge):
        pc.assert_conv(numpy.full((1, 1, 1), 1e38, "f4"), image, numpy.ones((1, 4, 1), "f4"))


def test_bad_inputs_are_refused() -> None:
    actual, image, filter = case()
    with pytest.raises(pc.InvalidInput, match="the filter should be a 4x6x3x3xf32"):
        pc.assert_conv(actual, image, filter[:, :5])
    with pytest.raises(pc.InvalidInput, match="have 4 dims"):
        pc.assert_conv(actual, image, filter[0])
    with pytest.raises(pc.InvalidInput, match="no parameter 'pading'"):
        pc.assert_conv(actual, image, filter, pading=1)
    with pytest.raises(pc.InvalidInput, match="signed"):
        pc.assert_conv(actual, image.astype("u1"), filter)
    with pytest.raises(TypeError, match="list is not an array"):
        pc.assert_conv(actual.tolist(), image, filter)


@pytest.mark.parametrize(
    ("space", "text"),
    [
        (pc.Conv1d(), "conv1d"),
        (pc.Conv2d(in_channels=pc.multiple_of(8)), "conv2d in_channels=8n"),
        (pc.Conv2d(in_channels=range(8, 65, 8)), "conv2d in_channels=8..64 in_channels=8n"),
        (pc.Conv2d(window=range(1, 8, 2), stride=range(1, 3)), "conv2d window=1,3,5,7 stride=1..2"),
        (pc.Conv2d(size=(pc.multiple_of(2, 4), [3, 5])), "conv2d size=4..x3,5 size=2nxany"),
        (
            pc.Conv3d(dtype=(numpy.float16, "bfloat16"), bias=True),
            "conv3d dtype=f16,bf16 bias=true",
        ),
        (pc.Conv1d(batch=pc.between(None, 4)) | pc.Conv3d(), "conv1d batch=..4; conv3d"),
    ],
)
def test_spaces_are_spelled(space: pc.Space, text: str) -> None:
    assert str(space) == text


@pytest.mark.parametrize(
    "parameters",
    [{"stride": 0}, {"stride": 1.5}, {"stride": []}, {"stride": "1; conv1d"}, {"size": (1, 2, 3)}],
)
def test_a_bad_space_is_refused_at_once(parameters: dict[str, Any]) -> None:
    with pytest.raises(pc.InvalidInput, match=next(iter(parameters))):
        pc.Conv2d(**parameters)


PAD = """func.func @pad(%x: tensor<?xf32>, %low: index) -> tensor<?xf32> {
  %value = arith.constant 0.0 : f32
  %y = tensor.pad %x low[%low] high[1] {
  ^bb0(%i: index):
    tensor.yield %value : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %y : tensor<?xf32>
}"""
X = numpy.array([1, 2], "f4")


def test_run_takes_arrays_and_numbers() -> None:
    assert pc.run(PAD, X, 2).tolist() == [0, 0, 1, 2, 0]
    assert pc.run(PAD, X[:0], numpy.int64(1)).tolist() == [0, 0]
    pc.assert_outputs(PAD, numpy.array([1, 2, 0], "f4"), X, 0)
    with pytest.raises(pc.Mismatch):
        pc.assert_outputs(PAD, numpy.array([1, 2, 2], "f4"), X, 0)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("i1", bool), ("bf16", ml_dtypes.bfloat16), ("f8E5M2", ml_dtypes.float8_e5m2)],
)
def test_an_output_is_a_copy_of_its_own(name: str, dtype: Any) -> None:
    kind = f"tensor<2x{name}>"
    x = numpy.array([1, 0], dtype)
    y, z = pc.run(
        f"func.func @f(%x: {kind}) -> ({kind}, {kind}) {{ return %x, %x : {kind}, {kind} }}", x
    )
    x[0] = z[0] = 0
    assert y.dtype == x.dtype and y.tolist() == [1, 0]


def test_run_raises_for_what_has_no_result() -> None:
    with pytest.raises(pc.InvalidInput, match="program:1"):
        pc.run("func.func @f(", X)
    with pytest.raises(pc.InvalidInput):
        pc.run(PAD, X.astype("f8"), 1)
    with pytest.raises(pc.UndefinedBehaviour, match="2 undefined elements"):
        pc.run(
            "func.func @f() -> tensor<2xf32> { %e = tensor.empty() : tensor<2xf32>\n return %e : tensor<2xf32> }"
        )


def test_diff_is_true_only_for_agreement() -> None:
    assert pc.diff(PAD, PAD.replace("%y", "%z"))
    verdict = pc.diff(PAD, PAD.replace("0.0", "1.0"))
    assert not verdict and "should be 0" in verdict.text
    with pytest.raises(pc.InvalidInput, match="after:"):
        pc.diff(PAD, "}")


def test_other_operators_are_checked() -> None:
    x = numpy.arange(10, dtype="f4").reshape(1, 2, 5)
    pool = pc.MaxPool1d(window=2, stride=2, ceil_mode=True)
    pc.assert_result(pool, x[..., [1, 3, 4]], x)
    with pytest.raises(pc.Mismatch):
        pc.assert_result(pool, x[..., [1, 3, 3]], x)
    reflected = numpy.pad(x, [(0, 0), (0, 0), (2, 1)], "reflect")
    pc.assert_result(pc.Pad1d(mode="reflect", padding=2, padding_high=1), reflected, x)
    folded = numpy.array([[[0, 6, 8, 10, 12, 9]]], "f4")
    pc.assert_result(pc.Col2Im1d(window=2), folded, x)
