// What lets one C source compile as CUDA, as HIP and as plain C.
#ifndef PADCHECK_GPU_KERNELS_DIALECT_H
#define PADCHECK_GPU_KERNELS_DIALECT_H

#include <stdbool.h>
#include <stdint.h>

// Device code uses only the compiler's builtins, so any clang builds it with any ROCm's headers.
#if defined(__HIP__)
#include <hip/hip_runtime_api.h>
#undef __device__
#undef __global__
#undef __shared__
#undef __forceinline__
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __forceinline__ inline __attribute__((always_inline))
#endif

#if defined(__HIP__) || defined(GPU_HIP_ON_CUDA)
#define GPU_HIP 1
#else
#define GPU_HIP 0
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define GPU_COMPILER 1
#define GPU_FUNCTION static __device__ __forceinline__
#define GPU_UNROLL _Pragma("unroll")
#define GPU_NO_UNROLL _Pragma("unroll 1")
#else
#define GPU_COMPILER 0
#ifdef GPU_INSTRUMENTED // Instrumenting every inlined copy would take minutes.
#define GPU_FUNCTION static inline
#else // Widths and tile sizes then become constants, as template arguments would.
#define GPU_FUNCTION static inline __attribute__((always_inline))
#endif
#define GPU_UNROLL
#define GPU_NO_UNROLL
#endif

// NVIDIA's matrix and asynchronous copy instructions.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 && !GPU_HIP
#define GPU_HAS_PTX 1
#else
#define GPU_HAS_PTX 0
#endif

#define GPU_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GPU_MAX(a, b) ((a) > (b) ? (a) : (b))

// An unrolled loop to `count`, which is at most `most` but may be constant only after inlining.
#define GPU_FOR(i, count, most)                                                                    \
  GPU_UNROLL for (uint32_t i = 0; (i) < (most); (i)++) if ((i) < (count))

// AMD's compiler works uniform values out as early as it can, and then runs out of scalar registers
// to hold them. What depends on this zero waits until here.
GPU_FUNCTION uint32_t gpu_late_zero(void) {
  uint32_t zero = 0;
#ifdef __HIP_DEVICE_COMPILE__
  asm volatile("" : "+s"(zero));
#endif
  return zero;
}
// Keeps AMD's compiler from starting what follows before what came earlier, for the same reason.
GPU_FUNCTION void gpu_schedule_apart(void) {
#ifdef __HIP_DEVICE_COMPILE__
  __builtin_amdgcn_sched_barrier(0);
#endif
}

#define GPU_AFRESH(plan) (&(plan)[gpu_late_zero()])

#define GPU_WARP 32U
#define GPU_MAX_THREADS 256

// The widest access, in bytes, and the register type that makes compilers emit it.
#define GPU_CHUNK 16
typedef struct __attribute__((aligned(GPU_CHUNK))) gpu_chunk {
  uint32_t word[4];
} gpu_chunk;

// One slot of the address table in shared memory.
typedef struct __attribute__((aligned(GPU_CHUNK))) gpu_pair {
  uint64_t first, second;
} gpu_pair;

// The operands of every kernel. The extra one is a transfer's mask or a convolution's filter.
typedef enum gpu_tensor { GPU_SOURCE, GPU_TARGET, GPU_EXTRA, GPU_TENSOR_COUNT } gpu_tensor;

#endif
