// The convolutions for sm_90a, in which a block is one warpgroup. For other processors they only
// trap, and no plan chooses them.
#define GPU_WGMMA_KERNELS
#include "gpu/kernels/convolve.h"

#ifdef __CUDACC__
#undef GPU_RESIDENT
#define GPU_RESIDENT(blocks) __launch_bounds__(GPU_WARPGROUP, blocks)
#endif

GPU_FUNCTION void convolve_by_wgmma(gpu_thread *thread, const gpu_conv *plan, gpu_number number,
                                    bool rounds) {
  if (!GPU_HAS_WGMMA)
    gpu_await_wgmma(thread); // Traps.
  else if (plan->columns_tile == GPU_WGMMA_TILE)
    convolve(thread, plan, number, gpu_wgmma_shape(number, GPU_WGMMA_TILE, rounds));
  else
    convolve(thread, plan, number, gpu_wgmma_shape(number, GPU_WGMMA_TILE / 2, rounds));
}

GPU_KERNEL(conv_wgmma_f16, gpu_conv, 2, convolve_by_wgmma(thread, plan, GPU_F16, false))
GPU_KERNEL(conv_wgmma_bf16, gpu_conv, 2, convolve_by_wgmma(thread, plan, GPU_BF16, false))
GPU_KERNEL(conv_wgmma_i8, gpu_conv, 2, convolve_by_wgmma(thread, plan, GPU_I8, false))
GPU_KERNEL(conv_wgmma_rounded_f16, gpu_conv, 3, convolve_by_wgmma(thread, plan, GPU_F16, true))
GPU_KERNEL(conv_wgmma_rounded_bf16, gpu_conv, 3, convolve_by_wgmma(thread, plan, GPU_BF16, true))
