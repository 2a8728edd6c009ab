// Judging sums that round: what passes, what fails, and what cannot be judged.
#include "check/compare/tolerance.h"
#include "tests/support/programs.h"

#include <math.h>

SUITE(bounds);

enum { PASSES, FAILS, UNJUDGED };

static pc_verdict verdict;

// `values` has the inputs, and then the outputs.
static int judge(const char *text, const char *const *values) {
  pc_program *program = parse_program(text);
  const pc_function *function = main_function(program);
  pc_tensors inputs = parse_inputs(function, values), actual = {0};
  CHECK_OK(pc_tensors_grow(&actual, pc_function_output_count(function), &diag));
  pc_reference reference = {0};
  CHECK_OK(pc_run_reference(function, &inputs, &reference, &diag));
  for (int i = 0; i < actual.count; i++)
    CHECK_OK(pc_tensor_parse(values[inputs.count + i], reference.outputs.items[i].view.dtype,
                             &actual.items[i], &diag));
  pc_status status = pc_judge_outputs(&reference, &actual, &verdict, &diag);
  CHECK_THAT(status == PC_OK || status == PC_UNSUPPORTED, "%s", diag.message);
  pc_reference_release(&reference);
  pc_tensors_release(&actual);
  pc_tensors_release(&inputs);
  pc_program_free(program);
  return status != PC_OK ? UNJUDGED : verdict.failure ? FAILS : PASSES;
}
#define JUDGE(text, ...) judge(text, (const char *[]){__VA_ARGS__})

// Each row of %a times %b is %sums, of which `rest` makes %result.
static const char *after_sums(const char *type, const char *rest) {
  return text_of("func.func @main(%%a: tensor<2x?xf32>, %%b: tensor<?xf32>) -> %s {\n"
                 "  %%zeros = arith.constant dense<0.0> : tensor<2xf32>\n"
                 "  %%sums = linalg.matvec ins(%%a, %%b : tensor<2x?xf32>, tensor<?xf32>)\n"
                 "      outs(%%zeros : tensor<2xf32>) -> tensor<2xf32>\n"
                 "  %s\n  return %%result : %s\n}",
                 type, rest, type);
}

static const char *bare_sums(void) {
  return replaced(after_sums("tensor<2xf32>", ""), "%result", "%sums");
}

// The first sum is 2^24 + 2, with a bound of 4 * 2^-23 * 2^24 = 8. The second is exactly 6.
#define ROUNDING "2x3xf32=16777216 1 1 1 2 3", "3xf32=1"

Test(bounds, each_element_has_its_own_bound) {
  CHECK_EQUAL(JUDGE(bare_sums(), ROUNDING, "2xf32=16777218 6"), PASSES);
  CHECK_EQUAL(verdict.within_bound, 0);
  CHECK_EQUAL(JUDGE(bare_sums(), ROUNDING, "2xf32=16777210 6"), PASSES);
  CHECK_EQUAL(JUDGE(bare_sums(), ROUNDING, "2xf32=16777226 6"), PASSES);
  CHECK_EQUAL(verdict.within_bound, 1);
  CHECK_EQUAL(JUDGE(bare_sums(), ROUNDING, "2xf32=16777209 6"), FAILS);
  CHECK_EQUAL(JUDGE(bare_sums(), ROUNDING, "2xf32=16777228 6"), FAILS);
  CHECK_CONTAINS(verdict.detail.message, "16777210 to 16777226");
  CHECK_EQUAL(JUDGE(bare_sums(), ROUNDING, "2xf32=nan 6"), FAILS);
  CHECK_EQUAL(JUDGE(bare_sums(), ROUNDING, "2xf32=16777216 6.0000005"), FAILS);
  CHECK_EQUAL(verdict.first[0], 1);
  CHECK_EQUAL(verdict.mismatches, 1);
}

