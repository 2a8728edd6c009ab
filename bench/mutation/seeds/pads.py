"""tensor.pad, and IREE's im2col."""

import passes as p
from seed import Seed

PAD = "tensor.pad"
IM2COL = "iree_linalg_ext.im2col"

SEEDS = [
    Seed(
        "pad_image",
        """
func.func @main(%x: tensor<HxWxf32>, %v: f32) -> tensor<PxQxf32> {
  %r = tensor.pad %x low[2, 3] high[1, 4] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<HxWxf32> to tensor<PxQxf32>
  return %r : tensor<PxQxf32>
}""",
        {"H": 28, "W": 350},
        derived=lambda s: {"P": s["H"] + 3, "Q": s["W"] + 7},
        unknown="H W P Q",
        static=[[p.tile(8, 64, op=PAD), p.CANONICALIZE], [p.DECOMPOSE_PAD, p.BUFFERIZE]],
        dynamic=[
            [p.tile(4, 320, op=PAD), p.ARITH],
            [p.DECOMPOSE_PAD, p.BUFFERIZE, p.LOOPS, p.FOLD_VIEWS],
            [p.forall(16, 16, op=PAD), p.CANONICALIZE],
        ],
    ),
    Seed(
        "pad_channels",
        """
func.func @main(%x: tensor<NxWxCxf16>) -> tensor<NxQxDxf16> {
  %v = arith.constant 0.0 : f16
  %r = tensor.pad %x low[0, 1, 0] high[0, 1, 5] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %v : f16
  } : tensor<NxWxCxf16> to tensor<NxQxDxf16>
  return %r : tensor<NxQxDxf16>
}""",
        {"N": 2, "W": 385, "C": 3},
        derived=lambda s: {"Q": s["W"] + 2, "D": s["C"] + 5},
        unknown="N W Q",
        static=[[p.forall(1, 128, op=PAD), p.ARITH], [p.IREE_VECTORIZE]],
        dynamic=[
            [p.tile(1, 48, 4, op=PAD), p.CANONICALIZE],
            [p.tile(0, 384, op=PAD), p.DECOMPOSE_PAD, p.ARITH],
            [p.DECOMPOSE_PAD, p.BUFFERIZE_STRIDED, p.METADATA],
        ],
    ),
    Seed(
        "pad_amounts",
        """
func.func @main(%x: tensor<Nxi32>, %low: index, %high: index, %v: i32) -> tensor<?xi32> {
  %r = tensor.pad %x low[%low] high[%high] {
  ^bb0(%i: index):
    tensor.yield %v : i32
  } : tensor<Nxi32> to tensor<?xi32>
  return %r : tensor<?xi32>
}""",
        {"N": 100},
        ranges=lambda s: {"low": (0, 1100), "high": (0, 1100)},
        unknown="N",
        static=[[p.tile(32, op=PAD), p.ARITH]],
        dynamic=[[p.tile(512, op=PAD), p.CANONICALIZE], [p.DECOMPOSE_PAD, p.BUFFERIZE, p.LOOPS]],
    ),
    Seed(
        "pad_tile",
        """
func.func @main(%x: tensor<MxNxbf16>, %i: index, %j: index, %v: bf16) -> tensor<8x48xbf16> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %M = tensor.dim %x, %c0 : tensor<MxNxbf16>
  %N = tensor.dim %x, %c1 : tensor<MxNxbf16>
  %m = affine.min affine_map<(d0)[s0] -> (8, s0 - d0)>(%i)[%M]
  %n = affine.min affine_map<(d0)[s0] -> (48, s0 - d0)>(%j)[%N]
  %s = tensor.extract_slice %x[%i, %j] [%m, %n] [1, 1] : tensor<MxNxbf16> to tensor<?x?xbf16>
  %hm = affine.apply affine_map<(d0) -> (8 - d0)>(%m)
  %hn = affine.apply affine_map<(d0) -> (48 - d0)>(%n)
  %r = tensor.pad %s low[0, 0] high[%hm, %hn] {
  ^bb0(%a: index, %b: index):
    tensor.yield %v : bf16
  } : tensor<?x?xbf16> to tensor<8x48xbf16>
  return %r : tensor<8x48xbf16>
}""",
        {"M": 30, "N": 500},
        ranges=lambda s: {"i": (0, s["M"]), "j": (0, s["N"])},
        unknown="M N",
        static=[[p.vectorize(8, 48, op=PAD), p.UNMASK]],
        dynamic=[[p.vectorize(8, 48, op=PAD), p.TO_SCF, p.ARITH], [p.DECOMPOSE_PAD, p.ARITH]],
    ),
    Seed(
        "im2col_nhwc",
        """
func.func @main(%x: tensor<Nx14x14x4xf32>, %v: f32) -> tensor<Nx196x36xf32> {
  %c0 = arith.constant 0 : index
  %N = tensor.dim %x, %c0 : tensor<Nx14x14x4xf32>
  %e = tensor.empty(%N) : tensor<Nx196x36xf32>
  %r = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [3, 3]
      offsets = [0, 0, 0] output_sizes = [[%N], [14, 14], [3, 3, 4]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2]
      input_pad_low = [0, 1, 1, 0] input_pad_high = [0, 1, 1, 0] pad_value(%v : f32)
      ins(%x : tensor<Nx14x14x4xf32>) outs(%e : tensor<Nx196x36xf32>) -> tensor<Nx196x36xf32>
  return %r : tensor<Nx196x36xf32>
}""",
        {"N": 2},
        unknown="N",
        static=[
            [p.tile(1, 32, 8, op=IM2COL), p.IREE_CANONICALIZE],
            [p.IREE_DECOMPOSE],
            [p.tile(1, 1, 4, op=IM2COL), p.IREE_CANONICALIZE, p.IREE_VECTORIZE],
        ],
        dynamic=[[p.forall(2, 64, op=IM2COL), p.IREE_CANONICALIZE]],
    ),
    Seed(
        "im2col_strided",
        """
func.func @main(%x: tensor<Nx17x21x8xf16>, %v: f16) -> tensor<Nx90x48xf16> {
  %c0 = arith.constant 0 : index
  %N = tensor.dim %x, %c0 : tensor<Nx17x21x8xf16>
  %e = tensor.empty(%N) : tensor<Nx90x48xf16>
  %r = iree_linalg_ext.im2col strides = [2, 2] dilations = [1, 2] kernel_size = [3, 2]
      offsets = [0, 0, 0] output_sizes = [[%N], [9, 10], [3, 2, 8]]
      batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2]
      input_pad_low = [0, 1, 0, 0] input_pad_high = [0, 1, 0, 0] pad_value(%v : f16)
      ins(%x : tensor<Nx17x21x8xf16>) outs(%e : tensor<Nx90x48xf16>) -> tensor<Nx90x48xf16>
  return %r : tensor<Nx90x48xf16>
}""",
        {"N": 3},
        unknown="N",
        static=[
            [p.forall(1, 16, 32, op=IM2COL), p.IREE_CANONICALIZE],
            [p.tile(1, 1, 8, op=IM2COL), p.IREE_CANONICALIZE, p.IREE_VECTORIZE],
        ],
        dynamic=[[p.tile(2, 25, op=IM2COL), p.IREE_CANONICALIZE], [p.IREE_DECOMPOSE]],
    ),
]
