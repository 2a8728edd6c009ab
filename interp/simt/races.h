// Finding races. Two accesses to an element are ordered if one thread makes both, or a barrier of
// their workgroup lies between them. So what is found does not depend on the order of the threads.
#ifndef PADCHECK_INTERP_SIMT_RACES_H
#define PADCHECK_INTERP_SIMT_RACES_H

#include "interp/simt/code.h"

#include <stdatomic.h>

// Who made an access, and when.
typedef struct pc_stamp {
  uint32_t workgroup; // From 1; 0 is for no access.
  uint32_t epoch;     // How many barriers came before.
  uint32_t who;       // The instruction, above the thread's bits.
} pc_stamp;

static inline int pc_stamp_thread(pc_stamp access) {
  return (int)(access.who & (PC_MAX_THREADS - 1));
}
static inline int pc_stamp_instruction(pc_stamp access) {
  return (int)(access.who >> PC_THREAD_BITS);
}

typedef struct pc_access_history {
  pc_stamp write;
  pc_stamp reads[2]; // A write that races with any read races with one of these.
  bool is_rewritten; // Another thread has stored the same value, and so may read it.
  uint64_t taint;    // Of an undefined value in global memory.
} pc_access_history;

// `since` is the epoch after the last barrier that orders `earlier`. Shared memory passes from one
// workgroup to the next, with nothing in it.
static inline bool pc_are_unordered(pc_address_space space, pc_stamp earlier, pc_stamp now,
                                    uint32_t since) {
  if (earlier.workgroup != now.workgroup)
    return space == PC_GLOBAL && earlier.workgroup != 0;
  return earlier.epoch >= since && pc_stamp_thread(earlier) != pc_stamp_thread(now);
}

static inline void pc_keep_read(pc_address_space space, pc_access_history *history, pc_stamp now) {
  pc_stamp *reads = history->reads;
  if (!pc_are_unordered(space, reads[0], now, now.epoch))
    reads[0] = now;
  else if (space == PC_SHARED || reads[1].workgroup == 0 ||
           reads[1].workgroup == reads[0].workgroup)
    reads[1] = now;
}

// These two give the access that `now` races with, or null. Any barrier orders an earlier read,
// but a write only if it fences this memory: `fenced` is the epoch after the last such.
static inline const pc_stamp *pc_note_read(pc_address_space space, pc_access_history *history,
                                           pc_stamp now, uint32_t fenced) {
  if (pc_are_unordered(space, history->write, now, fenced) && !history->is_rewritten)
    return &history->write;
  pc_keep_read(space, history, now);
  return NULL;
}

// Compilers let spare threads repeat a store. One that changes nothing is harmless until another
// thread changes the element, just as a read is.
static inline const pc_stamp *pc_note_write(pc_address_space space, pc_access_history *history,
                                            pc_stamp now, uint32_t fenced, bool changes) {
  bool follows_write = pc_are_unordered(space, history->write, now, fenced);
  if (!changes) {
    history->is_rewritten |= follows_write;
    pc_keep_read(space, history, now);
    return NULL;
  }
  if (follows_write)
    return &history->write;
  for (int i = 0; i < 2; i++)
    if (pc_are_unordered(space, history->reads[i], now, now.epoch))
      return &history->reads[i];
  history->write = now;
  history->is_rewritten = false;
  return NULL;
}

// Batches that run at the same time claim each element of global memory that they touch. If two
// want one and either writes it, the launch starts again with one batch at a time.
typedef _Atomic uint32_t pc_claim;
typedef enum pc_claim_answer { PC_OWNED, PC_READ_BY_MANY, PC_CONTESTED } pc_claim_answer;

// `owner` is above 0 and below 2^31.
static inline uint32_t pc_claim_of_writer(uint32_t owner) { return owner << 1 | 1; }

static inline pc_claim_answer pc_stake_claim(pc_claim *claim, uint32_t owner, bool writes) {
  enum { UNTOUCHED, MANY_READERS };
  uint32_t seen = atomic_load_explicit(claim, memory_order_relaxed), wanted;
  do {
    bool is_mine = seen == UNTOUCHED || seen >> 1 == owner;
    if (!is_mine && (writes || (seen != MANY_READERS && (seen & 1))))
      return PC_CONTESTED;
    wanted = is_mine ? seen | owner << 1 | writes : MANY_READERS;
  } while (wanted != seen && !atomic_compare_exchange_weak(claim, &seen, wanted));
  return wanted == MANY_READERS ? PC_READ_BY_MANY : PC_OWNED;
}

#endif
