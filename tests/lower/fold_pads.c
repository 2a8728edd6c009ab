#include "tests/lower/programs.h"

#define OWN_INPUT_PADS "input_pad_low = [1, 0] input_pad_high = [1, 0]"

// A pad to 5x4, then an im2col that has `own_pads` and so `m` rows.
static text pad_then_im2col(const char *from, const char *more_arguments, const char *amounts,
                            const char *region, const char *own_pads, int m) {
  text sizes = format("[%d], [3, 4]", m), to = format("%dx12", m);
  text pad = pad_op("%p", "%x", from, amounts, region, "5x4");
  text im2col = im2col_op(
      (im2col_text){.source = "%p", .sizes = sizes.chars, .pads = own_pads, .to = to.chars});
  text arguments = format("%%x: tensor<%sxi32>%s", from, more_arguments);
  text body = format("%s%s", pad.chars, im2col.chars), type = format("tensor<%sxi32>", to.chars);
  return function_of(arguments.chars, body.chars, type.chars);
}

static text im2col_then_pad(const char *more_arguments, const char *amounts, const char *region,
                            const char *to) {
  text im2col =
      im2col_op((im2col_text){.name = "%c",
                              .offsets = "-1, 0",
                              .pads = "output_pad_low = [1, -2] output_pad_high = [0, 3]"});
  text pad = pad_op("%r", "%c", "3x12", amounts, region, to);
  text arguments = format("%%x: tensor<5x4xi32>%s", more_arguments);
  text body = format("%s%s", im2col.chars, pad.chars), type = format("tensor<%sxi32>", to);
  return function_of(arguments.chars, body.chars, type.chars);
}

Test(fold_pads, input_pads_add_to_those_already_there) {
  text source = pad_then_im2col("2x3", "", "low[2, 0] high[1, 1]", YIELD_PAD, OWN_INPUT_PADS, 5);
  outcome folded = expect_rewrite(source.chars, "fold-pads", "");
  expect_count(&folded, "input_pad_low = [3, 0] input_pad_high = [2, 1]", 1);
  expect_count(&folded, "tensor.pad", 0);
}

Test(fold_pads, an_unpadded_im2col_takes_any_value) {
  const char *regions[] = {"tensor.yield %v : i32",
                           "%n = arith.muli %v, %v : i32\n tensor.yield %n : i32",
                           "%n = arith.constant 9 : i32\n tensor.yield %n : i32"};
  for (int i = 0; i < 3; i++) {
    text source = pad_then_im2col("3x4", ", %v: i32", "low[1, 0] high[1, 0]", regions[i], NULL, 3);
    outcome folded = expect_rewrite(source.chars, "fold-pads", "-5");
    expect_count(&folded, "tensor.pad", 0);
  }
}

Test(fold_pads, equal_constants_need_not_be_one_value) {
  text source =
      pad_then_im2col("3x4", "", "low[1, 0] high[1, 0]",
                      "%n = arith.constant -7 : i32\n tensor.yield %n : i32", OWN_INPUT_PADS, 5);
  outcome folded = expect_rewrite(source.chars, "fold-pads", "");
  expect_count(&folded, "arith.constant", 1);
}

Test(fold_pads, padding_does_not_bring_back_cropped_elements) {
  text source = pad_then_im2col("?x4", ", %l: index, %h: index", "low[%l, 0] high[%h, 0]",
                                YIELD_PAD, OWN_INPUT_PADS, 5);
  outcome folded =
      expect_rewrite(source.chars, "fold-pads", "8x4 -2 -1 | 2x4 1 2 | 4x4 -1 2 | 2x4 -3 6");
  expect_count(&folded, "tensor.extract_slice", 1);
  expect_count(&folded, "tensor.pad", 0);
}

Test(fold_pads, a_crop_alone_needs_no_slice) {
  text source = pad_then_im2col("8x4", "", "low[-2, 0] high[-1, 0]", YIELD_PAD, NULL, 3);
  outcome folded = expect_rewrite(source.chars, "fold-pads", "");
  expect_count(&folded, "input_pad_low = [-2, 0]", 1);
  expect_count(&folded, "tensor.extract_slice", 0);
}

