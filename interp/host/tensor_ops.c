// The ops of flow.tensor and stream.tensor, which mean the same whether a tensor is a value of its
// own or lies in a resource; and buffer views.
#include "interp/host/host.h"

#include <inttypes.h>

// A tensor operand, or what entry 0 of `types` says that a resource holds.
static pc_status read_tensor(const pc_exec *exec, const pc_value *value,
                             const pc_sized_types *types, pc_tensor *tensor) {
  const pc_tensor *held = &pc_cell_of(exec, value)->tensor;
  if (!pc_type_is_bytes(value->type)) {
    *tensor = pc_tensor_share(held);
    return PC_OK;
  }
  pc_view like;
  PC_TRY(pc_sized_view(exec, types, 0, &like));
  return pc_decode_bytes(exec, held, &like, tensor);
}

// Narrows `window` to start at the indices of an operand group.
static pc_status narrow(const pc_exec *exec, const pc_values *indices, const pc_view *size,
                        pc_view *window) {
  int64_t starts[PC_MAX_RANK];
  if (indices->count != window->rank || size->rank != window->rank)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED, "a window of another rank is not supported");
  PC_TRY(pc_read_indices(exec, indices, starts));
  for (int d = 0; d < window->rank; d++)
    if (starts[d] < 0 || size->shape[d] < 0 || size->shape[d] > window->shape[d] - starts[d])
      return PC_UNDEFINED_BEHAVIOUR(exec, "%s elements from %s are not inside %s",
                                    pc_format_list(size->shape, size->rank).text,
                                    pc_format_list(starts, size->rank).text,
                                    pc_view_format_type(window).text);
  for (int d = 0; d < window->rank; d++)
    pc_view_narrow(window, d, starts[d], size->shape[d], 1);
  return PC_OK;
}

// Without lengths, one element.
static pc_status read_lengths(const pc_exec *exec, const pc_values *lengths, int rank,
                              pc_view *size) {
  *size = (pc_view){.rank = lengths->count ? lengths->count : rank};
  if (size->rank != rank)
    return PC_FAIL(exec->diag, PC_INVALID, "%d lengths for rank %d", size->rank, rank);
  for (int d = 0; d < rank; d++)
    size->shape[d] = 1;
  return pc_read_indices(exec, lengths, size->shape);
}

static pc_status require_element(const pc_exec *exec, pc_dtype element, const pc_view *tensor) {
  if (element == tensor->dtype)
    return PC_OK;
  return PC_FAIL(exec->diag, PC_UNSUPPORTED, "%s as the element of %s is not supported",
                 pc_dtype_name(element), pc_view_format_type(tensor).text);
}

pc_status pc_eval_host_slice(pc_exec *exec, const pc_op *op) {
  PC_SCOPED pc_tensor source = {0};
  pc_view size;
  PC_TRY(read_tensor(exec, pc_operand(op, 0), &op->host->operands, &source));
  PC_TRY(read_lengths(exec, &op->operands[2], source.view.rank, &size));
  PC_TRY(narrow(exec, &op->operands[1], &size, &source.view));
  if (pc_result(op)->type->kind != PC_SCALAR)
    return pc_give_bytes(exec, op, 0, &source);
  PC_TRY(require_element(exec, pc_result(op)->type->dtype, &source.view));
  return pc_read_part(exec, &source, pc_result(op));
}

pc_status pc_eval_host_update(pc_exec *exec, const pc_op *op) {
  PC_SCOPED pc_tensor target = {0}, update = {0};
  PC_TRY(read_tensor(exec, pc_operand(op, 1), &op->host->results, &target));
  PC_TRY(pc_tensor_make_private(&target, exec->diag));
  pc_tensor window = target;
  const pc_type *type = pc_operand_type(op, 0);
  if (type->kind == PC_SCALAR) {
    pc_view size;
    PC_TRY(require_element(exec, type->dtype, &target.view));
    PC_TRY(read_lengths(exec, &op->operands[3], target.view.rank, &size));
    PC_TRY(narrow(exec, &op->operands[2], &size, &window.view));
    PC_TRY(pc_tensor_fill(&window, pc_scalar_operand(exec, op, 0), exec->diag));
  } else {
    PC_TRY(read_tensor(exec, pc_operand(op, 0), &op->host->operands, &update));
    PC_TRY(require_element(exec, update.view.dtype, &target.view));
    PC_TRY(narrow(exec, &op->operands[2], &update.view, &window.view));
    PC_TRY(pc_tensor_copy(&window, &update, NULL, exec->diag));
  }
  return pc_give_bytes(exec, op, 0, &target);
}

