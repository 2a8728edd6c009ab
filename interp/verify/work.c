// Which value's size says how much work an op does.
#include "interp/verify/verifier.h"

static const pc_value *find_measure(const pc_op *op) {
  // These hand on what they are given, or what the ops inside them make.
  if (pc_op_is(op->kind, PC_VIEW | PC_LOOP | PC_BRANCH) || op->kind == PC_OP_CALL ||
      op->kind == PC_OP_EXECUTE_REGION)
    return NULL;
  if (pc_op_is(op->kind, PC_IN_PLACE) || op->kind == PC_OP_SELECT)
    return pc_operand(op, 0);
  switch (op->kind) {
  case PC_OP_MASKED_STORE:
  case PC_OP_SCATTER:
    return pc_lane_access_parts_of(op).lanes;
  case PC_OP_IM2COL:
    return pc_operand(op, PC_IM2COL_OUTPUT);
  case PC_OP_CONSTANT:
  case PC_OP_UNFOLDABLE_CONSTANT: // Only a splat is written out.
    return op->value->count > 1 ? NULL : pc_result(op);
  default:
    return op->results.count && !op->structured ? pc_result(op) : NULL;
  }
}

const pc_value *pc_measure_of_work(const pc_op *op) {
  const pc_value *value = find_measure(op);
  return value && value->type->kind != PC_SCALAR ? value : NULL;
}
