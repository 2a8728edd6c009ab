// What differs between GPUs for the kernels: the matrix instructions, and the size of a warp.
#ifndef PADCHECK_GPU_KERNELS_ARCHITECTURE_H
#define PADCHECK_GPU_KERNELS_ARCHITECTURE_H

#include "gpu/kernels/dialect.h"

typedef enum gpu_architecture {
  GPU_AMPERE, // And later: mma.sync, ldmatrix and asynchronous fetches.
  GPU_CDNA2,  // MFMA, in waves of 64.
  GPU_CDNA3,  // And CDNA4: the same, but i8 is twice as deep.
  GPU_RDNA3,  // WMMA, whose operands both halves of a wave hold.
  GPU_RDNA4,  // WMMA, with half of the depth in each half.
  GPU_SCALAR, // No matrix instructions.
  GPU_HOPPER, // Experimental: as GPU_AMPERE, but large convolutions take the kernels with wgmma.
} gpu_architecture;

// X(name, architecture). Any other AMD processor gets GPU_SCALAR.
#define GPU_AMD_PROCESSORS(X)                                                                      \
  X("gfx90a", GPU_CDNA2)                                                                           \
  X("gfx942", GPU_CDNA3)                                                                           \
  X("gfx950", GPU_CDNA3)                                                                           \
  X("gfx1030", GPU_SCALAR)                                                                         \
  X("gfx1100", GPU_RDNA3)                                                                          \
  X("gfx1101", GPU_RDNA3)                                                                          \
  X("gfx1102", GPU_RDNA3)                                                                          \
  X("gfx1151", GPU_RDNA3)                                                                          \
  X("gfx1200", GPU_RDNA4)                                                                          \
  X("gfx1201", GPU_RDNA4)

#ifdef __HIP_DEVICE_COMPILE__
#define GPU_IF_COMPILED_FOR(name, architecture)                                                    \
  __builtin_strcmp(name, __amdgcn_processor__) == 0 ? architecture:
static constexpr gpu_architecture gpu_compiled_architecture =
    GPU_AMD_PROCESSORS(GPU_IF_COMPILED_FOR) GPU_SCALAR;
#elif GPU_COMPILER
static constexpr gpu_architecture gpu_compiled_architecture = GPU_HAS_PTX ? GPU_AMPERE : GPU_SCALAR;
#endif

// The lanes that share a matrix instruction. Without those, any 32 threads serve as a warp.
#define GPU_MATRIX_WARP(architecture)                                                              \
  ((architecture) == GPU_CDNA2 || (architecture) == GPU_CDNA3 ? 64U : GPU_WARP)

#endif
