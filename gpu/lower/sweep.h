// Removing the ops that a pass leaves dead.
#ifndef PADCHECK_LOWER_SWEEP_H
#define PADCHECK_LOWER_SWEEP_H

#include "interp/ir/ir.h"

// Whether the op, or one inside it, touches a memref or calls a function.
bool pc_has_effects(const pc_op *op);

// The first result of each op whose results nothing uses.
pc_values pc_find_unused(pc_function *function);
// Spares the ops in `unused_before`, since removing them is no part of any rewrite.
void pc_sweep(pc_function *function, const pc_values *unused_before);

#endif
