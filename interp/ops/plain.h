// Running the ops that have fast forms by their plain definitions, one element at a time.
#ifndef PADCHECK_INTERP_OPS_PLAIN_H
#define PADCHECK_INTERP_OPS_PLAIN_H

#include "interp/exec/rounding/bound.h"
#include "interp/ops/loop_nest.h"

// These are for ops without undefined behaviour. The first takes an im2col, a pad or a read.
pc_status pc_move_plainly(const pc_descriptor *op, const pc_tensor *source, pc_scalar padding,
                          const pc_tensor *result, pc_diag *diag);
pc_status pc_write_plainly(const pc_transfer_desc *op, const pc_tensor *vector,
                           const pc_tensor *memory, pc_diag *diag);
// Floats are summed in f64 and rounded once; or with a `rule`, pushed. Integers wrap. The nest's
// inputs need no cast that changes a value, and `result` has the shape of its output.
pc_status pc_contract_plainly(const pc_loop_nest *nest, const pc_sum_rule *rule,
                              const pc_tensor *result, pc_diag *diag);

#endif
