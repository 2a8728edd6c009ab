#include "fuzz/runner/trial.h"

#include "check/diff/examine.h"
#include "check/diff/opt.h"
#include "fuzz/families/problems.h"
#include "fuzz/runner/decoy.h"
#include "fuzz/runner/learn.h"
#include "interp/verify/verifier.h"

#include <stdlib.h>

enum { MAX_ELEMENTS_TO_REWRITE = 4000, MAX_REDRAWS = 40, REFUSALS_BEFORE_LEARNING = 4 };

void pc_trial_release(pc_trial *trial) {
  free(trial->subject_text);
  json_decref(trial->explanation.report);
  pc_program_free(trial->rewritten);
  pc_reference_release(&trial->reference);
  pc_case_release(&trial->generated);
}

pc_status pc_trial_begin(pc_trial *trial, pc_random *random, const pc_recipe *recipe,
                         pc_diag *diag) {
  *trial = (pc_trial){.reference.math = recipe->math};
  pc_status status = pc_generate(random, recipe, &trial->generated, diag);
  if (status == PC_OK)
    status = pc_run_reference(trial->generated.function, &trial->generated.inputs,
                              &trial->reference, diag);
  if (status == PC_OK && trial->reference.report.inexact_sums &&
      trial->generated.spec->filler.style < PC_FILL_PRECISE)
    status = PC_FAIL(diag, PC_INVALID, "its sums are not exact");
  if (status != PC_INVALID && status != PC_UNDEFINED)
    return status;
  pc_diag_prefix(diag, "padcheck generated a bad program, which is a bug in padcheck");
  return PC_INVALID;
}

// A case that the subject refused, or that padcheck cannot follow to its end, is counted as such.
static pc_status set_aside(pc_trial *trial, pc_status status, pc_outcome outcome,
                           const pc_diag *diag) {
  if (status != PC_UNSUPPORTED && status != PC_LIMIT)
    return status;
  trial->outcome = outcome == PC_JUDGED ? PC_UNREADABLE : outcome;
  trial->verdict = (pc_verdict){.detail = *diag};
  return PC_OK;
}

static pc_status judge(pc_trial *trial, const pc_subject *subject, pc_verdict *verdict,
                       pc_diag *diag) {
  trial->reference.placement = trial->generated.placement;
  trial->explanation.node_classes = pc_family_nodes;
  pc_status status =
      pc_examine(&trial->reference, subject, trial->explains ? &trial->explanation : NULL,
                 &trial->subject_text, verdict, diag);
  return set_aside(trial, status, verdict->outcome, diag);
}

