// im2col for windows whose runs are short. A block loads its input tile once, padding included, and
// then puts each chunk of the target together from shared memory with no tests.
#include "gpu/kernels/lanes.h"
#include "gpu/kernels/rows.h"

// Loads in flight for each thread.
#define UNIT_BATCH 4

// Rows of the stage start at any word, which spreads them over the banks.
GPU_FUNCTION void stage_unit(gpu_thread *thread, uint32_t stage, gpu_chunk value, uint32_t unit) {
  GPU_FOR (i, (unit + 3) / 4, 4)
    gpu_stage_store(thread, stage + i * 4, GPU_MIN(unit, 4), gpu_get_lane(value, i, 4));
}

// Loads one unit of every few planes. `place` is that of plane `first`.
GPU_FUNCTION void load_units(gpu_thread *thread, const gpu_rows *plan, gpu_place place,
                             uint32_t first, uint32_t unit) {
  gpu_place step = gpu_advance(gpu_nowhere(), plan->plane_step, plan->ranks);
  uint32_t stage = (uint32_t)place.target;
  GPU_NO_UNROLL
  for (; first < plan->plane_count; first += UNIT_BATCH * plan->ranks) {
    gpu_chunk value[UNIT_BATCH];
    GPU_UNROLL
    for (uint32_t i = 0; i < UNIT_BATCH; i++, place = gpu_add_places(place, step)) {
      value[i] = gpu_repeat(plan->pad);
      if (first + i * plan->ranks < plan->plane_count && !(place.guard & plan->space.guard_mask))
        value[i] = gpu_load(thread, GPU_SOURCE, place.source, unit);
    }
    GPU_UNROLL
    for (uint32_t i = 0; i < UNIT_BATCH; i++, stage += (uint32_t)step.target)
      if (first + i * plan->ranks < plan->plane_count)
        stage_unit(thread, stage, value[i], unit);
  }
}

GPU_FUNCTION gpu_place locate_in_side(const gpu_rows *plan, const gpu_side *side, uint64_t index) {
  uint64_t unused = 0;
  return gpu_locate(&plan->space, side->axis_begin, side->axis_end, index, 0, &unused);
}

GPU_FUNCTION void load_input_tile(gpu_thread *thread, const gpu_rows *plan, gpu_place corner,
                                  uint32_t width) {
  GPU_NO_UNROLL
  for (uint32_t i = gpu_thread_index(thread); i < (uint32_t)plan->plane.count * plan->ranks;
       i += gpu_thread_count(thread)) {
    gpu_division seat = gpu_divide(i, &plan->plane_units);
    gpu_place place = gpu_add_places(corner, locate_in_side(plan, &plan->plane, seat.remainder));
    place = gpu_advance(place, plan->plane_step, seat.quotient);
    if (plan->unit == GPU_CHUNK)
      load_units(thread, GPU_AFRESH(plan), place, (uint32_t)seat.quotient, GPU_CHUNK);
    else if (plan->unit == 4)
      load_units(thread, GPU_AFRESH(plan), place, (uint32_t)seat.quotient, 4);
    else
      load_units(thread, GPU_AFRESH(plan), place, (uint32_t)seat.quotient, width);
  }
}

// Stores the same chunk of every slice, so its elements' offsets are worked out once.
GPU_FUNCTION void store_chunks(gpu_thread *thread, const gpu_rows *plan, uint64_t target,
                               uint32_t chunk, uint32_t width) {
  uint32_t lanes = GPU_CHUNK / width, offset[GPU_CHUNK];
  GPU_FOR (lane, lanes, GPU_CHUNK)
    offset[lane] = gpu_gathered_offset(plan, chunk * lanes + lane);
  target += (uint64_t)chunk * GPU_CHUNK;
  GPU_NO_UNROLL
  for (uint32_t slice = 0; slice < plan->slice_count; slice++) {
    uint32_t origin = gpu_stage_load(thread, slice * 4, 4).word[0];
    gpu_chunk value = {{0, 0, 0, 0}};
    GPU_FOR (lane, lanes, GPU_CHUNK)
      gpu_put_lane(&value, lane, width, gpu_stage_load(thread, origin + offset[lane], width));
    gpu_store(thread, target, GPU_CHUNK, value);
    target += (uint64_t)plan->slice_chunks * GPU_CHUNK;
  }
}

GPU_FUNCTION void im2col_rows(gpu_thread *thread, const gpu_rows *plan, uint32_t width) {
  if (gpu_block_index(thread) >= plan->blocks.count)
    return;
  uint32_t index = gpu_thread_index(thread), count = gpu_thread_count(thread);
  gpu_place corner = gpu_add_places(plan->space.origin,
                                    locate_in_side(plan, &plan->blocks, gpu_block_index(thread)));
  load_input_tile(thread, plan, corner, width);
  GPU_NO_UNROLL
  for (uint32_t slice = index; slice < plan->slice_count; slice += count) {
    uint32_t first = slice * plan->slice_chunks * (GPU_CHUNK / width);
    uint32_t origin = plan->first_element + gpu_gathered_offset(GPU_AFRESH(plan), first);
    gpu_stage_store(thread, slice * 4, 4, gpu_repeat(origin));
  }
  gpu_barrier(thread);
  GPU_NO_UNROLL
  for (uint32_t chunk = index; chunk < plan->slice_chunks; chunk += count)
    store_chunks(thread, GPU_AFRESH(plan), corner.extra, chunk, width);
}

GPU_KERNEL(im2col_rows_1, gpu_rows, 4, im2col_rows(thread, plan, 1))
GPU_KERNEL(im2col_rows_2, gpu_rows, 4, im2col_rows(thread, plan, 2))
GPU_KERNEL(im2col_rows_4, gpu_rows, 4, im2col_rows(thread, plan, 4))
