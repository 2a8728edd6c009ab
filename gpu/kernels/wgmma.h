// Hopper's warpgroup matrix instruction. Its 128 threads add the product of two matrices in shared
// memory to sums in their registers, while they go on with other work. The simulator's is in
// gpu/runtime/sim_wgmma.c.
#ifndef PADCHECK_GPU_KERNELS_WGMMA_H
#define PADCHECK_GPU_KERNELS_WGMMA_H

#include "gpu/kernels/conv.h"
#include "gpu/kernels/thread.h"

// One instruction multiplies this many rows by 64 or 128 columns, over 32 bytes of depth.
#define GPU_WGMMA_ROWS 64U

#if !GPU_COMPILER || (GPU_HAS_PTX && defined(__CUDA_ARCH_FEAT_SM90_ALL))
#define GPU_HAS_WGMMA 1
#else
#define GPU_HAS_WGMMA 0
#endif

// Describes lines of GPU_STEP_BYTES from `stage` on, which is a multiple of eight lines. The lowest
// field is the address in chunks, so adding to the descriptor moves along the depth or the lines.
GPU_FUNCTION uint64_t gpu_wgmma_descriptor(uint32_t stage) {
#if GPU_HAS_PTX
  stage = gpu_shared_address(stage);
#endif
  uint64_t unused_leading_offset = 1, eight_lines = 8 * GPU_STEP_BYTES / GPU_CHUNK, swizzle_64 = 2;
  return (stage / GPU_CHUNK & 0x3fff) | unused_leading_offset << 16 | eight_lines << 32 |
         swizzle_64 << 62;
}

#if !GPU_COMPILER

// A barrier after which wgmma sees what the threads have stored or fetched. An ordinary one does
// not promise that.
#define gpu_wgmma_barrier(thread)                                                                  \
  (gpu_barrier(thread), (thread)->history.fenced = (thread)->history.round)

// Starts an instruction. `sums` are this thread's `columns / 2`.
void gpu_wgmma(gpu_thread *thread, gpu_number number, uint32_t columns, uint32_t *sums, uint64_t a,
               uint64_t b);
void gpu_await_wgmma(gpu_thread *thread);

#define gpu_begin_wgmma_group()
#define gpu_end_wgmma_group()
#define gpu_pin_sums(sums, columns) ((void)(sums))

#elif GPU_HAS_WGMMA

GPU_FUNCTION void gpu_wgmma_barrier(gpu_thread *thread) {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  gpu_barrier(thread);
}

// Keeps the compiler from moving any use of the sums past this point.
GPU_FUNCTION void gpu_pin_sums(uint32_t *sums, uint32_t columns) {
  GPU_FOR (i, columns / 2, GPU_WGMMA_TILE / 2)
    asm volatile("" : "+r"(sums[i])::"memory");
}

GPU_FUNCTION void gpu_begin_wgmma_group(void) {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

GPU_FUNCTION void gpu_end_wgmma_group(void) {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

GPU_FUNCTION void gpu_await_wgmma(gpu_thread *) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
}

#define GPU_4_SUMS(i) "+r"(sums[i]), "+r"(sums[(i) + 1]), "+r"(sums[(i) + 2]), "+r"(sums[(i) + 3])
#define GPU_16_SUMS(i) GPU_4_SUMS(i), GPU_4_SUMS((i) + 4), GPU_4_SUMS((i) + 8), GPU_4_SUMS((i) + 12)
#define GPU_32_SUMS(i) GPU_16_SUMS(i), GPU_16_SUMS((i) + 16)
#define GPU_FIRST_32                                                                               \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "                         \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define GPU_SECOND_32                                                                              \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "               \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"

// The 1 after the descriptors keeps the sums. Floats then take two scales and two transpose flags.
#define GPU_WGMMA(form, flags)                                                                     \
  do {                                                                                             \
    if (columns == 64)                                                                             \
      asm volatile("wgmma.mma_async.sync.aligned.m64n64" form " {" GPU_FIRST_32                    \
                   "}, %32, %33, 1" flags ";"                                                      \
                   : GPU_32_SUMS(0)                                                                \
                   : "l"(a), "l"(b));                                                              \
    else                                                                                           \
      asm volatile("wgmma.mma_async.sync.aligned.m64n128" form " {" GPU_FIRST_32                   \
                   ", " GPU_SECOND_32 "}, %64, %65, 1" flags ";"                                   \
                   : GPU_32_SUMS(0), GPU_32_SUMS(32)                                               \
                   : "l"(a), "l"(b));                                                              \
  } while (0)

GPU_FUNCTION void gpu_wgmma(gpu_thread *, gpu_number number, uint32_t columns, uint32_t *sums,
                            uint64_t a, uint64_t b) {
  if (number == GPU_F16)
    GPU_WGMMA("k16.f32.f16.f16", ", 1, 1, 0, 0");
  else if (number == GPU_BF16)
    GPU_WGMMA("k16.f32.bf16.bf16", ", 1, 1, 0, 0");
  else
    GPU_WGMMA("k32.s32.s8.s8", "");
}

#else

#define gpu_wgmma_barrier(thread) GPU_TRAP()
#define gpu_pin_sums(sums, columns) GPU_TRAP()
#define gpu_begin_wgmma_group() GPU_TRAP()
#define gpu_end_wgmma_group() GPU_TRAP()
#define gpu_await_wgmma(thread) GPU_TRAP()
GPU_FUNCTION void gpu_wgmma(gpu_thread *, gpu_number, uint32_t, uint32_t *, uint64_t, uint64_t) {
  GPU_TRAP();
}

#endif

#endif
