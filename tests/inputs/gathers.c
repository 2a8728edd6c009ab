// IREE's gathers and scatters, whose indices are data.
#include "tests/inputs/support.h"

SCRATCH_SUITE(gathers);

static const char gather[] =
    "func.func @f(%t: tensor<ROWSx?xi8>, %at: tensor<COUNTxi32>, %on: tensor<COUNTxi1>,\n"
    "             %u: tensor<COUNTx?xi8>) -> tensor<COUNTx?xi8> {\n"
    "  INDICES\n"
    "  %r = iree_linalg_ext.gather dimension_map = [0]\n"
    "      ins(%t, %i, %on : tensor<ROWSx?xi8>, tensor<COUNTxi32>, tensor<COUNTxi1>)\n"
    "      outs(%u : tensor<COUNTx?xi8>) -> tensor<COUNTx?xi8>\n"
    "  return %r : tensor<COUNTx?xi8>\n"
    "}\n";

static const char scatter[] =
    "func.func @f(%t: tensor<ROWSx?xi8>, %at: tensor<COUNTxi32>, %u: tensor<COUNTx?xi8>)\n"
    "    -> tensor<ROWSx?xi8> {\n"
    "  INDICES\n"
    "  %r = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true)\n"
    "      ins(%u, %i : tensor<COUNTx?xi8>, tensor<COUNTxi32>) outs(%t : tensor<ROWSx?xi8>) {\n"
    "  ^bb0(%new: i8, %old: i8):\n"
    "    %sum = arith.addi %new, %old : i8\n"
    "    iree_linalg_ext.yield %sum : i8\n"
    "  } -> tensor<ROWSx?xi8>\n"
    "  return %r : tensor<ROWSx?xi8>\n"
    "}\n";

static const char transfer_gather[] =
    "func.func @f(%t: tensor<ROWSx?xi8>, %at: vector<24xindex>, %x: index, %n: index, %pad: i8)\n"
    "    -> vector<24x3xi8> {\n"
    "  INDICES\n"
    "  %0 = arith.constant 0 : index\n"
    "  %on = vector.create_mask %n : vector<3xi1>\n"
    "  %r = iree_vector_ext.transfer_gather %t[%0, %x] [%i : vector<24xindex>], %pad, %on\n"
    "      {indexing_maps = [affine_map<(i, j)[s] -> (s, j)>, affine_map<(i, j)[s] -> (i)>,\n"
    "                        affine_map<(i, j)[s] -> (j)>]}\n"
    "      : tensor<ROWSx?xi8>, vector<24x3xi8>, vector<3xi1>\n"
    "  return %r : vector<24x3xi8>\n"
    "}\n";

static const char transfer_scatter[] =
    "func.func @f(%t: tensor<ROWSx?xi8>, %at: vector<24xindex>, %x: index, %v: vector<24x3xi8>)\n"
    "    -> tensor<ROWSx?xi8> {\n"
    "  INDICES\n"
    "  %0 = arith.constant 0 : index\n"
    "  %r = iree_vector_ext.transfer_scatter %v into %t[%0, %x] [%i : vector<24xindex>]\n"
    "      {indexing_maps = [affine_map<(i, j)[s] -> (s, j)>, affine_map<(i, j)[s] -> (i)>]}\n"
    "      : vector<24x3xi8>, tensor<ROWSx?xi8> -> tensor<ROWSx?xi8>\n"
    "  return %r : tensor<ROWSx?xi8>\n"
    "}\n";

static const char *with_each(const char *text, const char *word, const char *replacement) {
  while (strstr(text, word))
    text = replaced(text, word, replacement);
  return text;
}

// The program, with the indices that `lines` make from %at.
static const char *with_indices(const char *program, const char *lines, const char *type,
                                const char *rows, const char *count) {
  program = with_each(replaced(program, "INDICES", lines), "TYPE", type);
  return with_each(with_each(program, "ROWS", rows), "COUNT", count);
}

