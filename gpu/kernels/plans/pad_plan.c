// pad as a copy of the interior and a fill of each border slab. The slabs of a dim span only the
// interior of the dims before it, so no element is written twice.
#include "gpu/kernels/plans/copy_plan.h"

#include "interp/base/diag.h"

// Memory is written in sectors, and writing part of one costs a read. So slabs whose runs would be
// shorter than a cache line are written by the interior's copy, as masked lanes at the ends of its
// runs.
#define THINNEST_SLAB 128

// In result coordinates.
typedef struct box {
  int64_t begin[PC_MAX_RANK], end[PC_MAX_RANK];
} box;

// Positions of the box that lie outside the source get the pad value.
static pc_status add_box(const pc_pad_desc *op, const box *part, gpu_plan *plan, pc_diag *diag) {
  for (int d = 0; d < op->result.rank; d++)
    if (part->begin[d] == part->end[d])
      return PC_OK;
  gpu_space *space = gpu_begin_copy(plan);
  for (int d = 0; d < op->result.rank; d++) {
    uint64_t stride = gpu_byte_stride(&op->result, d);
    gpu_axis *axis = gpu_add_axis(space, part->end[d] - part->begin[d], stride,
                                  gpu_plain_step(gpu_byte_stride(&op->source, d)));
    axis->first = part->begin[d] - op->low[d];
    gpu_limit_axis(axis, -axis->first, op->source.shape[d] - axis->first);
    space->origin.target += (uint64_t)part->begin[d] * stride;
  }
  return gpu_end_copy(plan, op->pad_bits, GPU_UNMASKED, diag);
}

pc_status gpu_plan_pad(const pc_pad_desc *op, gpu_plan *plan, pc_diag *diag) {
  gpu_begin_plan(plan, &op->source, &op->result, NULL);
  box rest = {0};
  for (int d = 0; d < op->result.rank; d++)
    rest.end[d] = op->result.shape[d];

  for (int d = 0; d < op->result.rank; d++) {
    int64_t extent = op->result.shape[d], begin = GPU_MIN(GPU_MAX(op->low[d], 0), extent);
    int64_t end = GPU_MIN(GPU_MAX(op->low[d] + op->source.shape[d], 0), extent);
    if ((uint64_t)GPU_MAX(begin, extent - end) * gpu_byte_stride(&op->result, d) < THINNEST_SLAB)
      continue;
    box low = rest, high = rest;
    rest.begin[d] = low.end[d] = begin;
    rest.end[d] = high.begin[d] = end;
    PC_TRY(add_box(op, &low, plan, diag));
    PC_TRY(add_box(op, &high, plan, diag));
  }
  return add_box(op, &rest, plan, diag);
}
