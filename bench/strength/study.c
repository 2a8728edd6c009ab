// What becomes of a failure: how small it gets, and what its reports say.
#include "bench/strength/strength.h"
#include "fuzz/campaign/finding.h"
#include "fuzz/shrink/shrink.h"

static bool lists(const char *words, const char *word) {
  for (size_t length; *words; words += length + (words[length] == ' ')) {
    length = strcspn(words, " ");
    if (length == strlen(word) && strncmp(words, word, length) == 0)
      return true;
  }
  return false;
}

static telling judge_report(const fault *truth, const pc_trial *trial) {
  const json_t *patterns = json_object_get(trial->explanation.report, "pattern");
  const char *cause = pc_trial_cause(trial)->id;
  if (cause)
    return lists(truth->causes, cause) ? THE_CAUSE : WRONG_CAUSE;
  for (size_t i = 0; i < json_array_size(patterns); i++)
    if (lists(truth->regions, pc_json_get_text(json_array_get(patterns, i), "id")))
      return THE_REGION;
  // A plugin whose two runs differ is known to be wrong, but not where.
  return trial->verdict.failure == PC_WRONG_VALUE ||
                 strstr(trial->verdict.detail.message, "two runs gave")
             ? NOTHING
             : AN_ACCESS;
}

static bool passes_without_fault(lab *bench, fault_id id, const pc_trial *shrunk) {
  pc_trial trial = {0};
  pc_diag diag;
  require(pc_case_from_spec(shrunk->generated.spec, &trial.generated, &diag), &diag);
  require(
      pc_run_reference(trial.generated.function, &trial.generated.inputs, &trial.reference, &diag),
      &diag);
  // The scout has kernels of its own, so a plan's case has to pass on the real simulator.
  pc_subject *scout = unplant(bench),
             *subject = faults[id].vehicle == IN_PLAN ? &bench->subjects[id] : scout;
  require(pc_trial_test(&trial, subject, &shrunk->passes, &diag), &diag);
  bool passes = trial.outcome == PC_JUDGED && !trial.verdict.failure;
  pc_trial_release(&trial);
  return passes;
}

static void show(const char *heading, fault_id id, const pc_subject_options *subject,
                 const pc_trial *trial) {
  printf("---- %s, %s\n", faults[id].name, heading);
  pc_print_failure(subject, trial, NULL, stdout);
}

// With no runs to spend, it is the same case with its report.
static pc_trial *shrink(pc_subject *subject, const pc_trial *failed, int most_runs) {
  pc_diag diag;
  pc_trial *smallest;
  require(pc_shrink_trial(&(pc_shrink){subject, .most_runs = most_runs}, failed, &smallest, &diag),
          &diag);
  return smallest;
}

void study(lab *bench, fault_id id, const pc_trial *failed, hit *result) {
  pc_subject *subject = plant(bench, id);
  pc_trial *original = shrink(subject, failed, 0);
  double started = pc_seconds_now();
  pc_trial *shrunk = shrink(subject, failed, pc_usual_shrink_runs(subject->kind));
  result->seconds = pc_seconds_now() - started;
  result->elements = pc_tensors_count(&(shrunk ? shrunk : failed)->reference.outputs);
  result->original = original ? judge_report(&faults[id], original) : NOTHING;
  result->shrunk = shrunk ? judge_report(&faults[id], shrunk) : NOTHING;
  result->is_genuine = shrunk && passes_without_fault(bench, id, shrunk);
  if (bench->is_verbose && original && shrunk) {
    show(result->original == WRONG_CAUSE ? "as drawn: a wrong cause" : "as drawn", id,
         &(pc_subject_options){subject->kind, .name = subject->name}, original);
    show(result->shrunk == WRONG_CAUSE ? "shrunk: a wrong cause" : "shrunk", id,
         &(pc_subject_options){subject->kind, .name = subject->name}, shrunk);
  }
  pc_trial_free(original);
  pc_trial_free(shrunk);
}
