// Masked copies through shared memory, for a source whose runs are short or cross the target's.
// The tile is read in the source's order, and written as chunks along its rows, which are dense in
// the target. Both sides coalesce.
#include "gpu/kernels/copy_tile.h"

// Loads in flight for each thread.
#define BATCH 8
#define RUN_BATCH 4

// The rows of the tile that are in the stage.
typedef struct band {
  uint32_t top, rows;
} band;

// A thread keeps one entry of the table and sweeps over entries of the other side.
typedef struct sweep {
  uint32_t own, other, other_end;
  uint32_t stage, stage_step;
} sweep;

GPU_FUNCTION sweep begin_sweep(const gpu_copy *plan, const gpu_tile *tile, band part,
                               uint32_t first, uint32_t width) {
  uint32_t pitch = plan->stage_pitch, first_column = plan->rows.tile;
  sweep down = {first_column + tile->file, part.top + first,
                tile->file < tile->columns ? part.top + part.rows : 0,
                plan->stage_offset + first * pitch + tile->file * width, plan->sweep_step * pitch};
  sweep across = {part.top + tile->file, first_column + first,
                  tile->file < part.rows ? first_column + tile->columns : 0,
                  plan->stage_offset + tile->file * pitch + first * width,
                  plan->sweep_step * width};
  return plan->gather == GPU_GATHER_COLUMNS ? down : across;
}

GPU_FUNCTION void gather_alike(gpu_thread *thread, const gpu_copy *plan, const gpu_tile *tile,
                               sweep *at, uint32_t width) {
  gpu_pair across = gpu_table_plane(tile->table, GPU_PLANE_SOURCE_GUARD, at->own);
  gpu_pair down = gpu_table_plane(tile->table, GPU_PLANE_SOURCE_GUARD, at->other);
  bool is_inside = gpu_is_inside(tile->table, at->own, at->other, across.second + down.second);
  uint64_t source = across.first + down.first, step = plan->alike_step;
  gpu_chunk value[GPU_ALIKE_BATCH];
  GPU_UNROLL
  for (uint32_t b = 0; b < GPU_ALIKE_BATCH; b++)
    value[b] = gpu_repeat(plan->pad);
  GPU_NO_UNROLL
  for (; at->other + (GPU_ALIKE_BATCH - 1) * plan->sweep_step < at->other_end;
       at->other += GPU_ALIKE_BATCH * plan->sweep_step) {
    if (is_inside) {
      GPU_UNROLL
      for (uint32_t b = 0; b < GPU_ALIKE_BATCH; b++, source += step)
        value[b] = gpu_load(thread, GPU_SOURCE, source, width);
    }
    GPU_UNROLL
    for (uint32_t b = 0; b < GPU_ALIKE_BATCH; b++, at->stage += at->stage_step)
      gpu_stage_store(thread, at->stage, width, value[b]);
  }
}

// Gathers `batch` positions at a time while that many are left. Each is `lanes` elements, which go
// to rows of the stage that are a band apart. Only the guard word is tested.
GPU_FUNCTION void gather_batches(gpu_thread *thread, const gpu_copy *plan, const gpu_tile *tile,
                                 sweep *at, uint32_t batch, uint32_t lanes, uint32_t width) {
  gpu_pair kept = gpu_table_plane(tile->table, GPU_PLANE_SOURCE_GUARD, at->own);
  GPU_NO_UNROLL
  while (at->other + (batch - 1) * plan->sweep_step < at->other_end) {
    gpu_chunk value[BATCH];
    GPU_UNROLL
    for (uint32_t b = 0; b < batch; b++, at->other += plan->sweep_step) {
      gpu_pair term = gpu_table_plane(tile->table, GPU_PLANE_SOURCE_GUARD, at->other);
      value[b] = gpu_repeat(plan->pad);
      if (((kept.second + term.second) & plan->space.guard_mask) == 0)
        value[b] = gpu_load(thread, GPU_SOURCE, kept.first + term.first, lanes * width);
    }
    GPU_UNROLL
    for (uint32_t b = 0; b < batch; b++, at->stage += at->stage_step) {
      GPU_UNROLL
      for (uint32_t lane = 0; lane < lanes; lane++)
        gpu_stage_store(thread, at->stage + lane * plan->stage_rows * plan->stage_pitch, width,
                        gpu_get_lane(value[b], lane, width));
    }
  }
}

GPU_FUNCTION void gather_sweep(gpu_thread *thread, const gpu_copy *plan, const gpu_tile *tile,
                               sweep at, uint32_t width) {
  if (at.other >= at.other_end)
    return;
  bool masked = plan->masking == GPU_MASK_PADS;
  if (plan->gather == GPU_GATHER_ROW_RUNS) {
    gather_batches(thread, GPU_AFRESH(plan), tile, &at, RUN_BATCH, GPU_CHUNK / width, width);
    gather_batches(thread, GPU_AFRESH(plan), tile, &at, 1, GPU_CHUNK / width, width);
    return;
  }
  if (plan->has_alike_sweeps && !masked)
    gather_alike(thread, GPU_AFRESH(plan), tile, &at, width);
  if (!masked && plan->space.bound_count == 0) {
    gather_batches(thread, GPU_AFRESH(plan), tile, &at, BATCH, 1, width);
    gather_batches(thread, GPU_AFRESH(plan), tile, &at, 2, 1, width);
  }
  GPU_NO_UNROLL
  for (; at.other < at.other_end; at.other += plan->sweep_step, at.stage += at.stage_step) {
    gpu_place place = gpu_add_places(gpu_table_place(tile->table, at.own),
                                     gpu_table_place(tile->table, at.other));
    gpu_chunk value = gpu_repeat(plan->pad);
    if (gpu_is_read(tile, at.own, at.other, place, masked))
      value = gpu_load(thread, GPU_SOURCE, place.source, width);
    gpu_stage_store(thread, at.stage, width, value);
  }
}

