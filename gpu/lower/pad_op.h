// A tensor.pad's operands as index expressions.
#ifndef PADCHECK_GPU_LOWER_PAD_OP_H
#define PADCHECK_GPU_LOWER_PAD_OP_H

#include "gpu/lower/emit/tensors.h"

typedef struct pc_pad {
  const pc_op *op;
  pc_value *source;
  int rank;
  pc_margins amounts; // A negative one crops.
  pc_index_expr source_shape[PC_MAX_RANK], result_shape[PC_MAX_RANK];
} pc_pad;

pc_pad pc_read_pad(pc_rewriter *rewriter, const pc_op *op);

// The value of all padding, usable outside the op; null if the region has to run for each element.
pc_value *pc_emit_uniform_padding(pc_rewriter *rewriter, const pc_pad *pad);
// The same, but refuses where that would give null.
pc_value *pc_require_uniform_padding(pc_rewriter *rewriter, const pc_pad *pad);

// Makes the same pad with no negative amount in the chosen dims, by slicing its source.
void pc_crop_source(pc_rewriter *rewriter, pc_pad *pad, const bool *is_chosen);

#endif
