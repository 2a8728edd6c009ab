// A backend that stands before another and gives it each view as real callers do: off the vector
// grid, with gaps between rows, or with its dims in another order. Gaps and surroundings are
// poisoned, and a write to them or to an input is a fault.
#ifndef PADCHECK_FUZZ_RUNNER_PLACEMENT_H
#define PADCHECK_FUZZ_RUNNER_PLACEMENT_H

#include "check/support/random.h"
#include "interp/exec/descriptor.h"

typedef struct pc_placement {
  pc_backend table;
  pc_relay relay;
  const pc_backend *inner;
  pc_random random;
} pc_placement;

// The backend to use for placement `number`, which fixes every choice. Number 0 gives
// dense, aligned tensors. The result lives as long as `placement` stays where it is.
const pc_backend *pc_place(pc_placement *placement, const pc_backend *inner, uint64_t number);

#endif
