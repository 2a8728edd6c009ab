// Moving a thread's sums between its registers and the target.
#ifndef PADCHECK_GPU_KERNELS_CONV_SUMS_H
#define PADCHECK_GPU_KERNELS_CONV_SUMS_H

#include "gpu/kernels/conv_tile.h"
#include "gpu/kernels/rounding.h"

#define SUM_BYTES 4
#define ROUNDED_BYTES 2

GPU_FUNCTION uint32_t row_of_sum(const conv_tile *tile, gpu_warp_shape shape, uint32_t r) {
  return gpu_row_of_sum(tile->table.thread, shape, tile->warp_row, r);
}

GPU_FUNCTION uint32_t column_of_sum(const conv_tile *tile, gpu_warp_shape shape, uint32_t p) {
  return gpu_column_of_sum(tile->table.thread, shape, tile->warp_column, p);
}

GPU_FUNCTION uint64_t target_of(const gpu_conv *plan, const conv_tile *tile, uint32_t row,
                                uint32_t column) {
  return gpu_table_plane(tile->table, GPU_PLANE_TARGET_EXTRA, row).first +
         column * plan->column_step.target;
}

// Four neighbouring sums of a row. Those past the edge repeat the last: with no test between them,
// all of a thread's loads are in flight together.
GPU_FUNCTION gpu_chunk load_four(const gpu_conv *plan, const conv_tile *tile, uint32_t row,
                                 uint32_t column, bool as_chunk) {
  gpu_thread *thread = tile->table.thread;
  if (as_chunk)
    return gpu_load(thread, GPU_TARGET,
                    target_of(plan, tile, row, GPU_MIN(column, tile->columns - 4)), GPU_CHUNK);
  gpu_chunk value;
  gpu_schedule_apart();
  column += gpu_late_zero();
  GPU_UNROLL
  for (uint32_t i = 0; i < 4; i++) {
    uint64_t target = target_of(plan, tile, row, GPU_MIN(column + i, tile->columns - 1));
    value.word[i] = gpu_load(thread, GPU_TARGET, target, SUM_BYTES).word[0];
  }
  return value;
}

// A chunk of neighbouring columns, each `width` bytes.
GPU_FUNCTION void store_run(const gpu_conv *plan, const conv_tile *tile, uint32_t row,
                            uint32_t column, gpu_chunk value, bool as_chunk, uint32_t width) {
  gpu_thread *thread = tile->table.thread;
  uint32_t columns = row < tile->rows + gpu_late_zero() ? tile->columns : 0;
  if (column >= columns)
    return;
  uint64_t target = target_of(plan, tile, row, column);
  if (as_chunk) {
    gpu_store(thread, target, GPU_CHUNK, value);
    return;
  }
  GPU_UNROLL
  for (uint32_t i = 0; i < GPU_CHUNK / width; i++, target += plan->column_step.target)
    if (column + i < columns)
      gpu_store(thread, target, width, gpu_get_lane(value, i, width));
}

GPU_FUNCTION void load_sums(const gpu_conv *plan, const conv_tile *tile, gpu_warp_shape shape,
                            gpu_sums *sums, bool as_chunks) {
  GPU_FOR (r, shape.patches * shape.rows, GPU_LARGE_PATCHES * 2) {
    GPU_FOR (p, shape.column_patches * shape.fours, GPU_LARGE_PATCHES * GPU_MOST_FOURS) {
      gpu_chunk value = load_four(plan, tile, row_of_sum(tile, shape, r),
                                  column_of_sum(tile, shape, p), as_chunks);
      GPU_UNROLL
      for (uint32_t i = 0; i < 4; i++)
        *gpu_sum(shape, sums, r, p * 4 + i) = value.word[i];
    }
  }
}

GPU_FUNCTION void store_sums(const gpu_conv *plan, const conv_tile *tile, gpu_warp_shape shape,
                             gpu_sums *sums) {
  GPU_FOR (r, shape.patches * shape.rows, GPU_LARGE_PATCHES * 2) {
    GPU_FOR (p, shape.column_patches * shape.fours, GPU_LARGE_PATCHES * GPU_MOST_FOURS) {
      gpu_chunk value;
      GPU_UNROLL
      for (uint32_t i = 0; i < 4; i++)
        value.word[i] = *gpu_sum(shape, sums, r, p * 4 + i);
      store_run(plan, tile, row_of_sum(tile, shape, r), column_of_sum(tile, shape, p), value,
                plan->has_target_chunks, SUM_BYTES);
    }
  }
}

GPU_FUNCTION void clear_sums(gpu_warp_shape shape, gpu_sums *sums) {
  GPU_FOR (r, shape.patches * shape.rows, GPU_LARGE_PATCHES * 2) {
    GPU_FOR (c, shape.column_patches * shape.fours * 4, GPU_LARGE_PATCHES * 8)
      *gpu_sum(shape, sums, r, c) = 0;
  }
}

// Two runs of four make a chunk of eight neighbouring columns.
GPU_FUNCTION void store_rounded_sums(const gpu_conv *plan, const conv_tile *tile,
                                     gpu_warp_shape shape, gpu_sums *sums) {
  GPU_FOR (r, shape.patches * shape.rows, GPU_LARGE_PATCHES * 2) {
    GPU_FOR (p, shape.column_patches * shape.fours / 2, GPU_LARGE_PATCHES) {
      gpu_chunk value;
      GPU_UNROLL
      for (uint32_t i = 0; i < 4; i++)
        value.word[i] = gpu_round_pair(shape.number, *gpu_sum(shape, sums, r, p * 8 + i * 2),
                                       *gpu_sum(shape, sums, r, p * 8 + i * 2 + 1));
      store_run(plan, tile, row_of_sum(tile, shape, r),
                gpu_paired_column(shape, column_of_sum(tile, shape, p * 2)), value,
                plan->has_target_chunks, ROUNDED_BYTES);
    }
  }
}

#endif
