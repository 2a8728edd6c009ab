// A trial is one generated case, its reference outputs, and the verdict on a subject for it. It
// points into itself, so it must not be moved.
#ifndef PADCHECK_FUZZ_RUNNER_TRIAL_H
#define PADCHECK_FUZZ_RUNNER_TRIAL_H

#include "check/explain/explain.h"
#include "fuzz/families/coverage.h"
#include "fuzz/runner/draw_pass.h"
#include "fuzz/runner/subjects.h"

typedef struct pc_trial {
  pc_case generated;
  pc_reference reference;
  pc_outcome outcome;
  // Of the failure, if there is one; else of the kernels. For a case that was not judged, `detail`
  // says why.
  pc_verdict verdict;
  bool explains; // Whether wrong values fill `explanation`.
  pc_explanation explanation;
  // Of a shrunk case that is kept large enough to show its cause: the smallest form that fails, by
  // which it is compared with other findings. Else null.
  struct pc_trial *smallest;
  int reruns, failed_reruns; // Of a shrunk case: how often it was run again, and failed.
  pc_classes classes;
  int redraws;               // How many cases the backend declined before this one.
  const char *learned_space; // If the case is from one; it lives as long as the recipe.

  pc_pass_list passes; // Those that rewrote something. None if the kernels failed.
  pc_program *rewritten;
  char *subject_text; // What a rewrite or a command made of the case, if it can be shown.
} pc_trial;

// Zeroed if none is named.
static inline const pc_cause *pc_trial_cause(const pc_trial *trial) {
  static const pc_cause none;
  const pc_causes *causes = &trial->explanation.causes;
  return causes->is_named ? causes->candidates : &none;
}

// Release a trial whatever the status. A zeroed one may be released.
void pc_trial_release(pc_trial *trial);

// Generates a case and runs the reference.
pc_status pc_trial_begin(pc_trial *trial, pc_random *random, const pc_recipe *recipe,
                         pc_diag *diag);
// Case `index` of a campaign, from beginning to end. `first_refusal`, unless it is null, gets why
// the first draw was declined, if it was.
pc_status pc_trial_draw(pc_trial *trial, const pc_subject *subject, const pc_recipe *recipe,
                        uint64_t seed, int64_t index, pc_diag *first_refusal, pc_diag *diag);

// These take a trial whose reference has run.

// Runs the subject; or in its place the passes, if there are any.
pc_status pc_trial_test(pc_trial *trial, const pc_subject *subject, const pc_pass_list *passes,
                        pc_diag *diag);
pc_status pc_trial_kernels(pc_trial *trial, const pc_backend *backend, pc_diag *diag);
// Draws passes, and judges the function after each that changed it.
pc_status pc_trial_rewrites(pc_trial *trial, pc_random *random, pc_diag *diag);

// ---- Many cases in one module, for a subject of the kind PC_SUBJECT_OPT

// Runs a compiler command on a module. With PC_OK there is either `*output`, to be freed; or in
// `trial` a failure or an outcome that holds for the module as a whole.
pc_status pc_run_opt(const pc_subject *subject, const char *module, pc_program **output,
                     pc_trial *trial, pc_diag *diag);
// Judges the function of that name, which went in as `text`.
pc_status pc_trial_judge_output(pc_trial *trial, const pc_program *output, const char *name,
                                const char *text, pc_diag *diag);

#endif
