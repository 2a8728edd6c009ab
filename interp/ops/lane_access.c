// vector.load, store, maskedload, maskedstore, gather and scatter.
#include "interp/exec/fat_buffer.h"
#include "interp/exec/memref.h"
#include "interp/ops/masks.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct lane_access {
  const pc_exec *exec;
  const pc_op *op;
  pc_lane_access_parts parts;
  pc_tensor *memory, *vector;
  int64_t start[PC_MAX_RANK];
  bool is_fat;
} lane_access;

// A lane walks the memory's last dims.
static pc_status locate_lane(const lane_access *access, const int64_t *lane, uint64_t *offset) {
  const pc_view *memory = &access->memory->view, *vector = &access->vector->view;
  int64_t position[PC_MAX_RANK] = {0};
  for (int d = 0, j = vector->rank - memory->rank; d < memory->rank; d++, j++)
    position[d] = access->start[d] + (j >= 0 ? lane[j] : 0);
  *offset = pc_fat_offset(memory, position);
  if (access->is_fat || pc_view_contains(memory, position))
    return PC_OK;
  // A gather that runs into the following rows is lowered to such loads.
  if (access->op->kind == PC_OP_VECTOR_LOAD && pc_view_count(vector) == 1 &&
      pc_view_is_dense(memory) && *offset < (uint64_t)pc_view_count(memory)) {
    position[memory->rank - 1] = 0;
    if (pc_view_contains(memory, position))
      return PC_OK;
    position[memory->rank - 1] = access->start[memory->rank - 1];
  }
  return PC_UNDEFINED_BEHAVIOUR(
      access->exec, "the active lane at position %s touches coordinate %s, outside %s",
      pc_format_list(lane, vector->rank).text, pc_format_list(position, memory->rank).text,
      pc_view_format_type(memory).text);
}

// An offset is added to the last index, and past the end of a row it goes on through memory.
static pc_status locate_offset(const lane_access *access, int64_t lane, uint64_t *offset) {
  const pc_view *memory = &access->memory->view;
  const pc_tensor *offsets = &pc_cell_of(access->exec, access->parts.offsets)->tensor;
  pc_scalar step = pc_tensor_get(offsets, lane);
  __int128 index = (__int128)pc_sign_extend(offsets->view.dtype, step.bits) *
                   (memory->rank ? memory->strides[memory->rank - 1] : 1),
           lowest = 0, highest = 0;
  for (int d = 0; d < memory->rank; d++) {
    index += (__int128)access->start[d] * memory->strides[d];
    *(memory->strides[d] < 0 ? &lowest : &highest) +=
        (__int128)(memory->shape[d] - 1) * memory->strides[d];
  }
  bool is_inside = pc_view_count(memory) > 0 && index >= lowest && index <= highest;
  if (step.is_undefined || !(is_inside || access->is_fat))
    return PC_UNDEFINED_BEHAVIOUR(
        access->exec,
        "the offset of active lane %" PRId64 " is undefined, or leads from %s out of %s", lane,
        pc_format_list(access->start, memory->rank).text, pc_view_format_type(memory).text);
  *offset = (uint64_t)index;
  return PC_OK;
}

static pc_status move_lane(const lane_access *access, const int64_t *lane, uint64_t offset) {
  const pc_exec *exec = access->exec;
  const pc_lane_access_parts *parts = &access->parts;
  const pc_view *vector = &access->vector->view;
  int64_t index = pc_view_offset(vector, lane);
  pc_scalar element = parts->is_store ? pc_tensor_get(access->vector, index) : (pc_scalar){0};
  if (access->is_fat) {
    // Masked accesses are lowered lane by lane.
    pc_fat_lane at = {offset, 0, 1};
    if (!parts->mask && vector->rank > 0)
      at = (pc_fat_lane){offset, lane[vector->rank - 1], vector->shape[vector->rank - 1]};
    PC_TRY(pc_fat_access(exec, access->op, parts->memory, at, parts->is_store, &element));
    return parts->is_store ? PC_OK : pc_tensor_set(access->vector, index, element, exec->diag);
  }
  PC_NOTIFY_ACCESS(exec, access->op, parts->is_store, parts->memory,
                   PC_ELEMENT_AT(access->memory, (int64_t)offset), NULL);
  return parts->is_store
             ? pc_tensor_set(access->memory, (int64_t)offset, element, exec->diag)
             : pc_tensor_set(access->vector, index, pc_tensor_get(access->memory, (int64_t)offset),
                             exec->diag);
}

static int compare_offsets(const void *a, const void *b) {
  uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
  return (left > right) - (left < right);
}

static pc_status check_distinct(const pc_exec *exec, uint64_t *offsets, int64_t count) {
  qsort(offsets, (size_t)count, sizeof *offsets, compare_offsets);
  for (int64_t i = 1; i < count; i++)
    if (offsets[i] == offsets[i - 1])
      return PC_UNDEFINED_BEHAVIOUR(exec, "two active lanes store to element %" PRId64,
                                    (int64_t)offsets[i]);
  return PC_OK;
}

static pc_status move_lanes(const lane_access *access, const pc_view *mask) {
  const pc_exec *exec = access->exec;
  const pc_view *vector = &access->vector->view;
  PC_SCOPED pc_tensor scattered = {0};
  int64_t scattered_count = 0;
  if (access->op->kind == PC_OP_SCATTER)
    PC_TRY(pc_tensor_create(PC_I64, vector->rank, vector->shape, &scattered, exec->diag));
  uint64_t first = pc_fat_offset(&access->memory->view, access->start);
  PC_FOR_EACH_POSITION (lane, vector) {
    uint64_t offset = 0;
    if (mask->data && !pc_view_load(mask, lane))
      continue;
    PC_TRY(access->parts.offsets ? locate_offset(access, pc_view_offset(vector, lane), &offset)
                                 : locate_lane(access, lane, &offset));
    if (access->op->alignment && access->parts.memory->type->kind == PC_MEMREF)
      PC_TRY(pc_check_alignment(exec, access->op, access->memory,
                                access->parts.offsets ? offset : first));
    if (scattered.storage)
      ((uint64_t *)scattered.view.data)[scattered_count++] = offset;
    PC_TRY(move_lane(access, lane, offset));
  }
  return scattered.storage ? check_distinct(exec, scattered.view.data, scattered_count) : PC_OK;
}

pc_status pc_eval_lane_access(pc_exec *exec, const pc_op *op) {
  pc_lane_access_parts parts = pc_lane_access_parts_of(op);
  lane_access access = {exec, op, parts, &pc_cell_of(exec, parts.memory)->tensor,
                        .is_fat = pc_is_fat(exec, parts.memory)};
  PC_TRY(pc_read_indices(exec, &parts.indices, access.start));
  for (int d = 0; d < parts.indices.count; d++)
    access.start[d] = pc_clamp(access.start[d], -PC_INDEX_LIMIT, PC_INDEX_LIMIT);
  PC_SCOPED pc_tensor mask = {0};
  PC_TRY(pc_active_lanes(exec, op, parts.mask, &mask));
  if (parts.is_store) {
    PC_TRY(pc_take_destination(exec, op, parts.memory, op->results.count ? pc_result(op) : NULL,
                               &access.memory));
    access.vector = &pc_cell_of(exec, parts.lanes)->tensor;
  } else {
    PC_TRY(parts.lanes ? pc_take_destination(exec, op, parts.lanes, pc_result(op), &access.vector)
                       : pc_create_result(exec, op, NULL, &access.vector));
  }
  return move_lanes(&access, &mask.view);
}
