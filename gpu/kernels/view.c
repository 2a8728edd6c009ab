#include "gpu/kernels/view.h"

bool gpu_is_empty(const pc_view *view) {
  for (int d = 0; d < view->rank; d++)
    if (view->shape[d] == 0)
      return true;
  return false;
}

gpu_footprint gpu_footprint_of(const pc_view *view) {
  gpu_footprint footprint = {0};
  if (gpu_is_empty(view))
    return footprint;

  int order[PC_MAX_RANK];
  for (int d = 0; d < view->rank; d++) {
    int slot = d;
    for (; slot > 0 && view->strides[order[slot - 1]] >= view->strides[d]; slot--)
      order[slot] = order[slot - 1];
    order[slot] = d;
  }

  footprint.span = footprint.run = pc_dtype_size(view->dtype);
  for (int i = 0; i < view->rank; i++) {
    uint64_t extent = (uint64_t)view->shape[order[i]], stride = gpu_byte_stride(view, order[i]);
    footprint.span += (extent - 1) * stride;
    if (footprint.rank == 0 && stride <= footprint.run) {
      footprint.run = footprint.span;
    } else if (extent > 1) {
      footprint.shape[footprint.rank] = extent;
      footprint.strides[footprint.rank++] = stride;
    }
  }
  return footprint;
}

uint64_t gpu_dense_bytes(const pc_view *view) {
  gpu_footprint footprint = gpu_footprint_of(view);
  return footprint.rank == 0 ? footprint.span : 0;
}
