// Splitting a range over OpenMP's threads.
#ifndef PADCHECK_BASE_PARALLEL_H
#define PADCHECK_BASE_PARALLEL_H

#include <stdint.h>

// Calls body(context, begin, end) on disjoint ranges that cover [0, count). `cost` is about the
// bytes touched in all; a small job stays on the calling thread.
void pc_parallel_for(int64_t count, int64_t cost, void (*body)(const void *, int64_t, int64_t),
                     const void *context);

// Keeps the calling thread's later work on that thread: for one that is already one of many.
void pc_parallel_opt_out(void);

#endif