pc_status pc_eval_host_empty(pc_exec *exec, const pc_op *op) {
  pc_tensor *result;
  return pc_allocate_result(exec, op, 0, &result);
}

pc_status pc_eval_host_splat(pc_exec *exec, const pc_op *op) {
  pc_tensor *result;
  PC_TRY(pc_allocate_result(exec, op, 0, &result));
  pc_dtype dtype = pc_operand_type(op, 0)->dtype;
  int64_t size = pc_byte_size(&result->view), count = size / (int64_t)pc_dtype_size(dtype);
  if (size % (int64_t)pc_dtype_size(dtype) != 0)
    return PC_UNDEFINED_BEHAVIOUR(exec, "%" PRId64 " bytes are no whole number of %s", size,
                                  pc_dtype_name(dtype));
  PC_SCOPED pc_tensor elements = {0};
  PC_TRY(pc_tensor_create(dtype, 1, &count, &elements, exec->diag));
  PC_TRY(pc_tensor_fill(&elements, pc_scalar_operand(exec, op, 0), exec->diag));
  return pc_give_bytes(exec, op, 0, &elements);
}

pc_status pc_eval_host_clone(pc_exec *exec, const pc_op *op) {
  PC_SCOPED pc_tensor source = pc_tensor_share(pc_tensor_operand(exec, op, 0));
  return pc_give_bytes(exec, op, 0, &source);
}

pc_status pc_eval_host_sizeof(pc_exec *exec, const pc_op *op) {
  pc_view view;
  if (op->kind == PC_OP_RESOURCE_SIZE)
    view = pc_tensor_operand(exec, op, 0)->view;
  else
    PC_TRY(pc_sized_view(exec, &op->host->operands, 0, &view));
  pc_set_index(exec, pc_result(op), pc_byte_size(&view));
  return PC_OK;
}

// ---- Constants

// Writes the value, or a composite's pieces, at `*size`, and adds its size to that. Without `bytes`
// it only adds.
static pc_status write_constant(const pc_exec *exec, const pc_attr *value, const pc_tensor *bytes,
                                int64_t *size) {
  for (int i = 0; value->kind == PC_ATTR_LIST && i < value->count; i++)
    PC_TRY(write_constant(exec, value->items[i], bytes, size));
  if (value->kind == PC_ATTR_LIST)
    return PC_OK;
  if (value->kind != PC_ATTR_DENSE || value->type->dtype == PC_INDEX)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED,
                   "a constant that is not dense<...> is not supported");
  pc_tensor piece = {.view = pc_attr_view(value)}, range;
  PC_TRY(pc_check_shape(piece.view.dtype, piece.view.rank, piece.view.shape, &(int64_t){0},
                        exec->diag));
  int64_t start = *size;
  *size += pc_byte_size(&piece.view);
  if (!bytes)
    return PC_OK;
  PC_TRY(pc_byte_range(exec, bytes, start, *size - start, &range));
  return pc_encode_bytes(exec, &piece, &range);
}

static pc_status give_constant(const pc_exec *exec, const pc_op *op, int index,
                               const pc_attr *value) {
  const pc_value *result = op->results.items[index];
  pc_tensor *tensor = pc_vacate(exec, result);
  if (!pc_type_is_bytes(result->type)) {
    if (value->kind != PC_ATTR_DENSE || value->type->dtype != result->type->dtype ||
        !pc_type_admits_shape(result->type, value->type->rank, value->type->shape))
      return PC_FAIL(exec->diag, PC_UNSUPPORTED, "the constant is not dense<...> of that type");
    return pc_tensor_clone(&(pc_tensor){.view = pc_attr_view(value)}, tensor, exec->diag);
  }
  int64_t size = 0;
  PC_TRY(write_constant(exec, value, NULL, &size));
  PC_TRY(op->host->results.items[index].size ? pc_allocate_result(exec, op, index, &tensor)
                                             : pc_allocate_bytes(exec, size, tensor));
  return write_constant(exec, value, tensor, &(int64_t){0});
}

