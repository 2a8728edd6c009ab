// vectorize-pad and pad-borders
#include "tests/lower/programs.h"

static text high_pad(const char *region) {
  return pad_function("2x3", "", "low[0, 0] high[1, 2]", region, "3x5");
}

Test(vectorize_pad, the_write_has_its_own_mask) {
  text source = high_pad(YIELD_PAD);
  outcome lowered = expect_rewrite(source.chars, "vectorize-pad=4,8", "");
  expect_count(&lowered, "vector.create_mask", 2);
  expect_count(&lowered, "vector<4x8xi32>", 2);
  expect_count(&lowered, "scf.for", 0);
}

Test(vectorize_pad, the_sizes_default_to_the_shape) {
  text source = high_pad(YIELD_PAD);
  outcome lowered = expect_rewrite(source.chars, "vectorize-pad", "");
  expect_count(&lowered, "vector.create_mask", 1);
  expect_count(&lowered, "vector<3x5xi32>", 2);
}

Test(vectorize_pad, low_padding_is_masked_off) {
  text source =
      pad_function("2x3", ", %v: i32", "low[2, 1] high[1, 0]", "tensor.yield %v : i32", "5x4");
  outcome lowered = expect_rewrite(source.chars, "vectorize-pad=5,6", "-9");
  expect_count(&lowered, "arith.xori", 2);
  expect_count(&lowered, "vector.transfer_read", 1);
}

Test(vectorize_pad, dynamic_extents_may_exceed_the_vector) {
  text source = dynamic_pad_function(YIELD_PAD);
  outcome lowered = expect_rewrite(source.chars, "vectorize-pad=2,4", DYNAMIC_PAD_INPUTS);
  expect_count(&lowered, "scf.for", 2);
  expect_count(&lowered, "tensor.pad", 0);
}

Test(vectorize_pad, refusals) {
  text source = high_pad(YIELD_PAD), by_position = high_pad(YIELD_POSITION);
  text dynamic = dynamic_pad_function(YIELD_PAD);
  expect_refusal(source.chars, "vectorize-pad=4", "1 vector sizes, but the result has rank 2");
  expect_refusal(source.chars, "vectorize-pad=4,4", "size 4 is less than dim 1");
  expect_refusal(source.chars, "vectorize-pad=256,257", "more than 65536 lanes");
  expect_refusal(dynamic.chars, "vectorize-pad", "dim 0 is dynamic");
  expect_refusal(by_position.chars, "vectorize-pad", "depends on the position");
}

Test(pad_borders, only_slabs_with_elements_get_loops) {
  text source = pad_function("2x3", "", "low[2, 0] high[0, 3]", YIELD_PAD, "4x6");
  outcome lowered = expect_rewrite(source.chars, "pad-borders", "");
  expect_count(&lowered, "tensor.insert_slice", 1);
  expect_count(&lowered, "tensor.insert ", 2);
  expect_count(&lowered, "scf.for", 4);
  expect_count(&lowered, "scf.if", 0);
}

Test(pad_borders, the_region_gets_result_positions) {
  text source = dynamic_pad_function(YIELD_POSITION);
  outcome lowered = expect_rewrite(source.chars, "pad-borders", DYNAMIC_PAD_INPUTS);
  expect_count(&lowered, "arith.index_cast", 4);
  expect_count(&lowered, "tensor.pad", 0);
}

Test(pad_borders, a_region_that_may_fail_runs_only_for_padding) {
  text source = pad_function("2x3", ", %n: index, %k: i32", "low[%n, 0] high[0, 0]",
                             "%v = arith.divsi %pad, %k : i32\n tensor.yield %v : i32", "?x3");
  outcome lowered = expect_rewrite(source.chars, "pad-borders", "0 0 | 2 -1");
  expect_count(&lowered, "scf.if", 1);
}

Test(pad_borders, a_crop_may_leave_nothing_of_the_source) {
  text source = pad_function("2x3", "", "low[-3, 1] high[4, -1]", YIELD_PAD, "3x3");
  outcome lowered = expect_rewrite(source.chars, "pad-borders", "");
  expect_count(&lowered, "tensor.insert ", 1);
}

Test(pad_borders, refuses_a_region_with_effects) {
  text source =
      pad_function("2x3", ", %m: memref<i32>", "low[1, 0] high[0, 0]",
                   "linalg.fill ins(%pad : i32) outs(%m : memref<i32>)\n" YIELD_PAD, "3x3");
  expect_refusal(source.chars, "pad-borders", "touches a memref");
}
