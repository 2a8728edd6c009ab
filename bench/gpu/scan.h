// The baseline for pad's border slabs: one thread for every element of the result, which writes the
// pad value if the element is outside the interior.
#ifndef PADCHECK_BENCH_GPU_SCAN_H
#define PADCHECK_BENCH_GPU_SCAN_H

#include "gpu/kernels/launch.h"

#define GPU_MODULE_KERNELS(X) X(scan_borders, bench_scan)

#define BENCH_SCAN_RANK 4

typedef struct bench_scan {
  gpu_divider extent[BENCH_SCAN_RANK];
  uint32_t low[BENCH_SCAN_RANK], interior[BENCH_SCAN_RANK];
  uint64_t count;
  uint32_t width, pad;
} bench_scan;

#if !GPU_COMPILER
// The result must be dense and of rank 4, and the amounts not negative.
pc_status bench_plan_scan(const pc_pad_desc *op, gpu_plan *plan, pc_diag *diag);
#endif

#endif
