// Loops and branches that carry one tensor.
#ifndef PADCHECK_GPU_LOWER_EMIT_CONTROL_H
#define PADCHECK_GPU_LOWER_EMIT_CONTROL_H

#include "gpu/lower/emit/index.h"

// Comparisons that must all hold. A zeroed condition always does.
typedef struct pc_emitted_condition {
  bool never_holds;
  pc_values tests;
} pc_emitted_condition;

void pc_require_less(pc_rewriter *rewriter, pc_emitted_condition *condition, pc_index_expr a,
                     pc_index_expr b);
void pc_require_at_most(pc_rewriter *rewriter, pc_emitted_condition *condition, pc_index_expr a,
                        pc_index_expr b);
// The index where the condition holds, else 0.
pc_index_expr pc_emit_zero_unless(pc_rewriter *rewriter, const pc_emitted_condition *condition,
                                  pc_index_expr sum);

// Returns the counter, and makes `*tensor` the loop's argument. What runs just once needs no loop.
pc_index_expr pc_begin_for(pc_rewriter *rewriter, pc_index_expr lower, pc_index_expr upper,
                           int64_t step, pc_value **tensor);
// What follows runs only where the condition holds; elsewhere the result is `untouched`. False if
// it never holds, and then nothing should follow.
bool pc_open_branch(pc_rewriter *rewriter, const pc_emitted_condition *condition,
                    pc_value *untouched);
// Ends the innermost scope, a branch, with `tensor`, and goes on in its else.
void pc_open_else(pc_rewriter *rewriter, pc_value *tensor);
// Yields `tensor` from each scope deeper than `depth`, and returns the result.
pc_value *pc_close_scopes(pc_rewriter *rewriter, int depth, pc_value *tensor);

#endif
