// Regions that combine or compare two elements.
#ifndef PADCHECK_INTERP_OPS_LINALG_EXT_PAIRS_H
#define PADCHECK_INTERP_OPS_LINALG_EXT_PAIRS_H

#include "interp/exec/exec.h"

// Gives the region's first two arguments these values, and runs it.
static inline pc_status pc_run_on_pair(pc_exec *exec, const pc_op *op, pc_scalar first,
                                       pc_scalar second, pc_scalar *result) {
  const pc_block *body = op->regions[0];
  pc_cell_of(exec, body->arguments.items[0])->scalar = first;
  pc_cell_of(exec, body->arguments.items[1])->scalar = second;
  PC_TRY(pc_spend(exec->steps, 1, exec->diag));
  PC_TRY(pc_run_block(exec, body));
  *result = pc_scalar_operand(exec, body->last, 0);
  return PC_OK;
}

#endif
