// The floating-point reductions in the body of a linalg op. Their order is not fixed, so each gets
// a bound while the body runs.
#ifndef PADCHECK_INTERP_EXEC_ROUNDING_REDUCTION_H
#define PADCHECK_INTERP_EXEC_ROUNDING_REDUCTION_H

#include "interp/exec/rounding/tally.h"

// Starts zeroed, and is closed whatever happens.
typedef struct pc_reductions {
  const pc_op *op;
  int count;
  struct pc_reduction *items;
  pc_sum_bounds *regrouping; // Set while the body's own ops stand in for a bound.
} pc_reductions;

// `counts` has the trips of each loop, and `tensors` each operand.
pc_status pc_open_reductions(const pc_exec *exec, const pc_op *op, const int64_t *counts,
                             const pc_tensor *const *tensors, pc_reductions *reductions);
// After the body has run at `point`.
void pc_tally_point(const pc_exec *exec, pc_reductions *reductions, const int64_t *point);
// For a caller that adds the terms of the first one itself.
pc_tallies *pc_first_tallies(pc_reductions *reductions);
// After the last point.
pc_status pc_bound_reductions(const pc_exec *exec, pc_reductions *reductions);
// All of that for an op with no points. Split into partial sums, it would still add a +0.
pc_status pc_bound_empty_reductions(const pc_exec *exec, const pc_op *op, const int64_t *counts,
                                    const pc_tensor *const *tensors);
void pc_close_reductions(pc_reductions *reductions);

#endif
