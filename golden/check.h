// Holding a subject against the results that a golden set has stored.
#ifndef PADCHECK_GOLDEN_CHECK_H
#define PADCHECK_GOLDEN_CHECK_H

#include "check/compare/judge.h"
#include "check/support/json.h"

typedef enum pc_golden_outcome {
  PC_GOLDEN_PASSED,
  PC_GOLDEN_FAILED,   // The subject is wrong.
  PC_GOLDEN_DAMAGED,  // The set is, so the subject did not run.
  PC_GOLDEN_UNJUDGED, // There is no verdict for another reason.
  PC_GOLDEN_DECLINED, // The subject refused the case, or the backend ran none of its ops.
  PC_GOLDEN_OUTCOMES,
} pc_golden_outcome;

typedef struct pc_golden_result {
  pc_golden_outcome outcome;
  pc_verdict verdict;   // Its detail also gives the reason for the last three outcomes.
  bool is_out_of_scope; // Declined by what the backend declares, without a call to it.
  uint64_t placement;   // That of a failure; 0 for dense tensors.
  json_t *explanation;  // Of wrong values, or null. The caller releases it.
} pc_golden_result;

// "passed"
const char *pc_golden_outcome_name(pc_golden_outcome outcome);

// `entry` is a case of a manifest from pc_manifest_open(). There is always a result; the status is
// PC_OK unless the subject cannot be run at all or was abandoned, so that going on is pointless.
pc_status pc_golden_check_case(const char *folder, const json_t *entry, const pc_subject *subject,
                               pc_golden_result *result);

#endif
