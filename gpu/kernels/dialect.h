// What lets one C source compile as CUDA, as HIP and as plain C.
#ifndef PADCHECK_KERNELS_DIALECT_H
#define PADCHECK_KERNELS_DIALECT_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define GPU_COMPILER 1
#define GPU_FUNCTION static __device__ __forceinline__
#define GPU_UNROLL _Pragma("unroll")
#define GPU_NO_UNROLL _Pragma("unroll 1")
#else
#define GPU_COMPILER 0
// Always inlined, so that widths and tile sizes become constants as template arguments would.
#define GPU_FUNCTION static inline __attribute__((always_inline))
#define GPU_UNROLL
#define GPU_NO_UNROLL
#endif

#define GPU_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GPU_MAX(a, b) ((a) > (b) ? (a) : (b))

#define GPU_WARP 32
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
