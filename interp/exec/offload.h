// Handing an op to the backend, and counting what it ran and what it declined.
#ifndef PADCHECK_INTERP_EXEC_OFFLOAD_H
#define PADCHECK_INTERP_EXEC_OFFLOAD_H

#include "interp/exec/exec.h"
#include "interp/exec/traits.h"

// Sets `*ran`, which stays false with no backend or one that declines; then the caller evaluates.
#define PC_OFFLOAD(exec, op, entry, desc, ran)                                                     \
  (*(ran) = false, (exec)->backend ? pc_offer_##entry(exec, op, desc, ran) : PC_OK)
#define ENTRY(name, letter, descriptor, ...)                                                       \
  pc_status pc_offer_##name(const pc_exec *exec, const pc_op *op, const descriptor *desc,          \
                            bool *ran);
PC_ENTRIES(ENTRY)
#undef ENTRY

// Notes that the backend, if there is one, cannot have this op. Always PC_OK.
pc_status pc_decline(const pc_exec *exec, const pc_op *op, const char *reason);
// Poisons a fresh result if a backend is to write it, so that a skipped element shows.
void pc_poison_for_backend(const pc_exec *exec, const pc_tensor *result);

#endif
