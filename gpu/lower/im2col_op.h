// An im2col op's operands as index expressions, for rewrites that change them or work from them.
#ifndef PADCHECK_GPU_LOWER_IM2COL_OP_H
#define PADCHECK_GPU_LOWER_IM2COL_OP_H

#include "gpu/lower/emit/tensors.h"

typedef struct pc_im2col {
  const pc_op *op; // Gives all the rest.
  pc_value *input, *output;
  pc_value *pad_value;                // May be null.
  pc_index_expr offsets[PC_MAX_RANK]; // In the result's order, not the canonical one.
  pc_margins input_pads, output_pads;
} pc_im2col;

pc_im2col pc_read_im2col(const pc_rewriter *rewriter, const pc_op *op);
pc_value *pc_emit_im2col(pc_rewriter *rewriter, const pc_im2col *im2col);

bool pc_im2col_may_pad(const pc_rewriter *rewriter, const pc_im2col *im2col);

#endif
