// Making a failing case smaller for as long as it fails in the same way, and shows its cause.
#ifndef PADCHECK_FUZZ_SHRINK_SHRINK_H
#define PADCHECK_FUZZ_SHRINK_SHRINK_H

#include "fuzz/runner/trial.h"

typedef struct pc_shrink {
  const pc_subject *subject;
  int most_runs;                      // Of the subject. The result does not depend on time.
  bool (*should_stop)(void *context); // May be null.
  void *context;
  const pc_classes *avoided; // No draft that has one of these is run. May be null.
  // Whether a draft that fails with the right signature is turned down even so. May be null.
  bool (*rejects)(const void *context, const pc_trial *draft);
  const void *rejects_context;
} pc_shrink;

// What the subject's speed allows.
int pc_usual_shrink_runs(pc_subject_kind kind);
// How often a case is run to tell whether it fails only sometimes.
int pc_usual_reruns(pc_subject_kind kind);

// `*smallest` gets a new trial that failed as `failed` did, with its explanation; or null if the
// failure did not come back. It borrows from `failed`, whose case need not have a spec.
pc_status pc_shrink_trial(const pc_shrink *shrink, const pc_trial *failed, pc_trial **smallest,
                          pc_diag *diag);
// For such a trial, or null.
void pc_trial_free(pc_trial *trial);

typedef struct pc_signature_text {
  char text[160];
} pc_signature_text;
// What two failures share if they are of one sort: the kind, the pass, and for a crash of a command
// or invalid output its message without numbers.
pc_signature_text pc_failure_signature(pc_subject_kind kind, const pc_trial *trial);
// Appends the words of a message's first line that do not differ from case to case.
void pc_add_plain_words(pc_signature_text *signature, const char *message);

// Whether a failure's candidate causes say anything. With few wrong elements, a report may list
// none because too many fit.
bool pc_tells_causes(const pc_trial *trial);

#endif
