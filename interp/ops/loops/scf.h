// scf.for in steps, so that many threads can run it side by side.
#ifndef PADCHECK_INTERP_OPS_LOOPS_SCF_H
#define PADCHECK_INTERP_OPS_LOOPS_SCF_H

#include "interp/exec/exec.h"

typedef struct pc_for {
  const pc_op *op;
  __int128 counter, upper, step;
  double trips;
} pc_for;

// Reads the bounds, and starts the results. Between trips the carried values rest in those.
pc_status pc_for_begin(const pc_exec *exec, const pc_op *op, pc_for *loop);
// Before and after the body runs.
void pc_for_bind(const pc_exec *exec, const pc_for *loop);
void pc_for_advance(const pc_exec *exec, pc_for *loop);

#endif
