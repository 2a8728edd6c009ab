// Fuzzing your own kernels from a unit test.
#ifndef PADCHECK_FUZZ_H
#define PADCHECK_FUZZ_H

#include "padcheck/backend.h"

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
// PC_WRONG. If the backend declined every case, that is PC_UNSUPPORTED.
pc_status pc_fuzz(const pc_backend *backend, uint64_t seed, int64_t cases, pc_fuzz_report *report,
                  pc_diag *diag);

PC_END_API

#endif
