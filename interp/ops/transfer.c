// vector.transfer_read and transfer_write. The lanes that lie in memory form a box, which is copied
// under the mask.
#include "interp/exec/fat_buffer.h"
#include "interp/ops/describe.h"
#include "interp/ops/masks.h"
#include "interp/ops/origin.h"
#include "interp/ops/plain.h"

// The part of a transfer that touches memory, as three tensors of one shape.
typedef struct box {
  bool is_empty;
  pc_tensor memory, vector;
  pc_view mask;
} box;

static pc_status describe(const pc_exec *exec, const pc_op *op, pc_transfer_desc *desc,
                          pc_tensor *mask) {
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  PC_TRY(pc_read_indices(exec, &parts.indices, desc->indices));
  // Past the limit all indices behave alike, and so need not be refused.
  for (int d = 0; d < parts.indices.count; d++)
    desc->indices[d] = pc_clamp(desc->indices[d], -PC_INDEX_LIMIT, PC_INDEX_LIMIT);
  pc_read_dims(op, PC_TRANSFER_MEMORY_DIMS, desc->memory_dim);
  const pc_attr *in_bounds = pc_op_list(op, PC_TRANSFER_IN_BOUNDS);
  for (int j = 0; j < in_bounds->count; j++)
    desc->in_bounds[j] = in_bounds->ints[j];

  PC_TRY(pc_active_lanes(exec, op, parts.mask, mask));
  desc->has_mask = mask->view.data != NULL;
  desc->mask = mask->view;
  desc->mask.rank = pc_walked_dim_count(desc->memory_dim, desc->vector.rank);
  return PC_OK;
}

pc_status pc_describe_transfer(pc_exec *exec, const pc_op *op, pc_description *description) {
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  pc_descriptor *tagged = &description->descriptor;
  bool reads = op->kind == PC_OP_TRANSFER_READ;
  tagged->entry = reads ? PC_ENTRY_transfer_read : PC_ENTRY_transfer_write;
  pc_transfer_desc *desc = reads ? &tagged->transfer_read : &tagged->transfer_write;
  desc->memory = pc_cell_of(exec, parts.memory)->tensor.view;
  if (reads) {
    desc->vector = pc_type_view(parts.vector->type);
    pc_view_set_dense_strides(&desc->vector);
    description->padding = pc_cell_of(exec, parts.padding)->scalar;
    desc->pad_bits = description->padding.bits;
  } else {
    desc->vector = pc_cell_of(exec, parts.vector)->tensor.view;
  }
  return describe(exec, op, desc, &description->held);
}

static int64_t count_active(const pc_view *mask) {
  if (mask->rank == 0)
    return *(const uint8_t *)mask->data;
  pc_view rows = *mask;
  rows.rank--;
  int64_t count = 0, length = rows.shape[rows.rank], step = rows.strides[rows.rank];
  PC_FOR_EACH_POSITION (row, &rows) {
    const uint8_t *lanes = (const uint8_t *)rows.data + pc_view_offset(&rows, row);
    for (int64_t i = 0; i < length; i++)
      count += lanes[i * step];
  }
  return count;
}

// Whether an active lane that does not become padding lies outside the box.
static bool has_fault(const pc_transfer_desc *desc, const box *inside) {
  if (!inside->is_empty && pc_view_count(&inside->vector.view) == pc_view_count(&desc->vector))
    return false;
  pc_view reach = desc->has_mask
                      ? pc_mask_in_vector_order(&desc->mask, desc->memory_dim, &desc->vector)
                      : desc->vector;
  for (int j = 0; j < reach.rank; j++) {
    int d = desc->memory_dim[j];
    if (d != PC_BROADCAST && !desc->in_bounds[j])
      reach.shape[j] = pc_clamp(desc->memory.shape[d] - desc->indices[d], 0, reach.shape[j]);
  }
  if (pc_view_count(&reach) == (inside->is_empty ? 0 : pc_view_count(&inside->vector.view)))
    return false;
  return !desc->has_mask ||
         count_active(&reach) != (inside->is_empty ? 0 : count_active(&inside->mask));
}

