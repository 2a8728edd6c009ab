// A campaign's cases through a compiler command. They go in one module, since starting the command
// costs more than transforming a function; a module that fails is halved until one function is
// left.
#include "fuzz/worker.h"
#include "interp/base/file.h"
#include "interp/ir/printer.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct entry {
  int64_t index;
  pc_trial trial;
  char name[32];
  char *text;
} entry;

typedef struct group {
  entry *entries;
  int count;
} group;

static void print_module(const void *context, FILE *stream) {
  const group *cases = context;
  for (int i = 0; i < cases->count; i++)
    fputs(cases->entries[i].text, stream);
}

static pc_status record_failure(pc_worker *worker, entry *item, pc_failure failure,
                                const pc_diag *detail) {
  item->trial.verdict = (pc_verdict){failure, .detail = *detail};
  return pc_worker_record(worker, item->index, &item->trial);
}

static pc_status set_aside(pc_worker *worker, int64_t *counter, const pc_diag *reason) {
  ++*counter;
  // Without the place, which would make each reason unique.
  const char *after_place = reason->line ? strstr(reason->message, ": ") : NULL;
  pc_worker_note(worker, after_place ? after_place + 2 : reason->message);
  return PC_OK;
}

static pc_status judge_entry(pc_worker *worker, entry *item, const pc_program *output) {
  pc_trial *trial = &item->trial;
  const pc_function *after;
  pc_diag reason;
  pc_status status = pc_program_function(output, item->name, &after, &reason);
  if (status == PC_INVALID)
    return record_failure(worker, item, PC_INVALID_OUTPUT, &reason);
  if (status != PC_OK)
    return set_aside(worker, &worker->tally.unreadable, &reason);

  PC_TRY(pc_function_text(after, item->name, &trial->subject_text, &worker->diag));
  if (strcmp(trial->subject_text, item->text) == 0) {
    worker->tally.unchanged++;
    return PC_OK;
  }
  if (pc_judge(&trial->reference, after, NULL, &trial->verdict, &reason) != PC_OK)
    return set_aside(worker, &worker->tally.unreadable, &reason);
  return pc_worker_record(worker, item->index, trial);
}

static bool is_im2col(const entry *item) {
  return item->trial.generated.family == PC_FAMILY_IM2COL;
}

// Only IREE's tools know im2col. Asking another about each such case would take all the time.
static bool lacks_im2col(group cases, const pc_diag *reason) {
  return is_im2col(cases.entries) && strstr(reason->message, "Dialect `iree_linalg_ext' not found");
}

static pc_status run_group(pc_worker *worker, group cases, int *failures);

// The whole group failed in this way, or with no `failure` was refused.
static pc_status trace(pc_worker *worker, group cases, pc_failure failure, pc_diag *reason,
                       int *failures) {
  if (!failure && (cases.count == 1 || lacks_im2col(cases, reason))) {
    for (int i = 0; i < cases.count; i++)
      set_aside(worker, &worker->tally.refused, reason);
    return PC_OK;
  }
  if (cases.count == 1) {
    ++*failures;
    return record_failure(worker, cases.entries, failure, reason);
  }
  worker->has_split = true;
  int half = cases.count / 2, before = *failures;
  PC_TRY(run_group(worker, (group){cases.entries, half}, failures));
  PC_TRY(run_group(worker, (group){cases.entries + half, cases.count - half}, failures));
  // A large module may just be slow, but a crash must not vanish because no half repeats it.
  if (*failures > before || !failure || failure == PC_HANG || pc_worker_has_enough_findings(worker))
    return PC_OK;
  ++*failures;
  pc_diag_prefix(reason, "only in one module with others of cases %" PRId64 " to %" PRId64,
                 cases.entries[0].index, cases.entries[cases.count - 1].index);
  cases.entries->trial.verdict = (pc_verdict){failure, .detail = *reason};
  return pc_worker_save(worker, cases.entries->index, &cases.entries->trial);
}

