// A warp's matrix product on staged operands, on matrix units where there are any and on ordinary
// arithmetic elsewhere.
#ifndef PADCHECK_GPU_KERNELS_MATRIX_H
#define PADCHECK_GPU_KERNELS_MATRIX_H

#include "gpu/kernels/matrix_instructions.h"
#include "gpu/kernels/rounding.h"
#include "gpu/kernels/wgmma.h"

// A warp's share of the tile is `patches` by `column_patches` patches, and square but for wgmma. Of
// each patch a thread has `rows` rows, and in each of them `fours` runs of four columns. The matrix
// instruction decides which.
typedef struct gpu_warp_shape {
  gpu_number number;
  gpu_architecture unit; // Whose instructions multiply; GPU_SCALAR for none.
  uint32_t lanes, patches, column_patches, rows, fours;
  bool rounds; // The sums start at zero, and are stored in the operands' type.
} gpu_warp_shape;

// Bounds the loops over a thread's runs of four, at this many for each of GPU_LARGE_PATCHES.
#if defined(__CUDACC__) && !defined(GPU_WGMMA_KERNELS)
#define GPU_MOST_FOURS 1
#else
#define GPU_MOST_FOURS 2
#endif

GPU_FUNCTION bool gpu_is_amd_unit(gpu_architecture unit) {
  return unit != GPU_AMPERE && unit != GPU_HOPPER && unit != GPU_SCALAR;
}

GPU_FUNCTION gpu_warp_shape gpu_find_shape(gpu_architecture architecture, gpu_number number,
                                           uint32_t patches, bool rounds) {
  uint32_t lanes = GPU_MATRIX_WARP(architecture);
  // Only CDNA's units take all the bits of f32 operands.
  gpu_architecture unit = number == GPU_F32 && lanes == GPU_WARP ? GPU_SCALAR : architecture;
  bool is_amd = gpu_is_amd_unit(unit);
  gpu_warp_shape shape = {number,
                          unit,
                          lanes,
                          patches,
                          patches,
                          is_amd ? 1U : 2U,
                          is_amd && lanes == GPU_WARP ? 2U : 1U,
                          rounds};
  return shape;
}

// A warp has one patch's rows of each instruction, and all the columns.
GPU_FUNCTION gpu_warp_shape gpu_wgmma_shape(gpu_number number, uint32_t columns, bool rounds) {
  gpu_warp_shape shape = {
      number, GPU_HOPPER, GPU_WARP, GPU_WGMMA_TILE / GPU_WGMMA_ROWS, columns / GPU_PATCH,
      2,      1,          rounds};
  return shape;
}

// Sums are kept as bits, each patch's in the order of the instruction's registers.
typedef struct gpu_sums {
  uint32_t patch[GPU_LARGE_PATCHES][GPU_LARGE_PATCHES][8];
} gpu_sums;

// The sum in a thread's r-th row and c-th column.
GPU_FUNCTION uint32_t *gpu_sum(gpu_warp_shape shape, gpu_sums *sums, uint32_t r, uint32_t c) {
  if (gpu_is_amd_unit(shape.unit))
    return &sums->patch[r][c / (4 * shape.fours)][c % (4 * shape.fours)];
  uint32_t in_patch = c / 2 % 2 * 4 + r % 2 * 2 + c % 2;
  if (shape.unit == GPU_HOPPER)
    return &sums->patch[r / 2 * 2 + c / 16][c / 4 % 4][in_patch];
  return &sums->patch[r / 2][c / 4][in_patch];
}

// The sums of the r-th wgmma down the tile, which take up to two rows of `patch`.
GPU_FUNCTION uint32_t *gpu_wgmma_sums(gpu_sums *sums, uint32_t r) {
  return (uint32_t *)sums + r * (sizeof *sums / sizeof(uint32_t) / 2);
}

// For a warp whose share starts at `start`: a thread's r-th row, and the first column of its p-th
// run of four.
GPU_FUNCTION uint32_t gpu_row_of_sum(gpu_thread *thread, gpu_warp_shape shape, uint32_t start,
                                     uint32_t r) {
  if (gpu_is_amd_unit(shape.unit))
    return start + r * GPU_PATCH + gpu_thread_index(thread) % 16;
  if (shape.unit == GPU_HOPPER)
    start += r / 2 * (GPU_WGMMA_ROWS - GPU_PATCH);
  return start + r * 8 + gpu_thread_index(thread) % GPU_WARP / 4;
}

