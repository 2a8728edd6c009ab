// Reductions without factors, in which each result meets its terms in the order of the loops.
#ifndef PADCHECK_INTERP_FAST_REDUCE_H
#define PADCHECK_INTERP_FAST_REDUCE_H

#include "interp/fast/kernels/reduce.h"
#include "interp/ir/affine.h"

typedef enum pc_reduce_role {
  PC_REDUCE_TAP,     // With all of these fixed, the other loops reach each result at most once.
  PC_REDUCE_OWN,     // It alone indexes a dim of the results.
  PC_REDUCE_SHIFTED, // It shares a dim of the results with taps, which come before it.
} pc_reduce_role;

// The terms and the results do not overlap.
typedef struct pc_reduce_nest {
  pc_combiner combiner;
  const char *terms;
  char *results;
  int loop_count;
  pc_reduce_loop loops[PC_MAX_MAP_SIZE];
  pc_reduce_role roles[PC_MAX_MAP_SIZE];
} pc_reduce_nest;

// Says whether it wrote a NaN.
bool pc_run_reduction(const pc_reduce_nest *nest);

#endif
