// Sorting the loops of a sum into those of a batched matrix product, and cutting them into blocks.
#ifndef PADCHECK_INTERP_FAST_CONTRACTION_PLAN_H
#define PADCHECK_INTERP_FAST_CONTRACTION_PLAN_H

#include "interp/fast/panel.h"

// Without the matrix kernel, the batch counts among the columns.
typedef struct pc_contraction_plan {
  const pc_contraction *sums;
  pc_dtype dtype, factor_dtype; // Of the tile, and of the panels that are multiplied.
  bool is_product;              // Whether the matrix kernel is used.
  pc_loop_group axes[PC_ROLES];
  int64_t blocks[PC_ROLES], sizes[PC_ROLES]; // How each axis is cut.
  atomic_bool *is_out_of_memory;             // For the threads that follow the plan.
} pc_contraction_plan;

void pc_plan_contraction(const pc_contraction *sums, pc_contraction_plan *whole);

#endif
