#include "gpu/lower/pad_op.h"

pc_pad pc_read_pad(pc_rewriter *rewriter, const pc_op *op) {
  pc_pad pad = {.op = op, .source = pc_operand(op, 0)};
  pad.rank = pc_read_exprs(op, 1, "static_low", pad.amounts.low);
  pc_read_exprs(op, 2, "static_high", pad.amounts.high);
  for (int d = 0; d < pad.rank; d++) {
    pad.source_shape[d] = pc_emit_extent(rewriter, pad.source, d);
    int64_t declared = pc_result(op)->type->shape[d];
    pad.result_shape[d] =
        declared != PC_DYNAMIC
            ? pc_constant_expr(declared)
            : pc_add(pad.source_shape[d], pc_add(pad.amounts.low[d], pad.amounts.high[d]));
  }
  return pad;
}

// Whether the op may run where the region would not have: it has no undefined behaviour.
static bool cannot_fail(const pc_op *op) {
  return op->kind == PC_OP_POISON || op->kind == PC_OP_CONSTANT ||
         (pc_op_is(op->kind, PC_ELEMENTWISE) && !pc_op_is(op->kind, PC_DIVIDES));
}

static const char *why_not_uniform(const pc_op *pad) {
  const pc_block *region = pad->regions[0];
  for (int d = 0; d < region->arguments.count; d++)
    if (pc_count_uses(pad, region->arguments.items[d]))
      return "the padding depends on the position";
  for (const pc_op *op = region->first; op != region->last; op = op->next)
    if (!cannot_fail(op))
      return "the padding comes from an op that may fail, which cannot leave the pad's region";
  return NULL;
}

pc_value *pc_emit_uniform_padding(pc_rewriter *rewriter, const pc_pad *pad) {
  if (why_not_uniform(pad->op))
    return NULL;
  const pc_block *region = pad->op->regions[0];
  pc_value *yielded = pc_operand(region->last, 0);
  uint64_t bits;
  if (pc_match_constant(yielded, &bits))
    return pc_emit_scalar(rewriter, yielded->type->dtype, bits);
  return pc_inline_block(pc_here(rewriter), region, region->arguments.items);
}

pc_value *pc_require_uniform_padding(pc_rewriter *rewriter, const pc_pad *pad) {
  pc_value *padding = pc_emit_uniform_padding(rewriter, pad);
  if (!padding)
    pc_refuse(rewriter, "%s", why_not_uniform(pad->op));
  return padding;
}

void pc_crop_source(pc_rewriter *rewriter, pc_pad *pad, const bool *is_chosen) {
  const pc_index_expr zero = {0};
  pc_slice_bounds kept = {0};
  bool crops = false;
  for (int d = 0; d < pad->rank; d++) {
    pc_index_expr low = pad->amounts.low[d], high = pad->amounts.high[d],
                  extent = pad->result_shape[d];
    kept.sizes[d] = pad->source_shape[d];
    if (!is_chosen[d] ||
        (pc_proves_at_most(rewriter, zero, low) && pc_proves_at_most(rewriter, zero, high)))
      continue;
    crops = true;
    pc_index_expr begin = pc_emit_clamp(rewriter, low, zero, extent);
    pc_index_expr end = pc_emit_clamp(rewriter, pc_add(low, pad->source_shape[d]), zero, extent);
    kept.offsets[d] = pc_emit_clamp(rewriter, pc_negate(low), zero, pad->source_shape[d]);
    kept.sizes[d] = pad->source_shape[d] = pc_subtract(end, begin);
    pad->amounts.low[d] = begin;
    pad->amounts.high[d] = pc_subtract(extent, end);
  }
  if (!crops)
    return;
  const pc_type *type =
      pc_tensor_type_for(rewriter, pad->source->type->dtype, kept.sizes, pad->rank);
  pad->source = pc_emit_extract(rewriter, pad->source, &kept, type);
}
