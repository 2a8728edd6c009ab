// Which value's size says how much work an op does.
#include "interp/verify/verifier.h"

static const pc_value *find_measure(const pc_op *op) {
  switch (op->kind) {
  // These hand on what they are given, or a view of it.
  case PC_OP_CALL:
  case PC_OP_FOR:
  case PC_OP_IF:
  case PC_OP_MASK:
  case PC_OP_BARRIER:
  case PC_OP_TENSOR_CAST:
  case PC_OP_COLLAPSE_SHAPE:
  case PC_OP_EXPAND_SHAPE:
  case PC_OP_MEMREF_CAST:
  case PC_OP_SPACE_CAST:
  case PC_OP_TYPE_CAST:
  case PC_OP_FAT_BUFFER_CAST:
  case PC_OP_ASSUME_ALIGNMENT:
  case PC_OP_SUBVIEW:
  case PC_OP_MEMREF_COLLAPSE:
  case PC_OP_MEMREF_EXPAND:
  case PC_OP_REINTERPRET_CAST:
  case PC_OP_SUBSPAN:
  case PC_OP_FORALL:
    return NULL;
  case PC_OP_SELECT:
  // These write their first operand into something that may be far larger.
  case PC_OP_INSERT:
  case PC_OP_STORE:
  case PC_OP_INSERT_SLICE:
  case PC_OP_VECTOR_INSERT:
  case PC_OP_INSERT_STRIDED:
  case PC_OP_TRANSFER_WRITE:
  case PC_OP_DISPATCH_STORE:
  case PC_OP_MEMREF_COPY:
  case PC_OP_MATERIALIZE:
  case PC_OP_STORE_TO_BUFFER:
  case PC_OP_MAP_STORE:
    return pc_operand(op, 0);
  case PC_OP_VECTOR_STORE:
  case PC_OP_MASKED_STORE:
  case PC_OP_SCATTER:
    return pc_lane_access_parts_of(op).lanes;
  case PC_OP_IM2COL:
    return pc_operand(op, PC_IM2COL_OUTPUT);
  case PC_OP_CONSTANT:
  case PC_OP_UNFOLDABLE_CONSTANT: // Only a splat is written out.
    return pc_op_attr(op, "value")->count > 1 ? NULL : pc_result(op);
  default:
    return op->results.count && !op->structured ? pc_result(op) : NULL;
  }
}

const pc_value *pc_measure_of_work(const pc_op *op) {
  const pc_value *value = find_measure(op);
  return value && value->type->kind != PC_SCALAR ? value : NULL;
}
