"""Reductions and pooling, written as linalg.generic."""

import passes as p
from seed import Seed

SEEDS = [
    Seed(
        "row_sum",
        """
func.func @main(%x: tensor<MxKxf32>) -> tensor<Mxf32> {
  %c0 = arith.constant 0 : index
  %f0 = arith.constant 0.0 : f32
  %M = tensor.dim %x, %c0 : tensor<MxKxf32>
  %e = tensor.empty(%M) : tensor<Mxf32>
  %z = linalg.fill ins(%f0 : f32) outs(%e : tensor<Mxf32>) -> tensor<Mxf32>
  %r = linalg.generic {iterator_types = ["parallel", "reduction"],
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>]}
      ins(%x : tensor<MxKxf32>) outs(%z : tensor<Mxf32>) attrs = {root} {
  ^bb0(%a: f32, %s: f32):
    %t = arith.addf %a, %s : f32
    linalg.yield %t : f32
  } -> tensor<Mxf32>
  return %r : tensor<Mxf32>
}""",
        {"M": 6, "K": 768},
        summed=("x",),
        unknown="M K",
        static=[[p.split_reduction(32)], [p.tile(2, 64), p.vectorize(), p.LOWER_REDUCTIONS]],
        dynamic=[[p.tile_reduction(0, 8), p.CANONICALIZE], [p.tile(4, 400), p.PEEL]],
    ),
    Seed(
        "column_squares",
        """
func.func @main(%x: tensor<KxNxf16>, %y: tensor<Nxf32>) -> tensor<Nxf32> {
  %r = linalg.generic {iterator_types = ["reduction", "parallel"],
      indexing_maps = [affine_map<(k, j) -> (k, j)>, affine_map<(k, j) -> (j)>]}
      ins(%x : tensor<KxNxf16>) outs(%y : tensor<Nxf32>) attrs = {root} {
  ^bb0(%a: f16, %s: f32):
    %w = arith.extf %a : f16 to f32
    %q = arith.mulf %w, %w : f32
    %t = arith.addf %q, %s : f32
    linalg.yield %t : f32
  } -> tensor<Nxf32>
  return %r : tensor<Nxf32>
}""",
        {"K": 640, "N": 12},
        summed=("x",),
        unknown="K N",
        static=[[p.split_reduction(10)], [p.tile(48, 8), p.vectorize(48, 8), p.UNMASK]],
        dynamic=[[p.tile_reduction(6, 0), p.ARITH], [p.forall(0, 5), p.BUFFERIZE, p.LOOPS]],
    ),
    Seed(
        "max_pool",
        """
func.func @main(%x: tensor<HxWxCxf32>, %k: tensor<3x3xf32>, %y: tensor<PxQxCxf32>)
    -> tensor<PxQxCxf32> {
  %low = arith.constant 0xff800000 : f32
  %z = linalg.fill ins(%low : f32) outs(%y : tensor<PxQxCxf32>) -> tensor<PxQxCxf32>
  %r = linalg.generic {
      iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"],
      indexing_maps = [affine_map<(i, j, c, u, v) -> (i * 2 + u, j * 2 + v, c)>,
        affine_map<(i, j, c, u, v) -> (u, v)>, affine_map<(i, j, c, u, v) -> (i, j, c)>]}
      ins(%x, %k : tensor<HxWxCxf32>, tensor<3x3xf32>) outs(%z : tensor<PxQxCxf32>)
      attrs = {root} {
  ^bb0(%a: f32, %b: f32, %s: f32):
    %t = arith.maximumf %a, %s : f32
    linalg.yield %t : f32
  } -> tensor<PxQxCxf32>
  return %r : tensor<PxQxCxf32>
}""",
        {"P": 13, "Q": 13, "C": 8},
        derived=lambda s: {"H": 2 * s["P"] + 1, "W": 2 * s["Q"] + 1},
        unknown="H W P Q C",
        static=[[p.fuse(4, 4), p.CANONICALIZE], [p.BUFFERIZE, p.LOOPS, p.ARITH]],
        dynamic=[[p.tile(2, 8, 16), p.CANONICALIZE], [p.threads(2, 3), p.ARITH]],
    ),
    Seed(
        "average_pool",
        """
func.func @main(%x: tensor<CxWxi8>, %k: tensor<4xi8>, %y: tensor<CxQxi32>) -> tensor<CxQxi32> {
  %zero = arith.constant 0 : i32
  %four = arith.constant 4 : i32
  %z = linalg.fill ins(%zero : i32) outs(%y : tensor<CxQxi32>) -> tensor<CxQxi32>
  %s = linalg.generic {iterator_types = ["parallel", "parallel", "reduction"],
      indexing_maps = [affine_map<(c, j, v) -> (c, j * 3 + v)>, affine_map<(c, j, v) -> (v)>,
        affine_map<(c, j, v) -> (c, j)>]}
      ins(%x, %k : tensor<CxWxi8>, tensor<4xi8>) outs(%z : tensor<CxQxi32>) {
  ^bb0(%a: i8, %b: i8, %o: i32):
    %w = arith.extsi %a : i8 to i32
    %t = arith.addi %w, %o : i32
    linalg.yield %t : i32
  } -> tensor<CxQxi32>
  %r = linalg.map ins(%s : tensor<CxQxi32>) outs(%y : tensor<CxQxi32>) {root}
    (%a: i32, %o: i32) {
      %q = arith.floordivsi %a, %four : i32
      linalg.yield %q : i32
    }
  return %r : tensor<CxQxi32>
}""",
        {"C": 6, "Q": 310},
        derived=lambda s: {"W": 3 * s["Q"] + 1},
        unknown="C W Q",
        static=[[p.fuse(4, 100), p.EXPAND], [p.BUFFERIZE, p.LOOPS, p.ARITH]],
        dynamic=[[p.fuse(2, 18), p.CANONICALIZE], [p.forall(0, 7), p.EXPAND, p.ARITH]],
    ),
    Seed(
        "argmax",
        """
func.func @main(%x: tensor<MxKxf32>, %v: tensor<Mxf32>, %p: tensor<Mxi32>)
    -> (tensor<Mxf32>, tensor<Mxi32>) {
  %r:2 = linalg.generic {iterator_types = ["parallel", "reduction"],
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>,
        affine_map<(i, k) -> (i)>]}
      ins(%x : tensor<MxKxf32>) outs(%v, %p : tensor<Mxf32>, tensor<Mxi32>) attrs = {root} {
  ^bb0(%a: f32, %best: f32, %at: i32):
    %k = linalg.index 1 : index
    %n = arith.index_cast %k : index to i32
    %more = arith.cmpf ogt, %a, %best : f32
    %b = arith.select %more, %a, %best : f32
    %c = arith.select %more, %n, %at : i32
    linalg.yield %b, %c : f32, i32
  } -> (tensor<Mxf32>, tensor<Mxi32>)
  return %r#0, %r#1 : tensor<Mxf32>, tensor<Mxi32>
}""",
        {"M": 4, "K": 1000},
        unknown="M K",
        static=[[p.tile(0, 384), p.PEEL]],
        dynamic=[[p.tile(2, 32), p.CANONICALIZE], [p.BUFFERIZE, p.LOOPS]],
    ),
    Seed(
        "row_minimum",
        """
func.func @main(%x: tensor<MxKxf16>) -> tensor<Mxf16> {
  %c0 = arith.constant 0 : index
  %high = arith.constant 0x7c00 : f16
  %M = tensor.dim %x, %c0 : tensor<MxKxf16>
  %e = tensor.empty(%M) : tensor<Mxf16>
  %z = linalg.fill ins(%high : f16) outs(%e : tensor<Mxf16>) -> tensor<Mxf16>
  %r = linalg.generic {iterator_types = ["parallel", "reduction"],
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>]}
      ins(%x : tensor<MxKxf16>) outs(%z : tensor<Mxf16>) attrs = {root} {
  ^bb0(%a: f16, %s: f16):
    %t = arith.minimumf %a, %s : f16
    linalg.yield %t : f16
  } -> tensor<Mxf16>
  return %r : tensor<Mxf16>
}""",
        {"M": 5, "K": 360},
        unknown="M K",
        static=[[p.split_reduction(6)], [p.tile(0, 100), p.PEEL, p.EXPAND]],
        dynamic=[[p.tile(4, 16), p.vectorize(4, 16), p.UNMASK], [p.tile_reduction(0, 20)]],
    ),
]
