// The simulator's side of gpu/kernels/thread.h: every access is checked, then made on host memory.
#ifndef PADCHECK_GPU_KERNELS_SIM_THREAD_H
#define PADCHECK_GPU_KERNELS_SIM_THREAD_H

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

// The running thread. Its block's threads take turns to be this one.
typedef struct gpu_thread {
  gpu_architecture architecture;
  uint32_t index, count, block;
  uint32_t table_slots, shared_bytes;
  sim_tensor tensors[GPU_TENSOR_COUNT];
  pc_traffic traffic;
  gpu_pair shared[GPU_MAX_SHARED_BYTES / sizeof(gpu_pair)];
  sim_history history;
} gpu_thread;

// These end the launch with a message.
_Noreturn void sim_fault_global(gpu_thread *thread, gpu_tensor which, uint64_t offset,
                                uint32_t width, bool writes);
_Noreturn void sim_fault_shared(gpu_thread *thread, uint32_t offset, uint32_t width, bool writes,
                                const char *problem);
_Noreturn void sim_fault_history(gpu_thread *thread, uint32_t offset, uint32_t first,
                                 uint32_t count, bool writes);

void sim_barrier(gpu_thread *thread, int line);
void sim_begin_fetch(gpu_thread *thread, uint32_t stage);
void gpu_end_fetch_batch(gpu_thread *thread);
void gpu_await_older_fetches(gpu_thread *thread);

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
  static const uint8_t open[GPU_CHUNK] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  _Static_assert(SIM_OPEN == 1, "`open` is all SIM_OPEN");
  const sim_tensor *tensor = &thread->tensors[which];
  sim_halves closed = {0, 0};
  bool is_within = offset < tensor->span && offset + width <= tensor->span;
  if (is_within && tensor->bytes)
    closed = sim_read_bytes(tensor->bytes + offset, width) ^ sim_read_bytes(open, width);
  if (!is_within || gpu_misalignment(thread, which, offset) % width != 0 || closed[0] | closed[1])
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

// Checks and records an access at `offset`, whose history is in the records [first, first + count).
GPU_FUNCTION void sim_record(gpu_thread *thread, uint32_t offset, uint32_t first, uint32_t count,
                             bool writes) {
  for (uint32_t i = 0; i < count; i += SIM_STAMP_LANES)
    if (!sim_try_access(&thread->history, first + i, GPU_MIN(count, SIM_STAMP_LANES), writes))
      sim_fault_history(thread, offset, first, count, writes);
}

GPU_FUNCTION gpu_pair *sim_check_slot(gpu_thread *thread, uint32_t slot, bool writes) {
  if (slot >= thread->table_slots)
    sim_fault_shared(thread, slot * GPU_CHUNK, GPU_CHUNK, writes, "is outside the table");
  sim_record(thread, slot * GPU_CHUNK, slot, 1, writes);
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
  sim_record(thread, offset, offset, width, false);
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
  sim_record(thread, offset, offset, width, true);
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
