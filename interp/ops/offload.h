// Handing an op to the backend, and counting what it ran and what it declined.
#ifndef PADCHECK_OPS_OFFLOAD_H
#define PADCHECK_OPS_OFFLOAD_H

#include "interp/ops/exec.h"

// Sets `*ran`, which stays false with no backend or one that declines; then the caller evaluates.
#define PC_OFFLOAD(exec, op, entry, desc, ran)                                                     \
  (*(ran) = false,                                                                                 \
   !(exec)->backend ? PC_OK                                                                        \
   : !(exec)->backend->entry                                                                       \
       ? pc_decline(exec, op, "the backend has no " #entry " kernel")                              \
       : pc_count_offload(                                                                         \
             exec, op, (exec)->backend->entry((exec)->backend->state, desc, (exec)->diag), ran))

pc_status pc_count_offload(const pc_exec *exec, const pc_op *op, pc_status answer, bool *ran);
// Notes that the backend, if there is one, cannot have this op. Always PC_OK.
pc_status pc_decline(const pc_exec *exec, const pc_op *op, const char *reason);
// Poisons a fresh result if a backend is to write it, so that a skipped element shows.
void pc_poison_for_backend(const pc_exec *exec, const pc_tensor *result);

#endif
