#include "gpu/kernels/launch.h"

#include "interp/base/diag.h"

#include <inttypes.h>

const char *gpu_kernel_name(gpu_kernel_id kernel) {
#define NAME(name, type) #name,
  static const char *const names[] = {GPU_KERNELS(NAME)};
  return names[kernel];
}

void gpu_begin_plan(gpu_plan *plan, const pc_view *source, const pc_view *target,
                    const pc_view *extra) {
  plan->tensors[GPU_SOURCE] = source;
  plan->tensors[GPU_TARGET] = target;
  plan->tensors[GPU_EXTRA] = extra;
  plan->partial_write = NULL;
  plan->launch_count = 0;
}

pc_status gpu_set_grid(gpu_launch *launch, uint64_t blocks, pc_diag *diag) {
  // Square limits keep the block's number within 32 bits.
  uint64_t height = gpu_divide_up(blocks, GPU_MAX_GRID_Y);
  if (height > GPU_MAX_GRID_Y)
    return PC_FAIL(diag, PC_LIMIT, "the op needs %" PRIu64 " blocks, more than a grid holds",
                   blocks);
  launch->grid_x = (uint32_t)gpu_divide_up(blocks, height);
  launch->grid_y = (uint32_t)height;
  return PC_OK;
}
