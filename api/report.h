// Filling the public pc_report.
#ifndef PADCHECK_API_REPORT_H
#define PADCHECK_API_REPORT_H

#include "check/compare/judge.h"
#include "check/support/json.h"
#include "padcheck/check.h"

#include <stdio.h>

// Sets the report's text and JSON, and takes the reference to `fields`. Gives the status for the
// verdict: a failure stands even if there is no memory to describe it.
pc_status pc_finish_report(const pc_verdict *verdict, void (*print)(const void *, FILE *),
                           const void *context, json_t *fields, pc_report *report, pc_diag *diag);

#endif
