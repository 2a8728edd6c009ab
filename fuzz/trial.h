// One generated case on trial: the kernels against the interpreter, then a sequence of rewrites.
#ifndef PADCHECK_FUZZ_TRIAL_H
#define PADCHECK_FUZZ_TRIAL_H

#include "fuzz/generate/generate.h"
#include "fuzz/judge.h"
#include "gpu/lower/passes.h"

typedef struct pc_trial {
  pc_case generated;
  pc_reference reference;
  pc_verdict verdict; // Of the failure, if there is one; else of the kernels.

  char passes[1024]; // What was applied, as "--pass=..." options. Empty if the kernels failed.
  unsigned applied;  // A bit for each pass that rewrote something.
  pc_program *rewritten;
  char *subject_text; // The rewritten program, if it failed and can be shown.
} pc_trial;

// Generates a case and runs the reference. Release the trial afterwards, whatever the status.
pc_status pc_trial_begin(pc_trial *trial, pc_random *random, const pc_recipe *recipe,
                         pc_diag *diag);
pc_status pc_trial_kernels(pc_trial *trial, const pc_backend *backend, pc_diag *diag);
// Judges the function after each pass that changed it.
pc_status pc_trial_rewrites(pc_trial *trial, pc_random *random, pc_diag *diag);
void pc_trial_release(pc_trial *trial);

#endif
