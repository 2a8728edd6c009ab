// The planted faults as a user would meet them. bench/strength measures all of them.
#include "tests/faults/planting/faults.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(planted);

static json_t *fuzz(int exit_code, const char *ids, const char *backend, int cases) {
  json_t *findings = json_object_get(
      shell_json(exit_code,
                 text_of(FAULTS_VARIABLE "=%s padcheck_planted fuzz --backend='%s' --seed=1 "
                                         "--cases=%d --elements=500 --json",
                         ids, backend, cases)),
      "findings");
  CHECK(json_is_array(findings));
  return findings;
}

Test(planted, every_class_has_three_and_every_vehicle_some) {
  int by_class['M' - 'A' + 1] = {0}, by_vehicle[IN_REWRITE + 1] = {0};
  for (const fault *entry = faults; entry < faults + FAULT_COUNT; entry++) {
    by_class[entry->group - 'A']++;
    by_vehicle[entry->vehicle]++;
  }
  for (int i = 0; i < PC_COUNT_OF(by_class); i++)
    CHECK_THAT(by_class[i] >= 3 || 'A' + i == 'L', "class %c has %d faults", 'A' + i, by_class[i]);
  CHECK(by_vehicle[IN_KERNEL] > 0 && by_vehicle[IN_PLAN] > 0 && by_vehicle[IN_REWRITE] >= 10);
}

Test(planted, with_none_chosen_each_vehicle_is_clean) {
  CHECK_EQUAL(json_array_size(fuzz(0, "", PLANTED_PLUGIN, 400)), 0);
  CHECK_EQUAL(json_array_size(fuzz(0, "", "sim", 200)), 0);
}

Test(planted, a_misspelt_one_is_an_error) {
  CHECK_CONTAINS(shell(2, FAULTS_VARIABLE "=dense padcheck_planted fuzz --cases=1").err,
                 "not in faults.def");
}

static void check_one_entry(const char *id, const char *backend, const char *kind,
                            const char *detail) {
  json_t *findings = fuzz(1, id, backend, 400), *first = json_array_get(findings, 0);
  CHECK_EQUAL(json_array_size(findings), 1);
  CHECK_TEXT(json_text_field(first, "kind"), kind);
  CHECK_CONTAINS(json_text_field(first, "detail"), detail);
  shell(1, text_of("export " FAULTS_VARIABLE "=%s; %s", id, json_text_field(first, "replay")));
  shell(0, json_text_field(first, "replay"));
}

Test(planted, a_crash) { check_one_entry("no_batch_dim", PLANTED_PLUGIN, "crash", "SIGABRT"); }
Test(planted, a_load_that_is_not_used) {
  check_one_entry("load_then_select", PLANTED_PLUGIN, "kernel fault", "a stray access");
}
Test(planted, a_plan) { check_one_entry("slab_dropped", "sim", "kernel fault", "left unwritten"); }
Test(planted, a_rewrite) { check_one_entry("corners_missed", "sim", "wrong value", "undefined"); }

// These two differ only in traits that a right result would not show.
Test(planted, two_faults_in_one_kernel_are_two_entries) {
  CHECK_EQUAL(json_array_size(fuzz(1, "k_perm_inverted,output_perm_inverted", PLANTED_PLUGIN, 400)),
              2);
}

static void check_reduced(const char *id, int64_t at_least) {
  shell(0, "padcheck golden make set big.mlir --cases=1");
  json_t *reduced = shell_json(
      1, text_of(FAULTS_VARIABLE "=%s padcheck reduce set/*/ --backend='" PLANTED_PLUGIN "' --json",
                 id));
  CHECK(json_integer_field(json_object_get(reduced, "original"), "elements") >= at_least);
  CHECK(json_integer_field(reduced, "elements") <= (json_object_get(reduced, "smallest") ? 16 : 4));
}

Test(planted, a_large_im2col_is_reduced) {
  write_file(
      "big.mlir",
      "func.func @main(%image: tensor<1x28x28x32xf16>) -> tensor<1x756x288xf16> {\n"
      "  %pad = arith.constant 1.5 : f16\n"
      "  %empty = tensor.empty() : tensor<1x756x288xf16>\n"
      "  %columns = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 2]\n"
      "    kernel_size = [3, 3] offsets = [0, 0, 0] output_sizes = [[1], [28, 27], [3, 3, 32]]\n"
      "    batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2]\n"
      "    output_perm = [0, 1, 2] input_pad_low = [0, 1, 1, 0] input_pad_high = [0, 1, 2, 0]\n"
      "    pad_value(%pad : f16) ins(%image : tensor<1x28x28x32xf16>)\n"
      "    outs(%empty : tensor<1x756x288xf16>) -> tensor<1x756x288xf16>\n"
      "  return %columns : tensor<1x756x288xf16>\n"
      "}\n");
  check_reduced("sides_swapped", 200000);
}

Test(planted, a_driver_line_is_reduced) {
  shell(0, "padcheck conv 'convfp16 -n 2 -c 16 -H 28 -W 28 -k 16 -y 3 -x 3 -p 1 -q 1 -u 2 -v 1 "
           "-g 2 -F 1' > big.mlir");
  check_reduced("strides_swapped", 10000);
}
