// Convolution as an implicit matrix product. The input is read through im2col's masked addressing
// straight into shared memory, two steps ahead of the arithmetic.
#include "gpu/kernels/lanes.h"
#include "gpu/kernels/matrix.h"
#include "gpu/kernels/table.h"

#define STEP_CHUNKS (GPU_STEP_BYTES / GPU_CHUNK)
#define SUM_BYTES 4

// The table has the tile's rows first, then a window of the depth. Rows and columns past a ragged
// edge repeat the last real one, and their sums are dropped.
typedef struct conv_tile {
  gpu_table table;
  gpu_place origin; // Of the group and the first column.
  uint32_t rows, columns;
  uint32_t warp_row, warp_column;
} conv_tile;

GPU_FUNCTION conv_tile begin_tile(gpu_thread *thread, const gpu_conv *plan, gpu_warp_shape shape) {
  gpu_division across = gpu_divide(gpu_block_index(thread), &plan->column_tiles);
  gpu_division down = gpu_divide(across.quotient, &plan->row_tiles);
  uint64_t first_row = down.remainder * plan->rows.tile;
  uint64_t first_column = across.remainder * plan->columns_tile;
  uint32_t warp = gpu_thread_index(thread) / GPU_WARP;
  gpu_place zero = {0, 0, 0, 0};
  conv_tile tile = {{thread, &plan->space, plan->rows.tile + plan->depth.tile},
                    gpu_advance(gpu_advance(zero, plan->group_step, down.quotient),
                                plan->column_step, first_column),
                    (uint32_t)GPU_MIN(plan->rows.count - first_row, plan->rows.tile),
                    (uint32_t)GPU_MIN(plan->columns - first_column, plan->columns_tile),
                    (warp >> plan->warp_columns_shift) * shape.patch_rows * GPU_PATCH,
                    (warp & ((1U << plan->warp_columns_shift) - 1)) * shape.patch_columns *
                        GPU_PATCH};
  GPU_NO_UNROLL
  for (uint32_t row = gpu_thread_index(thread); row < plan->rows.tile;
       row += gpu_thread_count(thread))
    gpu_table_fill(tile.table, row, &plan->rows, first_row + GPU_MIN(row, tile.rows - 1), true);
  gpu_barrier(thread);
  return tile;
}

// Columns are staged in an order that leaves each thread with four neighbouring ones.
GPU_FUNCTION uint32_t column_of_line(uint32_t line) {
  return (line & ~14U) | (line & 6) << 1 | (line & 8) >> 2;
}

// The elements of one chunk of the stage, of which those past the end of the depth are zero.
typedef struct conv_depths {
  uint32_t entry, count;
} conv_depths;

GPU_FUNCTION void feed_input(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                             uint32_t row, conv_depths depths, uint32_t stage, uint32_t width) {
  gpu_pair down = gpu_table_plane(tile->table, GPU_PLANE_SOURCE_GUARD, row);
  uint64_t source = tile->origin.source + down.first;
  gpu_chunk value = {{0, 0, 0, 0}};
  if (plan->input_feed != GPU_FEED_CHUNKS) {
    gpu_chunk pad = {{(uint32_t)plan->pad >> (32 - 8 * width), 0, 0, 0}};
    GPU_UNROLL
    for (uint32_t lane = 0; lane < GPU_CHUNK / width; lane++) {
      if (lane >= depths.count)
        continue;
      gpu_pair deep = gpu_table_plane(tile->table, GPU_PLANE_SOURCE_GUARD, depths.entry + lane);
      gpu_chunk element = pad;
      if (gpu_is_inside(tile->table, row, depths.entry + lane, down.second + deep.second))
        element = gpu_load(thread, GPU_SOURCE, source + deep.first, width);
      gpu_put_lane(&value, lane, width, element);
    }
  } else if (depths.count != 0) {
    gpu_pair deep = gpu_table_plane(tile->table, GPU_PLANE_SOURCE_GUARD, depths.entry);
    if (gpu_is_inside(tile->table, row, depths.entry, down.second + deep.second)) {
      gpu_fetch(thread, stage, GPU_SOURCE, source + deep.first);
      return;
    }
    value = gpu_repeat(plan->pad);
  }
  gpu_stage_store(thread, stage, GPU_CHUNK, value);
}

