// Saying which elements are wrong, in the op's own terms, and why they may be.
#ifndef PADCHECK_CHECK_EXPLAIN_EXPLAIN_H
#define PADCHECK_CHECK_EXPLAIN_EXPLAIN_H

#include "check/compare/judge.h"
#include "check/support/json.h"

#include <stdio.h>

struct pc_explanation {
  const char *picture; // Where to draw a PNG; may be null.
  json_t *report;      // Of the latest mismatch, or null. The owner releases it.
};

// For a verdict of PC_WRONG_VALUE. The report depends on nothing but the arguments.
pc_status pc_explain(const pc_reference *reference, const pc_tensors *actual,
                     const pc_verdict *verdict, pc_explanation *explanation, pc_diag *diag);
// Prints a report, which may have been read from a file; nothing if it is null. In colour if
// `stream` is a terminal and NO_COLOR is not set.
void pc_print_explanation(const json_t *report, FILE *stream);

#endif
