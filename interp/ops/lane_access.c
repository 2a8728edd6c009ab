// vector.load, store, maskedload, maskedstore, gather and scatter.
#include "interp/ops/masks.h"

#include <inttypes.h>

// A lane walks the memory's last dims.
static pc_status locate_lane(const pc_exec *exec, const pc_view *memory, const int64_t *start,
                             const pc_view *vector, const int64_t *lane, int64_t *offset) {
  int64_t position[PC_MAX_RANK] = {0};
  for (int d = 0, j = vector->rank - memory->rank; d < memory->rank; d++, j++)
    position[d] = start[d] + (j >= 0 ? lane[j] : 0);
  if (!pc_view_contains(memory, position))
    return PC_UNDEFINED_BEHAVIOUR(
        exec, "the active lane at position %s touches coordinate %s, outside %s",
        pc_format_list(lane, vector->rank).text, pc_format_list(position, memory->rank).text,
        pc_view_format_type(memory).text);
  *offset = pc_view_offset(memory, position);
  return PC_OK;
}

// An offset counts elements in row-major order, so it may run on into the following rows.
static pc_status locate_offset(const pc_exec *exec, const pc_view *memory, const int64_t *start,
                               const pc_tensor *offsets, int64_t lane, int64_t *offset) {
  pc_scalar step = pc_tensor_get(offsets, lane);
  __int128 index = pc_sign_extend(offsets->view.dtype, step.bits);
  for (int d = 0; d < memory->rank; d++)
    index += (__int128)start[d] * pc_shape_count(memory->shape + d + 1, memory->rank - d - 1);
  if (step.is_undefined || index < 0 || index >= pc_view_count(memory))
    return PC_UNDEFINED_BEHAVIOUR(
        exec, "the offset of active lane %" PRId64 " is undefined, or leads from %s out of %s",
        lane, pc_format_list(start, memory->rank).text, pc_view_format_type(memory).text);
  int64_t position[PC_MAX_RANK] = {0};
  pc_position_at((int64_t)index, memory->shape, memory->rank, position);
  *offset = pc_view_offset(memory, position);
  return PC_OK;
}

pc_status pc_eval_lane_access(pc_exec *exec, const pc_op *op) {
  pc_lane_access_parts parts = pc_lane_access_parts_of(op);
  int64_t start[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_indices(exec, &parts.indices, start));
  for (int d = 0; d < parts.indices.count; d++)
    start[d] = pc_clamp(start[d], -PC_INDEX_LIMIT, PC_INDEX_LIMIT);
  PC_SCOPED pc_tensor mask = {0};
  PC_TRY(pc_active_lanes(exec, op, parts.mask, &mask));

  pc_tensor *memory = &pc_cell_of(exec, parts.memory)->tensor, *vector;
  if (parts.is_store) {
    PC_TRY(pc_take_destination(exec, op, parts.memory, op->results.count ? pc_result(op) : NULL,
                               &memory));
    vector = &pc_cell_of(exec, parts.lanes)->tensor;
  } else {
    PC_TRY(parts.lanes ? pc_take_destination(exec, op, parts.lanes, pc_result(op), &vector)
                       : pc_create_result(exec, op, NULL, &vector));
  }

  PC_FOR_EACH_POSITION (lane, &vector->view) {
    int64_t index = pc_view_offset(&vector->view, lane), offset = 0;
    if (mask.view.data && !pc_view_load(&mask.view, lane))
      continue;
    PC_TRY(parts.offsets ? locate_offset(exec, &memory->view, start,
                                         &pc_cell_of(exec, parts.offsets)->tensor, index, &offset)
                         : locate_lane(exec, &memory->view, start, &vector->view, lane, &offset));
    PC_NOTIFY(exec, access,
              &(pc_access){op, parts.is_store, parts.memory, PC_ELEMENT_AT(memory, offset), NULL});
    PC_TRY(parts.is_store
               ? pc_tensor_set(memory, offset, pc_tensor_get(vector, index), exec->diag)
               : pc_tensor_set(vector, index, pc_tensor_get(memory, offset), exec->diag));
  }
  return PC_OK;
}
