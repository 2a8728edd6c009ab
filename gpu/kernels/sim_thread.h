// The simulator's side of gpu/kernels/thread.h: every access is checked, then made on host memory.
#ifndef PADCHECK_GPU_KERNELS_SIM_THREAD_H
#define PADCHECK_GPU_KERNELS_SIM_THREAD_H

#include "gpu/kernels/sim_fiber.h"
#include "gpu/kernels/sim_history.h"

#include <string.h>

// The state of one byte of a tensor's span. Only an open byte may be read or written.
typedef enum sim_byte { SIM_GAP, SIM_OPEN, SIM_WRITTEN, SIM_INACTIVE } sim_byte;

typedef struct sim_tensor {
  const pc_view *view;
  char *data;
  uint64_t span;
  uint8_t *bytes; // A sim_byte for each; null if all are open and none will be written.
} sim_tensor;

#define SIM_MAX_FETCHES 64

// Stage offsets of a thread's chunks in flight. The counts only grow, and index a ring.
typedef struct sim_fetches {
  uint32_t landed, begun;
  uint64_t batch_ends; // Of the latest batch, and above it of the one before.
  uint32_t stage[SIM_MAX_FETCHES];
} sim_fetches;

#define SIM_MAX_WGMMAS 8

typedef struct sim_wgmma {
  gpu_number number;
  uint32_t columns;
  uint64_t descriptors[2];
  uint32_t *sums;
} sim_wgmma;

// Those that a thread has started and not waited for.
typedef struct sim_wgmmas {
  uint32_t count;
  sim_wgmma started[SIM_MAX_WGMMAS];
} sim_wgmmas;

typedef struct gpu_thread gpu_thread;

// Gets what each lane of a warp gave to sim_warp_instruction().
typedef void sim_warp_body(gpu_thread *thread, void *const *registers);

// The running thread. Its block's threads take turns to be this one.
struct gpu_thread {
  gpu_architecture architecture;
  uint32_t index, count, block;
  uint32_t table_slots, shared_bytes;
  sim_tensor tensors[GPU_TENSOR_COUNT];
  pc_traffic traffic;
  // The instruction at which the first lanes of a warp wait for the rest.
  sim_warp_body *warp_body;
  uint32_t lanes, waiting_lanes;
  void *registers[GPU_WARPGROUP];
  uint32_t threads_with_wgmmas;
  // What each thread keeps while the others have their turns.
  int barrier_lines[GPU_MAX_THREADS]; // 0 once a thread has finished.
  sim_fiber host, fibers[GPU_MAX_THREADS];
  sim_fetches fetches[GPU_MAX_THREADS];
  sim_wgmmas wgmmas[GPU_MAX_THREADS];
  gpu_pair shared[GPU_MAX_SHARED_BYTES / sizeof(gpu_pair)];
  sim_history history;
};

// These end the launch with a message.
_Noreturn void sim_fault_global(gpu_thread *thread, gpu_tensor which, uint64_t offset,
                                uint32_t width, bool writes);
_Noreturn void sim_fault_shared(gpu_thread *thread, uint32_t offset, uint32_t width, bool writes,
                                const char *problem);
_Noreturn void sim_fault_history(gpu_thread *thread, uint32_t offset, uint32_t width,
                                 uint32_t first, bool writes);
_Noreturn void sim_fault_divergence(gpu_thread *thread);

void sim_split_records(gpu_thread *thread);
void sim_begin_fetch(gpu_thread *thread, uint32_t stage);
void sim_land_fetches(gpu_thread *thread);

// After the last thread, the host ends the round.
GPU_FUNCTION void sim_give_turn(gpu_thread *thread, uint32_t index) {
  sim_fiber *own = &thread->fibers[thread->index];
  thread->index = index;
  thread->history.turn = (sim_stamp)(thread->history.round + 2 * (int)index);
  sim_fiber_switch(own, index == thread->count ? &thread->host : &thread->fibers[index]);
}

GPU_FUNCTION void sim_barrier(gpu_thread *thread, int line) {
  if (thread->waiting_lanes)
    sim_fault_divergence(thread);
  thread->barrier_lines[thread->index] = line;
  sim_give_turn(thread, thread->index + 1);
}

