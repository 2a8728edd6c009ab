#include "padcheck/fuzz.h"

#include "fuzz/campaign/finding.h"
#include "fuzz/shrink/shrink.h"
#include "interp/base/file.h"

#include <inttypes.h>

typedef struct failure {
  const pc_subject_options *subject;
  const pc_trial *trial, *original;
} failure;

static void print_failure(const void *context, FILE *stream) {
  const failure *finding = context;
  pc_print_failure(finding->subject, finding->trial, finding->original, stream);
}

static pc_status report_failure(const pc_subject *subject, const pc_trial *failed,
                                pc_fuzz_report *report, pc_diag *diag) {
  pc_trial *smallest;
  // The failure stands, whatever becomes of shrinking and printing it.
  pc_shrink_trial(&(pc_shrink){subject, pc_usual_shrink_runs(subject->kind), NULL, NULL}, failed,
                  &smallest, diag);
  pc_subject_options named = {subject->kind, .name = subject->name};
  failure finding = {&named, smallest ? smallest : failed, smallest ? failed : NULL};
  pc_capture(print_failure, &finding, &report->text, diag);
  *diag = finding.trial->verdict.detail;
  pc_trial_free(smallest);
  return PC_WRONG;
}

pc_status pc_fuzz(const pc_backend *backend, uint64_t seed, int64_t cases, pc_fuzz_report *report,
                  pc_diag *diag) {
  *report = (pc_fuzz_report){0};
  pc_backend named = *backend;
  named.name = backend->name ? backend->name : "the backend";
  pc_subject subject = pc_backend_subject(&named, NULL);
  pc_recipe recipe = {.families = PC_ALL_FAMILIES};
  PC_TRY(pc_suit_recipe(&subject, &recipe, diag));
  pc_diag refusal = {.message = "no case was asked for"};
  for (int64_t index = 0; index < cases; index++) {
    pc_trial trial;
    pc_status status = pc_trial_draw(&trial, &subject, &recipe, seed, index, &refusal, diag);
    if (status == PC_OK) {
      ++*(trial.outcome == PC_JUDGED ? &report->cases : &report->declined);
      report->elements += trial.verdict.elements;
      status = trial.verdict.failure ? report_failure(&subject, &trial, report, diag) : PC_OK;
    }
    pc_trial_release(&trial);
    if (status != PC_OK) {
      pc_diag_prefix(diag, "case %" PRId64 " of seed %" PRIu64, index, seed);
      return status;
    }
  }
  return report->cases
             ? PC_OK
             : PC_FAIL(diag, PC_UNSUPPORTED, "no case could be judged: %.900s", refusal.message);
}
