// A campaign's cases through a compiler command. They go in one module, since starting the command
// costs more than transforming a function; a module that fails is halved until one function is
// left.
#include "fuzz/campaign/worker.h"
#include "interp/base/file.h"
#include "interp/text/printer.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_IN_A_MODULE = 1024 };

typedef struct entry {
  int64_t index;
  pc_trial trial;
  char name[32];
  char *text;
} entry;

typedef struct group {
  entry **entries;
  int count;
} group;

static void print_module(const void *context, FILE *stream) {
  const group *cases = context;
  for (int i = 0; i < cases->count; i++)
    fputs(cases->entries[i]->text, stream);
}

static pc_status record(pc_worker *worker, entry *item) {
  pc_trial *trial = &item->trial;
  if (trial->outcome == PC_REFUSED || trial->outcome == PC_UNREADABLE)
    pc_tally_refusal(&worker->tally, item->index, trial->outcome, &trial->verdict.detail);
  if (trial->outcome == PC_JUDGED)
    PC_TRY(pc_classes_of(trial->generated.function, &trial->generated.inputs, &trial->classes,
                         &worker->diag));
  return pc_worker_record(worker, item->index, trial);
}

static bool is_iree_only(const entry *item) {
  return pc_families[item->trial.generated.family]->is_iree_only;
}

static bool has_enough_failures(const pc_worker *worker) {
  return atomic_load(&worker->shared->failures) >= worker->campaign->most_failures;
}

static pc_status run_group(pc_worker *worker, group cases, int *failures);

// `whole` says how the group failed, or that it was refused.
static pc_status trace(pc_worker *worker, group cases, const pc_trial *whole, int *failures) {
  pc_failure failure = whole->verdict.failure;
  // Only IREE's tools know im2col. Asking another about each such case would take all the time.
  if (!failure && is_iree_only(*cases.entries) &&
      strstr(whole->verdict.detail.message, "Dialect `iree_linalg_ext' not found")) {
    for (int i = 0; i < cases.count; i++) {
      cases.entries[i]->trial.outcome = whole->outcome;
      cases.entries[i]->trial.verdict = whole->verdict;
      PC_TRY(record(worker, cases.entries[i]));
    }
    return PC_OK;
  }
  worker->has_split = true;
  int half = cases.count / 2, before = *failures;
  PC_TRY(run_group(worker, (group){cases.entries, half}, failures));
  PC_TRY(run_group(worker, (group){cases.entries + half, cases.count - half}, failures));
  // A large module may just be slow, but a crash must not vanish because no half repeats it.
  if (*failures > before || !failure || failure == PC_HANG || has_enough_failures(worker))
    return PC_OK;
  ++*failures;
  entry *first = *cases.entries;
  first->trial.verdict = whole->verdict;
  pc_diag_prefix(&first->trial.verdict.detail,
                 "only in one module with others of cases %" PRId64 " to %" PRId64, first->index,
                 cases.entries[cases.count - 1]->index);
  return pc_worker_report(worker, first->index, &first->trial);
}

// Takes the text.
static pc_status run_module(pc_worker *worker, group cases, char *module, int *failures) {
  pc_trial whole = {0};
  pc_program *output;
  pc_status status = pc_run_opt(&worker->subject, module, &output, &whole, &worker->diag);
  if (output)
    pc_note_module(&worker->health, module);
  else
    free(module);
  if (status == PC_OK && !output)
    status = trace(worker, cases, &whole, failures);
  for (int i = 0; output && i < cases.count && status == PC_OK && !has_enough_failures(worker);
       i++) {
    entry *item = cases.entries[i];
    status = pc_trial_judge_output(&item->trial, output, item->name, item->text, &worker->diag);
    if (status == PC_OK)
      status = record(worker, item);
  }
  pc_program_free(output);
  pc_trial_release(&whole);
  return status;
}

static pc_status run_group(pc_worker *worker, group cases, int *failures) {
  // Past the campaign's time, only as much is run as it takes to pin a failure on one function.
  if (cases.count == 0 || has_enough_failures(worker) ||
      (*failures > 0 && pc_worker_should_stop(worker)))
    return PC_OK;
  pc_worker_show_life(worker);
  if (cases.count == 1) {
    PC_TRY(pc_trial_test(&(*cases.entries)->trial, &worker->subject, NULL, &worker->diag));
    PC_TRY(pc_note_case(&worker->health, (*cases.entries)->index, &(*cases.entries)->trial,
                        &worker->diag));
    *failures += (*cases.entries)->trial.verdict.failure != PC_NO_FAILURE;
    return record(worker, *cases.entries);
  }
  char *module;
  PC_TRY(pc_capture(print_module, &cases, &module, &worker->diag));
  return run_module(worker, cases, module, failures);
}

static pc_status prepare(pc_worker *worker, int64_t index, entry *item) {
  pc_random random = pc_random_for(worker->campaign->seed, (uint64_t)index);
  item->index = index;
  snprintf(item->name, sizeof item->name, "case%" PRId64, index);
  PC_TRY(pc_trial_begin(&item->trial, &random, &worker->shared->recipe, &worker->diag));
  return pc_function_text(item->trial.generated.function, item->name, &item->text, &worker->diag);
}

static pc_status run_entries(pc_worker *worker, entry *entries, int count) {
  for (int i = 0; i < count; i++)
    PC_TRY(prepare(worker, pc_case_at(worker->campaign, worker->batch.first + i), &entries[i]));
  int failures = 0;
  double started = pc_seconds_now();
  worker->has_split = false;
  for (int iree_only = 0; iree_only < 2; iree_only++) {
    entry *chosen[MOST_IN_A_MODULE];
    group cases = {chosen, 0};
    for (int i = 0; i < count; i++)
      if (is_iree_only(&entries[i]) == iree_only)
        chosen[cases.count++] = &entries[i];
    PC_TRY(run_group(worker, cases, &failures));
  }
  // Modules grow while that pays, and shrink when they are slow or must often be taken apart.
  bool is_smooth = !failures && !worker->has_split && pc_seconds_now() - started < 1;
  worker->batch_size = (int)pc_clamp(is_smooth ? 2 * count : count / 2, 1, MOST_IN_A_MODULE);
  return PC_OK;
}

pc_status pc_run_opt_batch(pc_worker *worker) {
  int count = worker->batch.count;
  entry *entries = calloc((size_t)count, sizeof *entries);
  if (!entries)
    return PC_OUT_OF_MEMORY(&worker->diag);
  pc_status status = run_entries(worker, entries, count);
  for (int i = 0; i < count; i++) {
    pc_trial_release(&entries[i].trial);
    free(entries[i].text);
  }
  free(entries);

  // Cases end out of order, so a batch that a resumed run will repeat counts for nothing.
  pthread_mutex_lock(&worker->shared->lock);
  bool is_cut_short = status != PC_OK || worker->shared->status != PC_OK;
  pthread_mutex_unlock(&worker->shared->lock);
  if (is_cut_short)
    pc_tally_clear(&worker->tally);
  worker->done = is_cut_short ? 0 : count;
  return status;
}
