// The part of a binding that a subspan op views.
#ifndef PADCHECK_INTERP_OPS_SUBSPAN_H
#define PADCHECK_INTERP_OPS_SUBSPAN_H

#include "interp/exec/exec.h"

// `offset` is in bytes, and a whole number of elements. `layout` has no data.
pc_status pc_read_subspan(const pc_exec *exec, const pc_op *op, int64_t *offset, pc_view *layout);

#endif
