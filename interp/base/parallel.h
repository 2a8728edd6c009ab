// Splitting a range over OpenMP's threads.
#ifndef PADCHECK_INTERP_BASE_PARALLEL_H
#define PADCHECK_INTERP_BASE_PARALLEL_H

#include <stdint.h>

enum { PC_COST_WORTH_A_THREAD = 128 << 10 };

typedef void pc_range_body(const void *context, int64_t begin, int64_t end);

// Use pc_parallel_for(), which keeps small jobs from paying for a call to this.
void pc_share_among_threads(int64_t count, int64_t cost, pc_range_body *body, const void *context);

// Calls body(context, begin, end) on disjoint ranges that cover [0, count). `cost` is about the
// bytes touched in all; a small job stays on the calling thread.
static inline void pc_parallel_for(int64_t count, int64_t cost, pc_range_body *body,
                                   const void *context) {
  if (cost / PC_COST_WORTH_A_THREAD > 1)
    pc_share_among_threads(count, cost, body, context);
  else
    body(context, 0, count);
}

// Keeps the calling thread's later work on that thread: for one that is already one of many.
void pc_parallel_opt_out(void);

#endif
