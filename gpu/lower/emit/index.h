// Turning index expressions into ops. Each function makes no op where it can prove the answer.
#ifndef PADCHECK_GPU_LOWER_EMIT_INDEX_H
#define PADCHECK_GPU_LOWER_EMIT_INDEX_H

#include "gpu/lower/emit/rewriter.h"

// True only if a <= b is certain here.
bool pc_proves_at_most(const pc_rewriter *rewriter, pc_index_expr a, pc_index_expr b);
static inline bool pc_proves_less(const pc_rewriter *rewriter, pc_index_expr a, pc_index_expr b) {
  return pc_proves_at_most(rewriter, pc_shift(a, 1), b);
}
static inline bool pc_may_be_positive(const pc_rewriter *rewriter, pc_index_expr sum) {
  return !pc_proves_at_most(rewriter, sum, (pc_index_expr){0});
}

pc_index pc_emit_index(pc_rewriter *rewriter, pc_index_expr sum);
pc_indices pc_emit_indices(pc_rewriter *rewriter, const pc_index_expr *sums, int count);
pc_value *pc_emit_value(pc_rewriter *rewriter, pc_index_expr sum);
// The same number as a constant or a single term.
pc_index_expr pc_emit_term(pc_rewriter *rewriter, pc_index_expr sum);

// Of one to three expressions.
pc_index_expr pc_emit_min(pc_rewriter *rewriter, const pc_index_expr *sums, int count);
pc_index_expr pc_emit_max(pc_rewriter *rewriter, const pc_index_expr *sums, int count);
pc_index_expr pc_emit_positive_part(pc_rewriter *rewriter, pc_index_expr sum);
// `low` must not exceed `high`.
pc_index_expr pc_emit_clamp(pc_rewriter *rewriter, pc_index_expr sum, pc_index_expr low,
                            pc_index_expr high);
// From 0 to modulus - 1.
pc_index_expr pc_emit_mod(pc_rewriter *rewriter, pc_index_expr sum, int64_t modulus);
pc_index_expr pc_emit_product(pc_rewriter *rewriter, const pc_index_expr *sums, int count);
// Splits `index` row-major. It must lie within the product of the sizes.
void pc_emit_delinearize(pc_rewriter *rewriter, pc_index_expr index, const pc_index_expr *sizes,
                         int count, pc_index_expr *indices);

#endif
