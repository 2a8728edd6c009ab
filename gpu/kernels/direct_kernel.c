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
  if (plan->width == 16)
    copy_elements_of(thread, plan, &tile, 16);
  else if (plan->width == 8)
    copy_elements_of(thread, plan, &tile, 8);
  else if (plan->width == 4)
    copy_elements_of(thread, plan, &tile, 4);
  else if (plan->width == 2)
    copy_elements_of(thread, plan, &tile, 2);
  else
    copy_elements_of(thread, plan, &tile, 1);
}

// One thread's chunk of a run. Chunks follow the target's alignment, so only the ends of a run are
// stored narrowly.
typedef struct run_chunk {
  gpu_place place;  // Of lane 0.
  uint32_t present; // The lanes that belong to the run.
  uint32_t inside;  // Those of them that are in neither input padding nor output padding.
} run_chunk;

// `position` is where along the run the chunk would start if the run were aligned.
GPU_FUNCTION run_chunk find_chunk(const gpu_copy *plan, const gpu_tile *tile, uint32_t row,
                                  int64_t position, uint32_t width) {
  const gpu_run *run = &plan->run;
  uint32_t column = plan->rows.tile + tile->file;
  gpu_place place =
      gpu_add_places(gpu_table_place(tile->table, row), gpu_table_place(tile->table, column));
  uint32_t back = gpu_misalignment(tile->table.thread, GPU_TARGET, place.target) / width;
  gpu_place step_back = {0 - (uint64_t)width, 0 - run->digit.guard, 0 - (uint64_t)width,
                         0 - run->extra};
  position -= back;
  run_chunk chunk = {gpu_advance(place, step_back, back),
                     gpu_lane_range(-position, run->length - position, width), 0};
  uint32_t live = gpu_lane_range(run->live_begin - position, run->live_end - position, width);
  chunk.inside = gpu_inside_lanes(tile->table, row, column, chunk.place.guard, &run->digit,
                                  0 - (uint64_t)back, live, GPU_CHUNK / width);
  return chunk;
}

// The source has been loaded whatever the mask says, so that the two loads overlap.
GPU_FUNCTION void store_chunk(gpu_thread *thread, const gpu_copy *plan, run_chunk chunk,
                              gpu_chunk value, uint32_t width) {
  uint32_t read = chunk.inside | gpu_late_zero();
  if (plan->masking != GPU_UNMASKED)
    read = gpu_unmasked_lanes(thread, chunk.place.extra, plan->run.extra, read, width);
  gpu_store_lanes(thread, chunk.place.target,
                  gpu_select_lanes(read, value, gpu_repeat(plan->pad), width),
                  plan->masking == GPU_MASK_SKIPS ? read : chunk.present, width);
}

// Copies `chunk` of `row` and of the thread's later rows, which are alike, for as long as they can
// be cut from aligned chunks. Returns the first row that is left.
GPU_FUNCTION uint32_t copy_alike_chunks(gpu_thread *thread, const gpu_copy *plan,
                                        const gpu_tile *tile, uint32_t row, run_chunk chunk,
                                        uint32_t width) {
  uint32_t shift = gpu_misalignment(thread, GPU_SOURCE, chunk.place.source);
  uint64_t source = chunk.place.source - shift, source_step = plan->row_step.source * plan->ranks;
  uint64_t last = source + (tile->rows - 1 - row) * plan->row_step.source;
  if (chunk.inside != 0 &&
      !(gpu_can_load_around(plan->dense_source_bytes, source, shift, chunk.inside, width) &&
        gpu_can_load_around(plan->dense_source_bytes, last, shift, chunk.inside, width)))
    return row;

  gpu_chunk low[GPU_RUN_BATCH], high[GPU_RUN_BATCH];
  GPU_NO_UNROLL
  for (; row + (GPU_RUN_BATCH - 1) * plan->ranks < tile->rows; row += GPU_RUN_BATCH * plan->ranks) {
    GPU_UNROLL
    for (uint32_t i = 0; i < GPU_RUN_BATCH; i++, source += source_step) {
      low[i] = high[i] = gpu_repeat(0);
      if (chunk.inside != 0)
        low[i] = gpu_load(thread, GPU_SOURCE, source, GPU_CHUNK);
      if (chunk.inside != 0 && shift != 0)
        high[i] = gpu_load(thread, GPU_SOURCE, source + GPU_CHUNK, GPU_CHUNK);
    }
    GPU_UNROLL
    for (uint32_t i = 0; i < GPU_RUN_BATCH; i++) {
      store_chunk(thread, plan, chunk, gpu_straddle(low[i], high[i], shift, width), width);
      chunk.place.target += plan->row_step.target * plan->ranks;
      chunk.place.extra += plan->row_step.extra * plan->ranks;
    }
  }
  return row;
}

// One chunk of a run a position, with a mask for its lanes.
GPU_FUNCTION void copy_runs(gpu_thread *thread, const gpu_copy *plan, uint32_t width) {
  gpu_tile tile = gpu_begin_tile(thread, plan);
  if (tile.file >= tile.columns || tile.rank >= plan->ranks)
    return;
  uint64_t chunks =
      gpu_divide(tile.first_column + tile.file, &plan->space.axes[0].extent).remainder;
  int64_t position = (int64_t)(chunks * (GPU_CHUNK / width));
  GPU_NO_UNROLL
  for (uint32_t row = tile.rank; row < tile.rows;) {
    run_chunk chunk = find_chunk(GPU_AFRESH(plan), &tile, row, position, width);
    uint32_t next = plan->has_alike_rows
                        ? copy_alike_chunks(thread, GPU_AFRESH(plan), &tile, row, chunk, width)
                        : row;
    if (next != row) {
      row = next;
      continue;
    }
    store_chunk(
        thread, plan, chunk,
        gpu_load_lanes(thread, plan->dense_source_bytes, chunk.place.source, chunk.inside, width),
        width);
    row += plan->ranks;
  }
}

GPU_KERNEL(copy_elements, gpu_copy, 4, copy_elements(thread, plan))
GPU_KERNEL(copy_runs_1, gpu_copy, 4, copy_runs(thread, plan, 1))
GPU_KERNEL(copy_runs_2, gpu_copy, 4, copy_runs(thread, plan, 2))
GPU_KERNEL(copy_runs_4, gpu_copy, 4, copy_runs(thread, plan, 4))
GPU_KERNEL(copy_runs_8, gpu_copy, 4, copy_runs(thread, plan, 8))
