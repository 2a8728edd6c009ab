// Ops that make a tensor or a vector, ask about one, or touch one element.
#include "interp/ops/exec.h"

#include <inttypes.h>

pc_status pc_eval_constant(pc_exec *exec, const pc_op *op) {
  const pc_attr *value = pc_op_attr(op, "value");
  if (value->kind == PC_ATTR_SCALAR) {
    pc_cell_of(exec, pc_result(op))->scalar = (pc_scalar){.bits = value->bits};
    return PC_OK;
  }
  pc_tensor *result = pc_vacate(exec, pc_result(op));
  *result = (pc_tensor){.view = pc_attr_view(value)};
  return value->count > 1 ? PC_OK : pc_tensor_make_private(result, exec->diag);
}

pc_status pc_eval_undefined(pc_exec *exec, const pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  pc_cell_of(exec, pc_result(op))->scalar = (pc_scalar){.is_undefined = true};
  if (type->kind == PC_SCALAR)
    return PC_OK;
  int64_t shape[PC_MAX_RANK];
  PC_TRY(pc_fill_dynamic(exec, type->shape, type->rank, &op->operands[0], shape));
  PC_TRY(pc_check_result_shape(exec, type, shape));
  return pc_tensor_create_undefined(type->dtype, type->rank, shape, pc_vacate(exec, pc_result(op)),
                                    exec->diag);
}

pc_status pc_eval_dim(pc_exec *exec, const pc_op *op) {
  const pc_view *view = &pc_tensor_operand(exec, op, 0)->view;
  int64_t dim = 0;
  PC_TRY(pc_read_indices(exec, &op->operands[1], &dim));
  if (dim < 0 || dim >= view->rank)
    return PC_UNDEFINED_BEHAVIOUR(exec, "%s has no dim %" PRId64, pc_view_format_type(view).text,
                                  dim);
  pc_set_index(exec, pc_result(op), view->shape[dim]);
  return PC_OK;
}

pc_status pc_eval_forward(pc_exec *exec, const pc_op *op) {
  PC_TRY(
      pc_check_result_shape(exec, pc_result(op)->type, pc_tensor_operand(exec, op, 0)->view.shape));
  pc_take(exec, op, pc_operand(op, 0), pc_cell_of(exec, pc_result(op)));
  return PC_OK;
}

static pc_status locate_element(const pc_exec *exec, const pc_view *view, const pc_values *indices,
                                int64_t *offset) {
  int64_t position[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_indices(exec, indices, position));
  if (!pc_view_contains(view, position))
    return PC_UNDEFINED_BEHAVIOUR(exec, "coordinate %s is outside %s",
                                  pc_format_list(position, view->rank).text,
                                  pc_view_format_type(view).text);
  *offset = pc_view_offset(view, position);
  return PC_OK;
}

pc_status pc_eval_load(pc_exec *exec, const pc_op *op) {
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  int64_t offset;
  PC_TRY(locate_element(exec, &source->view, &op->operands[1], &offset));
  pc_cell_of(exec, pc_result(op))->scalar = pc_tensor_get(source, offset);
  return PC_OK;
}

pc_status pc_eval_store(pc_exec *exec, const pc_op *op) {
  pc_tensor *target;
  PC_TRY(pc_take_destination(exec, op, pc_operand(op, 1), op->results.count ? pc_result(op) : NULL,
                             &target));
  int64_t offset;
  PC_TRY(locate_element(exec, &target->view, &op->operands[2], &offset));
  return pc_tensor_set(target, offset, pc_scalar_operand(exec, op, 0), exec->diag);
}
