#include "fuzz/trial.h"

#include "fuzz/draw_pass.h"
#include "fuzz/placement.h"
#include "interp/ir/edit.h"

#include <stdlib.h>

enum { MAX_PASSES = 4, MAX_ELEMENTS_TO_REWRITE = 4000 };

pc_status pc_trial_begin(pc_trial *trial, pc_random *random, const pc_recipe *recipe,
                         pc_diag *diag) {
  *trial = (pc_trial){0};
  pc_status status = pc_generate(random, recipe, &trial->generated, diag);
  if (status == PC_OK)
    status = pc_run_reference(trial->generated.function, &trial->generated.inputs,
                              &trial->reference, diag);
  if (status == PC_OK && trial->reference.report.inexact_sums)
    status = PC_FAIL(diag, PC_INVALID, "its sums are not exact");
  if (status != PC_INVALID && status != PC_UNDEFINED)
    return status;
  pc_diag_prefix(diag, "padcheck generated a bad program, which is a bug in padcheck");
  return PC_INVALID;
}

pc_status pc_trial_kernels(pc_trial *trial, const pc_backend *backend, pc_diag *diag) {
  pc_placement placement;
  return pc_judge(&trial->reference, trial->generated.function,
                  pc_place(&placement, backend, trial->generated.placement), &trial->verdict, diag);
}

static void clone_case(void *context) {
  pc_trial *trial = context;
  pc_function_finish(pc_function_clone(trial->rewritten, trial->generated.function));
}

// Applies one pass, and replaces the trial's verdict if the result is wrong.
static pc_status try_pass(pc_trial *trial, const pc_drawn_pass *drawn, pc_diag *diag) {
  pc_function *function = trial->rewritten->functions[0];
  int applied = 0;
  pc_status status = pc_apply_pass(function, drawn->spec, NULL, NULL, &applied, diag);
  if (status == PC_OK && applied == 0)
    return PC_OK;
  size_t used = strlen(trial->passes);
  snprintf(trial->passes + used, sizeof trial->passes - used, "%s--pass=%s", used ? " " : "",
           drawn->spec);
  if (status == PC_INVALID) {
    trial->verdict = (pc_verdict){PC_INVALID_OUTPUT, .detail = *diag};
    return PC_OK;
  }
  PC_TRY(status);
  trial->applied |= 1U << drawn->pass;
  pc_verdict verdict;
  PC_TRY(pc_judge(&trial->reference, function, NULL, &verdict, diag));
  if (!verdict.failure)
    return PC_OK;
  trial->verdict = verdict;
  return pc_program_print(trial->rewritten, PC_CUSTOM_SYNTAX, &trial->subject_text, diag);
}

pc_status pc_trial_rewrites(pc_trial *trial, pc_random *random, pc_diag *diag) {
  // Lowered code is interpreted slice by slice; size adds time there, but no new paths.
  if (trial->verdict.elements > MAX_ELEMENTS_TO_REWRITE ||
      trial->generated.family == PC_FAMILY_TRANSFER)
    return PC_OK;
  PC_TRY(pc_program_create(&trial->rewritten, diag));
  PC_TRY(pc_arena_guard(&trial->rewritten->arena, clone_case, trial, diag));
  pc_drawn_pass drawn;
  for (int remaining = 1 + pc_below(random, MAX_PASSES);
       remaining > 0 && !trial->verdict.failure &&
       pc_draw_pass(random, trial->rewritten->functions[0], &drawn);
       remaining--)
    PC_TRY(try_pass(trial, &drawn, diag));
  return PC_OK;
}

void pc_trial_release(pc_trial *trial) {
  free(trial->subject_text);
  pc_program_free(trial->rewritten);
  pc_reference_release(&trial->reference);
  pc_case_release(&trial->generated);
}
