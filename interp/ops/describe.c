#include "interp/ops/describe.h"

#include "interp/ir/structured.h"

pc_status pc_describe_op(const pc_exec *exec, const pc_op *op, pc_description *description) {
  *description = (pc_description){0};
  pc_exec unobserved = *exec;
  unobserved.observer = NULL;
  unobserved.backend = NULL;
  unobserved.report = &(pc_run_report){0};
  if (op->kind == PC_OP_MASK) {
    unobserved.region_mask = pc_tensor_operand(exec, op, 0);
    op = op->regions[0]->first;
  }
  if (op->kind == PC_OP_IM2COL)
    return pc_describe_im2col(&unobserved, op, description);
  if (op->kind == PC_OP_PAD)
    return pc_describe_pad(&unobserved, op, description);
  if (op->kind == PC_OP_TRANSFER_READ || op->kind == PC_OP_TRANSFER_WRITE)
    return pc_describe_transfer(&unobserved, op, description);
  if (op->structured && op->structured->is_multiply_add)
    return pc_describe_conv(&unobserved, op, description);
  description->obstacle = "no entry point takes this op";
  return PC_OK;
}
