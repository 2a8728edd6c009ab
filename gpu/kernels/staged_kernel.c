// Masked copies through shared memory, for a source whose runs are short or cross the target's.
// The tile is read in the source's order, and written as chunks along its rows, which are dense in
// the target. Both sides coalesce.
#include "gpu/kernels/copy_tile.h"

// Loads in flight for each thread.
#define BATCH 8
// Threads that store neighbouring chunks of a row: one cache line.
#define STORE_TEAM 8

GPU_FUNCTION void gather_elements(gpu_thread *thread, const gpu_copy *plan, const gpu_tile *tile,
                                  uint32_t width) {
  bool by_rows = plan->gather == GPU_GATHER_ROWS, masked = plan->masking == GPU_MASK_PADS;
  if (tile->file >= (by_rows ? tile->rows : tile->columns))
    return;
  uint32_t own = tile->file + (by_rows ? 0 : plan->rows.tile);
  uint32_t first_other = by_rows ? plan->rows.tile : 0;
  uint32_t count = by_rows ? tile->columns : tile->rows;
  uint32_t stage = plan->stage_offset + tile->file * (by_rows ? plan->stage_pitch : width);
  uint32_t stage_step = by_rows ? width : plan->stage_pitch;
  gpu_place kept = gpu_table_place(tile->table, own);

  uint32_t i = tile->rank;
  if (!masked && plan->space.bound_count == 0) {
    GPU_NO_UNROLL
    for (; i + (BATCH - 1) * plan->ranks < count; i += BATCH * plan->ranks) {
      gpu_chunk value[BATCH];
      GPU_UNROLL
      for (uint32_t b = 0; b < BATCH; b++) {
        uint32_t other = first_other + i + b * plan->ranks;
        gpu_pair term = gpu_table_plane(tile->table, GPU_PLANE_SOURCE_GUARD, other);
        value[b] = gpu_repeat(plan->pad);
        if (((kept.guard + term.second) & plan->space.guard_mask) == 0)
          value[b] = gpu_load(thread, GPU_SOURCE, kept.source + term.first, width);
      }
      GPU_UNROLL
      for (uint32_t b = 0; b < BATCH; b++)
        gpu_stage_store(thread, stage + (i + b * plan->ranks) * stage_step, width, value[b]);
    }
  }
  GPU_NO_UNROLL
  for (; i < count; i += plan->ranks) {
    gpu_place place = gpu_add_places(kept, gpu_table_place(tile->table, first_other + i));
    gpu_chunk value = gpu_repeat(plan->pad);
    if (gpu_is_read(tile, own, first_other + i, place, masked))
      value = gpu_load(thread, GPU_SOURCE, place.source, width);
    gpu_stage_store(thread, stage + i * stage_step, width, value);
  }
}

// Each row of the table is a chunk of a source run, and becomes one row of the stage for each lane.
GPU_FUNCTION void gather_runs(gpu_thread *thread, const gpu_copy *plan, const gpu_tile *tile,
                              uint32_t width) {
  if (tile->file >= tile->rows)
    return;
  gpu_place kept = gpu_table_place(tile->table, tile->file);
  int64_t position = gpu_run_position(plan, tile->first_row + tile->file, width);
  GPU_NO_UNROLL
  for (uint32_t i = tile->rank; i < tile->columns; i += plan->ranks) {
    uint32_t column = plan->rows.tile + i;
    gpu_place place = gpu_add_places(kept, gpu_table_place(tile->table, column));
    gpu_masked_chunk chunk = gpu_read_run(tile, plan, tile->file, column, place, position, 0,
                                          plan->masking == GPU_MASK_PADS, width);
    uint32_t stage = plan->stage_offset + tile->file * plan->stage_pitch + i * width;
    GPU_UNROLL
    for (uint32_t lane = 0; lane < GPU_CHUNK / width; lane++)
      gpu_stage_store(thread, stage + lane * plan->rows.tile * plan->stage_pitch, width,
                      gpu_get_lane(chunk.value, lane, width));
  }
}