static pc_status check_defined(const pc_exec *exec, const pc_transfer_desc *desc,
                               const box *inside) {
  if (!exec->options->plain && !has_fault(desc, inside))
    return PC_OK;
  PC_FOR_EACH_POSITION (lane, &desc->vector) {
    pc_origin origin = pc_transfer_origin(desc, lane);
    if (origin.kind == PC_BAD_COORDINATE)
      return PC_UNDEFINED_BEHAVIOUR(exec,
                                    "the active lane at position %s touches coordinate %s, which "
                                    "in dim %d is outside the %s source",
                                    pc_format_list(lane, desc->vector.rank).text,
                                    pc_format_list(origin.coordinate, desc->memory.rank).text,
                                    origin.dim, pc_view_format_type(&desc->memory).text);
  }
  return PC_OK;
}

// Returns whether there is one. Views are large, so only the dims in use are set.
static bool find_box(const pc_transfer_desc *desc, const pc_tensor *memory, const pc_tensor *vector,
                     box *inside) {
  pc_view *in_memory = &inside->memory.view, *in_vector = &inside->vector.view;
  inside->vector = *vector;
  inside->memory.storage = memory->storage;
  in_memory->dtype = memory->view.dtype;
  in_memory->rank = vector->view.rank;
  if (desc->has_mask)
    inside->mask = pc_mask_in_vector_order(&desc->mask, desc->memory_dim, &desc->vector);
  int64_t start[PC_MAX_RANK];
  memcpy(start, desc->indices, sizeof start);
  for (int j = 0; j < in_vector->rank; j++) {
    int d = desc->memory_dim[j];
    in_memory->shape[j] = in_vector->shape[j];
    in_memory->strides[j] = d == PC_BROADCAST ? 0 : memory->view.strides[d];
    if (d == PC_BROADCAST)
      continue;
    int64_t begin = pc_max(-start[d], 0),
            end = pc_min(memory->view.shape[d] - start[d], in_vector->shape[j]);
    if (begin >= end)
      return false;
    if (end - begin == in_vector->shape[j])
      continue;
    start[d] += begin;
    in_memory->shape[j] = end - begin;
    pc_view_narrow(in_vector, j, begin, end - begin, 1);
    if (desc->has_mask)
      pc_view_narrow(&inside->mask, j, begin, end - begin, 1);
  }
  if (!pc_view_contains(&memory->view, start))
    return false;
  in_memory->data = (char *)memory->view.data +
                    (size_t)pc_view_offset(&memory->view, start) * pc_dtype_size(in_memory->dtype);
  return true;
}

// A lane that the transfer does not turn into padding is left to the buffer's own bounds check.
static pc_status transfer_fat(const pc_exec *exec, const pc_op *op, const pc_transfer_desc *desc,
                              const pc_tensor *vector) {
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  int last = desc->vector.rank - 1;
  // Only such a row becomes one wide access.
  bool is_wide = last >= 0 && !desc->has_mask && desc->in_bounds[last] &&
                 desc->memory_dim[last] != PC_BROADCAST &&
                 desc->memory.strides[desc->memory_dim[last]] == 1;
  PC_FOR_EACH_POSITION (lane, &desc->vector) {
    pc_origin origin = pc_transfer_origin(desc, lane);
    int64_t index = pc_view_offset(&vector->view, lane);
    pc_scalar element =
        parts.padding ? pc_cell_of(exec, parts.padding)->scalar : pc_tensor_get(vector, index);
    pc_fat_lane at = {pc_fat_offset(&desc->memory, origin.coordinate), is_wide ? lane[last] : 0,
                      is_wide ? desc->vector.shape[last] : 1};
    if (origin.kind == PC_FROM_SOURCE || origin.kind == PC_BAD_COORDINATE)
      PC_TRY(pc_fat_access(exec, op, parts.memory, at, !parts.padding, &element));
    if (parts.padding)
      PC_TRY(pc_tensor_set(vector, index, element, exec->diag));
  }
  return PC_OK;
}

// Whether the buffer's bounds check can matter.
static bool needs_bounds_check(const pc_exec *exec, const pc_op *op, const pc_transfer_desc *desc,
                               const box *inside) {
  const pc_cell *memref = pc_cell_of(exec, pc_transfer_parts_of(op).memory);
  return memref->base.is_fat && (has_fault(desc, inside) || !pc_lies_in_valid_bytes(memref));
}

