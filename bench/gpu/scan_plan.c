#include "bench/gpu/scan.h"

#include <string.h>

pc_status bench_plan_scan(const pc_pad_desc *op, gpu_plan *plan, pc_diag *diag) {
  bench_scan scan = {.count = 1,
                     .width = (uint32_t)pc_dtype_size(op->result.dtype),
                     .pad = (uint32_t)op->pad_bits};
  for (int d = 0; d < BENCH_SCAN_RANK; d++) {
    scan.extent[d] = gpu_make_divider((uint64_t)op->result.shape[d]);
    scan.low[d] = (uint32_t)op->low[d];
    scan.interior[d] = (uint32_t)op->source.shape[d];
    scan.count *= (uint64_t)op->result.shape[d];
  }
  gpu_begin_plan(plan, &op->source, &op->result, NULL);
  gpu_launch *launch = &plan->launches[plan->launch_count++];
  *launch = (gpu_launch){.threads = GPU_MAX_THREADS};
  memcpy(&launch->parameters, &scan, sizeof scan);
  return gpu_set_grid(launch, gpu_divide_up(scan.count, GPU_MAX_THREADS), diag);
}
