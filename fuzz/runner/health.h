// Noticing that a subject has stopped working. One that has lost its device or its licence only
// seems to refuse cases. So after refusals it gets a case again that it once took.
#ifndef PADCHECK_FUZZ_RUNNER_HEALTH_H
#define PADCHECK_FUZZ_RUNNER_HEALTH_H

#include "fuzz/runner/trial.h"

typedef struct pc_health {
  const pc_subject *subject;
  const pc_recipe *recipe;
  uint64_t seed;
  // What it last took: a module of cases, from malloc(); or else the case of this number.
  bool has_taken_any;
  char *module;
  int64_t index;
  int64_t refusals; // Since then.
} pc_health;

// Whether so many refusals in a row call for a check.
static inline bool pc_health_check_is_due(int64_t refusals) {
  return refusals >= 4 && (refusals & (refusals - 1)) == 0;
}

// PC_SYSTEM if the subject has stopped working.
pc_status pc_check_health(const pc_health *health, pc_diag *diag);
// Notes what became of a case that was run alone, and checks if that is due.
pc_status pc_note_case(pc_health *health, int64_t index, const pc_trial *trial, pc_diag *diag);
// Takes the text.
void pc_note_module(pc_health *health, char *module);
void pc_release_health(pc_health *health);

// The error for a subject that now gives this `reason` for refusing what it once took.
pc_status pc_fail_as_stopped(const pc_diag *reason, pc_diag *diag);
// An error if over half of the cases were refused, or gave nothing that padcheck can run.
pc_status pc_require_most_cases(int64_t cases, int64_t refused, int64_t unreadable, pc_diag *diag);

#endif
