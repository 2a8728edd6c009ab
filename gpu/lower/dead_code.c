#include "gpu/lower/dead_code.h"

#include "interp/ir/edit.h"

bool pc_has_effects(const pc_op *op) {
  bool found = (pc_op_properties[op->kind] & PC_ANY_EFFECT) == PC_ANY_EFFECT;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      found |= op->operands[group].items[i]->type->kind == PC_MEMREF;
  PC_FOR_EACH_BLOCK (nested, op)
    PC_FOR_EACH_OP (inner, nested)
      found |= pc_has_effects(inner);
  return found;
}

static void change_uses(const pc_op *op, int *uses, int change) {
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      if (op->operands[group].items[i]->op)
        uses[op->operands[group].items[i]->slot] += change;
  PC_FOR_EACH_BLOCK (nested, op)
    PC_FOR_EACH_OP (inner, nested)
      change_uses(inner, uses, change);
}

// Gives each result a slot, and counts by that.
static int *count_uses(pc_function *function) {
  int count = 0;
  PC_WALK (op, function->body)
    for (int i = 0; i < op->results.count; i++)
      op->results.items[i]->slot = count++;
  int *uses = PC_NEW(&function->program->arena, int, count + 1);
  PC_FOR_EACH_OP (op, function->body)
    change_uses(op, uses, 1);
  return uses;
}

static bool is_unused(const pc_op *op, const int *uses) {
  for (int i = 0; i < op->results.count; i++)
    if (uses[op->results.items[i]->slot])
      return false;
  return op->results.count > 0;
}

pc_values pc_find_unused(pc_function *function) {
  pc_values found = {0};
  const int *uses = count_uses(function);
  PC_WALK (op, function->body)
    if (is_unused(op, uses))
      pc_values_append(&function->program->arena, &found, pc_result(op));
  return found;
}

// Backwards, so that an op is looked at after all its users.
static void remove_dead_ops(pc_block *block, int *uses, const pc_values *spared) {
  for (pc_op *op = block->last; op; op = op->previous) {
    if (is_unused(op, uses) && !pc_values_contain(spared, pc_result(op)) && !pc_has_effects(op)) {
      change_uses(op, uses, -1);
      pc_op_unlink(op);
      continue;
    }
    PC_FOR_EACH_BLOCK (nested, op)
      remove_dead_ops(nested, uses, spared);
  }
}

void pc_remove_dead_code(pc_function *function, const pc_values *unused_before) {
  remove_dead_ops(function->body, count_uses(function), unused_before);
}
