#include "bench/gpu/scan.h"
#include "gpu/kernels/thread.h"

GPU_FUNCTION void scan_borders(gpu_thread *thread, const bench_scan *plan) {
  uint64_t index = (uint64_t)gpu_block_index(thread) * GPU_MAX_THREADS + gpu_thread_index(thread);
  gpu_division position = {index, 0};
  bool is_interior = true;
  GPU_UNROLL
  for (int d = BENCH_SCAN_RANK - 1; d >= 0; d--) {
    position = gpu_divide(position.quotient, &plan->extent[d]);
    is_interior &= (uint32_t)position.remainder - plan->low[d] < plan->interior[d];
  }
  gpu_chunk pad = {{plan->pad, 0, 0, 0}};
  if (index < plan->count && !is_interior)
    gpu_store(thread, index * plan->width, plan->width, pad);
}

GPU_KERNEL(scan_borders, bench_scan, 8, scan_borders(thread, plan))