// Long outputs are judged many elements at a time, which must count and refuse as one does.
Test(bounds, a_long_output_gets_the_verdict_of_its_elements) {
  enum { COUNT = 300 };
  pc_program *program = parse_program(
      "!a = tensor<300x4xf32>\n!b = tensor<4xf32>\n!c = tensor<300xf32>\n"
      "func.func @main(%a: !a, %b: !b, %c: !c) -> !c {\n"
      "  %r = linalg.matvec ins(%a, %b : !a, !b) outs(%c : !c) -> !c\n  return %r : !c\n}");
  pc_tensors inputs = parse_inputs(main_function(program),
                                   (const char *[]){"300x4xf32=0.1", "4xf32=0.7", "300xf32=0"});
  for (int row = 0; row < COUNT; row++)
    for (int i = 4 * row; i < 4 * row + 4; i++)
      ((float *)inputs.items[0].view.data)[i] *= (float)(1 + row);
  pc_reference reference = {0};
  CHECK_OK(pc_run_reference(main_function(program), &inputs, &reference, &diag));
  pc_tensors actual = run_function(main_function(program), NULL, &inputs, NULL);
  float *sums = actual.items[0].view.data, right = sums[COUNT - 2];
  for (int i = 0; i < COUNT; i += 2)
    sums[i] = nextafterf(sums[i], i % 4 ? INFINITY : 0);
  CHECK_OK(pc_judge_outputs(&reference, &actual, &verdict, &diag));
  CHECK(!verdict.failure && verdict.elements == COUNT && verdict.within_bound == COUNT / 2);
  CHECK(verdict.width.error == sums[COUNT - 2] - right);
  pc_allowed last = pc_likely_range(&reference, 0, COUNT - 2);
  double low = pc_float_decode(PC_F32, last.low), high = pc_float_decode(PC_F32, last.high);
  CHECK(verdict.width.widest == fmax(high - right, right - low));
  const float others[] = {(float)low, (float)high, nextafterf((float)low, 0),
                          nextafterf((float)high, INFINITY), NAN};
  for (int i = 0; i < PC_COUNT_OF(others); i++) {
    sums[COUNT - 2] = others[i];
    (void)pc_judge_outputs(&reference, &actual, &verdict, &diag);
    CHECK_EQUAL(verdict.mismatches + verdict.unjudged, i >= 2);
  }
  pc_reference_release(&reference);
  pc_tensors_release(&actual);
  pc_tensors_release(&inputs);
  pc_program_free(program);
}

Test(bounds, only_the_worst_case_explains_it_so_it_is_not_judged) {
  const char *rows = "2x70000xf32=0.1", *column = "70000xf32=0.3";
  CHECK_EQUAL(JUDGE(bare_sums(), rows, column, "2xf32=2101 2099"), PASSES);
  const char *narrow = replaced(bare_sums(), "f32", "bf16");
  CHECK_EQUAL(JUDGE(narrow, "2x200xbf16=0.1", "200xbf16=0.3", "2xbf16=0"), UNJUDGED);
  CHECK_CONTAINS(diag.message, "in practice 5.22 to 6.8");
  CHECK_EQUAL(verdict.suspect, 2);
  CHECK_EQUAL(JUDGE(narrow, "2x200xbf16=0.1", "200xbf16=0.3", "2xbf16=0 1000"), FAILS);
  CHECK_EQUAL(verdict.unjudged, 1);
}

Test(bounds, values_that_are_not_finite_stay_with_their_own_sums) {
  const char *with_nan = "2x2xf32=nan 1 1 2", *with_inf = "2x2xf32=inf 0.1 inf -inf";
  CHECK_EQUAL(JUDGE(bare_sums(), with_nan, "2xf32=1", "2xf32=0xFFC00123 3"), PASSES);
  CHECK_EQUAL(JUDGE(bare_sums(), with_nan, "2xf32=1", "2xf32=1 3"), FAILS);
  CHECK_EQUAL(JUDGE(bare_sums(), with_nan, "2xf32=1", "2xf32=nan 3.0000002"), FAILS);
  CHECK_EQUAL(JUDGE(bare_sums(), with_inf, "2xf32=1", "2xf32=inf 0x7FC00001"), PASSES);
  CHECK_EQUAL(JUDGE(bare_sums(), with_inf, "2xf32=1", "2xf32=nan nan"), FAILS);
  CHECK_EQUAL(JUDGE(bare_sums(), with_inf, "2xf32=1", "2xf32=3e38 nan"), FAILS);
}