Test(fold_pads, low_output_padding_lowers_the_offsets) {
  text source = im2col_then_pad("", "low[2, 1] high[3, 3]", YIELD_PAD, "8x16");
  outcome folded = expect_rewrite(source.chars, "fold-pads", "");
  expect_count(&folded, "offsets = [-3, -1]", 1);
  expect_count(&folded, "output_pad_low = [3, 1] output_pad_high = [3, 6]", 1);
  expect_count(&folded, "iree_linalg_ext.im2col", 1);
  expect_count(&folded, "tensor.empty", 1);
}

Test(fold_pads, output_amounts_may_be_values_of_either_sign) {
  text source =
      im2col_then_pad(", %l: index, %h: index", "low[%l, %l] high[%h, %h]", YIELD_PAD, "?x?");
  outcome folded = expect_rewrite(source.chars, "fold-pads", "2 1 | -2 1 | 1 -4 | -5 9 | -1 -2");
  expect_count(&folded, "tensor.pad", 0);
}

Test(fold_pads, folds_chains_and_keeps_what_has_other_uses) {
  text inner = pad_op("%q", "%x", "2x4", "low[1, 0] high[0, 0]", YIELD_PAD, "3x4");
  text outer = pad_op("%p", "%q", "3x4", "low[1, 0] high[1, 0]", YIELD_PAD, "5x4");
  text im2col = im2col_op((im2col_text){.name = "%c", .source = "%p"});
  text after = pad_op("%r", "%c", "3x12", "low[1, 0] high[0, 4]", YIELD_PAD, "4x16");
  const char *types = "tensor<3x4xi32>, tensor<3x12xi32>, tensor<4x16xi32>";
  text source = format("func.func @main(%%x: tensor<2x4xi32>) -> (%s) {\n"
                       "%%pad = arith.constant -7 : i32\n%s%s%s%sreturn %%q, %%c, %%r : %s\n}",
                       types, inner.chars, outer.chars, im2col.chars, after.chars, types);
  outcome folded = expect_rewrite(source.chars, "fold-pads", "");
  CHECK_EQUAL(folded.applied, 3);
  expect_count(&folded, "tensor.pad", 1);
  expect_count(&folded, "input_pad_low = [2, 0]", 2);
}

Test(fold_pads, refuses_padding_that_one_value_cannot_give) {
  const char *cases[][2] = {
      {"%n = arith.constant 8 : i32\n tensor.yield %n : i32", "8 and the im2col's -7 differ"},
      {"tensor.yield %k : i32", "not known to be equal"},
      {YIELD_POSITION, "depends on the position"},
      {"%n = arith.divsi %pad, %k : i32\n tensor.yield %n : i32", "an op that may fail"}};
  for (int i = 0; i < 4; i++) {
    text before =
        pad_then_im2col("3x4", ", %k: i32", "low[1, 0] high[1, 0]", cases[i][0], OWN_INPUT_PADS, 5);
    expect_refusal(before.chars, "fold-pads", cases[i][1]);
    text after = im2col_then_pad(", %k: i32", "low[1, 0] high[0, 0]", cases[i][0], "4x12");
    expect_refusal(after.chars, "fold-pads", cases[i][1]);
  }
}

Test(fold_pads, refuses_nofold) {
  text source = pad_then_im2col("3x4", "", "nofold low[1, 0] high[1, 0]", YIELD_PAD, NULL, 3);
  expect_refusal(source.chars, "fold-pads", "nofold");
}

Test(fold_pads, refuses_a_sum_of_pads_past_the_limit) {
  text source =
      pad_then_im2col("3x4", "", "low[1, 0] high[1, 0]", YIELD_PAD,
                      "input_pad_low = [0, 0] input_pad_high = [1152921504606846975, 0]", 3);
  expect_refusal(source.chars, "fold-pads", "past the limit of 2^60");
}
