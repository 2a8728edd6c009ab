// Masked copies straight from source to target. A thread keeps one column and walks down the rows.
#include "gpu/kernels/copy_tile.h"

// Loads in flight for each thread.
#define BATCH 4

GPU_FUNCTION void copy_elements_of(gpu_thread *thread, const gpu_copy *plan, const gpu_tile *tile,
                                   uint32_t width) {
  uint32_t column = plan->rows.tile + tile->file;
  gpu_place across = gpu_table_place(tile->table, column);
  GPU_NO_UNROLL
  for (uint32_t top = tile->rank; top < tile->rows; top += BATCH * plan->ranks) {
    gpu_chunk value[BATCH];
    uint64_t target[BATCH];
    bool is_written[BATCH];
    GPU_UNROLL
    for (uint32_t i = 0; i < BATCH; i++) {
      uint32_t row = top + i * plan->ranks;
      value[i] = gpu_repeat(plan->pad);
      target[i] = 0;
      is_written[i] = false;
      if (row >= tile->rows)
        continue;
      gpu_place place = gpu_add_places(gpu_table_place(tile->table, row), across);
      bool is_read = gpu_is_read(tile, row, column, place, plan->masking != GPU_UNMASKED);
      if (is_read)
        value[i] = gpu_load(thread, GPU_SOURCE, place.source, width);
      target[i] = place.target;
      is_written[i] = is_read || plan->masking != GPU_MASK_SKIPS;
    }
    GPU_UNROLL
    for (uint32_t i = 0; i < BATCH; i++)
      if (is_written[i])
        gpu_store(thread, target[i], width, value[i]);
  }
}

// One element a position: whole chunks where runs are aligned, or a target that has no runs.
GPU_FUNCTION void copy_elements(gpu_thread *thread, const gpu_copy *plan) {
  gpu_tile tile = gpu_begin_tile(thread, plan);
  if (tile.file >= tile.columns || tile.rank >= plan->ranks)
    return;
  GPU_UNROLL
  for (uint32_t log = 0; log <= 4; log++)
    if (plan->width == 1U << log)
      copy_elements_of(thread, plan, &tile, 1U << log);
}

// One chunk of a run a position, with a mask for its lanes. Chunks follow the target's alignment,
// so only the ends of a run are stored narrowly.
GPU_FUNCTION void copy_runs(gpu_thread *thread, const gpu_copy *plan, uint32_t width) {
  gpu_tile tile = gpu_begin_tile(thread, plan);
  if (tile.file >= tile.columns || tile.rank >= plan->ranks)
    return;
  uint32_t column = plan->rows.tile + tile.file;
  gpu_place across = gpu_table_place(tile.table, column);
  int64_t position = gpu_run_position(plan, tile.first_column + tile.file, width);
  GPU_NO_UNROLL
  for (uint32_t row = tile.rank; row < tile.rows; row += plan->ranks) {
    gpu_place place = gpu_add_places(gpu_table_place(tile.table, row), across);
    uint32_t skew = gpu_misalignment(thread, GPU_TARGET, place.target), back = skew / width;
    gpu_masked_chunk chunk = gpu_read_run(&tile, plan, row, column, place, position, back,
                                          plan->masking != GPU_UNMASKED, width);
    uint32_t present = gpu_lane_range(back - position, plan->run.length + back - position, width);
    gpu_store_lanes(thread, place.target - skew, chunk.value,
                    plan->masking == GPU_MASK_SKIPS ? chunk.read : present, width);
  }
}

GPU_KERNEL(copy_elements, gpu_copy, 4, copy_elements(thread, plan))
GPU_KERNEL(copy_runs_1, gpu_copy, 4, copy_runs(thread, plan, 1))
GPU_KERNEL(copy_runs_2, gpu_copy, 4, copy_runs(thread, plan, 2))
GPU_KERNEL(copy_runs_4, gpu_copy, 4, copy_runs(thread, plan, 4))
GPU_KERNEL(copy_runs_8, gpu_copy, 4, copy_runs(thread, plan, 8))
