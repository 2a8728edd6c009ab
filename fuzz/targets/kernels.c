// libFuzzer target: the input steers the generator, and the kernels on `sim` are held against the
// interpreter.
#include "fuzz/targets/verdict.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static pc_backend sim;
  pc_diag diag;
  pc_random random;
  pc_trial trial;
  pc_status status = pc_trial_begin_scripted(&trial, data, size, &random, &diag);
  if (status == PC_OK && !sim.version)
    status = pc_backend_open("sim", &sim, &diag);
  if (status == PC_OK)
    status = pc_trial_kernels(&trial, &sim, &diag);
  return conclude(&trial, status, &diag);
}
