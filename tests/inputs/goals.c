// Feasible code is run, dead code is proved dead, and what is neither gives no verdict.
#include "tests/inputs/support.h"

SCRATCH_SUITE(goals);

Test(goals, thresholds_are_solved_for) {
  const char *conditions[] = {
      "m * n - 5001",
      "n - 70000",
      "n - 1, -(n mod 96)",
      "m - n, n - m, m - 41",
      "3 * a + b - 100003, 100003 - 3 * a - b, a - 7, b - 7",
      "a - 4294967301, 4294967301 - a",
      "-a - 2147483649",
      "n mod 1000 - 777, 777 - n mod 1000, m - 2 * (n floordiv 100)",
  };
  for (int i = 0; i < PC_COUNT_OF(conditions); i++) {
    const char *lines = all_hold(conditions[i]);
    diff_texts(1, with_branch(lines, 0), with_branch(lines, 1), "");
    diff_texts(0, with_branch(lines, 1), with_branch(lines, 1), "");
  }
}

Test(goals, dead_branches_need_no_run) {
  const char *conditions[] = {
      "-n - 1",
      "n - m - 1, m - n",
      "(n * 8) mod 4 - 1",
      "a - (a floordiv 16) * 16 - 16",
      "2 * a - 2 * b - 1, 1 - 2 * a + 2 * b",
      "n - (n ceildiv 8) * 8 - 1",
  };
  for (int i = 0; i < PC_COUNT_OF(conditions); i++) {
    const char *lines = all_hold(conditions[i]);
    json_t *report = diff_texts(0, with_branch(lines, 0), with_branch(lines, 1), "");
    CHECK_TEXT(json_dumped_field(report, "not_reached"), "[]");
  }
}

Test(goals, code_that_needs_too_large_an_input_is_not_judged) {
  const char *lines = all_hold("n - 8589934592, m - 1");
  write_file("a.mlir", with_branch(lines, 0));
  write_file("b.mlir", with_branch(lines, 1));
  CHECK_CONTAINS(shell(2, "padcheck diff a.mlir b.mlir").err,
                 "b.mlir:9:8: scf.if: the then region (the inputs would be too large)");
  shell(0, "padcheck diff a.mlir b.mlir --assume='dim(%t, 1) <= 4096'");
}

static const char convolution[] =
    "!t = tensor<?x?x?xf32>\n"
    "func.func @f(%x: !t, %w: !t, %o: !t) -> !t {\n"
    "  %r = linalg.conv_1d_nwc_wcf {strides = dense<3> : tensor<1xi64>,\n"
    "    dilations = dense<2> : tensor<1xi64>} ins(%x, %w : !t, !t) outs(%o : !t) -> !t\n"
    "  return %r : !t\n"
    "}\n";

Test(goals, a_dynamic_window_gets_valid_sizes_on_which_each_attribute_matters) {
  json_t *report = diff_texts(0, convolution, convolution, "");
  CHECK(json_integer_field(report, "dropped") * 8 < json_integer_field(report, "runs"));
  CHECK_TEXT(json_dumped_field(report, "not_reached"), "[]");
  diff_texts(1, convolution, replaced(convolution, "dense<3>", "dense<2>"), "");
  diff_texts(1, convolution, replaced(convolution, "dense<2>", "dense<1>"), "");
}

static const char lookup[] =
    "func.func @f(%table: tensor<300xf32>, %at: tensor<?xi32>, %o: tensor<?xf32>) -> tensor<?xf32> "
    "{\n"
    "  %last = arith.constant 299 : index\n"
    "  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],\n"
    "    iterator_types = [\"parallel\"]} ins(%at : tensor<?xi32>) outs(%o : tensor<?xf32>) {\n"
    "  ^bb0(%e: i32, %out: f32):\n"
    "    %i = arith.index_cast %e : i32 to index\n"
    "    %j = arith.minsi %i, %last : index\n"
    "    %v = tensor.extract %table[%i] : tensor<300xf32>\n"
    "    linalg.yield %v : f32\n"
    "  } -> tensor<?xf32>\n"
    "  return %r : tensor<?xf32>\n"
    "}\n";

Test(goals, indices_in_data_cover_their_range) {
  const char *clamped = replaced(lookup, "%table[%i]", "%table[%j]");
  diff_texts(0, lookup, clamped, "");
  diff_texts(1, lookup, replaced(clamped, "299", "298"), "");
}

static const char argmax[] =
    "func.func @f(%x: tensor<1000xf32>, %m: tensor<f32>, %at: tensor<index>) -> tensor<index> {\n"
    "  %r:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>,\n"
    "    affine_map<(i) -> ()>], iterator_types = [\"reduction\"]}\n"
    "    ins(%x : tensor<1000xf32>) outs(%m, %at : tensor<f32>, tensor<index>) {\n"
    "  ^bb0(%e: f32, %best: f32, %where: index):\n"
    "    %i = linalg.index 0 : index\n"
    "    %j = affine.min affine_map<(i) -> (i, 999)>(%i)\n"
    "    %c = arith.cmpf ogt, %e, %best : f32\n"
    "    %v = arith.select %c, %e, %best : f32\n"
    "    %w = arith.select %c, %j, %where : index\n"
    "    linalg.yield %v, %w : f32, index\n"
    "  } -> (tensor<f32>, tensor<index>)\n"
    "  return %r#1 : tensor<index>\n"
    "}\n";

Test(goals, the_end_of_a_long_row_can_win_a_comparison) {
  diff_texts(1, argmax, replaced(argmax, "999", "900"), "");
}

static const char masked_store[] =
    "func.func @f(%m: memref<4xf32>, %n: index, %v: vector<4xf32>) {\n"
    "  %0 = arith.constant 0 : index\n"
    "  %k = vector.create_mask %n : vector<4xi1>\n"
    "  vector.maskedstore %m[%0], %k, %v : memref<4xf32>, vector<4xi1>, vector<4xf32>\n"
    "  return\n"
    "}\n";

Test(goals, an_untouched_argument_is_no_evidence) {
  json_t *report = diff_texts(0, masked_store, masked_store, "--input=4xf32 --input=1");
  CHECK(json_integer_field(report, "telling") * 4 <= json_integer_field(report, "elements"));
  CHECK_CONTAINS(shell(2, "padcheck diff a.mlir b.mlir --input=4xf32 --input=0").err,
                 "nothing telling was compared");
}

Test(goals, a_fully_masked_result_is_no_evidence) {
  write_file("a.mlir",
             "func.func @f(%t: tensor<4xf32>, %n: index, %pad: f32) -> vector<4xf32> {\n"
             "  %0 = arith.constant 0 : index\n"
             "  %k = vector.create_mask %n : vector<4xi1>\n"
             "  %v = vector.transfer_read %t[%0], %pad, %k : tensor<4xf32>, vector<4xf32>\n"
             "  return %v : vector<4xf32>\n"
             "}\n");
  CHECK_CONTAINS(shell(2, "padcheck diff a.mlir a.mlir --assume='%n <= 0'").err, "no active lane");
  CHECK_CONTAINS(shell(0, "padcheck diff a.mlir a.mlir").out, "reached");
}
