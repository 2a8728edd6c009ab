// Convolution as an implicit matrix product, whose operands are staged two steps ahead of the
// arithmetic.
#ifndef PADCHECK_GPU_KERNELS_CONVOLVE_H
#define PADCHECK_GPU_KERNELS_CONVOLVE_H

#include "gpu/kernels/conv_sums.h"

GPU_FUNCTION void convolve(gpu_thread *thread, const gpu_conv *plan, gpu_number number,
                           gpu_warp_shape shape) {
  if (gpu_block_index(thread) >= plan->tile_count)
    return;
  uint32_t width = number == GPU_F32 ? 4 : number == GPU_I8 ? 1 : 2;
  conv_tile tile = begin_tile(thread, plan, shape);
  gpu_sums sums;
  if (shape.rounds)
    clear_sums(shape, &sums);
  else if (plan->has_target_chunks)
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
  bool is_streamed = has_async_fetch(thread) && tile.is_large && plan->is_streamed;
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
    if (depth >= lead) {
      gpu_multiply(thread, shape, stage, from, &sums);
      gpu_await_sums(thread, shape, &sums);
    }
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
    gpu_await_sums(thread, shape, &sums);
  }
  // Streamed steps past the depth fetched zeros, which must land before the block ends.
  gpu_end_fetch_batch(thread);
  gpu_await_older_fetches(thread);
  if (shape.rounds)
    store_rounded_sums(GPU_AFRESH(plan), &tile, shape, &sums);
  else
    store_sums(GPU_AFRESH(plan), &tile, shape, &sums);
}

#endif
