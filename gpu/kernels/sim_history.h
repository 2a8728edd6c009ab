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

// These checks are most of the simulator's time, so a whole access is checked at once.
#define SIM_STAMP_LANES 8
typedef sim_stamp sim_stamps __attribute__((vector_size(SIM_STAMP_LANES * sizeof(sim_stamp))));

// A record is a table slot or a stage byte. It has its last write, and the first read of the last
// round that had one.
typedef struct sim_history {
  sim_stamps turn;  // The running thread's stamp, in every lane.
  sim_stamps round; // Thread 0's in this round, which is the lowest; in every lane.
  sim_stamp written[GPU_MAX_SHARED_BYTES], read[GPU_MAX_SHARED_BYTES];
} sim_history;

typedef uint64_t sim_halves __attribute__((vector_size(sizeof(sim_stamps))));

// Reads 1, 2, 4, 8 or 16 bytes. A plain memcpy into part of a vector would go through the stack.
GPU_FUNCTION sim_halves sim_read_bytes(const void *address, size_t size) {
  uint64_t low = 0, high = 0;
  memcpy(&low, address, GPU_MIN(size, sizeof low));
  if (size > sizeof low)
    memcpy(&high, (const char *)address + sizeof low, sizeof high);
  return (sim_halves){low, high};
}

// Records an access to `count` records, at most SIM_STAMP_LANES, unless it is not allowed.
GPU_FUNCTION bool sim_try_access(sim_history *history, uint32_t first, uint32_t count,
                                 bool writes) {
  if (count == 1) {
    sim_stamp own = history->turn[0], round = history->round[0];
    sim_stamp *written = &history->written[first], *read = &history->read[first];
    bool was_read = *read >= round && *read != own;
    if ((*written >= round && *written != own) || (writes ? was_read : *written == SIM_NEVER))
      return false;
    *(writes ? written : read) = (sim_stamp)(was_read ? *read | 1 : own);
    return true;
  }
  size_t size = count * sizeof(sim_stamp);
  sim_stamps turn = history->turn, round = history->round;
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
