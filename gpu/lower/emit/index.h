// Turning sums into ops. Each function makes no op where it can prove the answer.
#ifndef PADCHECK_GPU_LOWER_EMIT_INDEX_H
#define PADCHECK_GPU_LOWER_EMIT_INDEX_H

#include "gpu/lower/emit/rewriter.h"

// True only if a <= b is certain here.
bool pc_proves_at_most(const pc_rewriter *rewriter, pc_sum a, pc_sum b);
static inline bool pc_proves_less(const pc_rewriter *rewriter, pc_sum a, pc_sum b) {
  return pc_proves_at_most(rewriter, pc_shift(a, 1), b);
}
static inline bool pc_may_be_positive(const pc_rewriter *rewriter, pc_sum sum) {
  return !pc_proves_at_most(rewriter, sum, (pc_sum){0});
}

pc_index pc_emit_index(pc_rewriter *rewriter, pc_sum sum);
pc_indices pc_emit_indices(pc_rewriter *rewriter, const pc_sum *sums, int count);
pc_value *pc_emit_value(pc_rewriter *rewriter, pc_sum sum);
// The same number as a constant or a single term.
pc_sum pc_emit_term(pc_rewriter *rewriter, pc_sum sum);

// Of one to three sums.
pc_sum pc_emit_min(pc_rewriter *rewriter, const pc_sum *sums, int count);
pc_sum pc_emit_max(pc_rewriter *rewriter, const pc_sum *sums, int count);
pc_sum pc_emit_positive_part(pc_rewriter *rewriter, pc_sum sum);
// `low` must not exceed `high`.
pc_sum pc_emit_clamp(pc_rewriter *rewriter, pc_sum sum, pc_sum low, pc_sum high);
// From 0 to modulus - 1.
pc_sum pc_emit_mod(pc_rewriter *rewriter, pc_sum sum, int64_t modulus);
pc_sum pc_emit_product(pc_rewriter *rewriter, const pc_sum *sums, int count);
// Splits `index` row-major. It must lie within the product of the sizes.
void pc_emit_digits(pc_rewriter *rewriter, pc_sum index, const pc_sum *sizes, int count,
                    pc_sum *digits);

#endif
