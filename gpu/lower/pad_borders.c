// pad-borders: the source is copied into the middle, and loops write the slabs around it. The slabs
// of a dim span only the middle of the dims before it, so no element is written twice.
#include "gpu/lower/dead_code.h"
#include "gpu/lower/pad_op.h"
#include "gpu/lower/rewrites.h"

// With a null `padding`, the pad's region gives each element.
static pc_value *write_slab(pc_rewriter *rewriter, const pc_pad *pad, pc_value *padding,
                            const pc_slice_bounds *slab, pc_value *result) {
  pc_emitted_condition has_elements = {0};
  for (int d = 0; d < pad->rank; d++)
    pc_require_less(rewriter, &has_elements, (pc_index_expr){0}, slab->sizes[d]);
  if (!pc_open_branch(rewriter, &has_elements, result))
    return result;

  pc_value *position[PC_MAX_RANK];
  for (int d = 0; d < pad->rank; d++) {
    pc_index_expr end = pc_add(slab->offsets[d], slab->sizes[d]);
    position[d] =
        pc_emit_value(rewriter, pc_begin_for(rewriter, slab->offsets[d], end, 1, &result));
  }
  if (!padding)
    padding = pc_inline_block(pc_here(rewriter), pad->op->regions[0], position);
  result = pc_build_value(pc_here(rewriter), PC_OP_INSERT, result->type, 2,
                          (pc_value *[]){padding, result});
  for (int d = 0; d < pad->rank; d++)
    pc_values_append(rewriter->arena, &result->op->operands[2], position[d]);
  return pc_close_scopes(rewriter, 0, result);
}

pc_value *pc_pad_borders(pc_rewriter *rewriter, pc_op *op, const pc_pass_options *options) {
  (void)options;
  if (pc_has_effects(op))
    pc_refuse(rewriter, "its region touches a memref or calls a function");
  pc_pad pad = pc_read_pad(rewriter, op);
  pc_value *padding = pc_emit_uniform_padding(rewriter, &pad);
  bool every_dim[PC_MAX_RANK];
  memset(every_dim, true, sizeof every_dim);
  pc_crop_source(rewriter, &pad, every_dim);

  pc_slice_bounds middle = {0}, slab = {0};
  for (int d = 0; d < pad.rank; d++) {
    middle.offsets[d] = pad.amounts.low[d];
    middle.sizes[d] = pad.source_shape[d];
    slab.sizes[d] = pad.result_shape[d];
  }
  pc_value *result = pc_emit_empty(rewriter, pc_result(op)->type, pad.result_shape);
  result = pc_emit_insert(rewriter, pad.source, result, &middle);
  for (int d = 0; d < pad.rank; d++) {
    slab.sizes[d] = pad.amounts.low[d];
    result = write_slab(rewriter, &pad, padding, &slab, result);
    slab.offsets[d] = pc_add(middle.offsets[d], middle.sizes[d]);
    slab.sizes[d] = pad.amounts.high[d];
    result = write_slab(rewriter, &pad, padding, &slab, result);
    slab.offsets[d] = middle.offsets[d];
    slab.sizes[d] = middle.sizes[d];
  }
  return result;
}
