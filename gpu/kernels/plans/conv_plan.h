// What the convolution's planner and its packing have in common.
#ifndef PADCHECK_GPU_KERNELS_PLANS_CONV_PLAN_H
#define PADCHECK_GPU_KERNELS_PLANS_CONV_PLAN_H

#include "gpu/kernels/conv.h"

// Dims of the three views.
enum { BATCH = 0, GROUP = 1, CHANNEL = 2, SPATIAL = 3, FILTER_GROUP = 0, FILTER_OUTPUT = 1 };

static inline bool gpu_fills_large_tiles(double rows, double columns) {
  return rows > GPU_LARGE_PATCHES * GPU_PATCH / 2.0 && columns > GPU_PATCH;
}

#endif