// Runs `body` once, when all of `lanes` neighbouring threads have called this. It is no barrier.
GPU_FUNCTION void sim_warp_instruction(gpu_thread *thread, uint32_t lanes, sim_warp_body *body,
                                       void *registers) {
  uint32_t lane = thread->index & (lanes - 1), first = thread->index - lane;
  if (lane != thread->waiting_lanes || (lane && body != thread->warp_body) ||
      first + lanes > thread->count)
    sim_fault_divergence(thread);
  thread->warp_body = body;
  thread->registers[lane] = registers;
  thread->waiting_lanes = (lane + 1) & (lanes - 1);
  if (thread->waiting_lanes == 0)
    body(thread, thread->registers);
  sim_give_turn(thread, first + thread->waiting_lanes);
}

GPU_FUNCTION void gpu_end_fetch_batch(gpu_thread *thread) {
  sim_fetches *own = &thread->fetches[thread->index];
  own->batch_ends = own->batch_ends << 32 | own->begun;
}

GPU_FUNCTION void gpu_await_older_fetches(gpu_thread *thread) {
  const sim_fetches *own = &thread->fetches[thread->index];
  if (own->landed != own->batch_ends >> 32)
    sim_land_fetches(thread);
}

#define gpu_barrier(thread) sim_barrier(thread, __LINE__)

GPU_FUNCTION gpu_architecture gpu_architecture_of(gpu_thread *thread) {
  return thread->architecture;
}

GPU_FUNCTION uint32_t gpu_thread_index(gpu_thread *thread) { return thread->index; }
GPU_FUNCTION uint32_t gpu_thread_count(gpu_thread *thread) { return thread->count; }
GPU_FUNCTION uint32_t gpu_block_index(gpu_thread *thread) { return thread->block; }

GPU_FUNCTION uint32_t gpu_keep(uint32_t value) { return value; }

GPU_FUNCTION uint32_t gpu_misalignment(gpu_thread *thread, gpu_tensor tensor, uint64_t offset) {
  return ((uintptr_t)thread->tensors[tensor].data + offset) % GPU_CHUNK;
}

GPU_FUNCTION char *sim_check_global(gpu_thread *thread, gpu_tensor which, uint64_t offset,
                                    uint32_t width, bool writes) {
  uint64_t open = UINT64_C(0x0101010101010101) * SIM_OPEN >> (64 - 8 * GPU_MIN(width, 8));
  const sim_tensor *tensor = &thread->tensors[which];
  uint64_t closed = 0;
  bool is_within = offset < tensor->span && offset + width <= tensor->span;
  if (is_within && tensor->bytes)
    for (uint32_t i = 0; i < width; i += 8)
      closed |= sim_read_word(tensor->bytes + offset + i, width) ^ open;
  if (!is_within || (gpu_misalignment(thread, which, offset) & (width - 1)) != 0 || closed)
    sim_fault_global(thread, which, offset, width, writes);
  (writes ? thread->traffic.stored : thread->traffic.loaded)[__builtin_ctz(width)] += width;
  return tensor->data + offset;
}

GPU_FUNCTION gpu_chunk sim_read(const void *address, uint32_t width) {
  sim_halves bytes = sim_read_bytes(address, width);
  return (gpu_chunk){{(uint32_t)bytes[0], (uint32_t)(bytes[0] >> 32), (uint32_t)bytes[1],
                      (uint32_t)(bytes[1] >> 32)}};
}

GPU_FUNCTION void sim_write(char *address, uint32_t width, gpu_chunk value) {
  sim_halves bytes = {value.word[0] | (uint64_t)value.word[1] << 32,
                      value.word[2] | (uint64_t)value.word[3] << 32};
  memcpy(address, &bytes, width);
}

GPU_FUNCTION gpu_chunk gpu_load(gpu_thread *thread, gpu_tensor tensor, uint64_t offset,
                                uint32_t width) {
  return sim_read(sim_check_global(thread, tensor, offset, width, false), width);
}

