// What bench/tiled_faults.py measures in full, on a fault of each kind and one seed.
#include "tests/support/shell.h"

SCRATCH_SUITE(campaigns);

#define CONV "TILED_FACE=conv"
#define SOLVE "TILED_FACE=solve TILED_MULTIPLES=declare"

static json_t *fuzz(int exit_code, const char *setup, const char *fault, int cases) {
  return shell_json(exit_code, text_of("%s TILED_FAULT=%s padcheck fuzz --backend='%s' --cases=%d "
                                       "--max-failures=1 --shrink=0 --jobs=1 --fresh --json",
                                       setup, fault, TILED_PLUGIN, cases));
}

static void expect_catches(const char *setup, const char *const *faults) {
  for (; *faults; faults++)
    CHECK_EQUAL(json_array_size(json_object_get(fuzz(1, setup, *faults, 2000), "findings")), 1);
}

Test(campaigns, pass_the_kernel_without_a_fault) {
  CHECK_EQUAL(json_integer_field(fuzz(0, CONV, "none", 100), "judged"), 100);
  CHECK_EQUAL(json_integer_field(fuzz(0, SOLVE, "none", 100), "judged"), 100);
}

Test(campaigns, catch_faults_behind_the_conv_entry_point) {
  expect_catches(CONV, (const char *[]){"RAGGED_FILTER_TILE", "TF32", "STALE_TAILS", NULL});
  expect_catches(CONV " TILED_MULTIPLES=decline", (const char *[]){"LAST_WAVE", NULL});
}

Test(campaigns, catch_faults_behind_the_solve_entry_point) {
  expect_catches(SOLVE, (const char *[]){"SPLIT_BIAS", "FILTER_BLOCK_START", "BF16_TIES",
                                         "PADDING_BY_MULTIPLY", "BETA_ZERO", NULL});
}

Test(campaigns, refuse_a_fault_that_does_not_exist) {
  output refused = shell(2, "TILED_FAULT=TYPO padcheck fuzz --backend='" TILED_PLUGIN "'");
  CHECK_CONTAINS(refused.err, "TILED_FAULT cannot be 'TYPO'");
}
