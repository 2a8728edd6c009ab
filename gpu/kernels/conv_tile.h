// A convolution's tile, and staging its operands. The input is read through im2col's masked
// addressing straight into shared memory.
#ifndef PADCHECK_GPU_KERNELS_CONV_TILE_H
#define PADCHECK_GPU_KERNELS_CONV_TILE_H

#include "gpu/kernels/lanes.h"
#include "gpu/kernels/matrix.h"
#include "gpu/kernels/table.h"

#define STEP_CHUNKS (GPU_STEP_BYTES / GPU_CHUNK)

// Lines are staged a few at a time so that their latencies overlap. A thread's share is a whole
// number of pairs, and in the large kernels on NVIDIA of fours. In a small tile, each of 64 lanes
// has only one.
#define PAIR 2U
#define MOST_FETCHES 4U

// Whether a fetch goes on while its thread does.
GPU_FUNCTION bool has_async_fetch(gpu_thread *thread) {
  return gpu_architecture_of(thread) == GPU_AMPERE;
}

// The table has the tile's rows first, then a window of the depth. After it, a slot for each column
// has its offset in the filter. Rows, columns and depths past a ragged edge repeat the last real
// one, so that they can be read without a test.
typedef struct conv_tile {
  gpu_table table;
  uint32_t rows, columns;
  uint32_t warp_row, warp_column;
  bool is_large, feeds_wgmma;
  uint32_t filter_fetches; // The most that a thread starts at once, if they are asynchronous.
  uint32_t batch;          // How many lines a thread gathers at once.
} conv_tile;

GPU_FUNCTION conv_tile begin_tile(gpu_thread *thread, const gpu_conv *plan, gpu_warp_shape shape) {
  gpu_division across = gpu_divide(gpu_block_index(thread), &plan->column_tiles);
  gpu_division down = gpu_divide(across.quotient, &plan->row_tiles);
  uint64_t first_row = down.remainder * plan->rows.tile;
  uint64_t first_column = across.remainder * plan->columns_tile;
  uint32_t index = gpu_thread_index(thread), warp = index / shape.lanes;
  bool is_wgmma = shape.unit == GPU_HOPPER;
  conv_tile tile = {{thread, &plan->space, plan->rows.tile + plan->depth.tile},
                    (uint32_t)GPU_MIN(plan->rows.count - first_row, plan->rows.tile),
                    (uint32_t)GPU_MIN(plan->columns - first_column, plan->columns_tile),
                    (warp >> plan->warp_columns_shift) * (is_wgmma ? 1 : shape.patches) * GPU_PATCH,
                    (warp & ((1U << plan->warp_columns_shift) - 1)) * shape.patches * GPU_PATCH,
                    shape.patches > 1,
                    is_wgmma,
                    is_wgmma ? shape.column_patches / 2 : MOST_FETCHES,
                    shape.patches > 1 || shape.lanes == GPU_WARP ? PAIR : 1U};

  gpu_place origin = gpu_advance(plan->space.origin, plan->group_step, down.quotient);
  origin = gpu_advance(origin, plan->column_step, first_column);
  GPU_NO_UNROLL
  for (uint32_t row = index; row < plan->rows.tile; row += gpu_thread_count(thread))
    gpu_table_fill(tile.table, row, &plan->rows, first_row + GPU_MIN(row, tile.rows - 1), origin);
  GPU_NO_UNROLL
  for (; index < plan->columns_tile; index += gpu_thread_count(thread)) {
    uint32_t column =
        GPU_MIN(gpu_paired_column(shape, gpu_column_of_line(shape, index)), tile.columns - 1);
    gpu_pair filter = {origin.extra + column * plan->column_step.extra, 0};
    gpu_table_store(thread, plan->first_column_slot + index, filter);
  }
  gpu_barrier(thread);
  return tile;
}

