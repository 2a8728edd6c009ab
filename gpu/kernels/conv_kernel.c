// The convolutions that add into a 32-bit output.
#include "gpu/kernels/convolve.h"

#define CONVOLVE(number, patches)                                                                  \
  convolve(thread, plan, number,                                                                   \
           gpu_find_shape(gpu_architecture_of(thread), number, patches, false))

GPU_KERNEL(conv_small_f32, gpu_conv, 2, CONVOLVE(GPU_F32, 1U))
GPU_KERNEL(conv_small_f16, gpu_conv, 2, CONVOLVE(GPU_F16, 1U))
GPU_KERNEL(conv_small_bf16, gpu_conv, 2, CONVOLVE(GPU_BF16, 1U))
GPU_KERNEL(conv_small_i8, gpu_conv, 2, CONVOLVE(GPU_I8, 1U))
GPU_KERNEL(conv_large_f32, gpu_conv, 1, CONVOLVE(GPU_F32, GPU_LARGE_PATCHES))
GPU_KERNEL(conv_large_f16, gpu_conv, 1, CONVOLVE(GPU_F16, GPU_LARGE_PATCHES))
GPU_KERNEL(conv_large_bf16, gpu_conv, 1, CONVOLVE(GPU_BF16, GPU_LARGE_PATCHES))
GPU_KERNEL(conv_large_i8, gpu_conv, 1, CONVOLVE(GPU_I8, GPU_LARGE_PATCHES))
