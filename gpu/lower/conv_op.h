// A convolution or contraction, whatever its spelling.
#ifndef PADCHECK_GPU_LOWER_CONV_OP_H
#define PADCHECK_GPU_LOWER_CONV_OP_H

#include "gpu/lower/emit/tensors.h"
#include "interp/ir/structured.h"

typedef struct pc_conv {
  const pc_op *op;
  pc_conv_form form;
  pc_value *tensors[3]; // By PC_CONV_IMAGE, PC_CONV_FILTER and PC_CONV_OUTPUT.
} pc_conv;

pc_conv pc_read_conv(const pc_rewriter *rewriter, const pc_op *op);
// The extent of the axis in one operand. Where operands share it, a static one speaks for all.
pc_index_expr pc_emit_axis_extent(pc_rewriter *rewriter, const pc_conv *conv,
                                  const pc_conv_axis *axis, int operand);

#endif
