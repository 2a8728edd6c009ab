// vector.create_mask, constant_mask and vector.mask
#include "interp/ops/masks.h"

pc_status pc_eval_mask_bounds(pc_exec *exec, const pc_op *op) {
  int64_t bounds[PC_MAX_RANK] = {0};
  PC_TRY(op->kind == PC_OP_CREATE_MASK ? pc_read_indices(exec, &op->operands[0], bounds)
                                       : pc_read_mixed(exec, op, 0, bounds));
  pc_tensor *mask;
  PC_TRY(pc_create_result(exec, op, NULL, &mask));
  PC_TRY(pc_tensor_fill(mask, (pc_scalar){.bits = false}, exec->diag));
  pc_tensor set = *mask;
  for (int d = 0; d < set.view.rank; d++)
    set.view.shape[d] = pc_clamp(bounds[d], 0, set.view.shape[d]);
  return pc_tensor_fill(&set, (pc_scalar){.bits = bounds[0] > 0}, exec->diag);
}

static pc_status restrict_lanes(const pc_exec *exec, const pc_value *value, pc_tensor *mask) {
  const pc_tensor *lanes = &pc_cell_of(exec, value)->tensor;
  int64_t first[PC_MAX_RANK];
  if (pc_tensor_count_undefined(lanes, first))
    return PC_UNDEFINED_BEHAVIOUR(exec, "the mask is undefined at %s",
                                  pc_format_list(first, lanes->view.rank).text);
  if (!mask->view.data) {
    *mask = pc_tensor_share(lanes);
    return PC_OK;
  }
  PC_TRY(pc_tensor_make_private(mask, exec->diag));
  for (int64_t i = 0; i < pc_tensor_count(mask); i++)
    ((uint8_t *)mask->view.data)[i] &= ((const uint8_t *)lanes->view.data)[i];
  return PC_OK;
}

pc_status pc_active_lanes(const pc_exec *exec, const pc_op *op, const pc_value *operand,
                          pc_tensor *mask) {
  const pc_op *parent = op->parent->parent;
  if (parent && parent->kind == PC_OP_MASK)
    *mask = pc_tensor_share(exec->region_mask);
  return operand ? restrict_lanes(exec, operand, mask) : PC_OK;
}

int pc_walked_dim_count(const int *memory_dim, int vector_rank) {
  int count = 0;
  for (int j = 0; j < vector_rank; j++)
    count += memory_dim[j] != PC_BROADCAST;
  return count;
}

pc_view pc_mask_in_vector_order(const pc_view *mask, const int *memory_dim, const pc_view *vector) {
  pc_view ordered = *vector;
  ordered.data = mask->data;
  ordered.dtype = PC_I1;
  for (int j = 0; j < vector->rank; j++) {
    int earlier = 0;
    for (int other = 0; other < vector->rank; other++)
      earlier += memory_dim[other] != PC_BROADCAST && memory_dim[other] < memory_dim[j];
    ordered.strides[j] = memory_dim[j] == PC_BROADCAST ? 0 : mask->strides[earlier];
  }
  return ordered;
}

pc_status pc_eval_mask(pc_exec *exec, const pc_op *op) {
  // Held here, because the masked op may be the last to use these values.
  PC_SCOPED pc_tensor mask = {0};
  PC_SCOPED pc_tensor passthru = {0};
  PC_TRY(restrict_lanes(exec, pc_operand(op, 0), &mask));
  if (pc_operand(op, 1))
    PC_TRY(pc_tensor_clone(pc_tensor_operand(exec, op, 1), &passthru, exec->diag));

  exec->region_mask = &mask;
  pc_status status = pc_run_block(exec, op->regions[0]);
  exec->region_mask = NULL;
  PC_TRY(status);
  pc_yield(exec, op->regions[0], &op->results);
  if (!passthru.storage)
    return PC_OK;

  int memory_dim[PC_MAX_RANK] = {0, 1, 2, 3, 4, 5, 6, 7};
  if (op->regions[0]->first->kind == PC_OP_TRANSFER_READ)
    pc_read_dims(op->regions[0]->first, PC_TRANSFER_MEMORY_DIMS, memory_dim);
  pc_view active = pc_mask_in_vector_order(&mask.view, memory_dim, &passthru.view);
  PC_TRY(pc_tensor_copy(&passthru, &pc_cell_of(exec, pc_result(op))->tensor, &active, exec->diag));
  *pc_vacate(exec, pc_result(op)) = pc_tensor_share(&passthru);
  return PC_OK;
}
