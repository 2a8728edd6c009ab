#include "fuzz/runner/health.h"

#include <inttypes.h>
#include <stdlib.h>

pc_status pc_fail_as_stopped(const pc_diag *reason, pc_diag *diag) {
  return PC_FAIL(diag, PC_SYSTEM,
                 "the subject has stopped working: it now refuses what it took before: %.800s",
                 reason->message);
}

pc_status pc_require_most_cases(int64_t cases, int64_t refused, int64_t unreadable, pc_diag *diag) {
  if (refused + unreadable <= cases / 2)
    return PC_OK;
  return PC_FAIL(diag, PC_UNSUPPORTED, "most cases were %s: %" PRId64 " of %" PRId64,
                 !unreadable ? "refused"
                 : refused   ? "refused or unreadable"
                             : "unreadable",
                 refused + unreadable, cases);
}

pc_status pc_check_health(const pc_health *health, pc_diag *diag) {
  if (!health->has_taken_any || !health->refusals)
    return PC_OK;
  pc_trial trial = {0};
  pc_program *output = NULL;
  pc_status status = health->module
                         ? pc_run_opt(health->subject, health->module, &output, &trial, diag)
                         : pc_trial_draw(&trial, health->subject, health->recipe, health->seed,
                                         health->index, NULL, diag);
  if (status == PC_OK && trial.outcome == PC_REFUSED)
    status = pc_fail_as_stopped(&trial.verdict.detail, diag);
  pc_program_free(output);
  pc_trial_release(&trial);
  return status;
}

void pc_note_module(pc_health *health, char *module) {
  free(health->module);
  health->module = module;
  health->has_taken_any = true;
  health->refusals = 0;
}

pc_status pc_note_case(pc_health *health, int64_t index, const pc_trial *trial, pc_diag *diag) {
  if (trial->outcome == PC_REFUSED)
    return pc_health_check_is_due(++health->refusals) ? pc_check_health(health, diag) : PC_OK;
  if (!trial->verdict.failure) {
    pc_note_module(health, NULL);
    health->index = index;
  }
  return PC_OK;
}

void pc_release_health(pc_health *health) {
  free(health->module);
  health->module = NULL;
}