// Rows of the stage are an odd number of words apart to spread them over the banks, and are not
// aligned as the target is. So a chunk is put together from words.
GPU_FUNCTION gpu_chunk load_staged_chunk(gpu_thread *thread, uint32_t offset, uint32_t width) {
  uint32_t shift = width < 4 ? offset % 4 : 0, word[5] = {0, 0, 0, 0, 0};
  GPU_UNROLL
  for (uint32_t i = 0; i < 5; i++)
    if (i < 4 || shift != 0)
      word[i] = gpu_stage_load_part(thread, offset - shift + i * 4, offset, offset + GPU_CHUNK);
  gpu_chunk chunk;
  GPU_UNROLL
  for (uint32_t i = 0; i < 4; i++)
    chunk.word[i] = gpu_straddle_words(word[i], word[i + 1], shift);
  return chunk;
}

GPU_FUNCTION void store_row(gpu_thread *thread, const gpu_copy *plan, gpu_place start,
                            uint32_t stage, uint32_t columns, uint32_t width) {
  uint32_t member = gpu_thread_index(thread) % STORE_TEAM, count = GPU_CHUNK / width;
  uint32_t skew = gpu_misalignment(thread, GPU_TARGET, start.target);
  uint32_t head = GPU_MIN((GPU_CHUNK - skew) % GPU_CHUNK / width, columns);
  uint32_t chunks = (columns - head) / count;
  bool skips = plan->masking == GPU_MASK_SKIPS;
  uint64_t mask_step = plan->space.axes[0].extra;

  GPU_NO_UNROLL
  for (uint32_t i = member; i < chunks; i += STORE_TEAM) {
    uint32_t column = head + i * count, lanes = gpu_all_lanes(width);
    if (skips)
      lanes = gpu_unmasked_lanes(thread, start.extra + column * mask_step, mask_step, lanes, width);
    gpu_store_lanes(thread, start.target + (uint64_t)column * width,
                    load_staged_chunk(thread, stage + column * width, width), lanes, width);
  }
  GPU_NO_UNROLL
  for (uint32_t i = member; i < columns - chunks * count; i += STORE_TEAM) {
    uint32_t column = i < head ? i : i + chunks * count;
    if (!skips || gpu_load(thread, GPU_EXTRA, start.extra + column * mask_step, 1).word[0] != 0)
      gpu_store(thread, start.target + (uint64_t)column * width, width,
                gpu_stage_load(thread, stage + column * width, width));
  }
}

GPU_FUNCTION void store_rows(gpu_thread *thread, const gpu_copy *plan, const gpu_tile *tile,
                             uint32_t width) {
  bool by_runs = plan->gather == GPU_GATHER_ROW_RUNS;
  uint32_t lanes = by_runs ? GPU_CHUNK / width : 1;
  GPU_NO_UNROLL
  for (uint32_t line = gpu_thread_index(thread) / STORE_TEAM; line < plan->rows.tile * lanes;
       line += gpu_thread_count(thread) / STORE_TEAM) {
    gpu_division split = {0, line};
    if (by_runs)
      split = gpu_divide(line, &plan->abreast);
    uint32_t row = (uint32_t)split.remainder, lane = (uint32_t)split.quotient;
    if (row >= tile->rows ||
        (by_runs &&
         gpu_run_position(plan, tile->first_row + row, width) + lane >= plan->run.length))
      continue;
    gpu_pair down = gpu_table_plane(tile->table, GPU_PLANE_TARGET_EXTRA, row);
    gpu_pair across = gpu_table_plane(tile->table, GPU_PLANE_TARGET_EXTRA, plan->rows.tile);
    gpu_place start = {0, 0, down.first + across.first + lane * plan->run.target,
                       down.second + across.second + lane * plan->run.extra};
    store_row(thread, plan, start, plan->stage_offset + line * plan->stage_pitch, tile->columns,
              width);
  }
}

GPU_FUNCTION void copy_staged(gpu_thread *thread, const gpu_copy *plan, uint32_t width) {
  gpu_tile tile = gpu_begin_tile(thread, plan);
  if (tile.rank < plan->ranks) {
    if (plan->gather == GPU_GATHER_ROW_RUNS)
      gather_runs(thread, plan, &tile, width);
    else
      gather_elements(thread, plan, &tile, width);
  }
  gpu_barrier(thread);
  store_rows(thread, plan, &tile, width);
}

GPU_KERNEL(copy_staged_1, gpu_copy, 4, copy_staged(thread, plan, 1))
GPU_KERNEL(copy_staged_2, gpu_copy, 4, copy_staged(thread, plan, 2))
GPU_KERNEL(copy_staged_4, gpu_copy, 4, copy_staged(thread, plan, 4))
GPU_KERNEL(copy_staged_8, gpu_copy, 4, copy_staged(thread, plan, 8))
