#include "interp/exec/fat_buffer.h"

#include "interp/exec/memref.h"

#include <inttypes.h>

enum { DWORD = 4 };

bool pc_lies_in_valid_bytes(const pc_cell *memref) {
  const pc_view *view = &memref->tensor.view;
  int64_t offset = pc_memref_offset(memref);
  return pc_view_count(view) == 0 ||
         (offset >= 0 && (offset + pc_view_span(view)) * (int64_t)pc_dtype_size(view->dtype) <=
                             memref->base.valid_bytes);
}

pc_status pc_eval_fat_buffer_cast(pc_exec *exec, const pc_op *op) {
  pc_cell *result = pc_cell_of(exec, pc_result(op));
  pc_take(exec, op, pc_operand(op, 0), result);
  const pc_view *view = &result->tensor.view;
  int64_t valid = view->rank == 0;
  for (int d = 0; d < view->rank; d++)
    valid = pc_max(valid, view->shape[d] * view->strides[d]);
  valid *= (int64_t)pc_dtype_size(view->dtype);
  PC_TRY(pc_read_indices(exec, &op->operands[1], &valid));
  if (op->flags & PC_FLAG_RESET_OFFSET)
    result->base.start += pc_memref_offset(result);
  result->base = (pc_memref_base){result->base.start, true, !(op->flags & PC_FLAG_NO_BOUNDS_CHECK),
                                  .valid_bytes = (uint32_t)valid};
  exec->inspects_ops |= !pc_lies_in_valid_bytes(result);
  return PC_OK;
}

void pc_adopt_fat_buffer(const pc_exec *exec, const pc_value *memref) {
  if (memref->type->kind != PC_MEMREF || pc_memory_space_of(memref->type) != PC_FAT_BUFFER_MEMORY)
    return;
  pc_cell *cell = pc_cell_of(exec, memref);
  int64_t count = pc_tensor_buffer(&cell->tensor, &(int64_t){0}).view.shape[0] - cell->base.start,
          bytes = count * (int64_t)pc_dtype_size(memref->type->dtype);
  cell->base = (pc_memref_base){cell->base.start, true, true, true,
                                (uint32_t)pc_clamp(bytes, 0, UINT32_MAX)};
}

uint64_t pc_fat_offset(const pc_view *memref, const int64_t *position) {
  uint64_t offset = 0;
  for (int d = 0; d < memref->rank; d++)
    offset += (uint64_t)position[d] * (uint64_t)memref->strides[d];
  return offset;
}

// Chips test a wide access dword by dword at best, and may drop all of one that starts below 0.
pc_fat_place pc_place_in_fat_buffer(pc_fat_lane at, int64_t size, int64_t valid_bytes) {
  int64_t byte = (uint32_t)(at.offset * (uint64_t)size),
          first = (uint32_t)((at.offset - (uint64_t)at.lane) * (uint64_t)size),
          dword_end = pc_min((at.lane * size / DWORD + 1) * DWORD, at.count * size);
  bool is_inside = byte + size <= valid_bytes;
  return (pc_fat_place){byte, is_inside,
                        is_inside ? first + dword_end <= valid_bytes : byte >= valid_bytes};
}

pc_status pc_fat_access(const pc_exec *exec, const pc_op *op, const pc_value *memref,
                        pc_fat_lane at, bool is_write, pc_scalar *element) {
  const pc_cell *cell = pc_cell_of(exec, memref);
  int64_t size = (int64_t)pc_dtype_size(cell->tensor.view.dtype), valid = cell->base.valid_bytes;
  at.offset += (uint64_t)pc_memref_offset(cell);
  pc_fat_place place = pc_place_in_fat_buffer(at, size, valid);
  int64_t byte = place.byte;
  if (!place.is_inside) {
    if (!cell->base.checks_bounds)
      return PC_UNDEFINED_BEHAVIOUR(exec,
                                    "byte %" PRId64 " is outside the %" PRId64
                                    " valid bytes of a buffer with boundsCheck(false)",
                                    byte, valid);
    if (is_write && cell->base.is_foreign)
      return PC_UNDEFINED_BEHAVIOUR(
          exec, "byte %" PRId64 " is outside a buffer whose valid bytes are not known", byte);
    if (!is_write)
      *element = (pc_scalar){.is_undefined = !place.is_sure || cell->base.is_foreign};
    return PC_OK;
  }

  pc_tensor buffer = pc_tensor_buffer(&cell->tensor, &(int64_t){0});
  int64_t index = cell->base.start + byte / size;
  if (index >= buffer.view.shape[0])
    return PC_UNDEFINED_BEHAVIOUR(
        exec, "byte %" PRId64 " is among the %" PRId64 " valid bytes, but outside the buffer", byte,
        valid);
  PC_NOTIFY_ACCESS(exec, op, is_write, memref, PC_ELEMENT_AT(&buffer, index), NULL);
  pc_scalar moved = is_write ? *element : pc_tensor_get(&buffer, index);
  moved.is_undefined |= !place.is_sure;
  if (is_write)
    return pc_tensor_set(&buffer, index, moved, exec->diag);
  *element = moved;
  return PC_OK;
}

pc_status pc_check_fat_operand(const pc_exec *exec, const pc_op *op, const pc_value *memref) {
  bool takes_whole = op->structured || op->regions[0] || op->kind == PC_OP_IM2COL ||
                     op->kind == PC_OP_MEMREF_COPY || op->kind == PC_OP_LOAD_FROM_BUFFER ||
                     op->kind == PC_OP_STORE_TO_BUFFER || op->kind == PC_OP_TO_TENSOR ||
                     op->kind == PC_OP_MATERIALIZE || op->kind == PC_OP_CLONE;
  if (!takes_whole || pc_op_is(op->kind, PC_PURE) ||
      pc_lies_in_valid_bytes(pc_cell_of(exec, memref)))
    return PC_OK;
  return PC_FAIL(exec->diag, PC_UNSUPPORTED,
                 "only loads and stores are supported on a memref that reaches past the valid "
                 "bytes of its fat raw buffer");
}