Test(bounds, overflow_in_some_order_is_no_failure) {
  const char *rows = "2x3xf32=3e38 3e38 -3e38 3e38 3e38 3e38";
  CHECK_EQUAL(JUDGE(bare_sums(), rows, "3xf32=1", "2xf32=3e38 inf"), PASSES);
  CHECK_EQUAL(JUDGE(bare_sums(), rows, "3xf32=1", "2xf32=inf inf"), UNJUDGED);
  CHECK_EQUAL(JUDGE(bare_sums(), rows, "3xf32=1", "2xf32=-inf inf"), FAILS);
  CHECK_EQUAL(JUDGE(bare_sums(), rows, "3xf32=1", "2xf32=3e38 0"), FAILS);
  CHECK_EQUAL(JUDGE(bare_sums(), "2x2xf32=3e38", "2xf32=2 -2", "2xf32=nan"), UNJUDGED);
}

Test(bounds, the_sign_of_a_zero_is_free_where_the_sum_rounds_or_has_only_zeros) {
  const char *rows = "2x2xf32=0.1 -0.1 0 0";
  CHECK_EQUAL(JUDGE(bare_sums(), rows, "2xf32=0.3", "2xf32=-0 0"), PASSES);
  CHECK_EQUAL(JUDGE(bare_sums(), rows, "2xf32=0.3", "2xf32=0 -0"), PASSES);
  CHECK_EQUAL(JUDGE(bare_sums(), "2x2xf32=1 -1 0 0", "2xf32=3", "2xf32=-0 0"), FAILS);
}

static const char *elementwise(const char *dtype, const char *body) {
  const char *type = text_of("tensor<2x%s>", dtype);
  return after_sums(
      type, text_of("%%empty = tensor.empty() : %s\n"
                    "%%result = linalg.generic {iterator_types = [\"parallel\"],\n"
                    "    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>]}\n"
                    "    ins(%%sums : tensor<2xf32>) outs(%%empty : %s) {\n"
                    "^bb0(%%x: f32, %%out: %s):\n  %s\n  linalg.yield %%y : %s\n} -> %s",
                    type, type, dtype, body, dtype, type));
}

Test(bounds, truncation_allows_a_neighbour_only_near_a_tie) {
  const char *text = elementwise("bf16", "%y = arith.truncf %x : f32 to bf16");
  const char *rows = "2x2xf32=257 1e-6 256.3 0.1";
  CHECK_EQUAL(JUDGE(text, rows, "2xf32=1", "2xbf16=256 256"), PASSES);
  CHECK_EQUAL(JUDGE(text, rows, "2xf32=1", "2xbf16=258 256"), PASSES);
  CHECK_EQUAL(JUDGE(text, rows, "2xf32=1", "2xbf16=258 258"), FAILS);
  CHECK_EQUAL(JUDGE(text, rows, "2xf32=1", "2xbf16=260 256"), FAILS);
}

Test(bounds, the_range_goes_through_bias_scale_and_relu) {
  const char *text = elementwise("f32", "%bias = arith.constant 16777200.0 : f32\n"
                                        "%scale = arith.constant -2.0 : f32\n"
                                        "%zero = arith.constant 0.0 : f32\n"
                                        "%0 = arith.subf %bias, %x : f32\n"
                                        "%1 = arith.mulf %0, %scale : f32\n"
                                        "%2 = arith.cmpf ugt, %1, %zero : f32\n"
                                        "%y = arith.select %2, %1, %zero : f32");
  CHECK_EQUAL(JUDGE(text, ROUNDING, "2xf32=20 0"), PASSES);
  CHECK_EQUAL(JUDGE(text, ROUNDING, "2xf32=52 0"), PASSES);
  CHECK_EQUAL(JUDGE(text, ROUNDING, "2xf32=53 0"), FAILS);
  CHECK_EQUAL(JUDGE(text, ROUNDING, "2xf32=36 -0"), FAILS);
}

