// Comparing outputs with the reference's, element by element.
#ifndef PADCHECK_CHECK_COMPARE_OUTPUTS_H
#define PADCHECK_CHECK_COMPARE_OUTPUTS_H

#include "check/compare/judge.h"

// pc_judge_outputs(), into a verdict that is zeroed but for its report and its math.
pc_status pc_compare_outputs(const pc_reference *reference, const pc_tensors *actual,
                             pc_verdict *verdict, pc_diag *diag);

// Whether an element that differs is within what rounding really does. For outputs of the right
// shapes, once the likely ranges are ready.
bool pc_is_within_rounding(const pc_reference *reference, int output, int64_t index,
                           pc_scalar actual);

#endif