GPU_FUNCTION void feed_filter(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                              uint32_t line, conv_depths depths, uint32_t stage, uint32_t width) {
  uint32_t column = GPU_MIN(column_of_line(line), tile->columns - 1);
  uint64_t filter = tile->origin.extra + column * plan->column_step.extra;
  gpu_chunk value = {{0, 0, 0, 0}};
  if (plan->filter_feed != GPU_FEED_CHUNKS) {
    GPU_UNROLL
    for (uint32_t lane = 0; lane < GPU_CHUNK / width; lane++) {
      if (lane >= depths.count)
        continue;
      gpu_pair deep = gpu_table_plane(tile->table, GPU_PLANE_TARGET_EXTRA, depths.entry + lane);
      gpu_put_lane(&value, lane, width, gpu_load(thread, GPU_EXTRA, filter + deep.second, width));
    }
  } else if (depths.count != 0) {
    gpu_pair deep = gpu_table_plane(tile->table, GPU_PLANE_TARGET_EXTRA, depths.entry);
    gpu_fetch(thread, stage, GPU_EXTRA, filter + deep.second);
    return;
  }
  gpu_stage_store(thread, stage, GPU_CHUNK, value);
}

GPU_FUNCTION void feed_operand(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                               gpu_tensor tensor, uint64_t depth, uint32_t stage, uint32_t width) {
  bool is_input = tensor == GPU_SOURCE;
  uint32_t index = gpu_thread_index(thread), lines_at_once = gpu_thread_count(thread) / STEP_CHUNKS;
  uint32_t chunk = index % STEP_CHUNKS, line = index / STEP_CHUNKS;
  if ((is_input ? plan->input_feed : plan->filter_feed) == GPU_FEED_ALONG_LINES) {
    line = index & (lines_at_once - 1);
    chunk = index >> plan->lines_at_once_shift;
  }
  depth += (uint64_t)chunk * (GPU_CHUNK / width);
  conv_depths depths = {plan->rows.tile +
                            ((uint32_t)depth >> plan->depth_shift & (plan->depth.tile - 1)),
                        gpu_clamp_lane((int64_t)(plan->depth.count - depth), width)};
  GPU_NO_UNROLL
  for (; line < (is_input ? plan->rows.tile : plan->columns_tile); line += lines_at_once) {
    if (is_input)
      feed_input(thread, plan, tile, line, depths, stage + gpu_staged_chunk(line, chunk), width);
    else
      feed_filter(thread, plan, tile, line, depths, stage + gpu_staged_chunk(line, chunk), width);
  }
}

// Starts staging the step at `depth`. No thread may still be reading the table or the stage.
GPU_FUNCTION void feed_step(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                            uint64_t depth, uint32_t stage, uint32_t width) {
  if (((uint32_t)depth >> plan->depth_shift & (plan->depth.tile - 1)) == 0) {
    GPU_NO_UNROLL
    for (uint32_t i = gpu_thread_index(thread); i < plan->depth.tile;
         i += gpu_thread_count(thread)) {
      uint64_t index = depth + (i << plan->depth_shift);
      if (index < plan->depth.count)
        gpu_table_fill(tile->table, plan->rows.tile + i, &plan->depth, index, false);
    }
    gpu_barrier(thread);
  }
  feed_operand(thread, plan, tile, GPU_SOURCE, depth, stage, width);
  feed_operand(thread, plan, tile, GPU_EXTRA, depth, stage + plan->rows.tile * GPU_STEP_BYTES,
               width);
}

// Moves four neighbouring sums, of which `count` are within the tile, from or to the target.
GPU_FUNCTION gpu_chunk move_sums(gpu_thread *thread, const gpu_conv *plan, uint64_t target,
                                 uint32_t count, gpu_chunk value, bool stores) {
  if (plan->has_target_chunks && count >= 4) {
    if (!stores)
      return gpu_load(thread, GPU_TARGET, target, GPU_CHUNK);
    gpu_store(thread, target, GPU_CHUNK, value);
    return value;
  }
  GPU_UNROLL
  for (uint32_t i = 0; i < 4; i++, target += plan->column_step.target) {
    if (i < count && stores)
      gpu_store(thread, target, SUM_BYTES, gpu_get_lane(value, i, SUM_BYTES));
    else if (i < count)
      value.word[i] = gpu_load(thread, GPU_TARGET, target, SUM_BYTES).word[0];
  }
  return value;
}

