// Convolution as an implicit matrix product. The input is read through im2col's masked addressing
// straight into shared memory, two steps ahead of the arithmetic.
#include "gpu/kernels/lanes.h"
#include "gpu/kernels/matrix.h"
#include "gpu/kernels/table.h"

#define STEP_CHUNKS (GPU_STEP_BYTES / GPU_CHUNK)
#define SUM_BYTES 4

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
  bool is_large;
  uint32_t batch; // How many lines a thread gathers at once.
} conv_tile;

GPU_FUNCTION conv_tile begin_tile(gpu_thread *thread, const gpu_conv *plan, gpu_warp_shape shape) {
  gpu_division across = gpu_divide(gpu_block_index(thread), &plan->column_tiles);
  gpu_division down = gpu_divide(across.quotient, &plan->row_tiles);
  uint64_t first_row = down.remainder * plan->rows.tile;
  uint64_t first_column = across.remainder * plan->columns_tile;
  uint32_t index = gpu_thread_index(thread), warp = index / shape.lanes;
  conv_tile tile = {{thread, &plan->space, plan->rows.tile + plan->depth.tile},
                    (uint32_t)GPU_MIN(plan->rows.count - first_row, plan->rows.tile),
                    (uint32_t)GPU_MIN(plan->columns - first_column, plan->columns_tile),
                    (warp >> plan->warp_columns_shift) * shape.patches * GPU_PATCH,
                    (warp & ((1U << plan->warp_columns_shift) - 1)) * shape.patches * GPU_PATCH,
                    shape.patches > 1,
                    shape.patches > 1 || shape.lanes == GPU_WARP ? PAIR : 1U};

  gpu_place origin = gpu_advance(plan->space.origin, plan->group_step, down.quotient);
  origin = gpu_advance(origin, plan->column_step, first_column);
  GPU_NO_UNROLL
  for (uint32_t row = index; row < plan->rows.tile; row += gpu_thread_count(thread))
    gpu_table_fill(tile.table, row, &plan->rows, first_row + GPU_MIN(row, tile.rows - 1), origin);
  GPU_NO_UNROLL
  for (; index < plan->columns_tile; index += gpu_thread_count(thread)) {
    uint32_t column = GPU_MIN(gpu_column_of_line(shape, index), tile.columns - 1);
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
  uint32_t batch = tile->is_large && has_async_fetch(thread) ? MOST_FETCHES : tile->batch;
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

GPU_FUNCTION void store_four(const gpu_conv *plan, const conv_tile *tile, uint32_t row,
                             uint32_t column, gpu_chunk value, bool as_chunk) {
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
  for (uint32_t i = 0; i < 4; i++, target += plan->column_step.target)
    if (column + i < columns)
      gpu_store(thread, target, SUM_BYTES, gpu_get_lane(value, i, SUM_BYTES));
}

GPU_FUNCTION void load_sums(const gpu_conv *plan, const conv_tile *tile, gpu_warp_shape shape,
                            gpu_sums *sums, bool as_chunks) {
  GPU_FOR (r, shape.patches * shape.rows, GPU_LARGE_PATCHES * 2) {
    GPU_FOR (p, shape.patches * shape.fours, GPU_LARGE_PATCHES * GPU_MOST_FOURS) {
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
    GPU_FOR (p, shape.patches * shape.fours, GPU_LARGE_PATCHES * GPU_MOST_FOURS) {
      gpu_chunk value;
      GPU_UNROLL
      for (uint32_t i = 0; i < 4; i++)
        value.word[i] = *gpu_sum(shape, sums, r, p * 4 + i);
      store_four(plan, tile, row_of_sum(tile, shape, r), column_of_sum(tile, shape, p), value,
                 plan->has_target_chunks);
    }
  }
}

GPU_FUNCTION void convolve(gpu_thread *thread, const gpu_conv *plan, gpu_number number,
                           bool is_large) {
  if (gpu_block_index(thread) >= plan->tile_count)
    return;
  gpu_warp_shape shape =
      gpu_find_shape(gpu_architecture_of(thread), number, is_large ? GPU_LARGE_PATCHES : 1U);
  uint32_t width = number == GPU_F32 ? 4 : number == GPU_I8 ? 1 : 2;
  conv_tile tile = begin_tile(thread, plan, shape);
  gpu_sums sums;
  if (plan->has_target_chunks)
    load_sums(plan, &tile, shape, &sums, true);
  else
    load_sums(plan, &tile, shape, &sums, false);

  conv_share input = find_share(thread, plan, plan->input_feed, 0, plan->rows.tile, width);
  conv_share filter =
      find_share(thread, plan, plan->filter_feed, plan->rows.tile, plan->columns_tile, width);
  gpu_reading from =
      gpu_find_reading(thread, shape, tile.warp_row, plan->rows.tile + tile.warp_column);
  uint32_t stage = plan->stage_offset, stride = GPU_STEP_BYTES / width;
  // The steps run on past the depth until the last has been multiplied.
  uint64_t lead = (uint64_t)(GPU_STEPS_STAGED - 1) * stride;
  uint64_t depth = 0, end = plan->depth.count + lead;
  bool is_streamed = has_async_fetch(thread) && is_large && plan->is_streamed;
  GPU_NO_UNROLL
  for (; depth < (is_streamed ? lead : end); depth += stride) {
    conv_step step = begin_step(thread, GPU_AFRESH(plan), &tile, depth, stage, width);
    if (step.left != 0) {
      feed_operand(thread, GPU_AFRESH(plan), &tile, GPU_SOURCE,
                   share_of_step(GPU_AFRESH(plan), input, step, width), width);
      feed_operand(thread, GPU_AFRESH(plan), &tile, GPU_EXTRA,
                   share_of_step(GPU_AFRESH(plan), filter, step, width), width);
    }
    gpu_end_fetch_batch(thread);
    stage = next_stage(plan, stage);
    if (depth >= lead)
      gpu_multiply(thread, shape, stage, from, &sums);
  }
  // A streamed tile leaves that loop once its ring is primed. Here no branch lies between the
  // product and the first fetches, so their instructions interleave.
  GPU_NO_UNROLL
  for (; is_streamed && depth < end; depth += stride) {
    conv_step step = begin_step(thread, GPU_AFRESH(plan), &tile, depth, stage, width);
    conv_share rows = share_of_step(GPU_AFRESH(plan), input, step, width);
    conv_share columns = share_of_step(GPU_AFRESH(plan), filter, step, width);
    stage = next_stage(plan, stage);
    gpu_multiply(thread, shape, stage, from, &sums);
    fetch_batch(thread, GPU_AFRESH(plan), &tile, GPU_SOURCE, &rows, true);
    fetch_batch(thread, GPU_AFRESH(plan), &tile, GPU_EXTRA, &columns, true);
    fetch_chunks(thread, GPU_AFRESH(plan), &tile, GPU_SOURCE, rows, true);
    fetch_chunks(thread, GPU_AFRESH(plan), &tile, GPU_EXTRA, columns, true);
    gpu_end_fetch_batch(thread);
  }
  // Streamed steps past the depth fetched zeros, which must land before the block ends.
  gpu_end_fetch_batch(thread);
  gpu_await_older_fetches(thread);
  store_sums(GPU_AFRESH(plan), &tile, shape, &sums);
}

GPU_KERNEL(conv_small_f32, gpu_conv, 2, convolve(thread, plan, GPU_F32, false))
GPU_KERNEL(conv_small_f16, gpu_conv, 2, convolve(thread, plan, GPU_F16, false))
GPU_KERNEL(conv_small_bf16, gpu_conv, 2, convolve(thread, plan, GPU_BF16, false))
GPU_KERNEL(conv_small_i8, gpu_conv, 2, convolve(thread, plan, GPU_I8, false))
GPU_KERNEL(conv_large_f32, gpu_conv, 1, convolve(thread, plan, GPU_F32, true))
GPU_KERNEL(conv_large_f16, gpu_conv, 1, convolve(thread, plan, GPU_F16, true))
GPU_KERNEL(conv_large_bf16, gpu_conv, 1, convolve(thread, plan, GPU_BF16, true))
GPU_KERNEL(conv_large_i8, gpu_conv, 1, convolve(thread, plan, GPU_I8, true))
