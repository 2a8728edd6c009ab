#include "fuzz/runner/trial.h"

#include "check/diff/exec.h"
#include "fuzz/runner/placement.h"
#include "interp/verify/verifier.h"

#include <stdlib.h>

enum { MAX_ELEMENTS_TO_REWRITE = 4000, MAX_REDRAWS = 40 };

void pc_trial_release(pc_trial *trial) {
  free(trial->subject_text);
  json_decref(trial->explanation.report);
  json_decref(trial->larger_cause);
  pc_program_free(trial->rewritten);
  pc_reference_release(&trial->reference);
  pc_case_release(&trial->generated);
}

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

// A limit that the subject meets, though the reference did not, leaves the case unjudged.
static pc_status set_aside_at_limit(pc_trial *trial, pc_status status, const pc_diag *diag) {
  if (status != PC_LIMIT)
    return status;
  trial->outcome = PC_UNREADABLE;
  trial->verdict = (pc_verdict){.detail = *diag};
  return PC_OK;
}

pc_status pc_trial_kernels(pc_trial *trial, const pc_backend *backend, pc_diag *diag) {
  pc_observer observer;
  pc_placement placement;
  trial->classes.words[PC_FEATURE_WORD] = pc_features_of(trial->generated.function);
  backend = pc_place(&placement, pc_observe(&observer, backend, &trial->classes),
                     trial->generated.placement);
  pc_verdict *verdict = &trial->verdict;
  pc_status status = pc_judge(&trial->reference, trial->generated.function, backend, verdict, diag);
  if (status != PC_OK)
    return set_aside_at_limit(trial, status, diag);
  if (!verdict->failure &&
      !(pc_entries_reached(&trial->classes) & pc_family_entries(trial->generated.family))) {
    trial->outcome = PC_REFUSED;
    pc_diag_set(&verdict->detail, "%s",
                verdict->report.declined_ops ? verdict->report.declined_reason
                                             : "it has no op for a backend");
  } else if (trial->generated.family == PC_FAMILY_CONV && !backend->pad) {
    // The convolution's kernel did the padding.
    verdict->report.declined_ops = 0;
  }
  return PC_OK;
}

static void clone_case(void *context) {
  pc_trial *trial = context;
  pc_function_finish(pc_function_clone(trial->rewritten, trial->generated.function));
}

static pc_status begin_rewrites(pc_trial *trial, pc_diag *diag) {
  PC_TRY(pc_program_create(&trial->rewritten, diag));
  return pc_arena_guard(&trial->rewritten->arena, clone_case, trial, diag);
}

// Applies one pass, and replaces the trial's verdict if the result is wrong.
static pc_status try_pass(pc_trial *trial, const pc_pass_use *use, pc_diag *diag) {
  pc_function *function = trial->rewritten->functions[0];
  int applied = 0;
  pc_status status = pc_apply_pass(function, pc_format_pass(use).text, NULL, NULL, &applied, diag);
  if (status == PC_OK && applied == 0)
    return PC_OK;
  trial->passes.items[trial->passes.count++] = *use;
  if (status == PC_INVALID) {
    trial->verdict = (pc_verdict){PC_INVALID_OUTPUT, .detail = *diag};
    return PC_OK;
  }
  PC_TRY(status);
  pc_verdict verdict;
  status = pc_judge(&trial->reference, function, NULL, &verdict, diag);
  if (status != PC_OK || !verdict.failure)
    return set_aside_at_limit(trial, status, diag);
  trial->outcome = PC_JUDGED;
  trial->verdict = verdict;
  return pc_program_print(trial->rewritten, PC_CUSTOM_SYNTAX, &trial->subject_text, diag);
}

pc_status pc_trial_rewrites(pc_trial *trial, pc_random *random, pc_diag *diag) {
  // Lowered code is interpreted slice by slice; size adds time there, but no new paths.
  if (pc_tensors_count(&trial->reference.outputs) > MAX_ELEMENTS_TO_REWRITE ||
      trial->generated.family == PC_FAMILY_TRANSFER)
    return PC_OK;
  PC_TRY(begin_rewrites(trial, diag));
  pc_pass_use drawn;
  for (int remaining = 1 + pc_below(random, PC_MAX_PASSES);
       remaining > 0 && !trial->verdict.failure &&
       pc_draw_pass(random, trial->rewritten->functions[0], &drawn);
       remaining--)
    PC_TRY(try_pass(trial, &drawn, diag));
  return PC_OK;
}

static pc_status try_exec(pc_trial *trial, const pc_command *command, pc_diag *diag) {
  pc_status status = pc_judge_exec(command, &trial->reference, &trial->verdict, diag);
  if (status != PC_UNSUPPORTED)
    return set_aside_at_limit(trial, status, diag);
  trial->outcome = PC_REFUSED;
  trial->verdict = (pc_verdict){.detail = *diag};
  return PC_OK;
}

pc_status pc_trial_test(pc_trial *trial, pc_tester *tester, const pc_pass_list *passes,
                        pc_diag *diag) {
  if (tester->subject.backend && !(passes && passes->count))
    return pc_trial_kernels(trial, &tester->backend, diag);
  PC_TRY(pc_classes_of(trial->generated.function, &trial->generated.inputs, &trial->classes, diag));
  if (!passes || !passes->count)
    return (tester->subject.opt_command ? pc_trial_opt : try_exec)(trial, &tester->command, diag);
  PC_TRY(begin_rewrites(trial, diag));
  for (int i = 0; i < passes->count && !trial->verdict.failure; i++)
    PC_TRY(try_pass(trial, &passes->items[i], diag));
  return PC_OK;
}

pc_status pc_trial_draw(pc_trial *trial, pc_tester *tester, const pc_recipe *recipe, uint64_t seed,
                        int64_t index, pc_diag *first_refusal, pc_diag *diag) {
  pc_random random = pc_random_for(seed, (uint64_t)index);
  for (int redraws = 0;; redraws++) {
    PC_TRY(pc_trial_begin(trial, &random, recipe, diag));
    trial->redraws = redraws;
    PC_TRY(pc_trial_test(trial, tester, NULL, diag));
    if (trial->outcome == PC_REFUSED && redraws == 0 && first_refusal)
      *first_refusal = trial->verdict.detail;
    if (trial->outcome != PC_REFUSED || !tester->subject.backend || redraws == MAX_REDRAWS)
      break;
    pc_trial_release(trial);
  }
  bool is_clean = trial->outcome == PC_JUDGED && !trial->verdict.failure;
  return is_clean && tester->tries_rewrites ? pc_trial_rewrites(trial, &random, diag) : PC_OK;
}