pc_status pc_trial_kernels(pc_trial *trial, const pc_backend *backend, pc_diag *diag) {
  pc_decoy decoy;
  pc_subject plain = pc_backend_subject(backend, NULL);
  pc_classifier classifier;
  pc_add_features(trial->generated.function, &trial->classes);
  pc_subject observed = pc_backend_subject(
      pc_classify(&classifier, pc_add_decoys(&decoy, &plain), &trial->classes), NULL);
  observed.second_run = plain.second_run;
  observed.gets_decoys = false; // They come after the classifier, which must not count them.
  pc_verdict *verdict = &trial->verdict;
  PC_TRY(judge(trial, &observed, verdict, diag));
  if (trial->outcome != PC_JUDGED || pc_entries_reached(&trial->classes) >> PC_ENTRY_solve & 1)
    return PC_OK;
  if (!verdict->failure &&
      !(pc_entries_reached(&trial->classes) & pc_families[trial->generated.family]->entries)) {
    trial->outcome = PC_REFUSED;
    pc_diag_set(&verdict->detail, "%s",
                verdict->report.declined_ops ? verdict->report.declined_reason
                                             : "it has no op for a backend");
  } else if (pc_families[trial->generated.family]->absorbs_pad && !backend->pad) {
    // The op's own kernel did the padding.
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
  pc_subject rewritten = pc_function_subject(function);
  PC_TRY(judge(trial, &rewritten, &verdict, diag));
  if (!verdict.failure)
    return PC_OK;
  trial->outcome = PC_JUDGED;
  trial->verdict = verdict;
  return pc_program_print(trial->rewritten, PC_CUSTOM_SYNTAX, &trial->subject_text, diag);
}

pc_status pc_trial_rewrites(pc_trial *trial, pc_random *random, pc_diag *diag) {
  trial->reference.math = 0; // It was declared for the kernels.
  // Lowered code is interpreted slice by slice; size adds time there, but no new paths.
  if (pc_tensors_count(&trial->reference.outputs) > MAX_ELEMENTS_TO_REWRITE ||
      !pc_families[trial->generated.family]->has_rewrites)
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

pc_status pc_trial_test(pc_trial *trial, const pc_subject *subject, const pc_pass_list *passes,
                        pc_diag *diag) {
  trial->reference.math = passes && passes->count ? 0 : subject->math;
  if (subject->backend && !(passes && passes->count))
    return pc_trial_kernels(trial, subject->backend, diag);
  PC_TRY(pc_classes_of(trial->generated.function, &trial->generated.inputs, &trial->classes, diag));
  if (!passes || !passes->count)
    return judge(trial, subject, &trial->verdict, diag);
  PC_TRY(begin_rewrites(trial, diag));
  for (int i = 0; i < passes->count && !trial->verdict.failure; i++)
    PC_TRY(try_pass(trial, &passes->items[i], diag));
  return PC_OK;
}

pc_status pc_trial_draw(pc_trial *trial, const pc_subject *subject, const pc_recipe *recipe,
                        uint64_t seed, int64_t index, pc_diag *first_refusal, pc_diag *diag) {
  pc_random random = pc_random_for(seed, (uint64_t)index);
  // A command is too slow to ask again.
  bool is_cheap = subject->backend || subject->kind == PC_SUBJECT_CALLBACK;
  const pc_learned *learned = NULL;
  for (int redraws = 0, refused_problems = 0;; redraws++) {
    // A case's first draws never rest on what was learned, so all that the kernel takes can come.
    if (!learned && recipe->learning && refused_problems == REFUSALS_BEFORE_LEARNING) {
      *trial = (pc_trial){0};
      PC_TRY(pc_learn_space(subject, recipe, seed, &learned, diag));
    }
    bool is_learned = learned && learned->recipe.space;
    PC_TRY(pc_trial_begin(trial, &random, is_learned ? &learned->recipe : recipe, diag));
    trial->learned_space = is_learned ? learned->text : NULL;
    trial->redraws = redraws;
    PC_TRY(pc_trial_test(trial, subject, NULL, diag));
    if (trial->outcome == PC_REFUSED && redraws == 0 && first_refusal)
      *first_refusal = trial->verdict.detail;
    if (trial->outcome != PC_REFUSED || !is_cheap || redraws == MAX_REDRAWS)
      break;
    refused_problems += (int)(pc_families_in(recipe->space) >> trial->generated.family & 1);
    pc_trial_release(trial);
  }
  bool is_clean = trial->outcome == PC_JUDGED && !trial->verdict.failure;
  return is_clean && subject->tries_rewrites ? pc_trial_rewrites(trial, &random, diag) : PC_OK;
}

pc_status pc_run_opt(const pc_subject *subject, const char *module, pc_program **output,
                     pc_trial *trial, pc_diag *diag) {
  pc_response response = {0};
  pc_status status = pc_transform_module(subject->state, module, false, output, &response, diag);
  if (status != PC_OK)
    status = pc_judge_status(status, &response, &trial->verdict, diag);
  pc_response_release(&response);
  return set_aside(trial, status, trial->verdict.outcome, diag);
}

pc_status pc_trial_judge_output(pc_trial *trial, const pc_program *output, const char *name,
                                const char *text, pc_diag *diag) {
  pc_transformed function = {output, name, text};
  pc_subject subject = pc_transformed_subject(&function);
  return judge(trial, &subject, &trial->verdict, diag);
}
