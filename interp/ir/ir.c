#include "interp/ir/ir.h"

void pc_diag_blame(pc_diag *diag, const pc_program *program, const pc_op *op) {
  pc_diag_prefix(diag, "%s", pc_op_name(op->kind));
  if (op->location != PC_NO_LOCATION)
    pc_diag_locate(diag, &program->source, op->location);
}

bool pc_match_constant(const pc_value *value, uint64_t *bits) {
  const pc_op *constant = pc_defined_by(value, PC_OP_CONSTANT);
  if (!constant || value->type->kind != PC_SCALAR)
    return false;
  *bits = pc_op_attr(constant, "value")->bits;
  return true;
}

pc_op *pc_walk_on(const pc_op *op, const pc_block *root) {
  for (const pc_block *block = op->regions[0];; op = op->parent->parent) {
    for (; block; block = pc_block_after(block))
      if (block->first)
        return block->first;
    if (op->next || op->parent == root)
      return op->next;
    // Up, and on to the block after this one.
    block = pc_block_after(op->parent);
  }
}

int pc_count_uses(const pc_op *op, const pc_value *value) {
  int uses = 0;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      uses += op->operands[group].items[i] == value;
  PC_FOR_EACH_BLOCK (nested, op)
    PC_FOR_EACH_OP (inner, nested)
      uses += pc_count_uses(inner, value);
  return uses;
}

pc_transfer_parts pc_transfer_parts_of(const pc_op *op) {
  if (op->kind == PC_OP_TRANSFER_READ)
    return (pc_transfer_parts){pc_operand(op, 0), pc_result(op), pc_operand(op, 2),
                               pc_operand(op, 3), op->operands[1]};
  return (pc_transfer_parts){pc_operand(op, 1), pc_operand(op, 0), NULL, pc_operand(op, 3),
                             op->operands[2]};
}

int pc_slice_first_group(const pc_op *op) {
  return op->kind == PC_OP_INSERT_SLICE || op->kind == PC_OP_PARALLEL_INSERT_SLICE ||
                 op->kind == PC_OP_DISPATCH_STORE
             ? 2
             : 1;
}

pc_lane_access_parts pc_lane_access_parts_of(const pc_op *op) {
  if (op->kind == PC_OP_VECTOR_STORE)
    return (pc_lane_access_parts){pc_operand(op, 1), NULL, NULL, pc_operand(op, 0),
                                  op->operands[2],   true};
  bool has_offsets = op->kind == PC_OP_GATHER || op->kind == PC_OP_SCATTER;
  return (pc_lane_access_parts){pc_operand(op, 0),
                                has_offsets ? pc_operand(op, 2) : NULL,
                                pc_operand(op, 2 + has_offsets),
                                pc_operand(op, 3 + has_offsets),
                                op->operands[1],
                                op->kind == PC_OP_MASKED_STORE || op->kind == PC_OP_SCATTER};
}
