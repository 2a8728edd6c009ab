// Ops on whole buffers, and those that cross between buffers and tensors.
#include "interp/exec/memref.h"

pc_status pc_eval_dealloc(pc_exec *exec, const pc_op *op) {
  pc_tensor_retire(pc_tensor_operand(exec, op, 0));
  exec->inspects_ops = true;
  return PC_OK;
}

static pc_status copy_to_result(const pc_exec *exec, const pc_op *op, const pc_tensor *source) {
  pc_tensor *result = pc_vacate(exec, pc_result(op));
  PC_TRY(pc_check_result_shape(exec, pc_result(op)->type, source->view.shape));
  PC_TRY(pc_memref_allocate(pc_result(op)->type, source->view.shape, result, exec->diag));
  return pc_tensor_copy(result, source, NULL, exec->diag);
}

pc_status pc_eval_get_global(pc_exec *exec, const pc_op *op) {
  return copy_to_result(exec, op, &(pc_tensor){.view = pc_attr_view(op->value)});
}

pc_status pc_eval_snapshot(pc_exec *exec, const pc_op *op) {
  PC_NOTIFY_READ(exec, op, pc_operand(op, 0), pc_tensor_operand(exec, op, 0), NULL);
  return copy_to_result(exec, op, pc_tensor_operand(exec, op, 0));
}

pc_status pc_eval_alloc_tensor(pc_exec *exec, const pc_op *op) {
  if (!pc_operand(op, 1))
    return pc_eval_undefined(exec, op);
  pc_take(exec, op, pc_operand(op, 1), pc_cell_of(exec, pc_result(op)));
  return PC_OK;
}

pc_status pc_eval_copy_into(pc_exec *exec, const pc_op *op) {
  const pc_tensor *source = pc_tensor_operand(exec, op, 0),
                  *target = pc_tensor_operand(exec, op, 1);
  if (!pc_view_same_shape(&source->view, &target->view))
    return PC_UNDEFINED_BEHAVIOUR(exec, "%s is copied to %s",
                                  pc_view_format_type(&source->view).text,
                                  pc_view_format_type(&target->view).text);
  PC_NOTIFY_READ(exec, op, pc_operand(op, 0), source, NULL);
  if (op->results.count)
    return copy_to_result(exec, op, source);
  PC_NOTIFY_WRITE(exec, op, pc_operand(op, 1), target, NULL);
  // The two may overlap.
  PC_SCOPED pc_tensor held = {0};
  if (source->storage == target->storage)
    PC_TRY(pc_tensor_clone(source, &held, exec->diag));
  return pc_tensor_copy(target, held.storage ? &held : source, NULL, exec->diag);
}

pc_status pc_eval_reinterpret_cast(pc_exec *exec, const pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  pc_view layout = {.dtype = type->dtype, .rank = type->rank};
  int64_t offset = 0;
  PC_TRY(pc_read_mixed(exec, op, 1, &offset));
  PC_TRY(pc_read_mixed(exec, op, 2, layout.shape));
  PC_TRY(pc_read_mixed(exec, op, 3, layout.strides));
  return pc_view_buffer(exec, pc_tensor_operand(exec, op, 0), offset, &layout, pc_result(op));
}

pc_status pc_eval_strided_metadata(pc_exec *exec, const pc_op *op) {
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  int64_t offset;
  pc_tensor base = pc_tensor_buffer(source, &offset);
  // An empty buffer has no element for a view of rank 0 to show.
  if (base.view.shape[0] == 0) {
    PC_TRY(pc_eval_undefined(exec, op));
  } else {
    base.view.rank = 0;
    *pc_vacate(exec, pc_result(op)) = pc_tensor_share(&base);
  }
  pc_set_index(exec, op->results.items[1], offset);
  for (int d = 0, rank = source->view.rank; d < rank; d++) {
    pc_set_index(exec, op->results.items[2 + d], source->view.shape[d]);
    pc_set_index(exec, op->results.items[2 + rank + d], source->view.strides[d]);
  }
  return PC_OK;
}
