// JUnit XML, as CI servers read it.
#ifndef PADCHECK_CHECK_SUPPORT_JUNIT_H
#define PADCHECK_CHECK_SUPPORT_JUNIT_H

#include "interp/base/diag.h"

typedef enum pc_junit_outcome {
  PC_JUNIT_PASSED,
  PC_JUNIT_FAILED, // The code under test is wrong.
  PC_JUNIT_ERROR,  // Nothing could be judged.
  PC_JUNIT_SKIPPED,
} pc_junit_outcome;

typedef struct pc_junit pc_junit;

// Null if there is no memory; the other two take that, and pc_junit_finish() reports it.
pc_junit *pc_junit_begin(const char *name);
// `message` and `body` may be null, and may hold any bytes.
void pc_junit_add(pc_junit *suite, const char *name, double seconds, pc_junit_outcome outcome,
                  const char *message, const char *body);
// Writes the file, whole or not at all, and frees the suite.
pc_status pc_junit_finish(pc_junit *suite, const char *path, pc_diag *diag);

#endif
