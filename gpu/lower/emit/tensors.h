// Ops on tensors whose offsets and sizes are index expressions.
#ifndef PADCHECK_GPU_LOWER_EMIT_TENSORS_H
#define PADCHECK_GPU_LOWER_EMIT_TENSORS_H

#include "gpu/lower/emit/control.h"

// A part of a tensor, with strides of 1.
typedef struct pc_slice_bounds {
  pc_index_expr offsets[PC_MAX_RANK], sizes[PC_MAX_RANK];
} pc_slice_bounds;

// The padding of each dim.
typedef struct pc_margins {
  pc_index_expr low[PC_MAX_RANK], high[PC_MAX_RANK];
} pc_margins;

bool pc_margins_may_pad(const pc_rewriter *rewriter, const pc_margins *margins);

// Refuses an op on memrefs, whose operands may overlap.
void pc_require_tensor(const pc_rewriter *rewriter, const pc_value *value);

pc_index_expr pc_emit_extent(pc_rewriter *rewriter, pc_value *tensor, int dim);
// The box that is all of the tensor.
pc_slice_bounds pc_emit_whole(pc_rewriter *rewriter, pc_value *tensor);
// Static where `shape` is, and with values elsewhere, as an op that has this shape needs them.
pc_indices pc_emit_sizes(pc_rewriter *rewriter, const int64_t *shape, const pc_index_expr *sizes,
                         int rank);
// Static where the sizes are constants.
const pc_type *pc_tensor_type_for(pc_rewriter *rewriter, pc_dtype dtype, const pc_index_expr *sizes,
                                  int rank);

pc_value *pc_emit_empty(pc_rewriter *rewriter, const pc_type *type, const pc_index_expr *sizes);
// linalg.fill of a scalar, or linalg.copy of a tensor.
pc_value *pc_emit_overwrite(pc_rewriter *rewriter, pc_value *source, pc_value *destination);

// A slice of lower rank than its tensor drops dims whose size is the constant 1.
pc_value *pc_emit_extract(pc_rewriter *rewriter, pc_value *tensor, const pc_slice_bounds *box,
                          const pc_type *slice_type);
pc_value *pc_emit_insert(pc_rewriter *rewriter, pc_value *slice, pc_value *tensor,
                         const pc_slice_bounds *box);

#endif