GPU_FUNCTION void gather(gpu_thread *thread, const gpu_copy *plan, const gpu_tile *tile, band part,
                         uint32_t width) {
  uint32_t first = tile->rank;
  if (first >= plan->ranks)
    return;
  GPU_NO_UNROLL
  do {
    gather_sweep(thread, GPU_AFRESH(plan), tile,
                 begin_sweep(GPU_AFRESH(plan), tile, part, first, width), width);
    first += GPU_AFRESH(plan)->ranks;
  } while (width <= GPU_WIDEST_PERIODIC && first < GPU_AFRESH(plan)->sweep_step);
}

// Rows of the stage are not always aligned as the target is, so a chunk is put together from words.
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
  uint32_t member = gpu_thread_index(thread) % GPU_STORE_TEAM, bytes = columns * width;
  uint32_t skew = gpu_misalignment(thread, GPU_TARGET, start.target);
  uint32_t head = GPU_MIN((GPU_CHUNK - skew) % GPU_CHUNK, bytes);
  uint32_t tail = head + (bytes - head) / GPU_CHUNK * GPU_CHUNK;
  bool skips = plan->masking == GPU_MASK_SKIPS;
  uint64_t mask_step = plan->space.axes[0].extra;

  uint32_t at = head + member * GPU_CHUNK;
  if (skips) {
    GPU_NO_UNROLL
    for (; at < tail; at += GPU_STORE_TEAM * GPU_CHUNK) {
      uint32_t lanes = gpu_unmasked_lanes(thread, start.extra + at / width * mask_step, mask_step,
                                          gpu_all_lanes(width), width);
      gpu_store_lanes(thread, start.target + at, load_staged_chunk(thread, stage + at, width),
                      lanes, width);
    }
  } else if ((stage + head) % GPU_CHUNK == 0 && plan->stage_pitch % GPU_CHUNK == 0) {
    GPU_NO_UNROLL
    for (; at < tail; at += GPU_STORE_TEAM * GPU_CHUNK)
      gpu_store(thread, start.target + at, GPU_CHUNK,
                gpu_stage_load(thread, stage + at, GPU_CHUNK));
  } else {
    GPU_NO_UNROLL
    for (; at < tail; at += GPU_STORE_TEAM * GPU_CHUNK)
      gpu_store(thread, start.target + at, GPU_CHUNK, load_staged_chunk(thread, stage + at, width));
  }
  GPU_NO_UNROLL
  for (uint32_t i = member * width; i < head + bytes - tail; i += GPU_STORE_TEAM * width) {
    at = i < head ? i : i - head + tail;
    if (!skips || gpu_load(thread, GPU_EXTRA, start.extra + at / width * mask_step, 1).word[0] != 0)
      gpu_store(thread, start.target + at, width, gpu_stage_load(thread, stage + at, width));
  }
}

GPU_FUNCTION void store_band(gpu_thread *thread, const gpu_copy *plan, const gpu_tile *tile,
                             band part, uint32_t width) {
  bool by_runs = plan->gather == GPU_GATHER_ROW_RUNS;
  uint32_t lines = by_runs ? plan->stage_rows * (GPU_CHUNK / width) : part.rows;
  GPU_NO_UNROLL
  for (uint32_t line = gpu_thread_index(thread) / GPU_STORE_TEAM; line < lines;
       line += gpu_thread_count(thread) / GPU_STORE_TEAM) {
    // A band of runs has a power of two of them.
    uint32_t row = by_runs ? line & (plan->stage_rows - 1) : line;
    if (row >= part.rows)
      continue;
    gpu_pair down = gpu_table_plane(tile->table, GPU_PLANE_TARGET_EXTRA, part.top + row);
    gpu_pair across = gpu_table_plane(tile->table, GPU_PLANE_TARGET_EXTRA, plan->rows.tile);
    gpu_place start = {0, 0, down.first + across.first, down.second + across.second};
    if (by_runs)
      start.target += (line >> plan->abreast.shift) * plan->run.target;
    store_row(thread, plan, start, plan->stage_offset + line * plan->stage_pitch, tile->columns,
              width);
  }
}

GPU_FUNCTION void copy_staged(gpu_thread *thread, const gpu_copy *plan, uint32_t width) {
  gpu_tile tile = gpu_begin_tile(thread, plan);
  GPU_NO_UNROLL
  for (uint32_t top = 0; top < tile.rows; top += plan->stage_rows) {
    band part = {top, GPU_MIN(tile.rows - top, plan->stage_rows)};
    if (top != 0)
      gpu_barrier(thread);
    gather(thread, GPU_AFRESH(plan), &tile, part, width);
    gpu_barrier(thread);
    store_band(thread, GPU_AFRESH(plan), &tile, part, width);
  }
}

GPU_KERNEL(copy_staged_1, gpu_copy, 5, copy_staged(thread, plan, 1))
GPU_KERNEL(copy_staged_2, gpu_copy, 5, copy_staged(thread, plan, 2))
GPU_KERNEL(copy_staged_4, gpu_copy, 5, copy_staged(thread, plan, 4))

// Before sm_90, five blocks leave this one too few registers.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
#define WIDEST_BLOCKS 4
#else
#define WIDEST_BLOCKS 5
#endif
GPU_KERNEL(copy_staged_8, gpu_copy, WIDEST_BLOCKS, copy_staged(thread, plan, 8))