Test(bounds, past_other_ops_only_elements_that_no_rounding_reaches_are_judged) {
  const char *bodies[] = {"%y = arith.mulf %x, %x : f32",
                          "%0 = arith.negf %x : f32\n%y = arith.maximumf %0, %x : f32"};
  const char *second[] = {"2xf32=1 36", "2xf32=1 6"};
  for (int i = 0; i < PC_COUNT_OF(bodies); i++) {
    CHECK_EQUAL(JUDGE(elementwise("f32", bodies[i]), ROUNDING, second[i]), UNJUDGED);
    CHECK_CONTAINS(diag.message, "cannot carry an error bound");
    CHECK_EQUAL(JUDGE(elementwise("f32", bodies[i]), ROUNDING, "2xf32=1 7"), FAILS);
  }
}

Test(bounds, padding_beside_a_sum_keeps_its_payload) {
  const char *text = after_sums("tensor<3xf32>", "%nan = arith.constant 0x7FC00055 : f32\n"
                                                 "%result = tensor.pad %sums low[1] high[0] {\n"
                                                 "^bb0(%i: index):\n  tensor.yield %nan : f32\n"
                                                 "} : tensor<2xf32> to tensor<3xf32>");
  const char *rows = "2x3xf32=16777216 1 1 nan 2 3";
  CHECK_EQUAL(JUDGE(text, rows, "3xf32=1", "3xf32=0x7FC00055 16777216 0x7FC00001"), PASSES);
  CHECK_EQUAL(JUDGE(text, rows, "3xf32=1", "3xf32=0x7FC00001 16777216 0x7FC00001"), FAILS);
}

Test(bounds, a_computed_nan_frees_no_element_that_only_moves) {
  const char *text = "func.func @main(%a: tensor<2xf32>, %b: f32) -> tensor<2xf32> {\n"
                     "  %i = arith.constant 0 : index\n"
                     "  %0 = arith.addf %b, %b : f32\n"
                     "  %1 = tensor.insert %0 into %a[%i] : tensor<2xf32>\n"
                     "  return %1 : tensor<2xf32>\n}";
  CHECK_EQUAL(JUDGE(text, "2xf32=0x7FC00055", "nan", "2xf32=0x7FC00001 0x7FC00055"), PASSES);
  CHECK_EQUAL(JUDGE(text, "2xf32=0x7FC00055", "nan", "2xf32=0x7FC00001 0x7FC00001"), FAILS);
  CHECK_EQUAL(JUDGE(text, "2xf32=0x7FC00055", "nan", "2xf32=1 0x7FC00055"), FAILS);
}

Test(bounds, sums_are_followed_through_buffers_views_and_calls) {
  const char *text =
      "func.func @sum(%a: memref<2x3xf32>, %b: memref<3xf32>, %c: memref<?xf32>) {\n"
      "  linalg.matvec ins(%a, %b : memref<2x3xf32>, memref<3xf32>) outs(%c : memref<?xf32>)\n"
      "  return\n}\n"
      "func.func @main(%a: memref<2x3xf32>, %b: memref<3xf32>, %c: memref<2xf32>) {\n"
      "  %view = memref.cast %c : memref<2xf32> to memref<?xf32>\n"
      "  call @sum(%a, %b, %view) : (memref<2x3xf32>, memref<3xf32>, memref<?xf32>) -> ()\n"
      "  return\n}";
  CHECK_EQUAL(JUDGE(text, ROUNDING, "2xf32=0", ROUNDING, "2xf32=16777216 6"), PASSES);
  CHECK_EQUAL(JUDGE(text, ROUNDING, "2xf32=0", ROUNDING, "2xf32=16777200 6"), FAILS);
}

