// Which lanes of a transfer are active.
#ifndef PADCHECK_INTERP_OPS_MASKS_H
#define PADCHECK_INTERP_OPS_MASKS_H

#include "interp/exec/exec.h"

// The lanes that both `operand` (which may be null) and a vector.mask around `op` leave on. With
// neither, `mask` stays zeroed. An undefined lane is undefined behaviour.
pc_status pc_active_lanes(const pc_exec *exec, const pc_op *op, const pc_value *operand,
                          pc_tensor *mask);

int pc_walked_dim_count(const int *memory_dim, int vector_rank);
// A mask in memory order, seen with the vector's shape.
pc_view pc_mask_in_vector_order(const pc_view *mask, const int *memory_dim, const pc_view *vector);

#endif
