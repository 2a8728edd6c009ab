// The steps that the masked copy kernels have in common.
#ifndef PADCHECK_GPU_KERNELS_COPY_TILE_H
#define PADCHECK_GPU_KERNELS_COPY_TILE_H

#include "gpu/kernels/copy.h"
#include "gpu/kernels/lanes.h"
#include "gpu/kernels/table.h"

// The table has the tile's rows first, then its columns.
typedef struct gpu_tile {
  gpu_table table;
  uint64_t first_row, first_column;
  uint32_t rows, columns; // Fewer than planned at a ragged edge, and none in a spare block.
  uint32_t file, rank;    // This thread's place in its group, and the group's number.
} gpu_tile;

GPU_FUNCTION gpu_tile gpu_begin_tile(gpu_thread *thread, const gpu_copy *plan) {
  gpu_division block = gpu_divide(gpu_block_index(thread), &plan->column_tiles);
  gpu_division seat = gpu_divide(gpu_thread_index(thread), &plan->abreast);
  gpu_tile tile = {{thread, &plan->space, plan->rows.tile + plan->columns.tile},
                   block.quotient * plan->rows.tile,
                   block.remainder * plan->columns.tile,
                   0,
                   0,
                   (uint32_t)seat.remainder,
                   (uint32_t)seat.quotient};
  if (gpu_block_index(thread) < plan->tile_count) {
    tile.rows = (uint32_t)GPU_MIN(plan->rows.count - tile.first_row, plan->rows.tile);
    tile.columns = (uint32_t)GPU_MIN(plan->columns.count - tile.first_column, plan->columns.tile);
  }
  // Rows go to the first threads and columns to the last, so that different warps share the work.
  uint32_t index = gpu_thread_index(thread), count = gpu_thread_count(thread);
  GPU_NO_UNROLL
  for (uint32_t i = index; i < tile.rows; i += count)
    gpu_table_fill(tile.table, i, &plan->rows, tile.first_row + i, plan->space.origin);
  GPU_NO_UNROLL
  for (uint32_t i = count - 1 - index; i < tile.columns; i += count)
    gpu_table_fill(tile.table, plan->rows.tile + i, &plan->columns, tile.first_column + i,
                   gpu_nowhere());
  gpu_barrier(thread);
  return tile;
}

// Whether the element at `place`, the sum of two entries, comes from the source.
GPU_FUNCTION bool gpu_is_read(const gpu_tile *tile, uint32_t one, uint32_t other, gpu_place place,
                              bool masked) {
  return gpu_is_inside(tile->table, one, other, place.guard) &&
         (!masked || gpu_load(tile->table.thread, GPU_EXTRA, place.extra, 1).word[0] != 0);
}

#endif