// One thread's share of staging one operand: the same chunk of every few lines.
typedef struct conv_share {
  uint32_t line, line_step, line_end;
  uint32_t stage;
  uint32_t depth; // Of the chunk, within a step.
  // These two change from step to step.
  uint32_t entry; // Of the chunk's first depth.
  uint32_t count; // Of the chunk's elements that are within the depth. The others must be zero.
} conv_share;

GPU_FUNCTION conv_share find_share(gpu_thread *thread, const gpu_conv *plan, gpu_feed feed,
                                   uint32_t first_line, uint32_t lines, uint32_t width) {
  uint32_t index = gpu_thread_index(thread), line_step = 1U << plan->lines_at_once_shift;
  bool along_lines = feed == GPU_FEED_ALONG_LINES;
  uint32_t line = along_lines ? index & (line_step - 1) : index / STEP_CHUNKS;
  uint32_t chunk = along_lines ? index >> plan->lines_at_once_shift : index % STEP_CHUNKS;
  conv_share share = {gpu_keep(line),
                      line_step,
                      lines,
                      gpu_keep(gpu_staged_chunk(first_line + line, chunk)),
                      gpu_keep(chunk * (GPU_CHUNK / width)),
                      0,
                      0};
  return share;
}

// Where a line starts in the input or the filter, and its term of the guard word.
GPU_FUNCTION gpu_pair line_term(const gpu_conv *plan, const conv_tile *tile, gpu_tensor tensor,
                                uint32_t line) {
  return gpu_table_load(tile->table.thread,
                        tensor == GPU_SOURCE ? line : plan->first_column_slot + line);
}

GPU_FUNCTION gpu_pair depth_term(const conv_tile *tile, gpu_tensor tensor, uint32_t entry) {
  if (tensor == GPU_SOURCE)
    return gpu_table_plane(tile->table, GPU_PLANE_SOURCE_GUARD, entry);
  gpu_pair term = {gpu_table_plane(tile->table, GPU_PLANE_TARGET_EXTRA, entry).second, 0};
  return term;
}

GPU_FUNCTION bool is_read(const gpu_conv *plan, const conv_tile *tile, gpu_tensor tensor,
                          uint32_t line, uint32_t entry, uint64_t guard) {
  if (tensor != GPU_SOURCE)
    return true;
  return tile->is_large ? (guard & plan->space.guard_mask) == 0
                        : gpu_is_inside(tile->table, line, entry, guard);
}

// Padding that is known to be zero needs no branch. Fetches that are not asynchronous hold
// registers, so those go in pairs.
GPU_FUNCTION void fetch_batch(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                              gpu_tensor tensor, conv_share *share, bool pads_with_zero) {
  uint32_t most = tensor == GPU_SOURCE ? MOST_FETCHES : tile->filter_fetches;
  uint32_t batch = tile->is_large && has_async_fetch(thread) ? most : tile->batch;
  gpu_pair deep = depth_term(tile, tensor, share->entry), start[MOST_FETCHES];
  GPU_FOR (i, batch, MOST_FETCHES)
    start[i] = line_term(plan, tile, tensor, share->line + i * share->line_step);
  GPU_FOR (i, batch, MOST_FETCHES) {
    bool is_inside =
        is_read(plan, tile, tensor, share->line, share->entry, start[i].second + deep.second);
    if (pads_with_zero || is_inside || share->count == 0)
      gpu_fetch(thread, share->stage, tensor, start[i].first + deep.first,
                is_inside && share->count != 0);
    else
      gpu_stage_store(thread, share->stage, GPU_CHUNK, gpu_repeat(plan->pad));
    share->line += share->line_step;
    share->stage += share->line_step * GPU_STEP_BYTES;
  }
}

GPU_FUNCTION void fetch_chunks(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                               gpu_tensor tensor, conv_share share, bool pads_with_zero) {
  GPU_NO_UNROLL
  while (share.line < share.line_end)
    fetch_batch(thread, plan, tile, tensor, &share, pads_with_zero);
}

