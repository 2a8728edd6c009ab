// Finding races in shared memory. Threads take turns from one barrier to the next, which makes a
// round. Two accesses race if different threads make them in the same round and one is a write,
// whichever thread happened to go first.
#ifndef PADCHECK_GPU_KERNELS_SIM_HISTORY_H
#define PADCHECK_GPU_KERNELS_SIM_HISTORY_H

#include "gpu/kernels/launch.h"

#include <string.h>

// Each thread has its own even stamp in each round, above all those of earlier rounds. On a record
// of reads, the next number up says that other threads have read it too.
typedef int16_t sim_stamp;
#define SIM_NEVER 0
#define SIM_IN_FLIGHT INT16_MAX

// A whole access is checked at once.
#define SIM_STAMP_LANES 8
typedef sim_stamp sim_stamps __attribute__((vector_size(SIM_STAMP_LANES * sizeof(sim_stamp))));

// A record has its last write, and the first read of the last round that had one. It stands for a
// chunk of shared memory, and has that chunk's number. Once a launch has touched part of a chunk,
// each byte of the stage has a record instead, whose number is the byte's offset.
typedef struct sim_history {
  sim_stamp turn;   // The running thread's stamp.
  sim_stamp round;  // Thread 0's in this round, which is the lowest.
  sim_stamp fenced; // wgmma sees the writes whose stamps are below this.
  bool is_by_byte;
  sim_stamp written[GPU_MAX_SHARED_BYTES], read[GPU_MAX_SHARED_BYTES];
} sim_history;

typedef uint64_t sim_halves __attribute__((vector_size(sizeof(sim_stamps))));

#define SIM_READ_IF_SIZE(type)                                                                     \
  if (size == sizeof(type)) {                                                                      \
    type value;                                                                                    \
    memcpy(&value, address, sizeof value);                                                         \
    return value;                                                                                  \
  }

// Reads 1, 2, 4 or 8 bytes. A memcpy into part of a wider variable would go through the stack, and
// stall the load that follows.
GPU_FUNCTION uint64_t sim_read_word(const void *address, size_t size) {
  SIM_READ_IF_SIZE(uint8_t)
  SIM_READ_IF_SIZE(uint16_t)
  SIM_READ_IF_SIZE(uint32_t)
  uint64_t word;
  memcpy(&word, address, sizeof word);
  return word;
}

// The same, or 16 bytes.
GPU_FUNCTION sim_halves sim_read_bytes(const void *address, size_t size) {
  return (sim_halves){sim_read_word(address, size),
                      size > 8 ? sim_read_word((const char *)address + 8, 8) : 0};
}

// Records an access to `count` records, at most SIM_STAMP_LANES, unless it is not allowed.
GPU_FUNCTION bool sim_try_access(sim_history *history, uint32_t first, uint32_t count,
                                 bool writes) {
  if (count == 1) {
    sim_stamp own = history->turn, round = history->round;
    sim_stamp *written = &history->written[first], *read = &history->read[first];
    bool was_read = *read >= round && *read != own;
    if ((*written >= round && *written != own) || (writes ? was_read : *written == SIM_NEVER))
      return false;
    *(writes ? written : read) = (sim_stamp)(was_read ? *read | 1 : own);
    return true;
  }
  size_t size = count * sizeof(sim_stamp);
  sim_stamps turn = (sim_stamps){0} + history->turn, round = (sim_stamps){0} + history->round;
  sim_stamps written = (sim_stamps)sim_read_bytes(history->written + first, size);
  sim_stamps read = (sim_stamps)sim_read_bytes(history->read + first, size);
  sim_stamps was_read = (read >= round) & (read != turn);
  sim_halves refused = (sim_halves)(((written >= round) & (written != turn)) |
                                    (writes ? was_read : written == SIM_NEVER));
  if (size < sizeof(uint64_t) ? refused[0] << (64 - 8 * size)
                              : refused[0] | (count > 4 ? refused[1] : 0))
    return false;
  sim_stamps stamps = writes ? turn : ((read | 1) & was_read) | (turn & ~was_read);
  memcpy((writes ? history->written : history->read) + first, &stamps, size);
  return true;
}

#endif