GPU_FUNCTION void move_all_sums(gpu_thread *thread, const gpu_conv *plan, const conv_tile *tile,
                                gpu_warp_shape shape, gpu_sums *sums, bool stores) {
  uint32_t lane = gpu_thread_index(thread) % GPU_WARP;
  GPU_UNROLL
  for (uint32_t r = 0; r < shape.patch_rows * 2; r++) {
    uint32_t row = tile->warp_row + r * 8 + lane / 4;
    uint64_t target =
        tile->origin.target + gpu_table_plane(tile->table, GPU_PLANE_TARGET_EXTRA, row).first;
    GPU_UNROLL
    for (uint32_t c = 0; c < shape.patch_columns; c++) {
      uint32_t column = tile->warp_column + c * GPU_PATCH + lane % 4 * 4;
      uint32_t count = row < tile->rows && column < tile->columns ? tile->columns - column : 0;
      gpu_chunk value;
      GPU_UNROLL
      for (uint32_t i = 0; i < 4; i++)
        value.word[i] = stores ? sums->patch[r / 2][c][i / 2][r % 2 * 2 + i % 2] : 0;
      value =
          move_sums(thread, plan, target + column * plan->column_step.target, count, value, stores);
      GPU_UNROLL
      for (uint32_t i = 0; i < 4; i++)
        sums->patch[r / 2][c][i / 2][r % 2 * 2 + i % 2] = value.word[i];
    }
  }
}

GPU_FUNCTION void convolve(gpu_thread *thread, const gpu_conv *plan, gpu_number number,
                           bool is_large) {
  if (gpu_block_index(thread) >= plan->tile_count)
    return;
  gpu_warp_shape shape = {number, is_large ? GPU_LARGE_PATCH_ROWS : 1U,
                          is_large ? GPU_LARGE_PATCH_COLUMNS : 1U};
  uint32_t width = number == GPU_F32 ? 4 : number == GPU_I8 ? 1 : 2;
  conv_tile tile = begin_tile(thread, plan, shape);
  gpu_sums sums;
  move_all_sums(thread, plan, &tile, shape, &sums, false);

  uint32_t step_bytes = (plan->rows.tile + plan->columns_tile) * GPU_STEP_BYTES;
  uint32_t last_stage = plan->stage_offset + (GPU_STEPS_STAGED - 1) * step_bytes;
  uint32_t stage = plan->stage_offset, step = GPU_STEP_BYTES / width;
  uint64_t lead = (uint64_t)(GPU_STEPS_STAGED - 1) * step;
  GPU_NO_UNROLL
  for (uint64_t depth = 0; depth < plan->depth.count + lead; depth += step) {
    gpu_await_older_fetches(thread);
    gpu_barrier(thread);
    if (depth < plan->depth.count)
      feed_step(thread, plan, &tile, depth, stage, width);
    gpu_end_fetch_batch(thread);
    // The next place in the ring holds the oldest step.
    stage = stage == last_stage ? plan->stage_offset : stage + step_bytes;
    if (depth >= lead)
      gpu_multiply(thread, shape, stage + tile.warp_row * GPU_STEP_BYTES,
                   stage + (plan->rows.tile + tile.warp_column) * GPU_STEP_BYTES, &sums);
  }
  move_all_sums(thread, plan, &tile, shape, &sums, true);
}

GPU_KERNEL(conv_small_f32, gpu_conv, 2, convolve(thread, plan, GPU_F32, false))
GPU_KERNEL(conv_small_f16, gpu_conv, 2, convolve(thread, plan, GPU_F16, false))
GPU_KERNEL(conv_small_bf16, gpu_conv, 2, convolve(thread, plan, GPU_BF16, false))
GPU_KERNEL(conv_small_i8, gpu_conv, 2, convolve(thread, plan, GPU_I8, false))
GPU_KERNEL(conv_large_f32, gpu_conv, 1, convolve(thread, plan, GPU_F32, true))
GPU_KERNEL(conv_large_f16, gpu_conv, 2, convolve(thread, plan, GPU_F16, true))
GPU_KERNEL(conv_large_bf16, gpu_conv, 2, convolve(thread, plan, GPU_BF16, true))
GPU_KERNEL(conv_large_i8, gpu_conv, 2, convolve(thread, plan, GPU_I8, true))
