// Removing the ops that a pass leaves dead.
#ifndef PADCHECK_GPU_LOWER_DEAD_CODE_H
#define PADCHECK_GPU_LOWER_DEAD_CODE_H

#include "interp/ir/ir.h"

// Whether the op, or one inside it, takes a memref or may have any effect, as a call may.
bool pc_has_effects(const pc_op *op);

// The first result of each op whose results nothing uses.
pc_values pc_find_unused(pc_function *function);
// Spares the ops in `unused_before`, since removing them is no part of any rewrite.
void pc_remove_dead_code(pc_function *function, const pc_values *unused_before);

#endif
