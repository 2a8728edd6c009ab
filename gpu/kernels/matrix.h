// A warp's matrix product on staged operands, on matrix units where there are any and on ordinary
// arithmetic elsewhere. Both leave the same sums in the same threads.
#ifndef PADCHECK_GPU_KERNELS_MATRIX_H
#define PADCHECK_GPU_KERNELS_MATRIX_H

#include "gpu/kernels/conv.h"
#include "gpu/kernels/thread.h"

// In a patch, thread t of the warp has rows t / 4 + 8 * (i / 2) and staged columns
// 2 * (t % 4) + 8 * half + i % 2. Sums are kept as bits.
typedef struct gpu_sums {
  uint32_t patch[GPU_LARGE_PATCHES][GPU_LARGE_PATCHES][/*half*/ 2][/*i*/ 4];
} gpu_sums;

// The sum in a thread's r-th row and c-th column.
GPU_FUNCTION uint32_t *gpu_sum(gpu_sums *sums, uint32_t r, uint32_t c) {
  return &sums->patch[r / 2][c / 4][c / 2 % 2][r % 2 * 2 + c % 2];
}

typedef struct gpu_warp_shape {
  gpu_number number;
  uint32_t patches; // Along each side.
} gpu_warp_shape;

// Chunks are swizzled so that the same chunk of eight neighbouring lines covers every bank.
GPU_FUNCTION uint32_t gpu_staged_chunk(uint32_t line, uint32_t chunk) {
  return line * GPU_STEP_BYTES + (chunk ^ (line / 2 % 4)) * GPU_CHUNK;
}

// Where in a step's stage a thread starts reading its rows and its columns.
typedef struct gpu_reading {
  uint32_t row, column;
} gpu_reading;

// The same line's chunk with a number that differs in the bits `chunks`.
GPU_FUNCTION uint32_t gpu_other_chunk(uint32_t offset, uint32_t chunks) {
  return offset ^ chunks * GPU_CHUNK;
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

GPU_FUNCTION uint32_t gpu_add_byte_products(uint32_t sum, uint32_t x, uint32_t y) {
#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx1030__)
  return __builtin_amdgcn_sdot4(x, y, sum, /*clamp=*/false);
#else
  GPU_UNROLL
  for (uint32_t shift = 0; shift < 32; shift += 8)
    sum += (uint32_t)((int8_t)(x >> shift) * (int8_t)(y >> shift));
  return sum;
#endif
}

GPU_FUNCTION uint32_t gpu_add_dot(gpu_number number, uint32_t sum, gpu_chunk a, gpu_chunk b) {
  float real = gpu_as_float(sum);
  GPU_UNROLL
  for (uint32_t i = 0; i < 4; i++) {
    uint32_t x = a.word[i], y = b.word[i];
    if (number == GPU_I8) {
      sum = gpu_add_byte_products(sum, x, y);
    } else if (number == GPU_F32) {
      real += gpu_as_float(x) * gpu_as_float(y);
    } else {
      real += gpu_widen(number, x) * gpu_widen(number, y);
      real += gpu_widen(number, x >> 16) * gpu_widen(number, y >> 16);
    }
  }
  return number == GPU_I8 ? sum : gpu_as_bits(real);
}

GPU_FUNCTION void gpu_multiply_by_thread(gpu_thread *thread, gpu_warp_shape shape, uint32_t stage,
                                         gpu_reading from, gpu_sums *sums) {
  GPU_NO_UNROLL
  for (uint32_t chunk = 0; chunk < GPU_STEP_BYTES / GPU_CHUNK; chunk++) {
    uint32_t row = stage + gpu_other_chunk(from.row, chunk);
    uint32_t column = stage + gpu_other_chunk(from.column, chunk);
    gpu_chunk a[GPU_LARGE_PATCHES * 2];
    GPU_FOR (r, shape.patches * 2, GPU_LARGE_PATCHES * 2)
      a[r] = gpu_stage_load(thread, row + r * 8 * GPU_STEP_BYTES, GPU_CHUNK);
    GPU_UNROLL // Not GPU_FOR, which would take the body past clang's limit for unrolling.
        for (uint32_t c = 0; c < shape.patches * 4; c++) {
      gpu_chunk b =
          gpu_stage_load(thread, column + (c / 2 * 8 + c % 2) * GPU_STEP_BYTES, GPU_CHUNK);
      GPU_FOR (r, shape.patches * 2, GPU_LARGE_PATCHES * 2) {
        uint32_t *sum = gpu_sum(sums, r, c);
        *sum = gpu_add_dot(shape.number, *sum, a[r], b);
      }
    }
  }
}

#if GPU_AMPERE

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

GPU_FUNCTION void gpu_multiply_by_warp(gpu_warp_shape shape, uint32_t stage, gpu_reading from,
                                       gpu_sums *sums) {
  uint32_t patch_bytes = GPU_PATCH * GPU_STEP_BYTES;
  GPU_UNROLL
  for (uint32_t chunk = 0; chunk < GPU_STEP_BYTES / GPU_CHUNK; chunk += 2) {
    uint32_t row = stage + gpu_other_chunk(from.row, chunk);
    uint32_t column = stage + gpu_other_chunk(from.column, chunk);
    gpu_chunk b[GPU_LARGE_PATCHES];
    GPU_FOR (c, shape.patches, GPU_LARGE_PATCHES)
      b[c] = gpu_load_matrices(column + c * patch_bytes);
    GPU_FOR (r, shape.patches, GPU_LARGE_PATCHES) {
      gpu_chunk a = gpu_load_matrices(row + r * patch_bytes);
      GPU_FOR (c, shape.patches * 2, GPU_LARGE_PATCHES * 2)
        gpu_mma(shape.number, sums->patch[r][c / 2][c % 2], a, &b[c / 2].word[c % 2 * 2]);
    }
  }
}
#endif

// Matrix units would round f32 operands to ten bits.
GPU_FUNCTION bool gpu_uses_matrix_units(gpu_number number) {
  return GPU_AMPERE && number != GPU_F32;
}

// For a warp whose rows and columns start at these lines of the stage.
GPU_FUNCTION gpu_reading gpu_find_reading(gpu_thread *thread, gpu_number number, uint32_t row,
                                          uint32_t column) {
  uint32_t lane = gpu_thread_index(thread) % GPU_WARP;
  gpu_reading from = {gpu_staged_chunk(row + lane / 4, 0),
                      gpu_staged_chunk(column + lane % 4 * 2, 0)};
  if (gpu_uses_matrix_units(number)) {
    from.row = gpu_staged_chunk(row + lane % 16, lane / 16);
    from.column = gpu_staged_chunk(column + lane / 16 * 8 + lane % 8, lane / 8 % 2);
  }
  from.row = gpu_keep(from.row);
  from.column = gpu_keep(from.column);
  return from;
}

// Adds the products of the step at `stage`.
GPU_FUNCTION void gpu_multiply(gpu_thread *thread, gpu_warp_shape shape, uint32_t stage,
                               gpu_reading from, gpu_sums *sums) {
#if GPU_AMPERE
  if (gpu_uses_matrix_units(shape.number)) {
    gpu_multiply_by_warp(shape, stage, from, sums);
    return;
  }
#endif
  gpu_multiply_by_thread(thread, shape, stage, from, sums);
}

#endif
