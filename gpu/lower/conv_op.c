#include "gpu/lower/conv_op.h"

#include "gpu/lower/rewrites.h"

bool pc_is_contraction_like(const pc_op *op) {
  const pc_structured *structured = op->structured;
  return pc_op_is(op->kind, PC_STRUCTURED) && structured->input_count == 2 &&
         structured->operand_count == 3 &&
         structured->loop_count > structured->maps[2]->result_count;
}

bool pc_is_convolution_like(const pc_op *op) {
  if (!pc_is_contraction_like(op))
    return false;
  pc_conv_form form;
  if (!pc_match_conv(op->structured, &form))
    return true;
  for (int i = 0; i < form.axis_count; i++)
    if (form.axes[i].role == PC_ROLE_SPATIAL)
      return true;
  return false;
}

pc_conv pc_read_conv(const pc_rewriter *rewriter, const pc_op *op) {
  pc_conv conv = {.op = op};
  if (!op->structured->is_multiply_add)
    pc_refuse(rewriter, "its body is not a plain multiply-add");
  if (!pc_match_conv(op->structured, &conv.form))
    pc_refuse(rewriter, "its indexing maps are not those of a convolution or a contraction");
  // From the op, since an earlier rewrite may have replaced what `structured` lists.
  conv.tensors[PC_CONV_IMAGE] = op->operands[0].items[conv.form.image];
  conv.tensors[PC_CONV_FILTER] = op->operands[0].items[conv.form.filter];
  conv.tensors[PC_CONV_OUTPUT] = pc_operand(op, 1);
  pc_require_tensor(rewriter, conv.tensors[PC_CONV_OUTPUT]);
  return conv;
}

pc_index_expr pc_emit_axis_extent(pc_rewriter *rewriter, const pc_conv *conv,
                                  const pc_conv_axis *axis, int operand) {
  for (int other = 0; other < 3 && axis->role != PC_ROLE_SPATIAL; other++)
    if (axis->dims[other] >= 0 &&
        conv->tensors[other]->type->shape[axis->dims[other]] != PC_DYNAMIC)
      operand = other;
  return pc_emit_extent(rewriter, conv->tensors[operand], axis->dims[operand]);
}
