// Ops that rearrange a vector's lanes.
#include "interp/ops/exec.h"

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
  const pc_attr *permutation = pc_op_ints(op, "permutation");
  int order[PC_MAX_RANK];
  for (int d = 0; d < permutation->count; d++)
    order[d] = (int)permutation->ints[d];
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
