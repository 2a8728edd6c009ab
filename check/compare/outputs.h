// Comparing outputs with the reference's, element by element.
#ifndef PADCHECK_CHECK_COMPARE_OUTPUTS_H
#define PADCHECK_CHECK_COMPARE_OUTPUTS_H

#include "check/compare/judge.h"

// pc_judge_outputs(), into a verdict that is zeroed but for its report and its math.
pc_status pc_compare_outputs(const pc_reference *reference, const pc_tensors *actual,
                             pc_verdict *verdict, pc_diag *diag);

// For up to 64 elements from `first` of an output of the right shape, a bit each: those that are
// mismatches by their bits alone. `*undecided` gets the others that may be.
uint64_t pc_plain_mismatches(const pc_reference *reference, int output, const pc_tensor *actual,
                             int64_t first, int64_t count, uint64_t *undecided);

// Whether an element that differs is within what rounding really does. For outputs of the right
// shapes, once the likely ranges are ready.
bool pc_is_within_rounding(const pc_reference *reference, int output, int64_t index,
                           pc_scalar actual);

#endif
