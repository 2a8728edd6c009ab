// Ops on whole buffers, and those that cross between buffers and tensors.
#include "interp/exec/memory_rules.h"
#include "interp/exec/memref.h"

static const pc_tensor *result_buffer(const pc_exec *exec, const pc_op *op) {
  return &pc_cell_of(exec, pc_result(op))->tensor;
}

pc_status pc_eval_alloca(pc_exec *exec, const pc_op *op) {
  PC_TRY(pc_eval_undefined(exec, op));
  return pc_put_on_stack(exec, result_buffer(exec, op));
}

pc_status pc_eval_dealloc(pc_exec *exec, const pc_op *op) {
  const pc_buffer_state *state = pc_buffer_state_of(pc_tensor_operand(exec, op, 0));
  if (state && (state->is_on_stack || state->is_global))
    return PC_UNDEFINED_BEHAVIOUR(exec, "the buffer is %s",
                                  state->is_global ? "a global" : "on the stack");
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
  PC_TRY(copy_to_result(exec, op, &(pc_tensor){.view = pc_attr_view(op->value)}));
  pc_buffer_state *state;
  PC_TRY(pc_guard_buffer(exec, result_buffer(exec, op), &state));
  state->is_global = true;
  state->read_only = op->flags & PC_FLAG_READ_ONLY ? "a constant global" : NULL;
  return PC_OK;
}

pc_status pc_eval_snapshot(pc_exec *exec, const pc_op *op) {
  PC_NOTIFY_READ(exec, op, pc_operand(op, 0), pc_tensor_operand(exec, op, 0), NULL);
  return copy_to_result(exec, op, pc_tensor_operand(exec, op, 0));
}

// The buffer is a copy, and a write to it makes the tensor undefined.
pc_status pc_eval_to_buffer(pc_exec *exec, const pc_op *op) {
  PC_TRY(pc_eval_snapshot(exec, op));
  pc_buffer_state *state;
  PC_TRY(pc_guard_buffer(exec, result_buffer(exec, op), &state));
  if (op->flags & PC_FLAG_READ_ONLY)
    state->read_only = "the result of a read_only bufferization.to_buffer";
  if (state->read_only || pc_values_contain(&op->dying, pc_operand(op, 0)))
    return PC_OK;
  pc_tensor *tensor = &pc_cell_of(exec, pc_operand(op, 0))->tensor;
  if (!tensor->storage)
    PC_TRY(pc_tensor_make_private(tensor, exec->diag));
  state->tensor = pc_tensor_share(tensor);
  return PC_OK;
}

// The two may share memory. A buffer that the source shows only part of stays writable.
pc_status pc_eval_clone(pc_exec *exec, const pc_op *op) {
  static const char reason[] = "the source or the result of a bufferization.clone";
  PC_TRY(pc_eval_snapshot(exec, op));
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  if (pc_tensor_count(source) == pc_tensor_buffer(source, &(int64_t){0}).view.shape[0])
    PC_TRY(pc_freeze_in_scope(exec, source, reason));
  return pc_freeze_in_scope(exec, result_buffer(exec, op), reason);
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
  return pc_view_buffer(exec, pc_operand(op, 0), offset, &layout, pc_result(op));
}

pc_status pc_eval_strided_metadata(pc_exec *exec, const pc_op *op) {
  const pc_cell *memref = pc_cell_of(exec, pc_operand(op, 0));
  const pc_tensor *source = &memref->tensor;
  // An empty buffer has no element for a view of rank 0 to show.
  if (memref->base.start >= pc_tensor_buffer(source, &(int64_t){0}).view.shape[0])
    PC_TRY(pc_eval_undefined(exec, op));
  else
    PC_TRY(pc_view_buffer(exec, pc_operand(op, 0), 0, &(pc_view){.dtype = source->view.dtype},
                          pc_result(op)));
  pc_set_index(exec, op->results.items[1], pc_memref_offset(memref));
  for (int d = 0, rank = source->view.rank; d < rank; d++) {
    pc_set_index(exec, op->results.items[2 + d], source->view.shape[d]);
    pc_set_index(exec, op->results.items[2 + rank + d], source->view.strides[d]);
  }
  return PC_OK;
}
