// padcheck diff
#include "tests/cli/masked_read.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(diff);

static const char *with_promise(void) {
  return replaced(masked_read, "%mask :", "%mask {in_bounds = [true]} :");
}
static const char *with_poison(void) {
  return replaced(masked_read, "arith.constant -1.0", "ub.poison");
}

static json_t *diff(int exit_code, const char *reference, const char *other, const char *options) {
  write_file("a.mlir", reference);
  write_file("b.mlir", other);
  return shell_json(exit_code, text_of("padcheck diff a.mlir b.mlir --json %s", options));
}

Test(diff, one_file_is_held_against_a_backend) {
  json_t *object = shell_json(0, "padcheck diff \"$EXAMPLES/im2col.mlir\" --backend=sim --json");
  CHECK_EQUAL(json_integer_field(object, "mismatches"), 0);
  CHECK_TEXT(json_dumped_field(object, "first"), "null");
  int64_t runs = json_integer_field(object, "runs");
  CHECK(runs > 1);
  CHECK_EQUAL(json_integer_field(object, "elements"), runs * 36);
  CHECK_EQUAL(json_integer_field(object, "backend_ops"), runs);
  CHECK_TEXT(json_text_field(object, "backend"), "sim");
}

Test(diff, a_wrong_value_is_counted_and_placed) {
  json_t *object = diff(1, masked_read, without_mask(), "--input='3xf32=5 6 7' --input=1");
  CHECK_EQUAL(json_integer_field(object, "mismatches"), 2);
  CHECK_TEXT(json_dumped_field(object, "first"), "[1]");
  CHECK_CONTAINS(json_text_field(object, "detail"), "should be -1 (0xbf800000), but is 6");
  CHECK_CONTAINS(json_dumped_field(object, "explanation"), "both are masked off");
}

Test(diff, inputs_that_show_a_difference_are_found_and_can_be_given_again) {
  const json_t *inputs = json_object_get(diff(1, masked_read, without_mask(), ""), "inputs");
  CHECK_EQUAL(json_array_size(inputs), 2);
  diff(1, masked_read, without_mask(),
       text_of("--input='%s' --input='%s'", json_string_value(json_array_get(inputs, 0)),
               json_string_value(json_array_get(inputs, 1))));
  CHECK(json_integer_field(diff(0, masked_read, masked_read, ""), "runs") > 10);
}

Test(diff, bits_are_compared_and_not_values) {
  const char *zero = replaced(masked_read, "-1.0", "0.0");
  const char *nan = replaced(masked_read, "-1.0", "0x7FC00001");
  diff(1, zero, replaced(masked_read, "-1.0", "-0.0"), "");
  diff(1, nan, replaced(masked_read, "-1.0", "0x7FC00002"), "");
  diff(0, nan, nan, "");
}

Test(diff, the_other_file_may_define_more_but_never_less) {
  diff(0, with_poison(), masked_read, "");
  CHECK_CONTAINS(json_text_field(diff(1, masked_read, with_poison(), ""), "detail"),
                 "is an undefined value");
  CHECK(json_integer_field(diff(0, with_promise(), masked_read, ""), "telling") > 0);
  CHECK_TEXT(json_text_field(diff(1, masked_read, with_promise(), ""), "kind"),
             "new undefined behaviour");
  CHECK_TEXT(json_text_field(diff(1, masked_read, replaced(masked_read, "<4x", "<5x"), ""), "kind"),
             "wrong shape");
}

Test(diff, a_memref_that_is_changed_in_place_is_compared) {
  const char *store = "func.func @main(%m: memref<4xi8>, %v: i8) {\n"
                      "  %at = arith.constant 1 : index\n"
                      "  memref.store %v, %m[%at] : memref<4xi8>\n  return\n}\n";
  json_t *object = diff(1, store, replaced(store, "1 :", "2 :"), "--input=4xi8=0 --input=5");
  CHECK_EQUAL(json_integer_field(object, "mismatches"), 2);
}

Test(diff, nothing_compared_is_no_pass) {
  diff(3, with_promise(), masked_read, "--input=1xf32 --input=4");
  CHECK_CONTAINS(
      json_text_field(diff(2, with_poison(), masked_read, "--input=1xf32 --input=0"), "message"),
      "nothing was compared");
  diff(2, masked_read, replaced(masked_read, "vector.create_mask", "mystery.op"), "");
  write_file("plain.mlir", "func.func @main(%a: i8) -> i8 { return %a : i8 }");
  CHECK_CONTAINS(shell(2, "padcheck diff plain.mlir --backend=sim").err, "no op ran on sim");
}

Test(diff, a_sum_that_rounds_is_judged_by_the_bound_of_the_reference) {
  const char *dot = "func.func @main(%a: tensor<2xf32>, %c: tensor<f32>) -> tensor<f32> {\n"
                    "  %0 = linalg.dot ins(%a, %a : tensor<2xf32>, tensor<2xf32>)\n"
                    "      outs(%c : tensor<f32>) -> tensor<f32>\n"
                    "  return %0 : tensor<f32>\n}\n";
  const char *in_order = "func.func @main(%a: tensor<2xf32>, %c: tensor<f32>) -> tensor<f32> {\n"
                         "  %squares = arith.mulf %a, %a : tensor<2xf32>\n"
                         "  %0 = linalg.generic {iterator_types = [\"reduction\"],\n"
                         "      indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}\n"
                         "      ins(%squares : tensor<2xf32>) outs(%c : tensor<f32>) {\n"
                         "  ^bb0(%term: f32, %sum: f32):\n"
                         "    %next = arith.addf %sum, %term : f32\n"
                         "    linalg.yield %next : f32\n"
                         "  } -> tensor<f32>\n"
                         "  return %0 : tensor<f32>\n}\n";
  const char *rounding = "--input=2xf32=1 --input=f32=16777216";
  diff(0, dot, in_order, "");
  diff(1, dot, replaced(in_order, "addf", "subf"), "");
  diff(0, dot, in_order, rounding);
  CHECK_EQUAL(json_integer_field(diff(0, in_order, dot, rounding), "within_bound"), 1);
}

Test(diff, a_nan_that_arithmetic_made_matches_any_nan_and_nothing_else) {
  const char *quotient = "func.func @main(%x: f32) -> f32 {\n"
                         "  %0 = arith.divf %x, %x : f32\n"
                         "  return %0 : f32\n}\n";
  diff(0, quotient, replaced(quotient, "arith.divf %x, %x", "arith.constant 0x7FC12345"),
       "--input=0");
  diff(1, quotient, replaced(quotient, "arith.divf %x, %x", "arith.constant 0x7F800000"),
       "--input=0");
}

Test(diff, chosen_data_has_negative_numbers_and_uses_every_bit) {
  const char *widen = "func.func @main(%x: tensor<8xi8>) -> tensor<8xi32> {\n"
                      "  %0 = arith.extsi %x : tensor<8xi8> to tensor<8xi32>\n"
                      "  return %0 : tensor<8xi32>\n}\n";
  diff(1, widen, replaced(widen, "extsi", "extui"), "");
  const char *same = "func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {\n"
                     "  return %x : tensor<4xf32>\n}\n";
  diff(1, same,
       replaced(same, "return %x",
                "%0 = arith.truncf %x : tensor<4xf32> to tensor<4xf16>\n"
                "%1 = arith.extf %0 : tensor<4xf16> to tensor<4xf32>\nreturn %1"),
       "");
}
