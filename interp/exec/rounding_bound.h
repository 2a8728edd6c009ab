// How far a floating-point sum may lie from the reference, and runs that push sums that far.
// docs/semantics.md derives the bound.
#ifndef PADCHECK_INTERP_EXEC_ROUNDING_BOUND_H
#define PADCHECK_INTERP_EXEC_ROUNDING_BOUND_H

#include "interp/exec/exec.h"

#include <stdatomic.h>

// What a run makes of each sum that depends on its order.
typedef enum pc_bound_mode {
  PC_NEAREST, // The reference.
  PC_LOWEST,  // These two give an end of its range, or an undefined element if it has none.
  PC_HIGHEST,
  PC_MARK_DOUBTFUL, // An undefined element if the range is too wide to tell anything.
  PC_MARK_INEXACT,  // An undefined element.
} pc_bound_mode;

typedef struct pc_sum_bounds {
  pc_bound_mode mode;
  // PC_NEAREST lists the ops with such sums. The owner frees the list.
  int op_count;
  const pc_op **ops;
  bool has_ordered_sums; // Whether a body was run for a floating-point reduction.
  // The other modes set these.
  atomic_bool has_nans;
  _Atomic int64_t doubtful_terms;  // The length of a sum whose range is too wide, or 0;
  _Atomic pc_dtype doubtful_dtype; // and its accumulator.
} pc_sum_bounds;

// What the sums of one op have in common.
typedef struct pc_sum_rule {
  pc_sum_bounds *bounds;
  pc_dtype dtype;
  int64_t terms;
  double quantum;     // Every finite product is a multiple of it.
  double finite_size; // The sizes of one sum's finite terms add up to no more.
  double growth, underflow;
} pc_sum_rule;

// What partial sums of such factors are rounded to, under these pc_math bits.
static inline pc_dtype pc_partial_sum_dtype(unsigned math, pc_dtype factor, pc_dtype accumulator) {
  bool is_narrower = (factor == PC_F16 || factor == PC_BF16) && pc_dtype_size(accumulator) > 2;
  return math & PC_MATH_PARTIAL16 && is_narrower ? factor : accumulator;
}

// Whether multiples of `quantum` whose sizes add up to `size` have an exact sum in every order.
bool pc_every_order_is_exact(pc_dtype dtype, double size, double quantum);

// Counts an op whose result depends on the order. `*must_push` says whether this run wants
// pc_push_sum() in place of the reference.
pc_status pc_note_inexact_sum(const pc_exec *exec, const pc_op *op, bool *must_push);
pc_sum_rule pc_sum_rule_for(const pc_exec *exec, pc_dtype dtype, int64_t terms, double quantum,
                            double finite_size);
// Whether pc_push_sum() can give an undefined element.
bool pc_sum_rule_marks(const pc_sum_rule *rule);
// `sum` includes `start`; `products` is the sum of the other terms' sizes. Safe in several threads.
pc_scalar pc_push_sum(const pc_sum_rule *rule, double sum, double start, double products);

#endif
