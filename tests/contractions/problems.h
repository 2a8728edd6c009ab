// Seeded convolutions in any layout, and their sums by plain loops.
#ifndef PADCHECK_TESTS_CONTRACTIONS_PROBLEMS_H
#define PADCHECK_TESTS_CONTRACTIONS_PROBLEMS_H

#include "tests/support/instruction_sets.h"
#include "tests/support/programs.h"

enum { BATCH, GROUP, FEATURE, ROW, COLUMN, CHANNEL, WINDOW_ROW, WINDOW_COLUMN, LOOPS };

typedef struct problem {
  int64_t counts[LOOPS], stride, dilation, pad;
  int orders[3][5];            // Of the dims of the image, the filter and the output.
  pc_dtype given, sum, result; // The result is the sum's type, or is truncated from it.
  int magnitude;               // Elements are integers up to this, times `scale`.
  double scale;
  bool fills; // Whether the start is a linalg.fill with `start`, and not the third input.
  int start;

  pc_program *program;
  pc_tensors inputs;
} problem;

// Of about `products` products, with sums that are exact.
problem draw_problem(pc_random *random, int64_t products);
// Makes the program and its inputs.
void set_up(problem *conv, pc_random *random);
void tear_down(problem *conv);
// Summed in doubles or 64-bit integers, and rounded once. With `sizes`, the sums of the terms'
// sizes.
pc_tensors plain_sums(const problem *conv, bool sizes);

#endif
