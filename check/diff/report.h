// A verdict, or the result of a sweep, as text and as JSON.
#ifndef PADCHECK_CHECK_DIFF_REPORT_H
#define PADCHECK_CHECK_DIFF_REPORT_H

#include "check/diff/sweep.h"

// `explanation` may be null.
void pc_print_verdict(const pc_verdict *verdict, const json_t *explanation, FILE *stream);
json_t *pc_verdict_json(const pc_verdict *verdict, json_t *explanation);

// What went wrong and on which inputs, or how much agreed. `values` are the first inputs as the
// user typed them.
void pc_print_sweep(const pc_sweep_result *result, const char *const *values, int value_count,
                    FILE *stream);
json_t *pc_sweep_json(const pc_sweep_result *result, const char *const *values, int value_count);

#endif
