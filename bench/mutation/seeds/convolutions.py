"""Convolutions: named, padded, strided, dilated, depthwise and quantized."""

import passes as p
from seed import Seed


def convolution(op: str, x: str, w: str, y: str, stride: int = 1, dilation: int = 1) -> str:
    rank = 2 if "2d" in op else 1
    result, give = (f" -> {y}", "%r = ") if y.startswith("tensor") else ("", "")
    return f"""
func.func @main(%x: {x}, %w: {w}, %y: {y}){result} {{
  {give}linalg.{op} {{root, strides = dense<{stride}> : tensor<{rank}xi64>,
      dilations = dense<{dilation}> : tensor<{rank}xi64>}}
      ins(%x, %w : {x}, {w}) outs(%y : {y}){result}
  return {f"%r : {y}" if give else ""}
}}"""


SEEDS = [
    Seed(
        "conv_nhwc",
        convolution(
            "conv_2d_nhwc_hwcf", "tensor<NxHxWxCxf32>", "tensor<3x3xCxFxf32>", "tensor<NxPxQxFxf32>"
        ),
        {"N": 1, "P": 14, "Q": 14, "C": 8, "F": 16},
        derived=lambda s: {"H": s["P"] + 2, "W": s["Q"] + 2},
        summed=("x", "w"),
        unknown="N H W P Q C F",
        static=[
            [p.IMG2COL, p.CANONICALIZE],
            [p.IREE_IM2COL],
            [p.tile(0, 1, 7, 0, 1), p.CANONICALIZE, p.DECOMPOSE_CONV, p.CANONICALIZE],
        ],
        dynamic=[
            [p.tile(1, 4, 8, 16, 0, 0, 4), p.CANONICALIZE],
            [p.forall(0, 8, 0, 32), p.ARITH],
            [p.BUFFERIZE, p.LOOPS],
        ],
    ),
    Seed(
        "conv_nchw_strided",
        convolution(
            "conv_2d_nchw_fchw",
            "tensor<NxCxHxWxf32>",
            "tensor<FxCx3x3xf32>",
            "tensor<NxFxPxQxf32>",
            stride=2,
        ),
        {"N": 2, "P": 7, "Q": 12, "C": 6, "F": 10},
        derived=lambda s: {"H": 2 * s["P"] + 1, "W": 2 * s["Q"] + 1},
        summed=("x", "w"),
        unknown="N H W P Q C F",
        static=[[p.IMG2COL], [p.IREE_IM2COL, p.IREE_DECOMPOSE], [p.forall(1, 4, 4), p.ARITH]],
        dynamic=[
            [p.tile(0, 8, 2, 16, 3), p.CANONICALIZE],
            [p.tile(0, 0, 0, 5), p.PEEL],
            [p.GENERALIZE, p.BUFFERIZE_STRIDED, p.LOOPS, p.ARITH],
        ],
    ),
    Seed(
        "conv_1d_i8",
        convolution(
            "conv_1d_nwc_wcf",
            "tensor<NxWxCxi8>",
            "tensor<KxCxFxi8>",
            "tensor<NxQxFxi32>",
            stride=2,
            dilation=3,
        ),
        {"N": 1, "Q": 330, "C": 4, "F": 8, "K": 3},
        derived=lambda s: {"W": 2 * (s["Q"] - 1) + 3 * (s["K"] - 1) + 1},
        unknown="N W Q C F K",
        static=[[p.tile(1, 3), p.CANONICALIZE, p.vectorize()], [p.GENERALIZE, p.UNIT_DIMS]],
        dynamic=[[p.tile(0, 320, 4), p.CANONICALIZE], [p.BUFFERIZE, p.LOOPS, p.ARITH]],
    ),
    Seed(
        "depthwise_i8",
        convolution(
            "depthwise_conv_1d_nwc_wc",
            "tensor<NxWxCxi8>",
            "tensor<KxCxi8>",
            "tensor<NxQxCxi32>",
            dilation=2,
        ),
        {"N": 2, "Q": 20, "C": 336, "K": 3},
        derived=lambda s: {"W": s["Q"] + 2 * (s["K"] - 1)},
        unknown="N W Q C K",
        static=[[p.tile(1, 4, 16), p.CANONICALIZE, p.vectorize()], [p.GENERALIZE, p.threads(0, 3)]],
        dynamic=[[p.tile(1, 6, 304), p.ARITH], [p.tile(0, 8), p.BUFFERIZE, p.LOOPS, p.FOLD_VIEWS]],
    ),
    Seed(
        "padded_conv_relu",
        """
func.func @main(%x: tensor<1xHxWx4xf16>, %w: tensor<3x3x4x8xf16>) -> tensor<1xHxWx8xf32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %h0 = arith.constant 0.0 : f16
  %f0 = arith.constant 0.0 : f32
  %H = tensor.dim %x, %c1 : tensor<1xHxWx4xf16>
  %W = tensor.dim %x, %c2 : tensor<1xHxWx4xf16>
  %p = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%a: index, %b: index, %c: index, %d: index):
    tensor.yield %h0 : f16
  } : tensor<1xHxWx4xf16> to tensor<1xPxQx4xf16>
  %e = tensor.empty(%H, %W) : tensor<1xHxWx8xf32>
  %z = linalg.fill ins(%f0 : f32) outs(%e : tensor<1xHxWx8xf32>) -> tensor<1xHxWx8xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%p, %w : tensor<1xPxQx4xf16>, tensor<3x3x4x8xf16>)
      outs(%z : tensor<1xHxWx8xf32>) -> tensor<1xHxWx8xf32>
  %r = linalg.map ins(%y : tensor<1xHxWx8xf32>) outs(%e : tensor<1xHxWx8xf32>) {root}
    (%a: f32, %o: f32) {
      %m = arith.maximumf %a, %f0 : f32
      linalg.yield %m : f32
    }
  return %r : tensor<1xHxWx8xf32>
}""",
        {"H": 12, "W": 18},
        derived=lambda s: {"P": s["H"] + 2, "Q": s["W"] + 2},
        summed=("x", "w"),
        unknown="H W P Q",
        static=[[p.fuse(0, 4, 8), p.CANONICALIZE], [p.IREE_IM2COL, p.IREE_CANONICALIZE]],
        dynamic=[[p.fuse(0, 2, 16), p.CANONICALIZE], [p.DECOMPOSE_PAD, p.BUFFERIZE, p.LOOPS]],
    ),
    Seed(
        "padded_conv_bias",
        """
func.func @main(%x: tensor<NxWx6xbf16>, %w: tensor<5x6x4xbf16>, %b: tensor<4xf32>)
    -> tensor<NxWx4xbf16> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h0 = arith.constant 0.0 : bf16
  %N = tensor.dim %x, %c0 : tensor<NxWx6xbf16>
  %W = tensor.dim %x, %c1 : tensor<NxWx6xbf16>
  %p = tensor.pad %x low[0, 2, 0] high[0, 2, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %h0 : bf16
  } : tensor<NxWx6xbf16> to tensor<NxQx6xbf16>
  %e = tensor.empty(%N, %W) : tensor<NxWx4xf32>
  %z = linalg.broadcast ins(%b : tensor<4xf32>) outs(%e : tensor<NxWx4xf32>) dimensions = [0, 1]
  %y = linalg.conv_1d_nwc_wcf ins(%p, %w : tensor<NxQx6xbf16>, tensor<5x6x4xbf16>)
      outs(%z : tensor<NxWx4xf32>) -> tensor<NxWx4xf32>
  %o = tensor.empty(%N, %W) : tensor<NxWx4xbf16>
  %r = linalg.map ins(%y : tensor<NxWx4xf32>) outs(%o : tensor<NxWx4xbf16>) {root}
    (%a: f32, %u: bf16) {
      %t = arith.truncf %a : f32 to bf16
      linalg.yield %t : bf16
    }
  return %r : tensor<NxWx4xbf16>
}""",
        {"N": 2, "W": 75},
        derived=lambda s: {"Q": s["W"] + 4},
        summed=("x", "w"),
        unknown="N W Q",
        static=[[p.fuse(1, 32), p.CANONICALIZE], [p.GENERALIZE, p.DECOMPOSE_PAD, p.BUFFERIZE]],
        dynamic=[[p.fuse(1, 24), p.ARITH], [p.DECOMPOSE_PAD, p.BUFFERIZE, p.LOOPS]],
    ),
    Seed(
        "depthwise_memref",
        convolution(
            "depthwise_conv_2d_nhwc_hwc",
            "memref<1xHxWxCxf32>",
            "memref<3x3xCxf32>",
            "memref<1xPxQxCxf32>",
            stride=2,
        ),
        {"P": 7, "Q": 7, "C": 24},
        derived=lambda s: {"H": 2 * s["P"] + 1, "W": 2 * s["Q"] + 1},
        summed=("x", "w"),
        unknown="H W P Q C",
        static=[[p.tile(0, 2, 4, 16), p.LOOPS, p.FOLD_VIEWS]],
        dynamic=[[p.tile(0, 3, 0, 8), p.METADATA], [p.forall(0, 0, 4, 32), p.CANONICALIZE]],
    ),
    Seed(
        "conv_memref",
        convolution(
            "conv_1d_ncw_fcw", "memref<NxCxWxf32>", "memref<FxCxKxf32>", "memref<NxFxQxf32>"
        ),
        {"N": 1, "C": 5, "F": 6, "K": 7, "Q": 58},
        derived=lambda s: {"W": s["Q"] + s["K"] - 1},
        summed=("x", "w"),
        unknown="C F K Q W",
        static=[[p.tile(0, 4, 16), p.PEEL]],
        dynamic=[[p.tile(0, 2, 40, 0, 3), p.METADATA], [p.threads(0, 2, 4), p.LOOPS]],
    ),
]
