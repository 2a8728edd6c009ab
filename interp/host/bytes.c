// Resources as bytes, and tensors to and from them.
#include "interp/host/host.h"

#include <inttypes.h>

pc_status pc_allocate_bytes(const pc_exec *exec, int64_t size, pc_tensor *bytes) {
  if (size < 0)
    return PC_UNDEFINED_BEHAVIOUR(exec, "a resource of %" PRId64 " bytes", size);
  PC_TRY(pc_tensor_create_undefined(PC_I8, 1, &size, bytes, exec->diag));
  PC_TRY(pc_tensor_track_undefined(bytes, exec->diag));
  return pc_spend(exec->steps, size / PC_ELEMENTS_A_STEP, exec->diag);
}

pc_status pc_byte_range(const pc_exec *exec, const pc_tensor *bytes, int64_t offset, int64_t length,
                        pc_tensor *part) {
  int64_t size = bytes->view.shape[0];
  if (pc_tensor_is_retired(bytes))
    return PC_UNDEFINED_BEHAVIOUR(exec, "the resource has been freed");
  if (offset < 0 || length < 0 || offset > size || length > size - offset)
    return PC_UNDEFINED_BEHAVIOUR(exec,
                                  "%" PRId64 " bytes at offset %" PRId64
                                  " are not inside the %" PRId64 " that there are",
                                  length, offset, size);
  *part = *bytes;
  part->view.data = (char *)bytes->view.data + offset;
  part->view.shape[0] = length;
  return pc_spend(exec->steps, length / PC_ELEMENTS_A_STEP, exec->diag);
}

int64_t pc_byte_offset(const pc_tensor *bytes) {
  int64_t offset;
  pc_tensor_buffer(bytes, &offset);
  return offset;
}

bool pc_bytes_overlap(const pc_tensor *a, const pc_tensor *b) {
  if (a->storage != b->storage)
    return false;
  int64_t a_start = pc_byte_offset(a), b_start = pc_byte_offset(b);
  return pc_max(a_start, b_start) < pc_min(a_start + a->view.shape[0], b_start + b->view.shape[0]);
}

pc_status pc_decode_bytes(const pc_exec *exec, const pc_tensor *bytes, const pc_view *like,
                          pc_tensor *tensor) {
  int64_t count, size = (int64_t)pc_dtype_size(like->dtype);
  pc_tensor source;
  PC_TRY(pc_check_shape(like->dtype, like->rank, like->shape, &count, exec->diag));
  PC_TRY(pc_byte_range(exec, bytes, 0, count * size, &source));
  PC_TRY(pc_tensor_create_like(like, tensor, exec->diag));
  memcpy(tensor->view.data, source.view.data, (size_t)(count * size));
  if (like->dtype != PC_I1 && pc_tensor_count_undefined(&source, NULL) == 0)
    return PC_OK;
  for (int64_t i = 0; i < count * size; i++) {
    pc_scalar byte = pc_tensor_get(&source, i);
    if (byte.is_undefined || (like->dtype == PC_I1 && byte.bits > 1))
      PC_TRY(pc_tensor_set(tensor, i / size, (pc_scalar){.is_undefined = true}, exec->diag));
  }
  return PC_OK;
}

pc_status pc_encode_bytes(const pc_exec *exec, const pc_tensor *tensor, const pc_tensor *bytes) {
  PC_SCOPED pc_tensor dense = {0};
  if (!pc_view_is_dense(&tensor->view)) {
    PC_TRY(pc_tensor_clone(tensor, &dense, exec->diag));
    tensor = &dense;
  }
  pc_tensor target;
  PC_TRY(pc_byte_range(exec, bytes, 0, pc_byte_size(&tensor->view), &target));
  pc_tensor source = {.view = target.view};
  source.view.data = tensor->view.data;
  PC_TRY(pc_tensor_copy(&target, &source, NULL, exec->diag));
  if (pc_tensor_count_undefined(tensor, NULL) == 0)
    return PC_OK;
  int64_t size = (int64_t)pc_dtype_size(tensor->view.dtype);
  for (int64_t i = 0; i < target.view.shape[0]; i++)
    if (pc_tensor_get(tensor, i / size).is_undefined)
      PC_TRY(pc_tensor_set(&target, i, (pc_scalar){.is_undefined = true}, exec->diag));
  return PC_OK;
}

pc_status pc_sized_view(const pc_exec *exec, const pc_sized_types *types, int index,
                        pc_view *view) {
  if (index >= types->count || !types->items[index].tensor)
    return PC_FAIL(exec->diag, PC_INVALID, "a tensor type is missing");
  const pc_sized_type *sized = &types->items[index];
  *view = pc_type_view(sized->tensor);
  PC_TRY(pc_fill_dynamic(exec, sized->tensor->shape, view->rank, &sized->dims, view->shape));
  PC_TRY(pc_check_result_shape(exec, sized->tensor, view->shape));
  return pc_check_shape(view->dtype, view->rank, view->shape, &(int64_t){0}, exec->diag);
}

pc_status pc_allocate_result(const pc_exec *exec, const pc_op *op, int index, pc_tensor **result) {
  const pc_sized_types *types = &op->host->results;
  const pc_value *value = op->results.items[index];
  *result = pc_vacate(exec, value);
  int64_t size;
  if (index < types->count && types->items[index].size) {
    PC_TRY(pc_read_indices(exec, &(pc_values){1, &types->items[index].size}, &size));
    return pc_allocate_bytes(exec, size, *result);
  }
  pc_view view;
  PC_TRY(pc_sized_view(exec, types, index, &view));
  if (pc_type_is_bytes(value->type))
    return pc_allocate_bytes(exec, pc_byte_size(&view), *result);
  return pc_tensor_create_undefined(view.dtype, view.rank, view.shape, *result, exec->diag);
}

pc_status pc_give_bytes(const pc_exec *exec, const pc_op *op, int index, const pc_tensor *tensor) {
  pc_tensor *result;
  PC_TRY(pc_allocate_result(exec, op, index, &result));
  if (pc_type_is_bytes(op->results.items[index]->type))
    return pc_encode_bytes(exec, tensor, result);
  pc_view like = result->view;
  if (pc_byte_size(&like) != pc_byte_size(&tensor->view))
    return PC_UNDEFINED_BEHAVIOUR(exec, "%s and %s differ in size",
                                  pc_view_format_type(&tensor->view).text,
                                  pc_view_format_type(&like).text);
  PC_SCOPED pc_tensor bytes = {0};
  PC_TRY(pc_allocate_bytes(exec, pc_byte_size(&like), &bytes));
  PC_TRY(pc_encode_bytes(exec, tensor, &bytes));
  return pc_decode_bytes(exec, &bytes, &like, pc_vacate(exec, op->results.items[index]));
}
