// How a function's outputs follow the results of some of its ops. It looks at the text alone.
#ifndef PADCHECK_CHECK_COMPARE_MONOTONICITY_H
#define PADCHECK_CHECK_COMPARE_MONOTONICITY_H

#include "interp/exec/rounding/bound.h"

// How the elements of a value follow the results of those ops. Each level includes the ones before.
typedef enum pc_monotonicity {
  PC_INDEPENDENT,
  PC_INCREASING, // None falls when a result rises.
  PC_MONOTONE,   // Each either rises with all the results, or falls with all.
  PC_NOT_MONOTONE,
} pc_monotonicity;

// Fills one entry for each output of `function`.
pc_status pc_find_monotonicity(const pc_function *function, const pc_op_set *sources,
                               pc_monotonicity *outputs, pc_diag *diag);

#endif
