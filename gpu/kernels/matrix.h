// A warp's matrix product on staged operands, on matrix units where there are any and on ordinary
// arithmetic elsewhere. Both leave the same sums in the same threads.
#ifndef PADCHECK_KERNELS_MATRIX_H
#define PADCHECK_KERNELS_MATRIX_H

#include "gpu/kernels/conv.h"
#include "gpu/kernels/thread.h"

// In a patch, thread t of the warp has rows t / 4 + 8 * (i / 2) and staged columns
// 2 * (t % 4) + 8 * half + i % 2. Sums are kept as bits.
typedef struct gpu_sums {
  uint32_t patch[GPU_LARGE_PATCH_ROWS][GPU_LARGE_PATCH_COLUMNS][/*half*/ 2][/*i*/ 4];
} gpu_sums;

typedef struct gpu_warp_shape {
  gpu_number number;
  uint32_t patch_rows, patch_columns;
} gpu_warp_shape;

// Chunks are swizzled so that the same chunk of eight neighbouring lines covers every bank.
GPU_FUNCTION uint32_t gpu_staged_chunk(uint32_t line, uint32_t chunk) {
  return line * GPU_STEP_BYTES + (chunk ^ (line / 2 % 4)) * GPU_CHUNK;
}

GPU_FUNCTION float gpu_as_float(uint32_t bits) {
  float value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

GPU_FUNCTION uint32_t gpu_as_bits(float value) {
  uint32_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

// Widens the 16-bit float in the low half of `bits`.
GPU_FUNCTION float gpu_widen(gpu_number number, uint32_t bits) {
  if (number == GPU_BF16)
    return gpu_as_float(bits << 16);
#ifdef __HIP__
  return __builtin_bit_cast(_Float16, (uint16_t)bits);
#else
  uint32_t magnitude = gpu_as_bits(gpu_as_float((bits & 0x7fff) << 13) * 0x1p112F);
  uint32_t not_finite = (bits & 0x7c00) == 0x7c00 ? 0x7f800000 : 0;
  return gpu_as_float((bits & 0x8000) << 16 | magnitude | not_finite);
#endif
}

GPU_FUNCTION uint32_t gpu_add_dot(gpu_number number, uint32_t sum, gpu_chunk a, gpu_chunk b) {
  float real = gpu_as_float(sum);
  GPU_UNROLL
  for (uint32_t i = 0; i < 4; i++) {
    uint32_t x = a.word[i], y = b.word[i];
    if (number == GPU_I8) {
      GPU_UNROLL
      for (uint32_t shift = 0; shift < 32; shift += 8)
        sum += (uint32_t)((int8_t)(x >> shift) * (int8_t)(y >> shift));
    } else if (number == GPU_F32) {
      real += gpu_as_float(x) * gpu_as_float(y);
    } else {
      real += gpu_widen(number, x) * gpu_widen(number, y);
      real += gpu_widen(number, x >> 16) * gpu_widen(number, y >> 16);
    }
  }
  return number == GPU_I8 ? sum : gpu_as_bits(real);
}

GPU_FUNCTION void gpu_multiply_by_thread(gpu_thread *thread, gpu_warp_shape shape, uint32_t rows,
                                         uint32_t columns, gpu_sums *sums) {
  uint32_t lane = gpu_thread_index(thread) % GPU_WARP;
  GPU_NO_UNROLL
  for (uint32_t chunk = 0; chunk < GPU_STEP_BYTES / GPU_CHUNK; chunk++) {
    gpu_chunk b[GPU_LARGE_PATCH_COLUMNS * 4];
    GPU_UNROLL
    for (uint32_t c = 0; c < shape.patch_columns * 4; c++)
      b[c] = gpu_stage_load(thread,
                            columns + gpu_staged_chunk(lane % 4 * 2 + c % 2, chunk) +
                                c / 2 * 8 * GPU_STEP_BYTES,
                            GPU_CHUNK);
    GPU_UNROLL
    for (uint32_t r = 0; r < shape.patch_rows * 2; r++) {
      gpu_chunk a = gpu_stage_load(
          thread, rows + gpu_staged_chunk(lane / 4, chunk) + r * 8 * GPU_STEP_BYTES, GPU_CHUNK);
      GPU_UNROLL
      for (uint32_t c = 0; c < shape.patch_columns * 4; c++) {
        uint32_t *sum = &sums->patch[r / 2][c / 4][c / 2 % 2][r % 2 * 2 + c % 2];
        *sum = gpu_add_dot(shape.number, *sum, a, b[c]);
      }
    }
  }
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define GPU_MATRIX_UNITS

// Each thread names one row of four 8-row matrices, and gets its share of each.
GPU_FUNCTION gpu_chunk gpu_load_matrices(uint32_t stage) {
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
      : "r"(a.word[0]), "r"(a.word[1]), "r"(a.word[2]), "r"(a.word[3]), "r"(b[0]), "r"(b[1]))

GPU_FUNCTION void gpu_mma(gpu_number number, uint32_t *sum, gpu_chunk a, const uint32_t *b) {
  if (number == GPU_F16)
    GPU_MMA("m16n8k16.row.col.f32.f16.f16.f32");
  else if (number == GPU_BF16)
    GPU_MMA("m16n8k16.row.col.f32.bf16.bf16.f32");
  else
    GPU_MMA("m16n8k32.row.col.s32.s8.s8.s32");
}

GPU_FUNCTION void gpu_multiply_by_warp(gpu_thread *thread, gpu_warp_shape shape, uint32_t rows,
                                       uint32_t columns, gpu_sums *sums) {
  uint32_t lane = gpu_thread_index(thread) % GPU_WARP, patch_bytes = GPU_PATCH * GPU_STEP_BYTES;
  GPU_UNROLL
  for (uint32_t chunk = 0; chunk < GPU_STEP_BYTES / GPU_CHUNK; chunk += 2) {
    uint32_t row = rows + gpu_staged_chunk(lane % 16, chunk + lane / 16);
    uint32_t column = columns + gpu_staged_chunk(lane / 16 * 8 + lane % 8, chunk + lane / 8 % 2);
    gpu_chunk b[GPU_LARGE_PATCH_COLUMNS];
    GPU_UNROLL
    for (uint32_t c = 0; c < shape.patch_columns; c++)
      b[c] = gpu_load_matrices(column + c * patch_bytes);
    GPU_UNROLL
    for (uint32_t r = 0; r < shape.patch_rows; r++) {
      gpu_chunk a = gpu_load_matrices(row + r * patch_bytes);
      GPU_UNROLL
      for (uint32_t c = 0; c < shape.patch_columns * 2; c++)
        gpu_mma(shape.number, sums->patch[r][c / 2][c % 2], a, &b[c / 2].word[c % 2 * 2]);
    }
  }
}
#endif

// Adds one step's products. `rows` and `columns` are the stage offsets of the warp's first lines.
GPU_FUNCTION void gpu_multiply(gpu_thread *thread, gpu_warp_shape shape, uint32_t rows,
                               uint32_t columns, gpu_sums *sums) {
#ifdef GPU_MATRIX_UNITS
  if (shape.number != GPU_F32) { // Matrix units would round f32 operands to ten bits.
    gpu_multiply_by_warp(thread, shape, rows, columns, sums);
    return;
  }
#endif
  gpu_multiply_by_thread(thread, shape, rows, columns, sums);
}

#endif
