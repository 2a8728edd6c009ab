// Shrinking a failure that is on disk.
#ifndef PADCHECK_FUZZ_CAMPAIGN_REDUCE_H
#define PADCHECK_FUZZ_CAMPAIGN_REDUCE_H

#include "fuzz/campaign/finding.h"

typedef struct pc_reduction {
  const char *path;           // A finding, its finding.json, any case folder, or a libFuzzer input.
  pc_subject_options subject; // With no name, the finding's own.
  int most_runs;              // Below 0 for the usual number.
  uint64_t placement;         // 0 for the finding's own.
  bool has_timeout;           // Else a hang gets the time that its finding had.
  const char *out;            // Null for a folder beside `path`.
  const atomic_bool *interrupt;
  void (*notice)(const char *message);
} pc_reduction;

// Loads a case folder and tests it as pc_trial_test() does, with an explanation. Release the trial
// whatever the status.
pc_status pc_test_saved_case(const char *folder, uint64_t placement, const pc_subject *subject,
                             const pc_pass_list *passes, pc_trial *trial, pc_diag *diag);

// With PC_OK, `*finding` is null if the case does not fail. Otherwise it is the saved result, and
// `*text` is its program. Free both whatever the status.
pc_status pc_reduce(const pc_reduction *reduction, pc_finding **finding, char **text,
                    pc_diag *diag);

#endif
