// A failed trial, saved as a case folder. docs/fuzzing.md describes the files.
#ifndef PADCHECK_FUZZ_FINDING_H
#define PADCHECK_FUZZ_FINDING_H

#include "fuzz/json.h"
#include "fuzz/trial.h"

#define PC_FINDING_FORMAT 1

// What was on trial.
typedef struct pc_subject {
  const char *program; // How to call padcheck in a replay command.
  const char *backend; // One of these three is set.
  const char *opt_command, *exec_command;
} pc_subject;

// Makes a new folder under `out`, whole or not at all. `*finding` gets what finding.json holds,
// also when the folder could not be written.
pc_status pc_save_finding(const char *out, const pc_subject *subject, uint64_t seed, int64_t index,
                          const pc_trial *trial, json_t **finding, pc_diag *diag);

#endif
