// The state of one op's rewrite: where new ops go, and the loops and branches now open. A rewrite
// only adds ops, so it may refuse at any point: what it has added is then dead, and swept away.
#ifndef PADCHECK_GPU_LOWER_EMIT_REWRITER_H
#define PADCHECK_GPU_LOWER_EMIT_REWRITER_H

#include "gpu/lower/emit/index_expr.h"

// A loop for each dim, the op's own block, and a branch on either side of the loops.
#define PC_MAX_SCOPES (PC_MAX_RANK + 3)

typedef struct pc_rewrite_scope {
  pc_builder builder;
  pc_value *counter;          // Of a loop.
  pc_index_expr lower, upper; // Of a loop.
  pc_value *untouched; // Of a branch: its result if the condition fails and there is no else.
} pc_rewrite_scope;

typedef struct pc_rewriter {
  pc_arena *arena;
  pc_function *function;
  int depth; // Scope 0 lies just before the op.
  pc_rewrite_scope scopes[PC_MAX_SCOPES];
} pc_rewriter;

// Leaves the op alone, for this reason.
_Noreturn void pc_refuse(const pc_rewriter *rewriter, const char *format, ...) PC_PRINTF(2);

static inline pc_builder *pc_here(pc_rewriter *rewriter) {
  return &rewriter->scopes[rewriter->depth].builder;
}

// ---- Ops without effects. Each reuses an equal op if there is one, and otherwise goes outside
// every open loop that it does not depend on. None leaves a branch, which may be what keeps it
// from overflowing or dividing by zero.

// An op in no block yet, with one operand in each of its first `count` groups.
pc_op *pc_draft(pc_rewriter *rewriter, pc_op_kind kind, const pc_type *result, int count,
                pc_value *const *operands);
// Returns the op that stands for the draft.
pc_op *pc_emit_draft(pc_rewriter *rewriter, pc_op *draft);
pc_value *pc_emit(pc_rewriter *rewriter, pc_op_kind kind, const pc_type *result, int count,
                  pc_value *const *operands);
// At the top of the function.
pc_value *pc_emit_constant(pc_rewriter *rewriter, const pc_attr *value);
pc_value *pc_emit_scalar(pc_rewriter *rewriter, pc_dtype dtype, uint64_t bits);
// The innermost open scope that defines the value.
int pc_scope_of(const pc_rewriter *rewriter, const pc_value *value);

#endif