GPU_FUNCTION void gather_chunks(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                                gpu_tensor tensor, conv_share share, uint32_t width) {
  const gpu_chunk zero = {{0, 0, 0, 0}}, pad = {{(uint32_t)plan->pad >> (32 - 8 * width), 0, 0, 0}};
  uint32_t batch = width == 1 ? 1 : tile->batch;
  GPU_NO_UNROLL
  do {
    gpu_pair start[PAIR];
    gpu_chunk value[PAIR];
    GPU_FOR (i, batch, PAIR) {
      start[i] = line_term(plan, tile, tensor, share.line + i * share.line_step);
      value[i] = zero;
    }
    if (share.count != 0) {
      GPU_UNROLL
      for (uint32_t lane = 0; lane < GPU_CHUNK / width; lane++) {
        gpu_pair deep = depth_term(tile, tensor, share.entry + lane);
        GPU_FOR (i, batch, PAIR) {
          gpu_chunk element = pad;
          if (is_read(plan, tile, tensor, share.line + i * share.line_step, share.entry + lane,
                      start[i].second + deep.second))
            element = gpu_load(thread, tensor, start[i].first + deep.first, width);
          gpu_put_lane(&value[i], lane, width, element);
        }
      }
    }
    GPU_FOR (i, batch, PAIR) {
      gpu_stage_store(thread, share.stage, GPU_CHUNK,
                      gpu_select_lanes((1U << share.count) - 1, value[i], zero, width));
      share.line += share.line_step;
      share.stage += share.line_step * GPU_STEP_BYTES;
    }
  } while (share.line < share.line_end);
}

// A step's place in the depth, in elements, and in the stage.
typedef struct conv_step {
  uint32_t in_window; // Since the table's first.
  uint32_t left;      // From here on, as far as one step reaches.
  uint32_t stage;
} conv_step;

GPU_FUNCTION conv_share share_of_step(const gpu_conv *plan, conv_share share, conv_step step,
                                      uint32_t width) {
  share.stage += step.stage;
  share.entry = plan->rows.tile + ((step.in_window + share.depth) >> plan->depth_shift);
  share.count = GPU_MIN(GPU_MAX(step.left, share.depth) - share.depth, GPU_CHUNK / width);
  return share;
}

GPU_FUNCTION void feed_operand(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                               gpu_tensor tensor, conv_share share, uint32_t width) {
  if ((tensor == GPU_SOURCE ? plan->input_feed : plan->filter_feed) == GPU_FEED_CHUNKS)
    fetch_chunks(thread, plan, tile, tensor, share, false);
  else
    gather_chunks(thread, plan, tile, tensor, share, width);
}

// Waits for the oldest step to land, and moves the table's window on if this step starts past it.
GPU_FUNCTION conv_step begin_step(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                                  uint64_t depth, uint32_t stage, uint32_t width) {
  gpu_await_older_fetches(thread);
  if (tile->feeds_wgmma)
    gpu_wgmma_barrier(thread);
  else
    gpu_barrier(thread);
  conv_step step = {0, 0, stage};
  if (depth >= plan->depth.count)
    return step;
  step.in_window = (uint32_t)depth & ((plan->depth.tile << plan->depth_shift) - 1);
  step.left = (uint32_t)GPU_MIN(plan->depth.count - depth, GPU_STEP_BYTES);
  if (step.in_window != 0)
    return step;
  GPU_NO_UNROLL
  for (uint32_t i = gpu_thread_index(thread); i < plan->depth.tile; i += gpu_thread_count(thread)) {
    uint64_t index = depth + (i << plan->depth_shift);
    if (index < plan->depth.count + GPU_STEP_BYTES / width)
      gpu_table_fill(tile->table, plan->rows.tile + i, &plan->depth,
                     GPU_MIN(index, plan->depth.count - 1), gpu_nowhere());
  }
  gpu_barrier(thread);
  return step;
}

// The next place in the ring, which holds the oldest step.
GPU_FUNCTION uint32_t next_stage(const gpu_conv *plan, uint32_t stage) {
  return stage == plan->last_stage ? plan->stage_offset : stage + plan->step_bytes;
}

#endif
