// The case that a libFuzzer input stands for: its bytes make the generator's choices.
#ifndef PADCHECK_FUZZ_RUNNER_SCRIPTED_H
#define PADCHECK_FUZZ_RUNNER_SCRIPTED_H

#include "fuzz/runner/trial.h"

// Begins the trial. `random` is left where the passes are to be drawn from.
static inline pc_status pc_trial_begin_scripted(pc_trial *trial, const uint8_t *bytes,
                                                size_t length, pc_random *random, pc_diag *diag) {
  // Mostly small cases, for the rate.
  static const int64_t sizes[] = {12, 60, 60, 300, 300, 300, 2000, 0};
  *random = (pc_random){.script = bytes, .script_length = length};
  pc_recipe recipe = {PC_ALL_FAMILIES, PC_FOR_KERNELS, .elements = PC_PICK(random, sizes)};
  return pc_trial_begin(trial, random, &recipe, diag);
}

#endif