Test(bounds, a_sum_that_steers_a_branch_may_take_either_way) {
  const char *text = after_sums("f32", "%i = arith.constant 0 : index\n"
                                       "%x = tensor.extract %sums[%i] : tensor<2xf32>\n"
                                       "%limit = arith.constant 16777216.0 : f32\n"
                                       "%one = arith.constant 1.0 : f32\n"
                                       "%is_over = arith.cmpf ogt, %x, %limit : f32\n"
                                       "%result = scf.if %is_over -> f32 { scf.yield %one : f32 }\n"
                                       "    else { scf.yield %limit : f32 }");
  CHECK_EQUAL(JUDGE(text, ROUNDING, "1"), PASSES);
  CHECK_EQUAL(JUDGE(text, ROUNDING, "16777216"), PASSES);
  CHECK_EQUAL(JUDGE(text, ROUNDING, "5"), UNJUDGED);
}

Test(bounds, vector_sums_have_the_same_bound) {
  const char *text = "func.func @main(%a: vector<3xf32>) -> f32 {\n"
                     "  %0 = vector.reduction <add>, %a : vector<3xf32> into f32\n"
                     "  return %0 : f32\n}";
  CHECK_EQUAL(JUDGE(text, "3xf32=16777216 1 1", "16777226"), PASSES);
  CHECK_EQUAL(JUDGE(text, "3xf32=16777216 1 1", "16777228"), FAILS);
  // This order is exact, but another is not.
  CHECK_EQUAL(JUDGE(text, "3xf32=16777216 -16777216 0.5", "0"), PASSES);
  CHECK_EQUAL(JUDGE(text, "3xf32=1 2 3", "6.0000005"), FAILS);
  CHECK_EQUAL(JUDGE(replaced(text, "add", "mul"), "3xf32=0.1 0.2 0.3", "0.006"), PASSES);
  CHECK_EQUAL(JUDGE(replaced(text, "add", "mul"), "3xf32=0.1 0.2 0.3", "0.00601"), FAILS);
}

Test(bounds, a_narrower_accumulator_is_a_failure) {
  const char *wide = replaced(bare_sums(), "?xf32", "?xbf16");
  const char *narrow =
      replaced(replaced(after_sums("WIDE", "%result = arith.extf %sums : tensor<2xf32> to WIDE"),
                        "f32", "bf16"),
               "WIDE", "tensor<2xf32>");
  pc_program *before = parse_program(wide), *after = parse_program(narrow);
  pc_tensors inputs =
      parse_inputs(main_function(before), (const char *[]){"2x3xbf16=31", "3xbf16=29"});
  pc_reference reference = {0};
  CHECK_OK(pc_run_reference(main_function(before), &inputs, &reference, &diag));
  pc_subject subject = pc_function_subject(main_function(after));
  CHECK_OK(pc_judge(&reference, &subject, NULL, &verdict, &diag));
  CHECK_EQUAL(verdict.mismatches, 2);
  pc_reference_release(&reference);
  pc_tensors_release(&inputs);
  pc_program_free(before);
  pc_program_free(after);
}

static float toward_zero(double value) {
  float nearest = (float)value;
  return fabsf(nearest) > fabs(value) ? nextafterf(nearest, 0) : nearest;
}

// With terms of one sign truncation never cancels, and these lose almost a whole unit each time.
Test(bounds, an_accumulator_that_truncates_or_flushes_is_not_wrong) {
  float sum = 1, term = 0x1.FCp-24F;
  const char *row = "1";
  for (int i = 1; i < 200; i++) {
    sum = toward_zero((double)sum + term);
    row = text_of("%s %a", row, term);
  }
  const char *rows = text_of("2x200xf32=%s %s", row, row);
  CHECK_EQUAL(JUDGE(bare_sums(), rows, "200xf32=1", text_of("2xf32=%a", sum)), UNJUDGED);
  CHECK_EQUAL(JUDGE(bare_sums(), rows, "200xf32=1", text_of("2xf32=%a", sum - 8 * term)), FAILS);
  CHECK_EQUAL(
      JUDGE(bare_sums(), "2x2xf32=1e-18 1e-20 1e-18 1e-20", "2xf32=1e-18 1e-19", "2xf32=1e-36"),
      PASSES);
}
