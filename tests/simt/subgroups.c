// What the lanes of a subgroup do together.
#include "tests/simt/support.h"

SUITE(subgroups);

static const char *exchanged(const char *op) {
  return must_run(GRID(1, 8, 4), 8,
                  text_of("%s\n memref.store %%v, %%out[%%t] : memref<8xi32>", op));
}

Test(subgroups, shuffles_and_reductions_stay_in_their_subgroup) {
  CHECK_TEXT(exchanged("%v, %ok = gpu.shuffle xor %ti, %i1, %i4 : i32"), "[1 0 3 2 5 4 7 6]");
  CHECK_TEXT(exchanged("%v, %ok = gpu.shuffle up %ti, %i1, %i4 : i32"), "[? 0 1 2 ? 4 5 6]");
  CHECK_TEXT(exchanged("%v, %ok = gpu.shuffle down %ti, %i1, %i3 : i32"), "[1 2 ? ? 5 6 ? ?]");
  CHECK_TEXT(exchanged("%v, %ok = gpu.shuffle idx %ti, %i2, %i4 : i32"), "[2 2 2 2 6 6 6 6]");
  CHECK_TEXT(exchanged("%v = gpu.subgroup_reduce add %ti : (i32) -> i32"), "[6 6 6 6 22 22 22 22]");
  CHECK_TEXT(exchanged("%v = gpu.subgroup_reduce maxsi %ti cluster(size = 2) : (i32) -> i32"),
             "[1 1 3 3 5 5 7 7]");
  CHECK_TEXT(
      exchanged("%v = gpu.subgroup_reduce add %ti cluster(size = 2, stride = 2) : (i32) -> i32"),
      "[2 4 2 4 10 12 10 12]");
  CHECK_TEXT(exchanged("%odd = arith.trunci %ti : i32 to i1\n"
                       "%v = scf.if %odd -> i32 { %s = gpu.subgroup_reduce add %ti : (i32) -> i32 "
                       "scf.yield %s : i32 }\n"
                       "else { %s, %ok = gpu.shuffle xor %ti, %i1, %i4 : i32 scf.yield %s : i32 }"),
             "[? 4 ? 4 ? 12 ? 12]");
}

// What each lane of a subgroup of 64 gets, when it starts with its own number.
static void check_lanes(const char *op, const char *expected) {
  CHECK_CONTAINS(must_run(GRID(1, 64, 64), 64,
                          text_of("%%old = arith.constant -1 : i32 %%v = %s\n memref.store %%v, "
                                  "%%out[%%t] : memref<64xi32>",
                                  op)),
                 expected);
}

Test(subgroups, amd_moves_values_between_lanes) {
  check_lanes("amdgpu.dpp %old %ti quad_perm([1 : i32, 0 : i32, 3 : i32, 3 : i32]) : i32",
              "[1 0 3 3 5 4 7 7 ");
  check_lanes("amdgpu.dpp %old %ti row_shl(2 : i32) : i32", " 14 15 -1 -1 18 ");
  check_lanes("amdgpu.dpp %old %ti row_shr(2 : i32) bound_ctrl(true) : i32", " 12 13 0 0 16 ");
  check_lanes("amdgpu.dpp %old %ti row_ror(1 : i32) {bank_mask = 13 : i32} : i32",
              "[15 0 1 2 -1 -1 -1 -1 7 ");
  check_lanes("amdgpu.dpp %old %ti row_mirror(unit) : i32", " 1 0 31 30 ");
  check_lanes("amdgpu.dpp %old %ti row_half_mirror : i32", "[7 6 5 4 3 2 1 0 15 ");
  check_lanes("amdgpu.dpp %old %ti row_bcast_15(unit) row_mask(10) : i32", " -1 -1 47 47 ");
  check_lanes("amdgpu.dpp %old %ti row_bcast_31(unit) : i32", " ? ? 31 31 ");
  check_lanes("rocdl.readlane %ti, %i3 : (i32, i32) -> i32", " 3 3]");
  check_lanes("rocdl.permlanex16 %old, %ti, %i2, %old, true, false : i32, i32",
              "[18 16 16 16 16 16 16 16 31 31 31 31 31 31 31 31 2 0 ");
}

Test(subgroups, a_gather_to_shared_memory_lands_in_lane_order) {
  CHECK_TEXT(
      must_run(
          GRID(1, 4, 4), 4,
          "memref.store %ti, %out[%t] : memref<4xi32>\n gpu.barrier\n"
          "%from = arith.subi %c3, %t : index %to = arith.addi %from, %c1 : index\n"
          "amdgpu.gather_to_lds %out[%from], %shared[%to] : i32, memref<4xi32>, memref<8xi32, 3>\n"
          "gpu.barrier\n %at = arith.addi %t, %c4 : index\n"
          "%v = memref.load %shared[%at] : memref<8xi32, 3>\n"
          "memref.store %v, %out[%t] : memref<4xi32>"),
      "[3 2 1 0]");
}

Test(subgroups, a_matrix_instruction_needs_its_whole_subgroup) {
  const char *body =
      "%a = arith.constant 1.0 : f32 %z = arith.constant dense<0.0> : vector<4xf32>\n"
      "%n = arith.constant ACTIVE : index %runs = arith.cmpi ult, %t, %n : index\n"
      "scf.if %runs { %d = amdgpu.mfma 16x16x4 %a * %a + %z : f32, f32, vector<4xf32> }";
  CHECK(run_kernel(GRID(1, 128, 64), 1, replaced(body, "ACTIVE", "64")));
  CHECK_FAULT(GRID(1, 128, 64), 1, replaced(body, "ACTIVE", "65"),
              "only some of the subgroup's 64 lanes");
}

Test(subgroups, a_forall_on_threads_runs_in_step) {
  CHECK_TEXT(must_run(GRID(1, 2, 2), 4,
                      "scf.forall (%i, %j) in (2, 2) {\n"
                      "  %at = affine.apply affine_map<(i, j) -> (i * 2 + j)>(%i, %j)\n"
                      "  memref.store %ti, %shared[%at] : memref<8xi32, 3>\n"
                      "} {mapping = [#gpu.thread<linear_dim_0>, #gpu.thread<linear_dim_1>]}\n"
                      "scf.forall (%i) in (4) {\n"
                      "  %v = memref.load %shared[%i] : memref<8xi32, 3>\n"
                      "  memref.store %v, %out[%i] : memref<4xi32>\n"
                      "} {mapping = [#gpu.thread<x>]}"),
             "[0 0 1 1]");
}
