#include "padcheck/fuzz.h"

#include "api/report.h"
#include "fuzz/campaign/finding.h"
#include "fuzz/runner/health.h"
#include "fuzz/shrink/shrink.h"
#include "interp/text/printer.h"

#include <inttypes.h>
#include <stdlib.h>

static pc_status choose_recipe(const pc_subject *subject, const pc_fuzz_options *options,
                               pc_recipe *recipe, pc_diag *diag) {
  *recipe = (pc_recipe){.space_text = options->space};
  PC_TRY(pc_parse_families(options->ops, &recipe->families, diag));
  return pc_suit_recipe(subject, recipe, diag);
}

void pc_case_free(pc_case *generated) {
  if (generated)
    pc_case_release(generated);
  free(generated);
}

static pc_status take_case(pc_trial *trial, pc_case **taken, pc_diag *diag) {
  *taken = malloc(sizeof **taken);
  if (!*taken)
    return PC_OUT_OF_MEMORY(diag);
  **taken = trial->generated;
  trial->generated = (pc_case){0};
  return PC_OK;
}

pc_status pc_generate_case(const pc_subject *subject, const pc_fuzz_options *options, int64_t index,
                           pc_case **generated, pc_diag *diag) {
  *generated = NULL;
  pc_recipe recipe;
  pc_trial trial = {0};
  pc_random random = pc_random_for(options->seed, (uint64_t)index);
  pc_status status = choose_recipe(subject, options, &recipe, diag);
  if (status == PC_OK)
    status = pc_trial_begin(&trial, &random, &recipe, diag);
  if (status == PC_OK)
    status = take_case(&trial, generated, diag);
  pc_trial_release(&trial);
  pc_release_recipe(&recipe);
  return status;
}

pc_request pc_case_request(const pc_case *generated) {
  return (pc_request){generated->function, generated->inputs.items, generated->inputs.count,
                      .placement = generated->placement};
}

typedef struct failure {
  const pc_trial *trial;
  pc_finding *finding;
} failure;

static void print_failure(const void *context, FILE *stream) {
  const failure *shown = context;
  pc_function_print(shown->trial->generated.function, PC_CUSTOM_SYNTAX, stream);
  if (shown->finding)
    pc_print_finding(shown->finding, stream);
}

// The failure stands, whatever becomes of shrinking and describing it.
static pc_status report_failure(const pc_subject *subject, const pc_trial *failed,
                                pc_case **smallest, pc_report *report, pc_diag *diag) {
  pc_trial *shrunk;
  pc_status shrinking =
      pc_shrink_trial(&(pc_shrink){subject, .most_runs = pc_usual_shrink_runs(subject->kind)},
                      failed, &shrunk, diag);
  failure shown = {shrunk ? shrunk : failed, pc_new_finding()};
  pc_subject_options named = {subject->kind, .name = subject->name};
  pc_status status =
      pc_describe_finding(shown.finding, &named, shown.trial, shrunk ? failed : NULL, diag);
  if (status == PC_OK && !shrunk && shrinking == PC_OK)
    pc_note_lone_failure(shown.finding, subject);
  json_t *fields = status == PC_OK ? pc_finding_json(shown.finding) : NULL;
  pc_finish_report(&shown.trial->verdict, print_failure, &shown, fields, report, diag);
  if (smallest && shrunk)
    take_case(shrunk, smallest, &(pc_diag){0});
  pc_free_findings(shown.finding);
  pc_trial_free(shrunk);
  return PC_WRONG;
}

static pc_status count_trial(const pc_subject *subject, const pc_trial *trial, pc_case **smallest,
                             pc_report *report, pc_diag *diag) {
  ++*(trial->outcome == PC_JUDGED ? &report->cases : &report->declined);
  report->elements += trial->verdict.elements;
  return trial->verdict.failure ? report_failure(subject, trial, smallest, report, diag) : PC_OK;
}

static pc_status require_evidence(const pc_report *report, const pc_diag *reason, pc_diag *diag) {
  if (report->cases == 0)
    return PC_FAIL(diag, PC_UNSUPPORTED, "no case could be judged: %.900s", reason->message);
  return PC_OK;
}

pc_status pc_shrink_case(const pc_subject *subject, const pc_case *generated, pc_case **smallest,
                         pc_report *report, pc_diag *diag) {
  *report = (pc_report){0};
  *smallest = NULL;
  pc_trial trial = {*generated, .explains = true};
  pc_status status =
      pc_run_reference(generated->function, &generated->inputs, &trial.reference, diag);
  if (status == PC_OK)
    status = pc_trial_test(&trial, subject, NULL, diag);
  if (status == PC_OK)
    status = count_trial(subject, &trial, smallest, report, diag);
  if (status == PC_OK)
    status = require_evidence(report, &trial.verdict.detail, diag);
  trial.generated = (pc_case){0}; // It was only borrowed.
  pc_trial_release(&trial);
  return status;
}

static pc_status run_cases(pc_health *health, int64_t cases, pc_report *report, pc_diag *diag) {
  pc_diag reason = {.message = "no case was asked for"};
  int64_t outcomes[PC_UNREADABLE + 1] = {0};
  for (int64_t index = 0; index < cases; index++) {
    pc_trial trial;
    pc_status status =
        pc_trial_draw(&trial, health->subject, health->recipe, health->seed, index, &reason, diag);
    if (status == PC_OK)
      status = count_trial(health->subject, &trial, NULL, report, diag);
    if (status == PC_OK)
      status = pc_note_case(health, index, &trial, diag);
    outcomes[trial.outcome]++;
    if (trial.outcome == PC_UNCHANGED || trial.outcome == PC_UNREADABLE)
      reason = trial.verdict.detail;
    pc_trial_release(&trial);
    if (status != PC_OK) {
      pc_diag_prefix(diag, "case %" PRId64 " of seed %" PRIu64, index, health->seed);
      return status;
    }
  }
  PC_TRY(pc_check_health(health, diag));
  PC_TRY(require_evidence(report, &reason, diag));
  return pc_require_most_cases(cases, outcomes[PC_REFUSED], outcomes[PC_UNREADABLE], diag);
}

pc_status pc_fuzz_subject(const pc_subject *subject, const pc_fuzz_options *options, int64_t cases,
                          pc_report *report, pc_diag *diag) {
  *report = (pc_report){0};
  pc_recipe recipe;
  pc_health health = {subject, &recipe, .seed = options->seed};
  pc_status status = choose_recipe(subject, options, &recipe, diag);
  if (status == PC_OK)
    status = run_cases(&health, cases, report, diag);
  pc_release_health(&health);
  pc_release_recipe(&recipe);
  return status;
}

pc_status pc_fuzz(const pc_backend *backend, uint64_t seed, int64_t cases, pc_fuzz_report *report,
                  pc_diag *diag) {
  pc_backend named = *backend;
  named.name = backend->name ? backend->name : "the backend";
  pc_subject subject = pc_backend_subject(&named, NULL);
  pc_report whole;
  pc_status status =
      pc_fuzz_subject(&subject, &(pc_fuzz_options){.seed = seed}, cases, &whole, diag);
  *report = (pc_fuzz_report){whole.cases, whole.elements, whole.declined, whole.text};
  free(whole.json);
  return status;
}