GPU_FUNCTION uint32_t gpu_column_of_sum(gpu_thread *thread, gpu_warp_shape shape, uint32_t start,
                                        uint32_t p) {
  if (gpu_is_amd_unit(shape.unit))
    return start + p / shape.fours * GPU_PATCH +
           (gpu_thread_index(thread) % shape.lanes / 16 * shape.fours + p % shape.fours) * 4;
  return start + p * GPU_PATCH + gpu_thread_index(thread) % 4 * 4;
}

// Columns are staged in an order that leaves each thread with neighbouring ones.
GPU_FUNCTION uint32_t gpu_column_of_line(gpu_warp_shape shape, uint32_t line) {
  if (shape.unit == GPU_RDNA3)
    return (line & ~15U) | (line & 1) << 3 | (line & 14) >> 1;
  return gpu_is_amd_unit(shape.unit) ? line : (line & ~14U) | (line & 6) << 1 | (line & 8) >> 2;
}

// Rounded sums are stored eight at a time, so a thread's runs in two patches become neighbours.
GPU_FUNCTION uint32_t gpu_paired_column(gpu_warp_shape shape, uint32_t column) {
  if (!shape.rounds || shape.fours == 2)
    return column;
  return (column & ~28U) | (column & 12) << 1 | (column & 16) >> 2;
}

// Chunks are swizzled so that the same chunk of eight neighbouring lines covers every bank. This is
// also wgmma's 64-byte swizzle.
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

GPU_FUNCTION uint32_t gpu_add_byte_products(uint32_t sum, uint32_t x, uint32_t y) {
#if defined(__gfx908__) || defined(__gfx1030__)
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
        uint32_t *sum = gpu_sum(shape, sums, r, c);
        *sum = gpu_add_dot(shape.number, *sum, a[r], b);
      }
    }
  }
}

GPU_FUNCTION void gpu_multiply_on_nvidia(gpu_thread *thread, gpu_warp_shape shape, uint32_t stage,
                                         gpu_reading from, gpu_sums *sums) {
  uint32_t patch_bytes = GPU_PATCH * GPU_STEP_BYTES;
  GPU_UNROLL
  for (uint32_t chunk = 0; chunk < GPU_STEP_BYTES / GPU_CHUNK; chunk += 2) {
    uint32_t row = stage + gpu_other_chunk(from.row, chunk);
    uint32_t column = stage + gpu_other_chunk(from.column, chunk);
    gpu_chunk b[GPU_LARGE_PATCHES];
    GPU_FOR (c, shape.patches, GPU_LARGE_PATCHES)
      b[c] = gpu_load_matrices(thread, column + c * patch_bytes);
    GPU_FOR (r, shape.patches, GPU_LARGE_PATCHES) {
      gpu_chunk a = gpu_load_matrices(thread, row + r * patch_bytes);
      GPU_FOR (c, shape.patches * 2, GPU_LARGE_PATCHES * 2)
        gpu_mma(thread, shape.number, &sums->patch[r][c / 2][c % 2 ? 4 : 0], a.word,
                &b[c / 2].word[c % 2 ? 2 : 0]);
    }
  }
}

// Only starts the product.
GPU_FUNCTION void gpu_multiply_by_wgmma(gpu_thread *thread, gpu_warp_shape shape, uint32_t stage,
                                        gpu_sums *sums) {
  uint32_t columns = shape.column_patches * GPU_PATCH;
  uint64_t input = gpu_wgmma_descriptor(stage);
  uint64_t filter = gpu_wgmma_descriptor(stage + GPU_WGMMA_TILE * GPU_STEP_BYTES);
  GPU_FOR (r, shape.patches, 2)
    gpu_pin_sums(gpu_wgmma_sums(sums, r), columns);
  gpu_begin_wgmma_group();
  GPU_UNROLL
  for (uint32_t chunk = 0; chunk < GPU_STEP_BYTES / GPU_CHUNK; chunk += 2) {
    GPU_FOR (r, shape.patches, 2)
      gpu_wgmma(thread, shape.number, columns, gpu_wgmma_sums(sums, r),
                input + r * GPU_WGMMA_ROWS * GPU_STEP_BYTES / GPU_CHUNK + chunk, filter + chunk);
  }
  gpu_end_wgmma_group();
}

// One lane's part of a line, for one or more of AMD's instructions.
typedef struct gpu_fragment {
  uint32_t word[8];
} gpu_fragment;

GPU_FUNCTION gpu_fragment gpu_load_fragment(gpu_thread *thread, uint32_t line, uint32_t reading,
                                            uint32_t chunks) {
  gpu_fragment fragment = {{0}};
  GPU_FOR (i, chunks, 2) {
    gpu_chunk chunk = gpu_stage_load(thread, line + gpu_other_chunk(reading, i), GPU_CHUNK);
    GPU_UNROLL
    for (uint32_t w = 0; w < 4; w++)
      fragment.word[i * 4 + w] = chunk.word[w];
  }
  return fragment;
}

