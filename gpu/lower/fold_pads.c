// fold-pads: a tensor.pad before or after an im2col becomes the im2col's own padding.
#include "gpu/lower/im2col_op.h"
#include "gpu/lower/pad_op.h"
#include "gpu/lower/rewrites.h"

// The op that makes `op`'s first operand, casts aside, if it is of that kind.
static const pc_op *producer(const pc_op *op, pc_op_kind kind) {
  const pc_value *value = pc_operand(op, 0);
  while (pc_defined_by(value, PC_OP_TENSOR_CAST))
    value = pc_operand(value->op, 0);
  return pc_defined_by(value, kind);
}

bool pc_is_foldable_pair(const pc_op *op) {
  return (op->kind == PC_OP_IM2COL && producer(op, PC_OP_PAD)) ||
         (op->kind == PC_OP_PAD && producer(op, PC_OP_IM2COL));
}

// An im2col has one pad value, so the two must be equal unless one of them is never used.
static void merge_pad_values(pc_rewriter *rewriter, pc_im2col *im2col, const pc_pad *pad) {
  if (pad->op->flags & PC_FLAG_NOFOLD)
    pc_refuse(rewriter, "the pad is marked nofold");
  pc_value *padding = pc_require_uniform_padding(rewriter, pad);
  if (!pc_im2col_may_pad(rewriter, im2col)) {
    im2col->pad_value = padding;
    return;
  }
  if (padding == im2col->pad_value || !pc_margins_may_pad(rewriter, &pad->amounts))
    return;
  uint64_t own, other;
  if (!pc_match_constant(im2col->pad_value, &own) || !pc_match_constant(padding, &other))
    pc_refuse(rewriter, "the pad values of the pad and the im2col are not known to be equal");
  pc_dtype dtype = padding->type->dtype;
  if (own != other)
    pc_refuse(rewriter, "the pad's value %s and the im2col's %s differ in their bits",
              pc_scalar_format(dtype, other).text, pc_scalar_format(dtype, own).text);
}

static bool may_pad_a_crop(const pc_rewriter *rewriter, pc_index_expr outer, pc_index_expr inner) {
  return pc_may_be_positive(rewriter, outer) && pc_may_be_positive(rewriter, pc_negate(inner));
}

static void fold_into_input(pc_rewriter *rewriter, pc_im2col *im2col, pc_pad *pad) {
  // Adding a pad to a crop would bring the cropped elements back, so there the crop stays a slice.
  pc_margins *own = &im2col->input_pads;
  bool needs_slice[PC_MAX_RANK];
  for (int d = 0; d < pad->rank; d++)
    needs_slice[d] = may_pad_a_crop(rewriter, own->low[d], pad->amounts.low[d]) ||
                     may_pad_a_crop(rewriter, own->high[d], pad->amounts.high[d]);
  pc_crop_source(rewriter, pad, needs_slice);
  im2col->input = pad->source;
  for (int d = 0; d < pad->rank; d++) {
    own->low[d] = pc_add(own->low[d], pad->amounts.low[d]);
    own->high[d] = pc_add(own->high[d], pad->amounts.high[d]);
  }
}

// An output pad below 0 means none.
static pc_index_expr widen_output_pad(pc_rewriter *rewriter, pc_index_expr own,
                                      pc_index_expr added) {
  pc_index_expr effective = pc_emit_positive_part(rewriter, own);
  return pc_emit_positive_part(rewriter, pc_add(effective, added));
}

static void fold_into_output(pc_rewriter *rewriter, pc_im2col *im2col, const pc_pad *pad) {
  pc_margins *own = &im2col->output_pads;
  for (int a = 0; a < pad->rank; a++) {
    // Low output padding does not shift the index, so the offset has to.
    im2col->offsets[a] = pc_subtract(im2col->offsets[a], pad->amounts.low[a]);
    own->low[a] = widen_output_pad(rewriter, own->low[a], pad->amounts.low[a]);
    own->high[a] = widen_output_pad(rewriter, own->high[a], pad->amounts.high[a]);
  }
  im2col->output = pc_emit_empty(rewriter, pc_result(pad->op)->type, pad->result_shape);
}

pc_value *pc_fold_pad(pc_rewriter *rewriter, pc_op *op, const pc_pass_options *options) {
  (void)options;
  bool pads_input = op->kind == PC_OP_IM2COL;
  pc_im2col im2col = pc_read_im2col(rewriter, pads_input ? op : producer(op, PC_OP_IM2COL));
  pc_pad pad = pc_read_pad(rewriter, pads_input ? producer(op, PC_OP_PAD) : op);
  merge_pad_values(rewriter, &im2col, &pad);
  if (pads_input)
    fold_into_input(rewriter, &im2col, &pad);
  else
    fold_into_output(rewriter, &im2col, &pad);
  return pc_emit_im2col(rewriter, &im2col);
}