pc_status pc_eval_host_constant(pc_exec *exec, const pc_op *op) {
  const pc_attr *value = pc_op_attr(op, "value");
  if (op->kind != PC_OP_RESOURCE_CONSTANTS)
    return give_constant(exec, op, 0, value);
  for (int i = 0; i < value->count; i++)
    PC_TRY(give_constant(exec, op, i, value->items[i]));
  pc_set_index(exec, op->results.items[value->count], 0);
  return PC_OK;
}

// ---- Buffer views

pc_status pc_eval_export(pc_exec *exec, const pc_op *op) {
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  pc_view like;
  PC_TRY(pc_sized_view(exec, &op->host->operands, 0, &like));
  if (op->kind == PC_OP_HAL_EXPORT) {
    if (like.dtype != source->view.dtype || !pc_view_same_shape(&like, &source->view))
      return PC_UNDEFINED_BEHAVIOUR(exec, "%s is exported as %s",
                                    pc_view_format_type(&source->view).text,
                                    pc_view_format_type(&like).text);
    pc_take(exec, op, pc_operand(op, 0), pc_cell_of(exec, pc_result(op)));
    return PC_OK;
  }
  pc_tensor bytes;
  PC_TRY(pc_byte_range(exec, source, 0, pc_byte_size(&like), &bytes));
  PC_TRY(pc_begin_host_access(exec));
  PC_TRY(pc_note_access(exec, op, &bytes, false));
  PC_TRY(pc_lend_to_caller(exec, op, &bytes));
  pc_trace_export(exec, op, &bytes, pc_dtype_size(like.dtype));
  return pc_decode_bytes(exec, &bytes, &like, pc_vacate(exec, pc_result(op)));
}

pc_status pc_eval_view_dim(pc_exec *exec, const pc_op *op) {
  const pc_view *view = &pc_tensor_operand(exec, op, 0)->view;
  uint64_t dim = pc_op_attr(op, "dim")->bits;
  if (dim >= (uint64_t)view->rank)
    return PC_UNDEFINED_BEHAVIOUR(exec, "%s has no dim %" PRIu64, pc_view_format_type(view).text,
                                  dim);
  pc_set_index(exec, pc_result(op), view->shape[dim]);
  return PC_OK;
}

// Only hal.buffer_view.assert reads these numbers, so they need not be IREE's.
pc_status pc_eval_element_type(pc_exec *exec, const pc_op *op) {
  pc_set_index(exec, pc_result(op),
               op->kind == PC_OP_ELEMENT_TYPE ? pc_op_attr(op, "value")->type->dtype : 0);
  return PC_OK;
}

pc_status pc_eval_view_assert(pc_exec *exec, const pc_op *op) {
  const pc_view *view = &pc_tensor_operand(exec, op, 0)->view;
  pc_view wanted = {.rank = op->operands[1].count};
  if (!pc_defined_by(pc_operand(op, 2), PC_OP_ELEMENT_TYPE) || wanted.rank > PC_MAX_RANK)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED, "the type must come from hal.element_type");
  wanted.dtype = (pc_dtype)pc_scalar_operand(exec, op, 2).bits;
  PC_TRY(pc_read_indices(exec, &op->operands[1], wanted.shape));
  if (wanted.dtype == view->dtype && pc_view_same_shape(&wanted, view))
    return PC_OK;
  return PC_FAIL(exec->diag, wanted.dtype == view->dtype ? PC_UNDEFINED : PC_UNSUPPORTED,
                 "the program wants %s, and is given %s", pc_view_format_type(&wanted).text,
                 pc_view_format_type(view).text);
}
