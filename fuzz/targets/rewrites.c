// libFuzzer target: the input steers the generator and chooses passes, and what each pass makes is
// held against the original.
#include "fuzz/targets/verdict.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  pc_diag diag;
  pc_random random;
  pc_trial trial;
  pc_status status = pc_trial_begin_scripted(&trial, data, size, &random, &diag);
  if (status == PC_OK)
    status = pc_trial_rewrites(&trial, &random, &diag);
  return conclude(&trial, status, &diag);
}
