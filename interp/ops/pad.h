// What other evaluators need to know of a tensor.pad.
#ifndef PADCHECK_INTERP_OPS_PAD_H
#define PADCHECK_INTERP_OPS_PAD_H

#include "interp/exec/exec.h"
#include "interp/fast/gather.h"

// Whether the region gives one value wherever it is asked.
bool pc_pad_is_uniform(const pc_op *pad);
// Reads the amounts; the views are left alone.
pc_status pc_pad_amounts(const pc_exec *exec, const pc_op *pad, pc_pad_desc *desc);
// Both views are dense.
void pc_pad_write(const pc_pad_desc *desc);

// Gives `result` the elements of a pad or an im2col of operand 0, and its descriptor their view.
// They come from the backend, the plain definition or the gather. `result` may hold memory to use
// again.
pc_status pc_make_gather(const pc_exec *exec, const pc_op *op, pc_descriptor *descriptor,
                         const pc_gather *gather, pc_scalar padding, pc_tensor *result);

#endif
