// A failure as it is reported, and the case folder in which it is saved. docs/fuzzing.md describes
// the files.
#ifndef PADCHECK_FUZZ_CAMPAIGN_FINDING_H
#define PADCHECK_FUZZ_CAMPAIGN_FINDING_H

#include "fuzz/runner/trial.h"

#define PC_FINDING_FORMAT 1

typedef struct pc_needs {
  pc_classes known;
  json_t *foreign; // The stored list, if it has a name that this version does not know.
  bool is_listed;
} pc_needs;

// Texts and objects are null where there is none, and live as long as the finding.
typedef struct pc_finding {
  int64_t format;
  // Where a campaign found it (else -1), and how that case was grouped: see grouping.h.
  int64_t seed, index;
  const char *family, *signature;
  pc_needs had;
  const char *likeness; // Under --known, where failures are grouped after shrinking.

  // The saved case, and how it fails.
  pc_failure failure;
  int64_t placement, inputs, elements;
  const char *detail, *passes;
  const char *form; // Its ops and their spelling. Compilers treat each by code of its own.
  pc_needs needs;
  const char *problem, *driver_line; // If it is a problem, or can be put as one.
  json_t *explanation;
  json_t *larger_cause;        // Only in findings of version 0.2, which were shrunk past it.
  json_t *smallest;            // The symptoms of a smaller form that fails, but names no cause.
  json_t *lasting;             // Its lasting symptoms: see symptoms.h.
  const char *changes;         // What a compiler did to the ops.
  struct pc_finding *original; // What it was shrunk from, or null.
  const char *note;            // Why it is not shrunk.
  int64_t runs, failed_runs;   // Of the saved case, if it fails in only some runs; else 0.

  // What failed, unless padcheck's own `passes` did.
  const char *program, *backend, *opt_command, *exec_command, *compile_command;
  double timeout;                  // Of a hang.
  const char *math, *fitting_math; // As --math takes them: what was declared, and what would pass.

  const char *folder, *replay;
  const char *replay_pattern; // See pc_subject_options.
  const char *known_as;       // The known finding that has its cause.
  bool is_unfinished;         // Shrinking or saving it was cut short.
  int64_t failing_cases;      // Above 0 if it is an entry of a summary.

  struct pc_finding *next; // In a list of representatives.
  json_t *stored;          // What it was read from, with the fields that this version lacks.
  json_t *held;            // Owns what the members point to.
  bool lacks_memory;       // Something could not be held.
} pc_finding;

// ---- finding_format.c

// Null if there is no memory.
pc_finding *pc_new_finding(void);
// Frees the findings after it too. Takes null.
void pc_free_findings(pc_finding *finding);
// Takes `*link` out of its list.
pc_finding *pc_unlink_finding(pc_finding **link);
// A copy of `text`, or null for null.
const char *pc_hold_text(pc_finding *finding, const char *text);
// Takes the reference.
json_t *pc_hold_json(pc_finding *finding, json_t *value);

// For both of these, free `*finding` whatever the status.
pc_status pc_read_finding(json_t *object, pc_finding **finding, pc_diag *diag);
pc_status pc_load_finding(const char *path, pc_finding **finding, pc_diag *diag);
// These are null if there is no memory.
json_t *pc_finding_json(const pc_finding *finding);
json_t *pc_need_names(const pc_needs *needs);

// ---- finding.c

pc_classes pc_needs_of_trial(const pc_trial *trial);
// `original` is the trial that `trial` was shrunk from, or null. A null `finding` is a lack of
// memory.
pc_status pc_describe_finding(pc_finding *finding, const pc_subject_options *subject,
                              const pc_trial *trial, const pc_trial *original, pc_diag *diag);
// For a failure that did not come back when shrinking began.
void pc_note_lone_failure(pc_finding *finding, const pc_subject *subject);
// Sets the folder, and the replay commands that go with it.
pc_status pc_place_finding(pc_finding *finding, const char *folder, pc_diag *diag);
// Writes the folder `stem`, whole or not at all, and places the finding there. A folder that is
// there already is kept: it is used if it holds the same finding, and else the name gets a number.
// A file named `mark` goes into a new folder, unless that is null.
pc_status pc_save_finding(pc_finding *finding, const pc_trial *trial, const pc_trial *original,
                          const char *stem, const char *mark, pc_diag *diag);
// The failure, its explanation, and where it is saved.
void pc_print_finding(const pc_finding *finding, FILE *stream);
// The program, unless it is a problem, and then the same for a failure that is not saved.
void pc_print_failure(const pc_subject_options *subject, const pc_trial *trial,
                      const pc_trial *original, FILE *stream);

#endif
