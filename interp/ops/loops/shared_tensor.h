// A tensor that threads share. Each changes a copy of its own, and a barrier merges the changes.
#ifndef PADCHECK_INTERP_OPS_LOOPS_SHARED_TENSOR_H
#define PADCHECK_INTERP_OPS_LOOPS_SHARED_TENSOR_H

#include "interp/exec/exec.h"

// Starts zeroed.
typedef struct pc_shared_tensor {
  pc_tensor merged;
  pc_tensor changed; // An i1 for each element.
} pc_shared_tensor;

// For dense tensors of one shape: the next element from `first` on in which they differ, or else
// their count.
int64_t pc_next_change(const pc_tensor *before, const pc_tensor *after, int64_t first);

// Adds the elements in which `after` differs from `before`. Threads have no order, so an element
// that two change to different values has neither.
pc_status pc_merge_changes(const pc_exec *exec, const pc_tensor *before, const pc_tensor *after,
                           pc_shared_tensor *shared);
void pc_shared_tensor_release(pc_shared_tensor *shared);

#endif
