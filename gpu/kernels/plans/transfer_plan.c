// Vector transfers as masked copies. Bounds are checked whatever `in_bounds` promises, since a
// masked-off lane may lie anywhere and the check is made once, here.
#include "gpu/kernels/plans/copy_plan.h"

// What each vector dim does. Lanes in [begin, end) lie within the memory.
typedef struct lane_dim {
  int64_t begin, end;
  uint64_t memory, vector, mask; // Byte strides.
} lane_dim;

typedef struct lane_map {
  lane_dim dims[PC_MAX_RANK];
  uint64_t start; // Of lane 0 in the memory.
  bool misses;    // A dim that the vector does not walk is out of range.
} lane_map;

static lane_map map_lanes(const pc_transfer_desc *op) {
  lane_map map = {0};
  bool is_walked[PC_MAX_RANK] = {0};
  for (int v = 0; v < op->vector.rank; v++) {
    lane_dim *dim = &map.dims[v];
    int walked = op->memory_dim[v];
    *dim = (lane_dim){.end = op->vector.shape[v], .vector = gpu_byte_stride(&op->vector, v)};
    if (walked == PC_BROADCAST)
      continue;
    is_walked[walked] = true;
    dim->begin = GPU_MIN(GPU_MAX(-op->indices[walked], 0), dim->end);
    dim->end = GPU_MIN(GPU_MAX(op->memory.shape[walked] - op->indices[walked], 0), dim->end);
    dim->memory = gpu_byte_stride(&op->memory, walked);
    int mask_dim = 0;
    for (int other = 0; other < op->vector.rank; other++)
      mask_dim += op->memory_dim[other] != PC_BROADCAST && op->memory_dim[other] < walked;
    dim->mask = op->has_mask ? gpu_byte_stride(&op->mask, mask_dim) : 0;
  }
  for (int d = 0; d < op->memory.rank; d++) {
    map.start += (uint64_t)op->indices[d] * gpu_byte_stride(&op->memory, d);
    map.misses |= !is_walked[d] && (op->indices[d] < 0 || op->indices[d] >= op->memory.shape[d]);
  }
  return map;
}

pc_status gpu_plan_transfer_read(const pc_transfer_desc *op, gpu_plan *plan, pc_diag *diag) {
  gpu_begin_plan(plan, &op->memory, &op->vector, op->has_mask ? &op->mask : NULL);
  lane_map map = map_lanes(op);
  gpu_space *space = gpu_begin_copy(plan);
  space->origin.source = map.start;
  for (int v = 0; v < op->vector.rank; v++) {
    const lane_dim *dim = &map.dims[v];
    gpu_axis *axis =
        gpu_add_axis(space, op->vector.shape[v], dim->vector, gpu_plain_step(dim->memory));
    axis->extra = dim->mask;
    gpu_limit_axis(axis, dim->begin, dim->end);
  }
  if (map.misses)
    gpu_pad_everything(space);
  return gpu_end_copy(plan, op->pad_bits, op->has_mask ? GPU_MASK_PADS : GPU_UNMASKED, diag);
}

pc_status gpu_plan_transfer_write(const pc_transfer_desc *op, gpu_plan *plan, pc_diag *diag) {
  gpu_begin_plan(plan, &op->vector, &op->memory, op->has_mask ? &op->mask : NULL);
  plan->partial_write = op;
  lane_map map = map_lanes(op);
  if (map.misses)
    return PC_OK;
  // Lanes outside the memory are left out of the space.
  gpu_space *space = gpu_begin_copy(plan);
  space->origin.target = map.start;
  for (int v = 0; v < op->vector.rank; v++) {
    const lane_dim *dim = &map.dims[v];
    gpu_axis *axis =
        gpu_add_axis(space, dim->end - dim->begin, dim->memory, gpu_plain_step(dim->vector));
    axis->extra = dim->mask;
    gpu_place step = {.source = dim->vector, .target = dim->memory, .extra = dim->mask};
    space->origin = gpu_advance(space->origin, step, (uint64_t)dim->begin);
  }
  return gpu_end_copy(plan, 0, op->has_mask ? GPU_MASK_SKIPS : GPU_UNMASKED, diag);
}
