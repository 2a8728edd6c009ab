// Where a strided view lies in memory.
#ifndef PADCHECK_GPU_KERNELS_VIEW_H
#define PADCHECK_GPU_KERNELS_VIEW_H

#include "padcheck/types.h"

// The view's bytes as runs: dims sorted by stride, with those that continue a run joined to it.
typedef struct gpu_footprint {
  uint64_t span; // From the first byte to the last; 0 for an empty view.
  uint64_t run;  // Equal to `span` when the view has no gaps.
  int rank;
  uint64_t shape[PC_MAX_RANK], strides[PC_MAX_RANK];
} gpu_footprint;

gpu_footprint gpu_footprint_of(const pc_view *view);

// The span if the view has no gaps, else 0.
uint64_t gpu_dense_bytes(const pc_view *view);

bool gpu_is_empty(const pc_view *view);

static inline uint64_t gpu_byte_stride(const pc_view *view, int dim) {
  return (uint64_t)view->strides[dim] * pc_dtype_size(view->dtype);
}

// Starts zeroed, at the first run of a footprint that is not empty.
typedef struct gpu_run_cursor {
  uint64_t offset, index[PC_MAX_RANK];
} gpu_run_cursor;

// False after the last run.
static inline bool gpu_next_run(const gpu_footprint *footprint, gpu_run_cursor *cursor) {
  for (int d = 0; d < footprint->rank; d++) {
    cursor->offset += footprint->strides[d];
    if (++cursor->index[d] < footprint->shape[d])
      return true;
    cursor->offset -= footprint->shape[d] * footprint->strides[d];
    cursor->index[d] = 0;
  }
  return false;
}

#endif
