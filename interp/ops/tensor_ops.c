// Ops that make a tensor or a vector, ask about one, or touch one element.
#include "interp/exec/fat_buffer.h"
#include "interp/exec/fusion_plan.h"
#include "interp/exec/memref.h"

#include <inttypes.h>

pc_status pc_eval_constant(pc_exec *exec, const pc_op *op) {
  const pc_attr *value = op->value;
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
  pc_view like = {.dtype = type->dtype, .rank = type->rank};
  PC_TRY(pc_fill_dynamic(exec, type->shape, type->rank, &op->operands[0], like.shape));
  PC_TRY(pc_check_result_shape(exec, type, like.shape));
  PC_TRY(pc_check_shape(type->dtype, type->rank, like.shape, &(int64_t){0}, exec->diag));
  return pc_begin_handover(exec, op, &like) ? PC_OK
                                            : pc_leave_undefined(exec, pc_result(op), like.shape);
}

pc_status pc_eval_dim(pc_exec *exec, const pc_op *op) {
  const pc_view *view = pc_view_of(exec, pc_operand(op, 0));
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
  if (op->kind == PC_OP_MEMREF_CAST)
    PC_TRY(pc_check_layout(exec, pc_result(op)->type, pc_cell_of(exec, pc_operand(op, 0))));
  if (op->kind == PC_OP_ASSUME_ALIGNMENT && pc_tensor_count(pc_tensor_operand(exec, op, 0)) > 0)
    PC_TRY(pc_check_alignment(exec, op, pc_tensor_operand(exec, op, 0), 0));
  pc_take(exec, op, pc_operand(op, 0), pc_cell_of(exec, pc_result(op)));
  return PC_OK;
}

pc_status pc_eval_nothing(pc_exec *exec, const pc_op *op) {
  (void)exec;
  (void)op;
  return PC_OK;
}

pc_status pc_eval_splat(pc_exec *exec, const pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  int64_t shape[PC_MAX_RANK] = {0};
  PC_TRY(pc_fill_dynamic(exec, type->shape, type->rank, &op->operands[1], shape));
  PC_TRY(pc_check_result_shape(exec, type, shape));
  pc_tensor *result;
  PC_TRY(pc_create_result(exec, op, shape, &result));
  return pc_tensor_fill(result, pc_scalar_operand(exec, op, 0), exec->diag);
}

pc_status pc_eval_from_elements(pc_exec *exec, const pc_op *op) {
  pc_tensor *result;
  PC_TRY(pc_create_result(exec, op, NULL, &result));
  for (int i = 0; i < op->operands[0].count; i++)
    PC_TRY(
        pc_tensor_set(result, i, pc_cell_of(exec, op->operands[0].items[i])->scalar, exec->diag));
  return PC_OK;
}

pc_status pc_eval_append(pc_exec *exec, const pc_op *op) {
  const pc_tensor *first = pc_tensor_operand(exec, op, 0);
  const pc_value *added = pc_operand(op, 1);
  pc_tensor tail = {.view = {.dtype = first->view.dtype}}, *result;
  if (added->type->kind != PC_SCALAR)
    tail = *pc_tensor_operand(exec, op, 1);
  if (added->type->kind == PC_MEMREF)
    PC_NOTIFY_READ(exec, op, added, &tail, NULL);
  int64_t before = pc_tensor_count(first);
  PC_TRY(pc_create_result(exec, op, (int64_t[]){before + pc_tensor_count(&tail)}, &result));
  pc_tensor head = *result;
  head.view.shape[0] = before;
  PC_TRY(pc_tensor_copy(&head, first, NULL, exec->diag));
  tail.storage = result->storage;
  tail.view.data = PC_ELEMENT_AT(result, before)->view.data;
  pc_view_set_dense_strides(&tail.view);
  return pc_write_part(exec, &tail, added);
}

static pc_status locate_part(const pc_exec *exec, const pc_op *op, const pc_tensor *whole,
                             const int64_t *position, int count, pc_tensor *part) {
  if (!pc_tensor_part(whole, position, count, part))
    return PC_UNDEFINED_BEHAVIOUR(exec, "coordinate %s is outside %s",
                                  pc_format_list(position, count).text,
                                  pc_view_format_type(&whole->view).text);
  return op->alignment && whole->storage ? pc_check_alignment(exec, op, part, 0) : PC_OK;
}

static pc_status access_fat_element(const pc_exec *exec, const pc_op *op, const pc_value *memref,
                                    const int64_t *position, const pc_value *element) {
  if (element->type->kind != PC_SCALAR)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED, "a fat raw buffer of vectors is not supported");
  const pc_tensor *memory = &pc_cell_of(exec, memref)->tensor;
  uint64_t offset = pc_fat_offset(&memory->view, position);
  PC_TRY(pc_check_alignment(exec, op, memory, offset));
  return pc_fat_access(exec, op, memref, (pc_fat_lane){offset, 0, 1}, op->results.count == 0,
                       &pc_cell_of(exec, element)->scalar);
}

pc_status pc_load_at(const pc_exec *exec, const pc_op *op, const int64_t *position) {
  const pc_value *source = pc_operand(op, 0);
  if (pc_is_fat(exec, source))
    return access_fat_element(exec, op, source, position, pc_result(op));
  pc_tensor part;
  PC_TRY(locate_part(exec, op, pc_tensor_operand(exec, op, 0), position,
                     source->type->rank - source->type->vector_rank, &part));
  PC_NOTIFY_READ(exec, op, source, &part, NULL);
  return pc_read_part(exec, &part, pc_result(op));
}

pc_status pc_store_at(const pc_exec *exec, const pc_op *op, const int64_t *position) {
  const pc_value *destination = pc_operand(op, 1);
  if (pc_is_fat(exec, destination))
    return access_fat_element(exec, op, destination, position, pc_operand(op, 0));
  pc_tensor *target, part;
  PC_TRY(pc_take_destination(exec, op, destination, op->results.count ? pc_result(op) : NULL,
                             &target));
  PC_TRY(locate_part(exec, op, target, position,
                     destination->type->rank - destination->type->vector_rank, &part));
  PC_NOTIFY_WRITE(exec, op, destination, &part, NULL);
  return pc_write_part(exec, &part, pc_operand(op, 0));
}

pc_status pc_eval_load(pc_exec *exec, const pc_op *op) {
  int64_t position[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_indices(exec, &op->operands[1], position));
  return pc_load_at(exec, op, position);
}

pc_status pc_eval_store(pc_exec *exec, const pc_op *op) {
  int64_t position[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_indices(exec, &op->operands[2], position));
  return pc_store_at(exec, op, position);
}
