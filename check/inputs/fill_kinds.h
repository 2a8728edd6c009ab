// The kinds of data that a function should be tried on. Each shows faults that the others hide.
#ifndef PADCHECK_CHECK_INPUTS_FILL_KINDS_H
#define PADCHECK_CHECK_INPUTS_FILL_KINDS_H

#include "check/inputs/fill.h"
#include "interp/ir/ir.h"

enum { PC_MOST_DATA_KINDS = 28 };

typedef struct pc_data_kinds {
  int count;
  pc_filler fillers[PC_MOST_DATA_KINDS]; // The first is exact, and the easiest to read.
  bool knows_terms;                      // Whether the types say how long each sum is.
  // Two series go through cases that chance would miss: special values in the scalar arguments,
  // then each element in turn as the one that decides a reduction.
  uint64_t scalars;            // A bit for each argument.
  int64_t scalar_steps, steps; // Those of the first, and of both.
  int64_t deciders;            // The length of the longest reduction that is no sum.
} pc_data_kinds;

// `math` is what the subject may do, as pc_math bits.
void pc_plan_data(const pc_function *function, unsigned math, pc_data_kinds *kinds);
// Runs take the kinds in turn, and each gets other random numbers.
pc_filler pc_filler_of_kind(const pc_data_kinds *kinds, int64_t run, uint64_t seed);
// `step` is from 1 to `kinds->steps`.
pc_filler pc_filler_of_step(const pc_data_kinds *kinds, int64_t step, uint64_t seed);

// The first kind: counting data for a function that only moves elements, small integers for one
// that computes. The longer its sums, the smaller.
pc_filler pc_filler_for(const pc_function *function, uint64_t seed);

// Whether a subject with these pc_math bits can be judged on data of that style.
bool pc_style_suits_math(pc_fill_style style, unsigned math);

#endif
