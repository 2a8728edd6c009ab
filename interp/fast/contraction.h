// Sums of products over loops. Operands stay in their own types, and are converted panel by panel.
#ifndef PADCHECK_INTERP_FAST_CONTRACTION_H
#define PADCHECK_INTERP_FAST_CONTRACTION_H

#include "interp/exec/rounding/bound.h"
#include "interp/fast/kernels/kernels.h"
#include "interp/fast/pending_pad.h"
#include "interp/ir/affine.h"

enum { PC_LEFT, PC_RIGHT, PC_START, PC_SUM, PC_CONTRACTION_OPERANDS };

typedef struct pc_contraction_loop {
  int64_t count, steps[PC_CONTRACTION_OPERANDS];
} pc_contraction_loop;

// sum = start + the total of left * right over the loops that do not move the sum. Points that
// differ in another loop never meet. The start may be the sum itself; nothing else overlaps the
// sum.
typedef struct pc_contraction {
  pc_algebra algebra;
  int loop_count;
  pc_contraction_loop loops[PC_MAX_MAP_SIZE + 1];
  void *data[PC_CONTRACTION_OPERANDS]; // At the first point.
  pc_dtype dtypes[PC_CONTRACTION_OPERANDS];
  pc_dtype accumulator; // A sum is rounded to this, and then to its own type.
  bool starts_at_zero;  // The start is +0 everywhere, and is not read.
  bool has_negative_zero_start, has_nonfinite;
  // If not 0, the factors are integers that fit so many bytes, the start is an integer, and sums in
  // i32 are right, if need be by wrapping.
  size_t integer_bytes;
  bool rounds_each_term; // With PC_DOUBLES: each partial sum is rounded to the accumulator.
  // With PC_DOUBLES: pushes each sum, and sets its flag if that makes it undefined. May be null.
  const pc_sum_rule *rule;
  uint8_t *flags;
  // With a rule: null, or memory for a measure that is laid out as the sums are. They are read if
  // `has_measures`, and else written.
  double *measures[PC_MEASURES];
  bool has_measures;
  pc_pending_pad *pads[PC_START]; // The pad whose result a factor lies in; or null.
  // If this is not null the sums are only compared with what is there, until one differs.
  atomic_bool *differs;
} pc_contraction;

int pc_role_of(const pc_contraction_loop *loop);
// The points of each role's loops.
void pc_count_roles(const pc_contraction *sums, int64_t *counts);

void pc_finish_pads(const pc_contraction *sums);

// Which way the work is split depends on the loops alone, so the bits do not depend on the threads.
pc_status pc_run_contraction(const pc_contraction *sums, pc_diag *diag);

// For exact sums whose terms are multiples of `quantum` and add up to at most `size`. They are to
// fill `count` adjacent elements of `result`, where someone's candidate stands. If that is quicker
// than pc_run_contraction(), sets `*is_done` and corrects what is wrong, in a private copy
// (confirm.c).
pc_status pc_confirm_contraction(const pc_contraction *sums, int64_t count, double size,
                                 double quantum, pc_tensor *result, bool *is_done, pc_diag *diag);

#endif
