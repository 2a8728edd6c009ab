// scf.forall in steps, so that its iterations can run one after another or side by side.
#ifndef PADCHECK_INTERP_OPS_LOOPS_FORALL_H
#define PADCHECK_INTERP_OPS_LOOPS_FORALL_H

#include "interp/exec/exec.h"
#include "interp/ir/build.h"

typedef struct pc_forall {
  const pc_op *op;
  int rank;
  bool scatters; // Whether it holds a map_store or a scatter.
  int64_t lower[PC_MAX_INDICES], steps[PC_MAX_INDICES], counts[PC_MAX_INDICES];
  pc_tensor *written; // For each result, a byte an element: what iterations have done to it.
} pc_forall;

// Reads the bounds, and starts the results. Whatever the status, the loop is to be ended.
pc_status pc_forall_begin(const pc_exec *exec, const pc_op *op, pc_forall *loop);
// Gives the body its arguments. `iteration` counts from 0 in each dim.
void pc_forall_bind(const pc_exec *exec, const pc_forall *loop, const int64_t *iteration);
// After the body has run: puts the iteration's slices into the results.
pc_status pc_forall_insert(const pc_exec *exec, const pc_forall *loop);
// Does nothing to a loop that is zeroed or ended.
void pc_forall_end(pc_forall *loop);

#endif
