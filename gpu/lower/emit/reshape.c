#include "gpu/lower/emit/reshape.h"

#include "interp/ir/structured.h"

pc_value *pc_emit_generic(pc_rewriter *rewriter, pc_value *const *operands,
                          const pc_dim_list *loops, int operand_count, int loop_count,
                          pc_builder *body) {
  pc_arena *arena = rewriter->arena;
  pc_structured form = {.loop_count = loop_count};
  for (int i = 0; i < operand_count; i++)
    form.maps[i] = pc_map_of_dims(arena, loop_count, loops[i].count, loops[i].items);
  for (int loop = operands[operand_count - 1]->type->rank; loop < loop_count; loop++)
    form.is_reduction[loop] = true;
  pc_value *result = pc_build_generic(pc_here(rewriter), &form, operands, operand_count);
  *body = pc_builder_at_end(arena, pc_op_add_region(arena, result->op));
  for (int i = 0; i < operand_count; i++)
    pc_block_add_argument(arena, body->block, pc_scalar_type(operands[i]->type->dtype));
  return result;
}

pc_merge pc_plan_merge(int rank, const pc_dim_list *merged) {
  pc_merge merge = {.first = rank, .count = merged->count};
  bool is_merged[PC_MAX_RANK] = {0};
  for (int i = 0; i < merged->count; i++) {
    is_merged[merged->items[i]] = true;
    merge.first = (int)pc_min(merge.first, merged->items[i]);
  }
  for (int d = 0, next = 0; d < rank; d++) {
    merge.new_dim[d] = is_merged[d] ? merge.first : next;
    next += !is_merged[d] || d == merge.first;
    if (!is_merged[d])
      merge.order.items[merge.order.count++] = d;
    for (int i = 0; i < merged->count && d == merge.first; i++)
      merge.order.items[merge.order.count++] = merged->items[i];
  }
  return merge;
}

static bool moves_dims(const pc_merge *merge) {
  for (int i = 0; i < merge->order.count; i++)
    if (merge->order.items[i] != i)
      return true;
  return false;
}

// The tensor's type and sizes after the move.
static const pc_type *moved_type(pc_rewriter *rewriter, pc_value *tensor, const pc_merge *merge,
                                 pc_index_expr *sizes) {
  int64_t shape[PC_MAX_RANK];
  for (int i = 0; i < merge->order.count; i++) {
    shape[i] = tensor->type->shape[merge->order.items[i]];
    sizes[i] = pc_emit_extent(rewriter, tensor, merge->order.items[i]);
  }
  return pc_shaped_type(rewriter->arena, PC_TENSOR, tensor->type->dtype, merge->order.count, shape);
}

static pc_value *emit_move(pc_rewriter *rewriter, pc_value *source, pc_value *target,
                           const pc_merge *merge, bool is_reverse) {
  pc_dim_list loops[2] = {merge->order, merge->order};
  for (int i = 0; i < merge->order.count; i++) {
    loops[1].items[i] = i;
    if (!is_reverse)
      loops[0].items[merge->order.items[i]] = i;
  }
  pc_builder body;
  pc_value *result = pc_emit_generic(rewriter, (pc_value *[]){source, target}, loops, 2,
                                     merge->order.count, &body);
  pc_build_terminator(&body, PC_OP_LINALG_YIELD, body.block->arguments.items, 1);
  return result;
}

static void set_reassociation(pc_arena *arena, pc_op *op, const pc_merge *merge) {
  const pc_attr *dims[PC_MAX_RANK], *groups[PC_MAX_RANK];
  int group_count = 0;
  for (int d = 0; d < merge->order.count; d++)
    dims[d] = pc_attr_scalar(arena, PC_I64, (uint64_t)d);
  for (int d = 0, length; d < merge->order.count; d += length) {
    length = d == merge->first ? merge->count : 1;
    groups[group_count++] = pc_attr_list(arena, dims + d, length);
  }
  pc_attrs_set(arena, &op->attrs, "reassociation", pc_attr_list(arena, groups, group_count));
}

static const pc_type *collapsed_type(pc_rewriter *rewriter, const pc_type *moved,
                                     const pc_merge *merge) {
  int64_t shape[PC_MAX_RANK], product = PC_DYNAMIC;
  const int64_t *merged = moved->shape + merge->first;
  if (!pc_count_dynamic(merged, merge->count) &&
      !pc_checked_product(merged, merge->count, &product))
    pc_refuse(rewriter, "a merged extent would be past the limit of 2^60");
  for (int i = 0; i < moved->rank; i++)
    shape[merge->new_dim[merge->order.items[i]]] = moved->shape[i];
  shape[merge->first] = product;
  return pc_shaped_type(rewriter->arena, PC_TENSOR, moved->dtype, moved->rank - merge->count + 1,
                        shape);
}

pc_value *pc_emit_merge(pc_rewriter *rewriter, pc_value *tensor, const pc_merge *merge) {
  if (merge->count == 1)
    return tensor;
  if (moves_dims(merge)) {
    pc_index_expr sizes[PC_MAX_RANK];
    const pc_type *moved = moved_type(rewriter, tensor, merge, sizes);
    tensor = emit_move(rewriter, tensor, pc_emit_empty(rewriter, moved, sizes), merge, false);
  }
  const pc_type *type = collapsed_type(rewriter, tensor->type, merge);
  pc_value *collapsed = pc_build_unary(pc_here(rewriter), PC_OP_COLLAPSE_SHAPE, type, tensor);
  set_reassociation(rewriter->arena, collapsed->op, merge);
  return collapsed;
}

pc_value *pc_emit_unmerge(pc_rewriter *rewriter, pc_value *tensor, const pc_merge *merge,
                          pc_value *original) {
  if (merge->count == 1)
    return tensor;
  pc_index_expr sizes[PC_MAX_RANK];
  const pc_type *moved = moved_type(rewriter, original, merge, sizes);
  pc_indices shape = pc_emit_sizes(rewriter, moved->shape, sizes, moved->rank);
  pc_value *expanded = pc_build_unary(pc_here(rewriter), PC_OP_EXPAND_SHAPE, moved, tensor);
  set_reassociation(rewriter->arena, expanded->op, merge);
  pc_op_set_indices(rewriter->arena, expanded->op, 1, "static_output_shape", &shape);
  return moves_dims(merge) ? emit_move(rewriter, expanded, original, merge, true) : expanded;
}
