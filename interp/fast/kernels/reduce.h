// What the kernel for reductions without factors takes: poolings, col2im and plain sums.
#ifndef PADCHECK_INTERP_FAST_KERNELS_REDUCE_H
#define PADCHECK_INTERP_FAST_KERNELS_REDUCE_H

#include "padcheck/types.h"

typedef struct pc_combiner {
  // Floats are added, and rounded to `dtype` after each term; the terms may be 16-bit ones if that
  // is f32. Else the larger is kept: -0 is below +0, and the first NaN stays.
  bool adds;
  bool keeps_smaller, is_unsigned;
  pc_dtype dtype, term_dtype; // An integer of 8 to 64 bits, f16, bf16, f32 or f64.
} pc_combiner;

// The steps are in elements.
typedef struct pc_reduce_loop {
  int64_t count, term_step, result_step;
} pc_reduce_loop;

// Each row and lane has a result of its own, which takes in a term for each tap, in order.
typedef struct pc_reduce_block {
  pc_combiner combiner;
  const char *terms;
  char *results;
  pc_reduce_loop rows, lanes, taps[2];
} pc_reduce_block;

#endif
