"""Elementwise ops with casts and clamps, layout changes, and calls."""

import passes as p
from seed import Seed

SEEDS = [
    Seed(
        "bias_relu",
        """
func.func @main(%x: tensor<MxNxf32>, %b: tensor<Nxf32>, %y: tensor<MxNxf16>) -> tensor<MxNxf16> {
  %f0 = arith.constant 0.0 : f32
  %r = linalg.generic {iterator_types = ["parallel", "parallel"],
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>,
        affine_map<(i, j) -> (i, j)>]}
      ins(%x, %b : tensor<MxNxf32>, tensor<Nxf32>) outs(%y : tensor<MxNxf16>) attrs = {root} {
  ^bb0(%a: f32, %c: f32, %o: f16):
    %s = arith.addf %a, %c : f32
    %m = arith.maximumf %s, %f0 : f32
    %t = arith.truncf %m : f32 to f16
    linalg.yield %t : f16
  } -> tensor<MxNxf16>
  return %r : tensor<MxNxf16>
}""",
        {"M": 24, "N": 1000},
        unknown="M N",
        static=[[p.tile(4, 64), p.vectorize(4, 64), p.UNMASK], [p.forall(5, 512), p.EXPAND]],
        dynamic=[
            [p.tile(2, 16), p.vectorize(2, 16), p.TO_SCF_UNROLLED],
            [p.tile(0, 1024), p.PEEL],
            [p.tile(1, 8), p.vectorize(1, 8), p.UNMASK, p.BUFFERIZE, p.VECTOR_UNIT_DIMS],
        ],
    ),
    Seed(
        "scale_leaky_relu",
        """
func.func @main(%x: tensor<MxNxbf16>, %g: tensor<Mxf32>, %slope: f32, %y: tensor<MxNxf32>)
    -> tensor<MxNxf32> {
  %f0 = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %r = linalg.generic {iterator_types = ["parallel", "parallel"],
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>,
        affine_map<(i, j) -> (i, j)>]}
      ins(%x, %g : tensor<MxNxbf16>, tensor<Mxf32>) outs(%y : tensor<MxNxf32>) attrs = {root} {
  ^bb0(%a: bf16, %c: f32, %o: f32):
    %w = arith.extf %a : bf16 to f32
    %s = arith.mulf %w, %c : f32
    %negative = arith.cmpf olt, %s, %f0 : f32
    %l = arith.mulf %s, %slope : f32
    %t = arith.select %negative, %l, %s : f32
    %u = arith.minimumf %t, %six : f32
    linalg.yield %u : f32
  } -> tensor<MxNxf32>
  return %r : tensor<MxNxf32>
}""",
        {"M": 17, "N": 784},
        unknown="M N",
        static=[[p.tile(2, 96), p.vectorize(2, 96), p.TO_SCF], [p.threads(4, 3), p.CANONICALIZE]],
        dynamic=[
            [p.tile(3, 8), p.vectorize(3, 8), p.UNMASK, p.LOWER_MASKS],
            [p.forall(0, 640), p.ARITH],
            [p.tile(4, 4), p.BUFFERIZE_STRIDED, p.METADATA],
        ],
    ),
    Seed(
        "requantize",
        """
func.func @main(%x: tensor<Nxi32>, %scale: i32, %y: tensor<Nxi8>) -> tensor<Nxi8> {
  %half = arith.constant 32768 : i64
  %shift = arith.constant 16 : i64
  %low = arith.constant -128 : i64
  %high = arith.constant 127 : i64
  %r = linalg.map ins(%x : tensor<Nxi32>) outs(%y : tensor<Nxi8>) {root}
    (%a: i32, %o: i8) {
      %w = arith.extsi %a : i32 to i64
      %s = arith.extsi %scale : i32 to i64
      %m = arith.muli %w, %s : i64
      %h = arith.addi %m, %half : i64
      %q = arith.shrsi %h, %shift : i64
      %l = arith.maxsi %q, %low : i64
      %c = arith.minsi %l, %high : i64
      %t = arith.trunci %c : i64 to i8
      linalg.yield %t : i8
    }
  return %r : tensor<Nxi8>
}""",
        {"N": 2000},
        unknown="N",
        static=[[p.tile(48), p.vectorize(48), p.UNMASK]],
        dynamic=[[p.tile(16), p.PEEL, p.EXPAND], [p.BUFFERIZE, p.LOOPS, p.unroll(2), p.RANGES]],
    ),
    Seed(
        "dequantize",
        """
func.func @main(%x: tensor<Nxi8>, %zero: i8, %scale: f32, %y: tensor<Nxf32>) -> tensor<Nxf32> {
  %r = linalg.map ins(%x : tensor<Nxi8>) outs(%y : tensor<Nxf32>) {root}
    (%a: i8, %o: f32) {
      %w = arith.extui %a : i8 to i32
      %z = arith.extui %zero : i8 to i32
      %d = arith.subi %w, %z : i32
      %f = arith.sitofp %d : i32 to f32
      %m = arith.mulf %f, %scale : f32
      linalg.yield %m : f32
    }
  return %r : tensor<Nxf32>
}""",
        {"N": 3001},
        unknown="N",
        static=[[p.tile(448), p.PEEL]],
        dynamic=[
            [p.tile(32), p.vectorize(32), p.UNMASK, p.BUFFERIZE, p.LOWER_TRANSFERS],
            [p.BUFFERIZE, p.LOOPS, p.unroll(3), p.CANONICALIZE],
        ],
    ),
    Seed(
        "transpose_call",
        """
func.func private @flip(%x: tensor<MxNxi16>, %y: tensor<NxMxi16>) -> tensor<NxMxi16> {
  %r = linalg.transpose ins(%x : tensor<MxNxi16>) outs(%y : tensor<NxMxi16>)
      permutation = [1, 0] {root}
  return %r : tensor<NxMxi16>
}
func.func @main(%x: tensor<MxNxi16>, %y: tensor<NxMxi16>) -> tensor<NxMxi16> {
  %r = call @flip(%x, %y) : (tensor<MxNxi16>, tensor<NxMxi16>) -> tensor<NxMxi16>
  return %r : tensor<NxMxi16>
}""",
        {"M": 45, "N": 45},
        unknown="M N",
        static=[[p.tile(8, 16), p.vectorize(8, 16), p.UNMASK]],
        dynamic=[[p.tile(352, 20), p.CANONICALIZE], [p.forall(8, 8), p.BUFFERIZE, p.INLINE]],
    ),
    Seed(
        "residual_calls",
        """
func.func private @subtract(%x: tensor<1xNxf32>, %y: tensor<1xNxf32>) -> tensor<1xNxf32> {
  %r = linalg.generic {iterator_types = ["parallel", "parallel"],
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>]}
      ins(%x : tensor<1xNxf32>) outs(%y : tensor<1xNxf32>) attrs = {root} {
  ^bb0(%a: f32, %b: f32):
    %d = arith.subf %a, %b : f32
    %n = arith.negf %d : f32
    %m = arith.maximumf %d, %n : f32
    linalg.yield %m : f32
  } -> tensor<1xNxf32>
  return %r : tensor<1xNxf32>
}
func.func @main(%x: tensor<1xNxf32>, %y: tensor<1xNxf32>, %z: tensor<1xNxf32>) -> tensor<1xNxf32> {
  %a = call @subtract(%x, %y) : (tensor<1xNxf32>, tensor<1xNxf32>) -> tensor<1xNxf32>
  %b = call @subtract(%a, %z) : (tensor<1xNxf32>, tensor<1xNxf32>) -> tensor<1xNxf32>
  return %b : tensor<1xNxf32>
}""",
        {"N": 900},
        unknown="N",
        static=[[p.INLINE, p.UNIT_DIMS, p.FUSE_ELEMENTWISE]],
        dynamic=[[p.tile(0, 416), p.PEEL], [p.tile(0, 12), p.vectorize(1, 12), p.UNMASK]],
    ),
]
