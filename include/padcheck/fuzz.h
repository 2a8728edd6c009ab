// Fuzzing a subject on generated cases.
#ifndef PADCHECK_FUZZ_H
#define PADCHECK_FUZZ_H

#include "padcheck/check.h"

PC_BEGIN_API

typedef struct pc_fuzz_report {
  int64_t cases, elements; // Judged, the failing one included; and compared.
  int64_t declined;        // Cases in place of which the backend took no other either.
  // Of a failure: the shrunk program, what is wrong, and the likely cause. Else null. The caller
  // frees it with free().
  char *text;
} pc_fuzz_report;

// Runs the first `cases` cases that `padcheck fuzz --seed=SEED` would give this backend, on the
// calling thread and without isolation. It stops at the first that fails, shrinks it, and answers
// PC_WRONG. If the backend declined most cases, that is PC_UNSUPPORTED. If it has stopped working,
// so that it declines a case that it took before, that is PC_SYSTEM.
pc_status pc_fuzz(const pc_backend *backend, uint64_t seed, int64_t cases, pc_fuzz_report *report,
                  pc_diag *diag);

typedef struct pc_fuzz_options {
  const char *ops; // Some of "im2col,pad,transfer,conv"; null for all.
  uint64_t seed;
} pc_fuzz_options;

// The same for any subject. Only a failure has a text, and JSON: that of a finding.json.
pc_status pc_fuzz_subject(const pc_subject *subject, const pc_fuzz_options *options, int64_t cases,
                          pc_report *report, pc_diag *diag);

// ---- One case at a time

typedef struct pc_case pc_case;

// The case that pc_fuzz_subject() would first give this subject as number `index`. The subject is
// not run. The caller frees the case.
pc_status pc_generate_case(const pc_subject *subject, const pc_fuzz_options *options, int64_t index,
                           pc_case **generated, pc_diag *diag);
// Its function and inputs, which live as long as it does.
pc_request pc_case_request(const pc_case *generated);
// Takes null.
void pc_case_free(pc_case *generated);

// Judges the subject on the case. If it fails, that is PC_WRONG, and `*smallest` gets a shrunk case
// that fails in the same way, for the caller to free. It is null otherwise, and if the failure did
// not come back.
pc_status pc_shrink_case(const pc_subject *subject, const pc_case *generated, pc_case **smallest,
                         pc_report *report, pc_diag *diag);

PC_END_API

#endif
