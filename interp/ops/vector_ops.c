// Ops that rearrange a vector's lanes.
#include "interp/exec/exec.h"

pc_status pc_eval_broadcast(pc_exec *exec, const pc_op *op) {
  pc_tensor *result;
  PC_TRY(pc_create_result(exec, op, NULL, &result));
  if (pc_operand_type(op, 0)->kind == PC_SCALAR)
    return pc_tensor_fill(result, pc_scalar_operand(exec, op, 0), exec->diag);
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  pc_tensor stretched = {pc_view_splat(&result->view, source->view.data), source->storage};
  for (int d = 0, added = result->view.rank - source->view.rank; d < source->view.rank; d++)
    stretched.view.strides[added + d] = source->view.shape[d] == 1 ? 0 : source->view.strides[d];
  return pc_tensor_copy(result, &stretched, NULL, exec->diag);
}

pc_status pc_eval_shape_cast(pc_exec *exec, const pc_op *op) {
  pc_cell *result = pc_cell_of(exec, pc_result(op));
  pc_take(exec, op, pc_operand(op, 0), result);
  result->tensor.view.rank = pc_result(op)->type->rank;
  memcpy(result->tensor.view.shape, pc_result(op)->type->shape, sizeof result->tensor.view.shape);
  pc_view_set_dense_strides(&result->tensor.view);
  return PC_OK;
}

pc_status pc_eval_transpose(pc_exec *exec, const pc_op *op) {
  int order[PC_MAX_RANK] = {0};
  pc_read_dims(op, 0, order);
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  pc_tensor permuted = {pc_view_permuted(&source->view, order), source->storage};
  return pc_tensor_clone(&permuted, pc_vacate(exec, pc_result(op)), exec->diag);
}

pc_status pc_eval_step(pc_exec *exec, const pc_op *op) {
  pc_tensor *result;
  PC_TRY(pc_create_result(exec, op, NULL, &result));
  const pc_view *view = &result->view;
  for (int64_t i = 0; i < view->shape[0]; i++)
    pc_store_bits(view->data, pc_dtype_size(view->dtype), i, pc_scalar_from_int(view->dtype, i));
  return PC_OK;
}

// A position outside the vector gives poison.
pc_status pc_eval_vector_extract(pc_exec *exec, const pc_op *op) {
  int64_t position[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_mixed(exec, op, 1, position));
  pc_tensor part;
  if (!pc_tensor_part(pc_tensor_operand(exec, op, 0), position, pc_op_list(op, 1)->count, &part))
    return pc_eval_undefined(exec, op);
  return pc_read_part(exec, &part, pc_result(op));
}

pc_status pc_eval_vector_insert(pc_exec *exec, const pc_op *op) {
  int64_t position[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_mixed(exec, op, 2, position));
  pc_tensor *result, part;
  PC_TRY(pc_take_destination(exec, op, pc_operand(op, 1), pc_result(op), &result));
  if (!pc_tensor_part(result, position, pc_op_list(op, 2)->count, &part))
    return pc_eval_undefined(exec, op);
  return pc_write_part(exec, &part, pc_operand(op, 0));
}

pc_status pc_eval_strided_slice(pc_exec *exec, const pc_op *op) {
  bool inserts = op->kind == PC_OP_INSERT_STRIDED;
  const pc_type *slice = inserts ? pc_operand_type(op, 0) : pc_result(op)->type;
  pc_tensor *whole = &pc_cell_of(exec, pc_operand(op, 0))->tensor, part;
  if (inserts)
    PC_TRY(pc_take_destination(exec, op, pc_operand(op, 1), pc_result(op), &whole));
  int64_t start[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_mixed(exec, op, 0, start));
  int fixed = whole->view.rank - slice->rank;
  pc_tensor_part(whole, start, fixed, &part);
  for (int d = 0; d < slice->rank; d++)
    pc_view_narrow(&part.view, d, start[fixed + d], slice->shape[d], 1);
  return inserts ? pc_write_part(exec, &part, pc_operand(op, 0))
                 : pc_read_part(exec, &part, pc_result(op));
}

pc_status pc_eval_shuffle(pc_exec *exec, const pc_op *op) {
  PC_TRY(pc_eval_undefined(exec, op));
  const pc_attr *mask = pc_op_list(op, 0);
  const pc_tensor *first = pc_tensor_operand(exec, op, 0);
  int fixed = first->view.rank > 0;
  int64_t first_count = fixed ? first->view.shape[0] : 1;
  for (int64_t i = 0; i < mask->count; i++) {
    int group = mask->ints[i] >= first_count;
    int64_t index = mask->ints[i] - group * first_count;
    pc_tensor target, source;
    pc_tensor_part(&pc_cell_of(exec, pc_result(op))->tensor, &i, 1, &target);
    if (index >= 0 && pc_tensor_part(pc_tensor_operand(exec, op, group), &index, fixed, &source))
      PC_TRY(pc_tensor_copy(&target, &source, NULL, exec->diag));
  }
  return PC_OK;
}

pc_status pc_eval_to_elements(pc_exec *exec, const pc_op *op) {
  for (int i = 0; i < op->results.count; i++)
    pc_cell_of(exec, op->results.items[i])->scalar =
        pc_tensor_get(pc_tensor_operand(exec, op, 0), i);
  return PC_OK;
}
