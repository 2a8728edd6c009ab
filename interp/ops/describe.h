// What an op would ask of a backend, found from its operands without running it.
#ifndef PADCHECK_INTERP_OPS_DESCRIBE_H
#define PADCHECK_INTERP_OPS_DESCRIBE_H

#include "interp/exec/exec.h"

// The views look into the operands, so they last until the op runs. The view of a result that is
// yet to be made is dense and has no data.
typedef struct pc_description {
  const char *obstacle; // Why the op has no descriptor, or null.
  pc_descriptor descriptor;
  pc_scalar padding; // Of an im2col, a pad or a read: `pad_bits`, and whether it is undefined.
  pc_tensor held;    // A mask or an image that was made for the descriptor. The caller releases it.
} pc_description;

// For an op whose operands are ready. A vector.mask is described as the op inside it. A pad's
// region is run for its value, unobserved. Some undefined behaviour shows only when the op runs.
pc_status pc_describe_op(const pc_exec *exec, const pc_op *op, pc_description *description);

// Its parts, each beside the op's evaluator.
pc_status pc_describe_im2col(pc_exec *exec, const pc_op *op, pc_description *description);
pc_status pc_describe_pad(pc_exec *exec, const pc_op *op, pc_description *description);
pc_status pc_describe_transfer(pc_exec *exec, const pc_op *op, pc_description *description);
pc_status pc_describe_conv(pc_exec *exec, const pc_op *op, pc_description *description);

#endif
