// The convolutions that overwrite a 16-bit output, rounding each sum once.
#include "gpu/kernels/convolve.h"

GPU_FUNCTION void convolve_and_round(gpu_thread *thread, const gpu_conv *plan, gpu_number number) {
  convolve(thread, plan, number,
           gpu_find_shape(gpu_architecture_of(thread), number, GPU_LARGE_PATCHES, true));
}

GPU_KERNEL(conv_rounded_f16, gpu_conv, 1, convolve_and_round(thread, plan, GPU_F16))
GPU_KERNEL(conv_rounded_bf16, gpu_conv, 1, convolve_and_round(thread, plan, GPU_BF16))
