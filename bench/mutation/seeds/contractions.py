"""Matrix products."""

import passes as p
from seed import Seed

ZEROS = "0.0 : f32, 0.0 : f32, 0.0 : f32"


def product(op: str, a: str, b: str, c: str) -> str:
    result, give = (f" -> {c}", "%r = ") if c.startswith("tensor") else ("", "")
    return f"""
func.func @main(%a: {a}, %b: {b}, %c: {c}){result} {{
  {give}linalg.{op} {{root}} ins(%a, %b : {a}, {b}) outs(%c : {c}){result}
  return {f"%r : {c}" if give else ""}
}}"""


SEEDS = [
    Seed(
        "matmul",
        product("matmul", "tensor<MxKxf32>", "tensor<KxNxf32>", "tensor<MxNxf32>"),
        {"M": 50, "N": 36, "K": 384},
        summed=("a", "b"),
        unknown="M N K",
        static=[
            [p.tile(16, 16, 128), p.PEEL],
            [p.split_reduction(4)],
            [p.tile(32, 32, 64), p.pad(ZEROS, 32, 32, 64), p.CANONICALIZE],
        ],
        dynamic=[
            [p.tile(64, 128, 512), p.CANONICALIZE],
            [p.tile(4, 8, 4), p.vectorize(4, 8, 4), p.UNMASK],
            [p.forall(32, 48), p.ARITH],
            [p.tile(8, 8, 16), p.pad(ZEROS, 8, 8, 16), p.CANONICALIZE],
        ],
    ),
    Seed(
        "batch_matmul",
        product("batch_matmul", "tensor<BxMxKxf16>", "tensor<BxKxNxf16>", "tensor<BxMxNxf32>"),
        {"B": 2, "M": 33, "N": 20, "K": 320},
        summed=("a", "b"),
        unknown="B M N K",
        static=[
            [p.forall(1, 16, 8), p.CANONICALIZE, p.UNIT_DIMS],
            [p.split_reduction(8)],
            [p.tile(1, 0, 0, 96), p.PEEL, p.BUFFERIZE],
        ],
        dynamic=[
            [p.tile(1, 384, 24, 40), p.ARITH],
            [p.tile(1, 4, 4, 8), p.vectorize(1, 4, 4, 8), p.UNMASK],
            [p.threads(0, 3, 2), p.CANONICALIZE],
            [
                p.tile(1, 16, 8, 8),
                p.pad("0.0 : f16, 0.0 : f16, 0.0 : f32", 1, 16, 8, 8),
                p.CANONICALIZE,
            ],
        ],
    ),
    Seed(
        "matmul_i8",
        product("matmul", "tensor<MxKxi8>", "tensor<KxNxi8>", "tensor<MxNxi32>"),
        {"M": 12, "N": 16, "K": 40},
        unknown="M K",
        static=[[p.tile(4, 8, 2), p.vectorize(), p.CONTRACT, p.OUTER_PRODUCTS, p.HOIST]],
        dynamic=[[p.GENERALIZE, p.BUFFERIZE, p.LOOPS], [p.tile_reduction(0, 0, 8), p.CANONICALIZE]],
    ),
    Seed(
        "matvec_i16",
        product("matvec", "tensor<MxKxi16>", "tensor<Kxi16>", "tensor<Mxi64>"),
        {"M": 24, "K": 400},
        unknown="M K",
        static=[[p.tile(4, 16), p.vectorize(), p.LOWER_REDUCTIONS, p.CANONICALIZE]],
        dynamic=[
            [p.tile(2, 32), p.vectorize(2, 32), p.UNMASK, p.BUFFERIZE],
            [p.tile_reduction(0, 12), p.ARITH],
        ],
    ),
    Seed(
        "matvec_strided",
        product(
            "matvec",
            "memref<MxKxf32, strided<[?, 1], offset: ?>>",
            "memref<Kxf32, strided<[?], offset: ?>>",
            "memref<Mxf32>",
        ),
        {"M": 20, "K": 70},
        summed=("a", "b"),
        unknown="M K",
        static=[[p.tile(8, 32), p.METADATA]],
        dynamic=[[p.tile(4, 16), p.METADATA, p.ARITH], [p.tile(3, 0), p.LOOPS, p.FOLD_VIEWS]],
    ),
    Seed(
        "matmul_strided",
        product(
            "matmul",
            "memref<MxKxf64, strided<[?, ?], offset: ?>>",
            "memref<KxNxf64>",
            "memref<MxNxf64, strided<[?, 1], offset: ?>>",
        ),
        {"M": 18, "N": 10, "K": 21},
        summed=("a", "b"),
        unknown="M N K",
        static=[[p.forall(4, 4), p.METADATA]],
        dynamic=[[p.tile(6, 0, 10), p.METADATA], [p.tile(0, 4), p.LOOPS, p.FOLD_VIEWS, p.ARITH]],
    ),
    Seed(
        "dot",
        product("dot", "tensor<Kxf32>", "tensor<Kxf32>", "tensor<f32>"),
        {"K": 4096},
        summed=("a", "b"),
        unknown="K",
        static=[[p.split_reduction(16)]],
        dynamic=[[p.tile(1024), p.PEEL], [p.tile(16), p.vectorize(16), p.UNMASK]],
    ),
    Seed(
        "vecmat",
        product("vecmat", "tensor<Kxbf16>", "tensor<KxNxbf16>", "tensor<Nxf32>"),
        {"K": 1000, "N": 10},
        summed=("a", "b"),
        unknown="K N",
        static=[[p.tile_reduction(0, 64), p.CANONICALIZE]],
        dynamic=[[p.tile(0, 768), p.PEEL], [p.tile(8, 4), p.vectorize(8, 4), p.TO_SCF]],
    ),
]
