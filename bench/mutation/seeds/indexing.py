"""Gathers, and ops whose values depend on their position."""

import passes as p
from seed import Seed

SEEDS = [
    Seed(
        "embedding",
        """
func.func @main(%table: tensor<VxDxf32>, %ids: tensor<Nxi32>, %y: tensor<NxDxf32>)
    -> tensor<NxDxf32> {
  %r = linalg.generic {iterator_types = ["parallel", "parallel"],
      indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>]}
      ins(%ids : tensor<Nxi32>) outs(%y : tensor<NxDxf32>) attrs = {root} {
  ^bb0(%id: i32, %o: f32):
    %row = arith.index_cast %id : i32 to index
    %j = linalg.index 1 : index
    %v = tensor.extract %table[%row, %j] : tensor<VxDxf32>
    linalg.yield %v : f32
  } -> tensor<NxDxf32>
  return %r : tensor<NxDxf32>
}""",
        {"V": 500, "D": 24, "N": 18},
        ranges=lambda s: {"ids": (0, s["V"] - 1)},
        unknown="V D N",
        static=[[p.tile(2, 8), p.CANONICALIZE, p.vectorize()], [p.forall(4, 16), p.CANONICALIZE]],
        dynamic=[[p.tile(8, 32), p.CANONICALIZE], [p.BUFFERIZE, p.LOOPS]],
    ),
    Seed(
        "take_along_rows",
        """
func.func @main(%x: tensor<MxVxf16>, %ids: tensor<MxNxi64>, %y: tensor<MxNxf16>)
    -> tensor<MxNxf16> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %V = tensor.dim %x, %c1 : tensor<MxVxf16>
  %r = linalg.generic {iterator_types = ["parallel", "parallel"],
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>]}
      ins(%ids : tensor<MxNxi64>) outs(%y : tensor<MxNxf16>) attrs = {root} {
  ^bb0(%id: i64, %o: f16):
    %i = linalg.index 0 : index
    %k = arith.index_cast %id : i64 to index
    %from_end = arith.cmpi slt, %k, %c0 : index
    %wrapped = arith.addi %k, %V : index
    %j = arith.select %from_end, %wrapped, %k : index
    %v = tensor.extract %x[%i, %j] : tensor<MxVxf16>
    linalg.yield %v : f16
  } -> tensor<MxNxf16>
  return %r : tensor<MxNxf16>
}""",
        {"M": 6, "V": 340, "N": 20},
        ranges=lambda s: {"ids": (-s["V"], s["V"] - 1)},
        unknown="M V N",
        static=[[p.tile(2, 4), p.CANONICALIZE, p.vectorize()], [p.tile(4, 8), p.PEEL]],
        dynamic=[[p.forall(2, 12), p.ARITH], [p.BUFFERIZE_STRIDED, p.LOOPS]],
    ),
    Seed(
        "causal_mask",
        """
func.func @main(%x: tensor<MxNxf32>, %window: index) -> tensor<MxNxf32> {
  %low = arith.constant 0xff800000 : f32
  %r = linalg.generic {iterator_types = ["parallel", "parallel"],
      indexing_maps = [affine_map<(i, j) -> (i, j)>]} outs(%x : tensor<MxNxf32>) attrs = {root} {
  ^bb0(%a: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %past = arith.cmpi sle, %j, %i : index
    %age = arith.subi %i, %j : index
    %near = arith.cmpi slt, %age, %window : index
    %keep = arith.andi %past, %near : i1
    %v = arith.select %keep, %a, %low : f32
    linalg.yield %v : f32
  } -> tensor<MxNxf32>
  return %r : tensor<MxNxf32>
}""",
        {"M": 40, "N": 40},
        ranges=lambda s: {"window": (-(2**63), 2**63 - 1)},
        unknown="M N",
        static=[[p.tile(4, 16), p.vectorize(4, 16), p.UNMASK]],
        dynamic=[[p.tile(16, 8), p.ARITH], [p.forall(4, 8), p.vectorize(4, 8), p.UNMASK]],
    ),
    Seed(
        "edge_pad",
        """
func.func @main(%x: tensor<MxNxi32>, %shift: index, %y: tensor<MxQxi32>) -> tensor<MxQxi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %N = tensor.dim %x, %c1 : tensor<MxNxi32>
  %last = arith.subi %N, %c1 : index
  %r = linalg.generic {iterator_types = ["parallel", "parallel"],
      indexing_maps = [affine_map<(i, j) -> (i, j)>]} outs(%y : tensor<MxQxi32>) attrs = {root} {
  ^bb0(%o: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %s = arith.subi %j, %shift : index
    %l = arith.maxsi %s, %c0 : index
    %k = arith.minsi %l, %last : index
    %v = tensor.extract %x[%i, %k] : tensor<MxNxi32>
    linalg.yield %v : i32
  } -> tensor<MxQxi32>
  return %r : tensor<MxQxi32>
}""",
        {"M": 5, "N": 56, "Q": 62},
        ranges=lambda s: {"shift": (-(2**40), 2**40)},
        unknown="M N Q",
        static=[[p.tile(2, 16), p.PEEL]],
        dynamic=[[p.tile(0, 24), p.EXPAND, p.ARITH], [p.threads(2, 4), p.BUFFERIZE, p.LOOPS]],
    ),
    Seed(
        "masked_gather",
        """
func.func @main(%x: memref<Nxf32>, %ids: vector<8xi32>, %n: index, %other: vector<8xf32>)
    -> vector<8xf32> {
  %c0 = arith.constant 0 : index
  %m = vector.create_mask %n : vector<8xi1>
  %r = vector.gather %x[%c0] [%ids], %m, %other
      : memref<Nxf32>, vector<8xi32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
  return %r : vector<8xf32>
}""",
        {"N": 600},
        ranges=lambda s: {"ids": (0, s["N"] - 1), "n": (-(2**40), 2**40)},
        unknown="N",
        static=[[p.LOWER_MASKS]],
        dynamic=[[p.CANONICALIZE], [p.LOWER_MASKS, p.CANONICALIZE]],
    ),
    Seed(
        "gather_rows",
        """
func.func @main(%x: tensor<Nxi16>, %base: index, %ids: vector<2x4xindex>, %m: index, %n: index)
    -> vector<2x4xi16> {
  %other = arith.constant dense<-1> : vector<2x4xi16>
  %mask = vector.create_mask %m, %n : vector<2x4xi1>
  %r = vector.gather %x[%base] [%ids], %mask, %other
      : tensor<Nxi16>, vector<2x4xindex>, vector<2x4xi1>, vector<2x4xi16> into vector<2x4xi16>
  return %r : vector<2x4xi16>
}""",
        {"N": 90},
        ranges=lambda s: {
            "base": (0, s["N"] // 2),
            "ids": (0, (s["N"] - 1) // 2),
            "m": (-(2**40), 2**40),
            "n": (-(2**40), 2**40),
        },
        unknown="N",
        static=[[p.LOWER_GATHER]],
        dynamic=[[p.LOWER_GATHER, p.LOWER_MASKS], [p.BUFFERIZE]],
    ),
]