// How many registers of each operand a lane gives to one instruction.
GPU_FUNCTION uint32_t gpu_operand_words(gpu_warp_shape shape) {
  bool is_narrow = shape.number == GPU_I8;
  if (shape.unit == GPU_RDNA3)
    return is_narrow ? 4 : 8;
  if (shape.unit == GPU_RDNA4)
    return is_narrow ? 2 : 4;
  return shape.number == GPU_F32 || (is_narrow && shape.unit == GPU_CDNA2) ? 1 : 2;
}

// A lane loads whole chunks, which puts the depth in another order than the instruction has it.
// That is the same order in both operands, so the sums are right. The filter is the first operand,
// since a lane gets neighbouring rows of that.
GPU_FUNCTION void gpu_multiply_on_amd(gpu_thread *thread, gpu_warp_shape shape, uint32_t stage,
                                      gpu_reading from, gpu_sums *sums) {
  uint32_t patch_bytes = GPU_PATCH * GPU_STEP_BYTES;
  uint32_t words = gpu_operand_words(shape), chunks = words > 4 ? 2 : 1;
  GPU_NO_UNROLL
  for (uint32_t chunk = 0; chunk < GPU_STEP_BYTES / GPU_CHUNK;
       chunk += shape.unit == GPU_RDNA3 ? chunks : shape.lanes / 16) {
    gpu_fragment filter[GPU_LARGE_PATCHES];
    GPU_FOR (c, shape.patches, GPU_LARGE_PATCHES)
      filter[c] = gpu_load_fragment(thread, stage + c * patch_bytes,
                                    gpu_other_chunk(from.column, chunk), chunks);
    GPU_FOR (r, shape.patches, GPU_LARGE_PATCHES) {
      gpu_fragment input = gpu_load_fragment(thread, stage + r * patch_bytes,
                                             gpu_other_chunk(from.row, chunk), chunks);
      GPU_FOR (i, chunks * 4 / words, 4) {
        uint32_t first = i * words;
        GPU_FOR (c, shape.patches, GPU_LARGE_PATCHES)
          gpu_mma(thread, shape.number, sums->patch[r][c], &filter[c].word[first],
                  &input.word[first]);
      }
    }
  }
}

// For a warp whose rows and columns start at these lines of the stage.
GPU_FUNCTION gpu_reading gpu_find_reading(gpu_thread *thread, gpu_warp_shape shape, uint32_t row,
                                          uint32_t column) {
  uint32_t lane = gpu_thread_index(thread) % shape.lanes;
  gpu_reading from = {gpu_staged_chunk(row + lane / 4, 0),
                      gpu_staged_chunk(column + lane % 4 * 2, 0)};
  if (shape.unit == GPU_AMPERE) {
    from.row = gpu_staged_chunk(row + lane % 16, lane / 16);
    from.column = gpu_staged_chunk(column + lane / 16 * 8 + lane % 8, lane / 8 % 2);
  } else if (shape.unit != GPU_SCALAR) {
    uint32_t chunk = shape.unit == GPU_RDNA3 ? 0 : lane / 16;
    from.row = gpu_staged_chunk(row + lane % 16, chunk);
    from.column = gpu_staged_chunk(column + lane % 16, chunk);
  }
  from.row = gpu_keep(from.row);
  from.column = gpu_keep(from.column);
  return from;
}

// Adds the products of the step at `stage`. The sums are ready after gpu_await_sums().
GPU_FUNCTION void gpu_multiply(gpu_thread *thread, gpu_warp_shape shape, uint32_t stage,
                               gpu_reading from, gpu_sums *sums) {
  if (shape.unit == GPU_SCALAR)
    gpu_multiply_by_thread(thread, shape, stage, from, sums);
  else if (shape.unit == GPU_AMPERE)
    gpu_multiply_on_nvidia(thread, shape, stage, from, sums);
  else if (shape.unit == GPU_HOPPER)
    gpu_multiply_by_wgmma(thread, shape, stage, sums);
  else
    gpu_multiply_on_amd(thread, shape, stage, from, sums);
}

GPU_FUNCTION void gpu_await_sums(gpu_thread *thread, gpu_warp_shape shape, gpu_sums *sums) {
  if (shape.unit != GPU_HOPPER)
    return;
  gpu_await_wgmma(thread);
  GPU_FOR (r, shape.patches, 2)
    gpu_pin_sums(gpu_wgmma_sums(sums, r), shape.column_patches * GPU_PATCH);
}

#endif