pc_status pc_eval_transfer_read(pc_exec *exec, const pc_op *op) {
  const pc_tensor *memory = pc_tensor_operand(exec, op, 0);
  pc_scalar padding = pc_scalar_operand(exec, op, 2);
  pc_tensor *vector;
  PC_TRY(pc_create_result(exec, op, NULL, &vector));
  pc_transfer_desc desc = {
      .memory = memory->view, .vector = vector->view, .pad_bits = padding.bits};
  PC_SCOPED pc_tensor mask = {0};
  PC_TRY(describe(exec, op, &desc, &mask));
  box inside;
  inside.is_empty = !find_box(&desc, memory, vector, &inside);
  if (needs_bounds_check(exec, op, &desc, &inside))
    return transfer_fat(exec, op, &desc, vector);
  PC_TRY(check_defined(exec, &desc, &inside));

  const pc_view *active = desc.has_mask ? &inside.mask : NULL;
  if (!inside.is_empty)
    PC_NOTIFY_READ(exec, op, pc_operand(op, 0), &inside.memory, active);
  if (exec->options->plain)
    return pc_move_plainly(&(pc_descriptor){PC_ENTRY_transfer_read, .transfer_read = desc}, memory,
                           padding, vector, exec->diag);
  if (inside.is_empty || active || !pc_view_same_shape(&inside.vector.view, &vector->view))
    PC_TRY(pc_tensor_fill(vector, padding, exec->diag));
  if (!inside.is_empty)
    PC_TRY(pc_tensor_copy(&inside.vector, &inside.memory, active, exec->diag));
  if (!exec->backend)
    return PC_OK;

  // The backend writes every lane anew, and only the undefinedness found above is kept.
  PC_SCOPED pc_tensor lanes = {0};
  PC_TRY(pc_tensor_create_like(&vector->view, &lanes, exec->diag));
  pc_poison_for_backend(&lanes);
  desc.vector = lanes.view;
  bool ran;
  PC_TRY(
      pc_offload(exec, op, &(pc_descriptor){PC_ENTRY_transfer_read, .transfer_read = desc}, &ran));
  if (ran)
    pc_view_copy(&vector->view, &lanes.view, NULL);
  return PC_OK;
}

pc_status pc_eval_transfer_write(pc_exec *exec, const pc_op *op) {
  const pc_tensor *vector = pc_tensor_operand(exec, op, 0);
  pc_tensor *memory;
  PC_TRY(pc_take_destination(exec, op, pc_operand(op, 1), op->results.count ? pc_result(op) : NULL,
                             &memory));
  pc_transfer_desc desc = {.memory = memory->view, .vector = vector->view};
  PC_SCOPED pc_tensor mask = {0};
  PC_TRY(describe(exec, op, &desc, &mask));
  box inside;
  inside.is_empty = !find_box(&desc, memory, vector, &inside);
  if (needs_bounds_check(exec, op, &desc, &inside))
    return transfer_fat(exec, op, &desc, vector);
  PC_TRY(check_defined(exec, &desc, &inside));

  const pc_view *active = desc.has_mask ? &inside.mask : NULL;
  if (!inside.is_empty)
    PC_NOTIFY_WRITE(exec, op, pc_operand(op, 1), &inside.memory, active);
  if (exec->options->plain)
    return pc_write_plainly(&desc, vector, memory, exec->diag);
  bool ran = false;
  if (exec->backend) {
    if (pc_tensor_may_be_undefined(memory))
      PC_TRY(pc_tensor_track_undefined(memory, exec->diag));
    if (!inside.is_empty)
      PC_TRY(pc_tensor_copy_undefined(&inside.memory, &inside.vector, active, exec->diag));
    PC_TRY(pc_offload(exec, op, &(pc_descriptor){PC_ENTRY_transfer_write, .transfer_write = desc},
                      &ran));
  }
  return ran || inside.is_empty
             ? PC_OK
             : pc_tensor_copy(&inside.memory, &inside.vector, active, exec->diag);
}