GPU_FUNCTION void gpu_store(gpu_thread *thread, uint64_t offset, uint32_t width, gpu_chunk value) {
  char *address = sim_check_global(thread, GPU_TARGET, offset, width, true);
  memset(thread->tensors[GPU_TARGET].bytes + offset, SIM_WRITTEN, width);
  sim_write(address, width, value);
}

GPU_FUNCTION void sim_record_chunk(gpu_thread *thread, uint32_t chunk, bool writes) {
  if (!sim_try_access(&thread->history, chunk, 1, writes))
    sim_fault_history(thread, chunk * GPU_CHUNK, GPU_CHUNK, chunk, writes);
}

// Checks an access to the stage for races, and records it.
GPU_FUNCTION void sim_record(gpu_thread *thread, uint32_t offset, uint32_t width, bool writes) {
  if (!thread->history.is_by_byte) {
    if (width == GPU_CHUNK) {
      sim_record_chunk(thread, offset / GPU_CHUNK, writes);
      return;
    }
    sim_split_records(thread);
  }
  for (uint32_t i = 0; i < width; i += SIM_STAMP_LANES)
    if (!sim_try_access(&thread->history, offset + i, GPU_MIN(width, SIM_STAMP_LANES), writes))
      sim_fault_history(thread, offset, width, offset, writes);
}

GPU_FUNCTION gpu_pair *sim_check_slot(gpu_thread *thread, uint32_t slot, bool writes) {
  if (slot >= thread->table_slots)
    sim_fault_shared(thread, slot * GPU_CHUNK, GPU_CHUNK, writes, "is outside the table");
  sim_record_chunk(thread, slot, writes);
  return &thread->shared[slot];
}

GPU_FUNCTION gpu_pair gpu_table_load(gpu_thread *thread, uint32_t slot) {
  return *sim_check_slot(thread, slot, false);
}

GPU_FUNCTION void gpu_table_store(gpu_thread *thread, uint32_t slot, gpu_pair value) {
  *sim_check_slot(thread, slot, true) = value;
}

GPU_FUNCTION char *sim_check_stage(gpu_thread *thread, uint32_t offset, uint32_t width,
                                   bool writes) {
  if (offset / GPU_CHUNK < thread->table_slots || (uint64_t)offset + width > thread->shared_bytes)
    sim_fault_shared(thread, offset, width, writes, "is outside the stage");
  if (offset % width != 0)
    sim_fault_shared(thread, offset, width, writes, "is misaligned");
  return (char *)thread->shared + offset;
}

GPU_FUNCTION gpu_chunk gpu_stage_load(gpu_thread *thread, uint32_t offset, uint32_t width) {
  const char *address = sim_check_stage(thread, offset, width, false);
  sim_record(thread, offset, width, false);
  return sim_read(address, width);
}

GPU_FUNCTION uint32_t gpu_stage_load_part(gpu_thread *thread, uint32_t offset, uint32_t begin,
                                          uint32_t end) {
  if (begin <= offset && offset + 4 <= end)
    return gpu_stage_load(thread, offset, 4).word[0];
  sim_check_stage(thread, offset, 4, false);
  uint32_t word = 0; // Unused bytes are poison, so that using one shows.
  for (uint32_t at = offset; at < offset + 4; at++)
    word |= (at >= begin && at < end ? gpu_stage_load(thread, at, 1).word[0] : 0xa5) << at % 4 * 8;
  return word;
}

GPU_FUNCTION void gpu_stage_store(gpu_thread *thread, uint32_t offset, uint32_t width,
                                  gpu_chunk value) {
  char *address = sim_check_stage(thread, offset, width, true);
  sim_record(thread, offset, width, true);
  sim_write(address, width, value);
}

GPU_FUNCTION void gpu_fetch(gpu_thread *thread, uint32_t stage, gpu_tensor tensor, uint64_t offset,
                            bool is_read) {
  gpu_stage_store(thread, stage, GPU_CHUNK,
                  is_read ? gpu_load(thread, tensor, offset, GPU_CHUNK) : (gpu_chunk){{0}});
  if (thread->architecture == GPU_AMPERE)
    sim_begin_fetch(thread, stage);
}

#endif
