#include "gpu/lower/emit/transfers.h"

static pc_value *emit_prefix_mask(pc_rewriter *rewriter, const pc_type *type,
                                  const pc_index_expr *ends) {
  pc_op *draft = pc_draft(rewriter, PC_OP_CREATE_MASK, type, 0, NULL);
  for (int j = 0; j < type->rank; j++)
    pc_values_append(rewriter->arena, &draft->operands[0], pc_emit_value(rewriter, ends[j]));
  return pc_result(pc_emit_draft(rewriter, draft));
}

// The lanes from `first` on in one dim. vector.create_mask gives only prefixes, so one is inverted.
static pc_value *emit_suffix_mask(pc_rewriter *rewriter, const pc_type *type, int dim,
                                  pc_index_expr first) {
  pc_index_expr ends[PC_MAX_RANK];
  for (int j = 0; j < type->rank; j++)
    ends[j] = j == dim ? first : pc_constant_expr(type->shape[j]);
  pc_value *before = emit_prefix_mask(rewriter, type, ends);
  pc_value *all =
      pc_emit_constant(rewriter, pc_attr_dense(rewriter->arena, type, &(uint8_t){1}, 1));
  return pc_emit(rewriter, PC_OP_XORI, type, 2, (pc_value *[]){before, all});
}

// Null if every lane is active.
static pc_value *emit_mask(pc_rewriter *rewriter, const pc_masked_transfer *transfer) {
  const pc_type *type = pc_type_with_dtype(rewriter->arena, transfer->vector, PC_I1);
  pc_value *mask = NULL;
  for (int j = 0; j < type->rank && !mask; j++)
    if (!pc_proves_at_most(rewriter, pc_constant_expr(type->shape[j]), transfer->end[j]))
      mask = emit_prefix_mask(rewriter, type, transfer->end);
  for (int j = 0; j < type->rank; j++) {
    if (!pc_may_be_positive(rewriter, transfer->first[j]))
      continue;
    pc_value *suffix = emit_suffix_mask(rewriter, type, j, transfer->first[j]);
    mask = mask ? pc_emit(rewriter, PC_OP_ANDI, type, 2, (pc_value *[]){mask, suffix}) : suffix;
  }
  return mask;
}

// Every active lane lies in the tensor, so the transfer is in bounds.
static pc_transfer_operands emit_spec(pc_rewriter *rewriter, const pc_masked_transfer *transfer) {
  pc_transfer_operands spec = {.memory = transfer->tensor, .mask = emit_mask(rewriter, transfer)};
  spec.indices.count = transfer->tensor->type->rank;
  for (int d = 0; d < spec.indices.count; d++)
    spec.indices.items[d] = pc_dynamic_index(pc_emit_value(rewriter, transfer->start[d]));
  for (int j = 0; j < transfer->vector->rank; j++) {
    spec.memory_dim[j] = spec.indices.count ? transfer->first_dim + j : PC_BROADCAST;
    spec.in_bounds[j] = true;
  }
  return spec;
}

pc_value *pc_emit_masked_read(pc_rewriter *rewriter, const pc_masked_transfer *transfer,
                              pc_value *padding) {
  pc_transfer_operands spec = emit_spec(rewriter, transfer);
  return pc_build_transfer_read(pc_here(rewriter), &spec, transfer->vector, padding);
}

pc_value *pc_emit_masked_write(pc_rewriter *rewriter, const pc_masked_transfer *transfer,
                               pc_value *vector) {
  pc_transfer_operands spec = emit_spec(rewriter, transfer);
  return pc_build_transfer_write(pc_here(rewriter), &spec, vector);
}
