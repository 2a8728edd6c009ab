// The window that a slice op selects.
#ifndef PADCHECK_INTERP_OPS_SLICES_H
#define PADCHECK_INTERP_OPS_SLICES_H

#include "interp/exec/exec.h"

// `window` looks into `whole` with the rank of the op's slice type, and holds no reference.
// For an op that inserts, it has been checked against the shape of what is inserted.
pc_status pc_slice_window(const pc_exec *exec, const pc_op *op, const pc_tensor *whole,
                          pc_tensor *window);

#endif
