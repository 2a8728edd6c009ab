// The vendors' matrix instructions. Each adds a product of two small matrices to a third, all three
// spread over the lanes of a warp. The simulator's are in gpu/runtime/sim_matrix.c.
#ifndef PADCHECK_GPU_KERNELS_MATRIX_INSTRUCTIONS_H
#define PADCHECK_GPU_KERNELS_MATRIX_INSTRUCTIONS_H

#include "gpu/kernels/conv.h"
#include "gpu/kernels/thread.h"

#if !GPU_COMPILER

typedef struct sim_mma_registers {
  gpu_number number;
  uint32_t *sum;
  const uint32_t *factors[2];
} sim_mma_registers;

sim_warp_body sim_exchange_rows, sim_multiply;

// Each lane names one row of four 8-row matrices, and gets its share of each.
GPU_FUNCTION gpu_chunk gpu_load_matrices(gpu_thread *thread, uint32_t stage) {
  gpu_chunk row = gpu_stage_load(thread, stage, GPU_CHUNK);
  sim_warp_instruction(thread, GPU_WARP, sim_exchange_rows, &row);
  return row;
}

// `a`, `b` and `sum` are this lane's registers, as many as the instruction takes.
// NOLINTNEXTLINE(readability-non-const-parameter): the warp's last lane writes `sum`.
GPU_FUNCTION void gpu_mma(gpu_thread *thread, gpu_number number, uint32_t *sum, const uint32_t *a,
                          const uint32_t *b) {
  sim_warp_instruction(thread, thread->lanes, sim_multiply,
                       &(sim_mma_registers){number, sum, {a, b}});
}

#elif GPU_HAS_PTX

GPU_FUNCTION gpu_chunk gpu_load_matrices(gpu_thread *, uint32_t stage) {
  gpu_chunk m;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(m.word[0]), "=r"(m.word[1]), "=r"(m.word[2]), "=r"(m.word[3])
               : "r"(gpu_shared_address(stage))
               : "memory");
  return m;
}

#define GPU_MMA(form)                                                                              \
  asm("mma.sync.aligned." form " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"  \
      : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])                                     \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

GPU_FUNCTION void gpu_mma(gpu_thread *, gpu_number number, uint32_t *sum, const uint32_t *a,
                          const uint32_t *b) {
  if (number == GPU_F16)
    GPU_MMA("m16n8k16.row.col.f32.f16.f16.f32");
  else if (number == GPU_BF16)
    GPU_MMA("m16n8k16.row.col.f32.bf16.bf16.f32");
  else
    GPU_MMA("m16n8k32.row.col.s32.s8.s8.s32");
}

#else

GPU_FUNCTION gpu_chunk gpu_load_matrices(gpu_thread *, uint32_t) {
  GPU_TRAP();
  return gpu_chunk{};
}

#define GPU_VECTOR(type, count) type __attribute__((ext_vector_type(count)))

// Runs a statement in which x, y and z are the registers of a, b and the sums, in these types.
#define GPU_AS_TYPES(operand, accumulator, statement)                                              \
  do {                                                                                             \
    typedef operand operand_type;                                                                  \
    typedef accumulator accumulator_type;                                                          \
    operand_type x, y;                                                                             \
    accumulator_type z;                                                                            \
    __builtin_memcpy(&x, a, sizeof x);                                                             \
    __builtin_memcpy(&y, b, sizeof y);                                                             \
    __builtin_memcpy(&z, sum, sizeof z);                                                           \
    statement;                                                                                     \
    __builtin_memcpy(sum, &z, sizeof z);                                                           \
  } while (0)
#define GPU_MFMA(form, operand, element)                                                           \
  GPU_AS_TYPES(operand, GPU_VECTOR(element, 4), z = __builtin_amdgcn_mfma_##form(x, y, z, 0, 0, 0))
#define GPU_WMMA(form, operand)                                                                    \
  GPU_AS_TYPES(operand, GPU_VECTOR(float, 8), z = __builtin_amdgcn_wmma_##form(x, y, z))
#define GPU_SIGNED_WMMA(form, operand)                                                             \
  GPU_AS_TYPES(operand, GPU_VECTOR(int, 8),                                                        \
               z = __builtin_amdgcn_wmma_##form(true, x, true, y, z, /*clamp=*/false))

GPU_FUNCTION void gpu_mma(gpu_thread *, gpu_number number, uint32_t *sum, const uint32_t *a,
                          const uint32_t *b) {
#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
  if (number == GPU_F32)
    GPU_MFMA(f32_16x16x4f32, float, float);
  else if (number == GPU_F16)
    GPU_MFMA(f32_16x16x16f16, GPU_VECTOR(_Float16, 4), float);
  else if (number == GPU_BF16)
    GPU_MFMA(f32_16x16x16bf16_1k, GPU_VECTOR(short, 4), float);
  else
#ifdef __gfx90a__
    GPU_MFMA(i32_16x16x16i8, int, int);
#else
    GPU_MFMA(i32_16x16x32_i8, long, int);
#endif
#elif defined(__GFX11__)
  if (number == GPU_F16)
    GPU_WMMA(f32_16x16x16_f16_w32, GPU_VECTOR(_Float16, 16));
  else if (number == GPU_BF16)
    GPU_WMMA(f32_16x16x16_bf16_w32, GPU_VECTOR(short, 16));
  else
    GPU_SIGNED_WMMA(i32_16x16x16_iu8_w32, GPU_VECTOR(int, 4));
#elif defined(__gfx1200__) || defined(__gfx1201__)
  if (number == GPU_F16)
    GPU_WMMA(f32_16x16x16_f16_w32_gfx12, GPU_VECTOR(_Float16, 8));
  else if (number == GPU_BF16)
    GPU_WMMA(f32_16x16x16_bf16_w32_gfx12, GPU_VECTOR(short, 8));
  else
    GPU_SIGNED_WMMA(i32_16x16x16_iu8_w32_gfx12, GPU_VECTOR(int, 2));
#else
  GPU_TRAP();
#endif
}

#endif

#endif