static pc_status judge_output(pc_worker *worker, group cases, pc_command_result *result,
                              int *failures) {
  pc_diag reason;
  if (result->failure || result->exit_code != 0) {
    pc_describe_failed_run(&worker->command, result, &reason);
    return trace(worker, cases, result->failure, &reason, failures);
  }
  pc_program *output;
  pc_status status =
      pc_program_parse("<output>", result->output, result->output_length, &output, &reason);
  if (status != PC_OK && status != PC_INVALID && cases.count == 1)
    return set_aside(worker, &worker->tally.unreadable, &reason);
  if (status != PC_OK) {
    if (cases.count == 1)
      cases.entries->trial.subject_text = strdup(result->output);
    return trace(worker, cases, status == PC_INVALID ? PC_INVALID_OUTPUT : PC_NO_FAILURE, &reason,
                 failures);
  }
  for (int i = 0; i < cases.count && status == PC_OK && !pc_worker_has_enough_findings(worker); i++)
    status = judge_entry(worker, &cases.entries[i], output);
  pc_program_free(output);
  return status;
}

static pc_status run_group(pc_worker *worker, group cases, int *failures) {
  // Past the campaign's time, only as much is run as it takes to pin a failure on one function.
  if (pc_worker_has_enough_findings(worker) || (*failures > 0 && pc_worker_should_stop(worker)))
    return PC_OK;
  char *module;
  PC_TRY(pc_capture(print_module, &cases, &module, &worker->diag));
  pc_command_result result;
  pc_status status = pc_run_command(&worker->command, module, NULL, &result, &worker->diag);
  free(module);
  if (status == PC_OK)
    status = judge_output(worker, cases, &result, failures);
  pc_command_result_release(&result);
  return status;
}

static pc_status prepare(pc_worker *worker, int64_t index, entry *item) {
  pc_random random = pc_random_for(worker->campaign->seed, (uint64_t)index);
  item->index = index;
  snprintf(item->name, sizeof item->name, "case%" PRId64, index);
  PC_TRY(pc_trial_begin(&item->trial, &random,
                        &(pc_recipe){worker->campaign->families, .audience = PC_FOR_PASSES},
                        &worker->diag));
  return pc_function_text(item->trial.generated.function, item->name, &item->text, &worker->diag);
}

static int im2cols_last(const void *left, const void *right) {
  const entry *a = left, *b = right;
  return is_im2col(a) != is_im2col(b) ? is_im2col(a) - is_im2col(b)
                                      : (a->index > b->index) - (a->index < b->index);
}

pc_status pc_run_opt_batch(pc_worker *worker, int64_t first, int count) {
  entry *entries = calloc((size_t)count, sizeof *entries);
  if (!entries)
    return PC_OUT_OF_MEMORY(&worker->diag);
  pc_status status = PC_OK;
  for (int i = 0; i < count && status == PC_OK; i++)
    status = prepare(worker, first + i, &entries[i]);
  int failures = 0, others = 0;
  double started = pc_seconds_now();
  worker->has_split = false;
  if (status == PC_OK) {
    qsort(entries, (size_t)count, sizeof *entries, im2cols_last);
    for (int i = 0; i < count; i++) {
      entries[i].trial.reference.inputs = &entries[i].trial.generated.inputs;
      others += !is_im2col(&entries[i]);
    }
  }
  if (status == PC_OK && others > 0)
    status = run_group(worker, (group){entries, others}, &failures);
  if (status == PC_OK && others < count)
    status = run_group(worker, (group){entries + others, count - others}, &failures);

  // Modules grow while that pays, and shrink when they are slow or must often be taken apart.
  enum { MOST_IN_A_MODULE = 1024 };
  bool is_smooth = !failures && !worker->has_split && pc_seconds_now() - started < 1;
  worker->batch_size = (int)pc_clamp(is_smooth ? 2 * count : count / 2, 1, MOST_IN_A_MODULE);
  for (int i = 0; i < count; i++) {
    pc_trial_release(&entries[i].trial);
    free(entries[i].text);
  }
  free(entries);
  return status;
}
