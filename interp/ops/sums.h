// Sums of products over loops, on operands that have been widened to 64 bits.
#ifndef PADCHECK_OPS_SUMS_H
#define PADCHECK_OPS_SUMS_H

#include "interp/ir/affine.h"

enum { PC_LEFT, PC_RIGHT, PC_SUM, PC_SUM_OPERANDS };

typedef enum pc_algebra {
  PC_REALS,         // Doubles.
  PC_INTEGERS,      // Wrapping.
  PC_UNDEFINEDNESS, // A sum ends up non-zero if any of its factors is.
} pc_algebra;

typedef struct pc_sum_loop {
  int64_t count, steps[PC_SUM_OPERANDS];
} pc_sum_loop;

// sum += left * right at every point. Points that differ in a loop that moves the sum never meet.
typedef struct pc_sums {
  pc_algebra algebra;
  int loop_count;
  pc_sum_loop loops[PC_MAX_MAP_SIZE];
  void *data[PC_SUM_OPERANDS]; // At the first point.
} pc_sums;

// The plain way (sums_loops.c).
void pc_sum_by_loops(const pc_sums *sums);

// The fast way, for finite reals of which no sum starts as -0 (sums_blas.c).
bool pc_sums_suit_blas(const pc_sums *sums);
pc_status pc_sum_by_blas(const pc_sums *sums, pc_diag *diag);

#endif
