// Running an scf.forall whose threads wait for each other, at barriers or matrix instructions.
#ifndef PADCHECK_INTERP_OPS_LOOPS_LOCKSTEP_H
#define PADCHECK_INTERP_OPS_LOOPS_LOCKSTEP_H

#include "interp/exec/exec.h"

// For a forall with `is_lockstep` that is in no other such op.
pc_status pc_run_in_lockstep(pc_exec *exec, const pc_op *forall);

#endif
