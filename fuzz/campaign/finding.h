// A failed trial, saved as a case folder. docs/fuzzing.md describes the files.
#ifndef PADCHECK_FUZZ_CAMPAIGN_FINDING_H
#define PADCHECK_FUZZ_CAMPAIGN_FINDING_H

#include "fuzz/runner/trial.h"

#define PC_FINDING_FORMAT 1

typedef struct pc_finding {
  const pc_subject *subject;
  const pc_trial *trial;
  const pc_trial *original; // What it was shrunk from, or null.
} pc_finding;

// Adds what finding.json says of the trials to `fields`.
pc_status pc_describe_finding(const pc_finding *finding, json_t *fields, pc_diag *diag);
// Sets "folder", and the replay commands that go with it.
pc_status pc_place_finding(json_t *fields, const char *folder, pc_diag *diag);
// Writes the folder `stem`, whole or not at all, and places `fields` there. A folder that is there
// already is kept: it is used if it holds the same finding, and else the name gets a number. A file
// named `mark` goes into a new folder, unless that is null.
pc_status pc_save_finding(const pc_finding *finding, json_t *fields, const char *stem,
                          const char *mark, pc_diag *diag);
// The failure, its explanation, and where it is saved.
void pc_print_finding(const json_t *fields, FILE *stream);

// What a trial's case has that a bug might depend on, as a list of names.
json_t *pc_list_needs(const pc_trial *trial);

#endif
