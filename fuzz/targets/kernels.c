// libFuzzer target: the input steers the generator, and the kernels on `sim` are held against the
// interpreter.
#include "fuzz/trial.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static pc_backend sim;
  pc_diag diag;
  pc_random random = {.script = data, .script_length = size};
  pc_trial trial = {0};
  pc_status status = sim.version ? PC_OK : pc_backend_open("sim", &sim, &diag);
  if (status == PC_OK)
    status = pc_trial_begin(&trial, &random,
                            &(pc_recipe){PC_ALL_FAMILIES, .audience = PC_FOR_KERNELS}, &diag);
  if (status == PC_OK)
    status = pc_trial_kernels(&trial, &sim, &diag);
  if (status != PC_OK || trial.verdict.failure) {
    char *text = NULL;
    fprintf(stderr, "%s\n", status != PC_OK ? diag.message : trial.verdict.detail.message);
    if (status == PC_OK &&
        pc_program_print(trial.generated.program, PC_CUSTOM_SYNTAX, &text, &diag) == PC_OK)
      fputs(text, stderr);
    abort();
  }
  pc_trial_release(&trial);
  return 0;
}
