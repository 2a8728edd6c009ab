// Handing an op to the backend, and counting what it ran and what it declined.
#ifndef PADCHECK_INTERP_EXEC_OFFLOAD_H
#define PADCHECK_INTERP_EXEC_OFFLOAD_H

#include "interp/exec/descriptor.h"
#include "interp/exec/exec.h"

// For a run that has a backend. `*ran` is false if it declines; then the caller evaluates.
pc_status pc_offload(const pc_exec *exec, const pc_op *op, pc_descriptor *descriptor, bool *ran);

// Notes that the backend, if there is one, cannot have this op. Always PC_OK.
pc_status pc_decline(const pc_exec *exec, const pc_op *op, const char *reason);
// Poisons a fresh result that a backend is to write, so that a skipped element shows.
void pc_poison_for_backend(const pc_tensor *result);

#endif
