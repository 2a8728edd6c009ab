#include "interp/exec/memref.h"

#include <inttypes.h>

pc_status pc_memref_allocate(const pc_type *type, const int64_t *shape, pc_tensor *memref,
                             pc_diag *diag) {
  if (!type->has_layout)
    return pc_tensor_create_undefined(type->dtype, type->rank, shape, memref, diag);

  pc_view view = {.dtype = type->dtype, .rank = type->rank};
  int64_t span = 1;
  for (int d = type->rank - 1; d >= 0; d--) {
    view.shape[d] = shape[d];
    view.strides[d] = type->strides[d] == PC_DYNAMIC ? span : type->strides[d];
    int64_t reach;
    if (view.strides[d] < 0 ||
        !pc_checked_product((int64_t[]){pc_max(shape[d] - 1, 0), view.strides[d]}, 2, &reach))
      return PC_FAIL(diag, PC_UNSUPPORTED, "the strides of %s are negative or too large",
                     pc_type_format(type).text);
    span = pc_min(span + reach, PC_INDEX_LIMIT);
  }
  if (!pc_view_elements_are_distinct(&view))
    return PC_FAIL(diag, PC_UNSUPPORTED, "with the shape %s, the elements of %s overlap",
                   pc_format_list(shape, type->rank).text, pc_type_format(type).text);
  int64_t offset = type->offset == PC_DYNAMIC ? 0 : type->offset;
  if (offset < 0 || !pc_within_index_limit(offset))
    return PC_FAIL(diag, PC_UNSUPPORTED, "the offset of %s is negative or too large",
                   pc_type_format(type).text);
  PC_TRY(pc_tensor_create_undefined(type->dtype, 1, (int64_t[]){offset + span}, memref, diag));
  view.data = (char *)memref->view.data + (size_t)offset * pc_dtype_size(type->dtype);
  memref->view = view;
  return PC_OK;
}

int64_t pc_memref_offset(const pc_cell *memref) {
  int64_t first;
  pc_tensor_buffer(&memref->tensor, &first);
  return first - memref->base.start;
}

pc_status pc_check_layout(const pc_exec *exec, const pc_type *type, const pc_cell *memref) {
  const pc_view *view = &memref->tensor.view;
  bool agrees = type->has_layout || pc_view_is_dense(view);
  for (int d = 0; d < view->rank && type->has_layout && pc_view_count(view) > 0; d++)
    agrees &= view->shape[d] == 1 || pc_extents_agree(type->strides[d], view->strides[d]);
  if (!agrees)
    return PC_UNDEFINED_BEHAVIOUR(exec, "the strides %s are not those of %s",
                                  pc_format_list(view->strides, view->rank).text,
                                  pc_type_format(type).text);
  if (pc_view_count(view) > 0 && !pc_extents_agree(type->offset, pc_memref_offset(memref)))
    return PC_UNDEFINED_BEHAVIOUR(exec, "the offset %" PRId64 " is not that of %s",
                                  pc_memref_offset(memref), pc_type_format(type).text);
  return PC_OK;
}

pc_status pc_check_alignment(const pc_exec *exec, const pc_op *op, const pc_tensor *memref,
                             uint64_t offset) {
  if (op->alignment <= 1)
    return PC_OK;
  int64_t first;
  pc_tensor_buffer(memref, &first);
  uint64_t byte = ((uint64_t)first + offset) * pc_dtype_size(memref->view.dtype);
  if (byte % (uint64_t)op->alignment == 0)
    return PC_OK;
  return PC_UNDEFINED_BEHAVIOUR(
      exec, "byte %" PRId64 " of the buffer does not have the alignment %" PRId64, (int64_t)byte,
      op->alignment);
}

pc_status pc_view_buffer(const pc_exec *exec, const pc_value *memref, int64_t offset,
                         const pc_view *layout, const pc_value *result) {
  const pc_cell *source = pc_cell_of(exec, memref);
  int64_t count;
  pc_tensor buffer = pc_tensor_buffer(&source->tensor, &(int64_t){0});
  offset = pc_clamp(offset, -PC_INDEX_LIMIT, PC_INDEX_LIMIT) + source->base.start;
  PC_TRY(pc_check_result_shape(exec, result->type, layout->shape));
  PC_TRY(pc_check_shape(layout->dtype, layout->rank, layout->shape, &count, exec->diag));
  PC_TRY(pc_check_index_limit(exec, "the strides", layout->strides, layout->rank));
  __int128 lowest = offset, highest = offset;
  for (int d = 0; d < layout->rank; d++)
    *(layout->strides[d] < 0 ? &lowest : &highest) +=
        (__int128)(layout->shape[d] - 1) * layout->strides[d];
  if (count > 0 && (lowest < 0 || highest >= buffer.view.shape[0]))
    return PC_UNDEFINED_BEHAVIOUR(
        exec,
        "%s at offset %" PRId64 " with strides %s is not inside its buffer of %" PRId64 " elements",
        pc_view_format_type(layout).text, offset,
        pc_format_list(layout->strides, layout->rank).text, buffer.view.shape[0]);
  pc_tensor viewed = {*layout, buffer.storage};
  viewed.view.data =
      (char *)buffer.view.data + (size_t)(count ? offset : 0) * pc_dtype_size(layout->dtype);
  if (count == 0)
    pc_view_set_dense_strides(&viewed.view);
  *pc_vacate(exec, result) = pc_tensor_share(&viewed);
  pc_cell_of(exec, result)->base = source->base;
  return PC_OK;
}

bool pc_has_memref_operand(const pc_op *op) {
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      if (op->operands[group].items[i]->type->kind == PC_MEMREF)
        return true;
  return false;
}
