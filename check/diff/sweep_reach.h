// What a sweep reached, and the layouts of a failure, for reports.
#ifndef PADCHECK_CHECK_DIFF_SWEEP_REACH_H
#define PADCHECK_CHECK_DIFF_SWEEP_REACH_H

#include "check/diff/sweep.h"

struct pc_model;

pc_status pc_sum_up_reach(const struct pc_model *model, pc_reach *reach, pc_diag *diag);
// PC_UNSUPPORTED, with the places, if code was missed.
pc_status pc_require_code_run(const pc_reach *reach, pc_diag *diag);
// Prints nothing if there was no goal.
void pc_print_reach(const pc_reach *reach, FILE *stream);
// The fields that say what was reached, and what was telling.
json_t *pc_reach_json(const pc_sweep_result *result);

// A list of assumptions that bring about the layouts of these inputs; null if none has one.
pc_status pc_describe_layouts(const struct pc_model *model, const pc_tensors *inputs,
                              json_t **layouts, pc_diag *diag);

#endif
