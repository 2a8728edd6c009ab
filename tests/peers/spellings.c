// MLIR 22 and IREE's later MLIR spell some attributes differently. padcheck reads what either
// prints, and prints what both read.
#include "tests/peers/peers.h"

SCRATCH_SUITE(spellings);

static const char program[] =
    "func.func @f(%m: memref<8xf32>, %i: index, %k: vector<4xi1>, %a: i32, %x: f32) {\n"
    "  %0 = memref.alloca() {alignment = 64} : memref<4xf32>\n"
    "  %1 = vector.load %m[%i] {alignment = 16, nontemporal = true} : memref<8xf32>, "
    "vector<4xf32>\n"
    "  memref.store %x, %m[%i] {nontemporal = true} : memref<8xf32>\n"
    "  vector.maskedstore %m[%i], %k, %1 {alignment = 4} : memref<8xf32>, vector<4xi1>, "
    "vector<4xf32>\n"
    "  %2 = vector.extract_strided_slice %1 {offsets = [1], sizes = [2], strides = [1]}\n"
    "      : vector<4xf32> to vector<2xf32>\n"
    "  %3 = arith.divsi %a, %a exact : i32\n"
    "  %4 = arith.muli %a, %a overflow<nsw, nuw> : i32\n"
    "  %5 = arith.cmpf oeq, %x, %x fastmath<fast> : f32\n"
    "  %6 = affine.linearize_index disjoint [%i, %i] by (2, 3) : index\n"
    "  %7 = affine.linearize_index [%i, %i] by (2, 3) : index\n"
    "  %8 = ub.poison : f32\n"
    "  %9 = memref.assume_alignment %m, 4 : memref<8xf32>\n"
    "  return\n"
    "}\n";

static void check_round_trips(const char *tool) {
  need_tool(tool);
  write_file("in.mlir", program);
  const char *ours = shell(0, "padcheck opt in.mlir").out;
  CHECK_CONTAINS(ours, "overflow<nsw, nuw>");
  CHECK_CONTAINS(ours, "alignment = 64");
  for (int i = 0; i < 4; i++)
    CHECK_TEXT(shell(0, text_of("padcheck opt in.mlir %s | %s %s | padcheck opt -",
                                i & 1 ? "--generic" : "", tool,
                                i & 2 ? "--mlir-print-op-generic" : "--mlir-print-debuginfo"))
                   .out,
               ours);
}

Test(spellings, hints_and_flags_survive_mlir_opt) { check_round_trips("mlir-opt-22"); }
Test(spellings, hints_and_flags_survive_iree_opt) { check_round_trips("iree-opt"); }
