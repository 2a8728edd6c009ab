// Undefined behaviour in an op that MLIR may hoist. Such an op can end up where its result is not
// needed, as before a loop of no trips. So its results only carry the fault, and so do those of
// such ops that use them. The run stops, with the first op's message, when any other op uses one.
#ifndef PADCHECK_INTERP_EXEC_SPECULATION_H
#define PADCHECK_INTERP_EXEC_SPECULATION_H

#include "interp/exec/exec.h"

// Takes the undefined behaviour in `exec->diag` that `op` met. PC_OK if it is deferred.
pc_status pc_defer_fault(pc_exec *exec, const pc_op *op);

// PC_UNDEFINED, with its message, if an operand carries a fault. Clears the faults of the results.
pc_status pc_check_operands_computed(const pc_exec *exec, const pc_op *op);
// The same for a terminator, and for the ops inside it.
pc_status pc_check_yield_computed(const pc_exec *exec, const pc_op *terminator);

void pc_release_faults(pc_run_context *state);

#endif