// A clamp at the last of 1,000 rows changes nothing, but one at the row before it does.
static void check_indices(const char *program, const char *type) {
  const char *same = "%i = arith.minsi %at, %at : TYPE";
  const char *clamp = "%c = arith.constant dense<999> : TYPE\n  %i = arith.minsi %at, %c : TYPE";
  const char *reference = with_indices(program, same, type, "1000", "24");
  const char *clamped = with_indices(program, clamp, type, "1000", "24");
  json_t *report = diff_texts(0, reference, clamped, "");
  CHECK(json_integer_field(report, "dropped") * 4 < json_integer_field(report, "runs"));
  diff_texts(1, reference, replaced(clamped, "999", "998"), "");

  diff_texts(1, with_indices(program, same, type, "?", "24"),
             with_indices(program, clamp, type, "?", "24"), "");
  reference = with_indices(program, same, type, "?", "?");
  report = diff_texts(0, reference, reference, "");
  CHECK(json_integer_field(report, "dropped") * 4 < json_integer_field(report, "runs"));
}

Test(gathers, a_gather_gets_valid_indices) { check_indices(gather, "tensor<COUNTxi32>"); }
Test(gathers, a_scatter_gets_valid_indices) { check_indices(scatter, "tensor<COUNTxi32>"); }
Test(gathers, a_transfer_gather_gets_valid_indices) {
  check_indices(transfer_gather, "vector<24xindex>");
}
Test(gathers, a_transfer_scatter_gets_valid_indices) {
  check_indices(transfer_scatter, "vector<24xindex>");
}

Test(gathers, a_gather_with_no_active_lane_is_no_evidence) {
  const char *program =
      with_indices(gather, "%i = arith.minsi %at, %at : TYPE", "tensor<4xi32>", "9", "4");
  diff_texts(2, program, program, "--input=9x2xi8 --input=4xi32 --input=4xi1=0");
}

Test(gathers, each_coordinate_covers_its_own_dim) {
  const char *program =
      "func.func @f(%t: tensor<100x4xi8>, %at: tensor<6x2xi32>, %u: tensor<6xi8>)\n"
      "    -> tensor<6xi8> {\n"
      "  %c = arith.constant dense<99> : tensor<6x2xi32>\n"
      "  %i = arith.minsi %at, %c : tensor<6x2xi32>\n"
      "  %r = iree_linalg_ext.gather dimension_map = DIMS\n"
      "      ins(%t, %i : tensor<100x4xi8>, tensor<6x2xi32>)\n"
      "      outs(%u : tensor<6xi8>) -> tensor<6xi8>\n"
      "  return %r : tensor<6xi8>\n"
      "}\n";
  const char *dims[] = {"[0, 1]", "[1, 0]"};
  for (int i = 0; i < PC_COUNT_OF(dims); i++) {
    const char *clamped = replaced(program, "DIMS", dims[i]);
    const char *reference = replaced(clamped, "%t, %i", "%t, %at");
    diff_texts(0, reference, clamped, "");
    diff_texts(1, reference, replaced(clamped, "99", "98"), "");
    diff_texts(0, reference, replaced(clamped, "99", "98"), "--assume='%at < 99'");
  }
}

Test(gathers, indices_are_followed_through_slices_and_linalg_ops) {
  const char *clamped =
      "func.func @f(%t: tensor<100x4xi8>, %all: tensor<9x2xi64>, %u: tensor<6xi8>)\n"
      "    -> tensor<6xi8> {\n"
      "  %s = tensor.extract_slice %all[1, 0] [6, 2] [1, 1] : tensor<9x2xi64> to tensor<6x2xi64>\n"
      "  %e = tensor.empty() : tensor<6x2xi32>\n"
      "  %at = linalg.generic {iterator_types = [\"parallel\", \"parallel\"], indexing_maps =\n"
      "      [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>]}\n"
      "      ins(%s : tensor<6x2xi64>) outs(%e : tensor<6x2xi32>) {\n"
      "  ^bb0(%wide: i64, %old: i32):\n"
      "    %narrow = arith.trunci %wide : i64 to i32\n"
      "    linalg.yield %narrow : i32\n"
      "  } -> tensor<6x2xi32>\n"
      "  %c = arith.constant dense<99> : tensor<6x2xi32>\n"
      "  %i = arith.minsi %at, %c : tensor<6x2xi32>\n"
      "  %r = iree_linalg_ext.gather dimension_map = [0, 1]\n"
      "      ins(%t, %i : tensor<100x4xi8>, tensor<6x2xi32>)\n"
      "      outs(%u : tensor<6xi8>) -> tensor<6xi8>\n"
      "  return %r : tensor<6xi8>\n"
      "}\n";
  const char *reference = replaced(clamped, "%t, %i", "%t, %at");
  diff_texts(0, reference, clamped, "");
  diff_texts(1, reference, replaced(clamped, "99", "98"), "");
}
