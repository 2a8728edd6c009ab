// Matrix instructions and barriers at the tensor level, in what IREE really emits.
#include "tests/simt/support.h"

SUITE(tiles);

static const char *dump(const char *name) {
  return file_text(text_of(SOURCE_FOLDER "/tests/simt/dumps/tiles/%s.mlir", name));
}

// PC_WRONG if `text` runs, and its last output is not that of `source`.
static pc_status compare(const char *source, const char *text) {
  pc_program *program = parse_program(source);
  pc_tensors inputs = draw_buffers(main_function(program), 1), actual = {0};
  pc_tensors expected = run_function(main_function(program), NULL, &inputs, NULL);
  pc_status status = run_text(text, &inputs, &actual);
  const pc_tensor *wanted = &expected.items[expected.count - 1];
  for (int64_t i = 0; status == PC_OK && i < pc_tensor_count(wanted); i++) {
    pc_scalar element = pc_tensor_get(&actual.items[actual.count - 1], i);
    if (element.is_undefined || element.bits != pc_tensor_get(wanted, i).bits)
      status = PC_WRONG;
  }
  pc_tensors_release(&inputs);
  pc_tensors_release(&actual);
  pc_tensors_release(&expected);
  pc_program_free(program);
  return status;
}

static pc_status judge_edited(const char *name, const char *from, const char *to) {
  return compare(dump("source"), replaced(dump(name), from, to));
}

Test(tiles, each_stage_agrees_with_the_source) {
  static const char *const names[] = {"packed-sm_80", "lanes-gfx1100", "fused-gfx942",
                                      "stores-sm_80", "buffers-gfx1201"};
  for (size_t i = 0; i < PC_COUNT_OF(names); i++)
    CHECK_OK(compare(dump("source"), dump(names[i])));
}

Test(tiles, a_tile_that_is_stored_the_other_way_is_wrong) {
  CHECK_EQUAL(judge_edited("packed-sm_80", "array<i64: 2, 0, 1>", "array<i64: 2, 1, 0>"), PC_WRONG);
}

Test(tiles, lanes_that_hold_other_elements_than_the_instruction_wants_are_wrong) {
  CHECK_EQUAL(judge_edited("fused-gfx942", "16x16x16_F16>", "16x16x16_F16, col_major = true>"),
              PC_WRONG);
  CHECK_EQUAL(judge_edited("fused-gfx942", "linear_dim_1>, #gpu.thread<linear_dim_0>]",
                           "linear_dim_0>, #gpu.thread<linear_dim_1>]"),
              PC_WRONG);
}

// RDNA3 wants each row of A in lane i and again in lane i + 16.
Test(tiles, lanes_that_must_hold_the_same_elements_may_not_differ) {
  CHECK_EQUAL(judge_edited("lanes-gfx1100", "%20 = iree_codegen.index_hint %19#1",
                           "%own = affine.min affine_map<(d0) -> (d0, 15)>(%arg6)\n"
                           "%20 = iree_codegen.index_hint %own"),
              PC_WRONG);
}

Test(tiles, an_instruction_needs_all_lanes) {
  CHECK_FAILS(judge_edited("lanes-gfx1100", "(%arg6) in (32)", "(%arg6) in (31)"), PC_UNDEFINED,
              "only 31 of the subgroup's 32 lanes");
  CHECK_FAILS(judge_edited("lanes-gfx1100", "{mapping = [#iree_gpu.lane_id<0>]}", ""),
              PC_UNSUPPORTED, "must be in an scf.forall over lanes or threads");
}

// With col_major, lane i has row i % 16 of the result, where it would have that column. A function
// that knows its workgroup size is launched; any other runs its forall in lockstep.
Test(tiles, both_ways_of_running_lanes_transpose_the_result) {
  const char *head = "func.func @main(%a: memref<16x4xf32>, %b: memref<4x16xf32>, "
                     "%c: memref<16x16xf32>)";
  const char *source = text_of("%s { linalg.matmul ins(%%a, %%b : memref<16x4xf32>, "
                               "memref<4x16xf32>) outs(%%c : memref<16x16xf32>) return }",
                               head);
  const char *body =
      "{ scf.forall (%lane) in (64) {\n"
      "%at:2 = affine.delinearize_index %lane into (4, 16) : index, index\n"
      "%n = affine.apply affine_map<(d0) -> (d0 * 4)>(%at#0)\n"
      "%0 = vector.load %a[%at#1, %at#0] : memref<16x4xf32>, vector<1xf32>\n"
      "%1 = vector.load %b[%at#0, %at#1] : memref<4x16xf32>, vector<1xf32>\n"
      "%2 = vector.load %c[%at#1, %n] : memref<16x16xf32>, vector<4xf32>\n"
      "%3 = iree_codegen.inner_tiled ins(%0, %1) outs(%2) <indexing_maps = [affine_map<() -> ()>, "
      "affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = [], "
      "kind = #iree_gpu.mma_layout<MFMA_F32_16x16x4_F32, col_major = true>, "
      "semantics = #iree_gpu.mma_semantics<distributed = true, opaque = false>> "
      ": vector<1xf32>, vector<1xf32> into vector<4xf32>\n"
      "vector.store %3, %c[%at#1, %n] : memref<16x16xf32>, vector<4xf32>\n"
      "} {mapping = [#gpu.thread<linear_dim_0>]} return }";
  static const char *const sizes[] = {
      "", "attributes {translation_info = #iree_codegen.translation_info<pipeline = None "
          "workgroup_size = [64, 1, 1] subgroup_size = 64>}"};
  for (size_t i = 0; i < PC_COUNT_OF(sizes); i++) {
    const char *text = text_of("%s %s %s", head, sizes[i], body);
    pc_program *program = parse_program(text);
    CHECK_EQUAL(main_function(program)->needs_launch, i == 1);
    pc_program_free(program);
    CHECK_OK(compare(source, text));
    CHECK_EQUAL(compare(source, replaced(text, "col_major = true", "col_major = false")), PC_WRONG);
  }
}
