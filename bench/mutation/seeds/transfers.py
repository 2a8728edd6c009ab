"""Vector transfers: masked, transposed, broadcast and out of bounds."""

import passes as p
from seed import Seed

ANY = (-(2**40), 2**40)

SEEDS = [
    Seed(
        "masked_read",
        """
func.func @main(%x: memref<MxNxf32>, %i: index, %j: index, %m: index, %n: index, %v: f32)
    -> vector<4x8xf32> {
  %mask = vector.create_mask %m, %n : vector<4x8xi1>
  %r = vector.transfer_read %x[%i, %j], %v, %mask : memref<MxNxf32>, vector<4x8xf32>
  return %r : vector<4x8xf32>
}""",
        {"M": 37, "N": 333},
        ranges=lambda s: {"i": (0, s["M"] + 2), "j": (0, s["N"] + 2), "m": ANY, "n": ANY},
        unknown="M N",
        static=[[p.TO_SCF, p.ARITH]],
        dynamic=[[p.TO_SCF], [p.TO_SCF_UNROLLED, p.LOWER_MASKS]],
    ),
    Seed(
        "masked_write",
        """
func.func @main(%y: memref<MxNxi32>, %v: vector<3x16xi32>, %i: index, %j: index, %m: index,
    %n: index) {
  %mask = vector.create_mask %m, %n : vector<3x16xi1>
  vector.transfer_write %v, %y[%i, %j], %mask : vector<3x16xi32>, memref<MxNxi32>
  return
}""",
        {"M": 19, "N": 410},
        ranges=lambda s: {"i": (0, s["M"] + 2), "j": (0, s["N"] + 2), "m": ANY, "n": ANY},
        unknown="M N",
        static=[[p.TO_SCF_UNROLLED, p.ARITH]],
        dynamic=[[p.TO_SCF, p.ARITH], [p.TO_SCF_UNROLLED, p.LOWER_MASKS]],
    ),
    Seed(
        "transposed_copy",
        """
func.func @main(%x: tensor<MxNxf16>, %y: tensor<PxQxf16>, %i: index, %j: index) -> tensor<PxQxf16> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 1.5 : f16
  %v = vector.transfer_read %x[%i, %j], %pad {permutation_map = affine_map<(a, b) -> (b, a)>}
      : tensor<MxNxf16>, vector<4x6xf16>
  %r = vector.transfer_write %v, %y[%j, %c0] : vector<4x6xf16>, tensor<PxQxf16>
  return %r : tensor<PxQxf16>
}""",
        {"M": 20, "N": 30, "P": 31, "Q": 5},
        ranges=lambda s: {"i": (0, s["M"] + 2), "j": (0, max(s["N"], s["P"]) + 2)},
        unknown="M N P Q",
        static=[[p.LOWER_TRANSFERS, p.TO_SCF_UNROLLED]],
        dynamic=[[p.BUFFERIZE, p.TO_SCF], [p.LOWER_TRANSFERS]],
    ),
    Seed(
        "broadcast_read",
        """
func.func @main(%x: tensor<BxMxNxi8>, %b: index, %i: index, %j: index, %pad: i8)
    -> vector<5x2x4xi8> {
  %v = vector.transfer_read %x[%b, %i, %j], %pad
      {in_bounds = [false, true, false], permutation_map = affine_map<(a, b, c) -> (c, 0, b)>}
      : tensor<BxMxNxi8>, vector<5x2x4xi8>
  return %v : vector<5x2x4xi8>
}""",
        {"B": 3, "M": 14, "N": 27},
        ranges=lambda s: {"b": (0, s["B"] - 1), "i": (0, s["M"] + 2), "j": (0, s["N"] + 2)},
        unknown="B M N",
        static=[[p.LOWER_TRANSFERS, p.TO_SCF_UNROLLED]],
        dynamic=[[p.BUFFERIZE, p.TO_SCF, p.ARITH], [p.LOWER_TRANSFERS]],
    ),
    Seed(
        "axpy_loop",
        """
func.func @main(%x: memref<Nxf32>, %y: memref<Nxf32>, %a: f32) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 16 : index
  %f0 = arith.constant 0.0 : f32
  %n = memref.dim %x, %c0 : memref<Nxf32>
  %s = vector.broadcast %a : f32 to vector<16xf32>
  scf.for %i = %c0 to %n step %step {
    %left = affine.min affine_map<(i)[n] -> (16, n - i)>(%i)[%n]
    %m = vector.create_mask %left : vector<16xi1>
    %u = vector.transfer_read %x[%i], %f0, %m {in_bounds = [true]} : memref<Nxf32>, vector<16xf32>
    %v = vector.transfer_read %y[%i], %f0, %m {in_bounds = [true]} : memref<Nxf32>, vector<16xf32>
    %w = vector.fma %s, %u, %v : vector<16xf32>
    vector.transfer_write %w, %y[%i], %m {in_bounds = [true]} : vector<16xf32>, memref<Nxf32>
  }
  return
}""",
        {"N": 1001},
        unknown="N",
        static=[[p.PEEL, p.LOWER_TRANSFERS]],
        dynamic=[[p.LOWER_TRANSFERS, p.LOWER_MASKS, p.ARITH], [p.unroll(2), p.CANONICALIZE]],
    ),
    Seed(
        "stencil_loop",
        """
func.func @main(%x: memref<MxNxf32>, %y: memref<MxNxf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %f0 = arith.constant 0.0 : f32
  %m = memref.dim %x, %c0 : memref<MxNxf32>
  %n = memref.dim %x, %c1 : memref<MxNxf32>
  scf.for %i = %c0 to %m step %c2 {
    scf.for %j = %c0 to %n step %c8 {
      %k = arith.addi %j, %c1 : index
      %u = vector.transfer_read %x[%i, %j], %f0 : memref<MxNxf32>, vector<2x8xf32>
      %v = vector.transfer_read %x[%i, %k], %f0 : memref<MxNxf32>, vector<2x8xf32>
      %d = arith.subf %v, %u : vector<2x8xf32>
      vector.transfer_write %d, %y[%i, %j] : vector<2x8xf32>, memref<MxNxf32>
    }
  }
  return
}""",
        {"M": 9, "N": 365},
        unknown="M N",
        static=[[p.TO_SCF_UNROLLED, p.HOIST]],
        dynamic=[[p.SPLIT_TRANSFERS, p.ARITH], [p.PEEL, p.TO_SCF_UNROLLED]],
    ),
]
