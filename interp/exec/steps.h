// Counting a run's steps against their limit. A step is about the time of one scalar op.
#ifndef PADCHECK_INTERP_EXEC_STEPS_H
#define PADCHECK_INTERP_EXEC_STEPS_H

#include "interp/ir/ir.h"

enum { PC_ELEMENTS_A_STEP = 8, PC_PRODUCTS_A_STEP = 1024 };

// An op that is running its region again and again.
typedef struct pc_open_loop {
  struct pc_steps *steps;
  struct pc_open_loop *outer;
  const pc_function *function;
  const pc_op *op;
  double trips;
  int64_t begun;
} pc_open_loop;

// Starts zeroed.
typedef struct pc_steps {
  int64_t spent, next_review;
  pc_open_loop *innermost;
} pc_steps;

// PC_LIMIT if the steps have run out, or if the open loops show that they will.
pc_status pc_review_steps(pc_steps *steps, pc_diag *diag);

static inline pc_status pc_spend(pc_steps *steps, int64_t count, pc_diag *diag) {
  steps->spent += count;
  return __builtin_expect(steps->spent > steps->next_review, 0) ? pc_review_steps(steps, diag)
                                                                : PC_OK;
}
// For work that has not begun, and may be too much for an integer.
pc_status pc_spend_ahead(pc_steps *steps, double count, pc_diag *diag);

// PC_LIMIT if the static shapes in the function's own block show that every run meets a limit. For
// a caller that would first spend long on making inputs.
pc_status pc_check_static_limits(const pc_function *function, pc_diag *diag);

static inline void pc_close_loop(const pc_open_loop *loop) { loop->steps->innermost = loop->outer; }

static inline double pc_count_points(const int64_t *counts, int rank) {
  double points = 1;
  for (int d = 0; d < rank; d++)
    points = counts[d] ? points * (double)counts[d] : 0;
  return points;
}

#endif
