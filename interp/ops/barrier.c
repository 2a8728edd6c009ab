// util.optimization_barrier, which hides values from a compiler and does nothing to them.
#include "interp/exec/exec.h"

pc_status pc_eval_barrier(pc_exec *exec, const pc_op *op) {
  for (int i = 0; i < op->results.count; i++)
    pc_take(exec, op, op->operands[0].items[i], pc_cell_of(exec, op->results.items[i]));
  return PC_OK;
}
