// Sorting the loops of a sum into those of a batched matrix product, and cutting them into blocks.
#ifndef PADCHECK_OPS_SUMS_PLAN_H
#define PADCHECK_OPS_SUMS_PLAN_H

#include "interp/ops/sums_panel.h"

// Without BLIS, the batch counts among the columns.
typedef struct pc_sum_plan {
  const pc_sums *sums;
  pc_dtype dtype; // Of the panels.
  bool uses_blis;
  pc_axis axes[PC_ROLES];
  int64_t blocks[PC_ROLES], sizes[PC_ROLES]; // How each axis is cut.
  atomic_bool *is_out_of_memory;             // For the threads that follow the plan.
} pc_sum_plan;

void pc_plan_sums(const pc_sums *sums, pc_sum_plan *whole);

#endif
