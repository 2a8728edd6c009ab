// Finds where each tensor is needed for the last time, so that a loop can update one in place.
#include "interp/verify/verifier.h"

typedef struct liveness {
  pc_arena *arena;
  bool *is_live; // By slot: something later still needs the value.
  int *uses;     // By slot; scratch.
} liveness;

// Whether `op` runs at most once each time that `value` is defined.
static bool runs_once_for(const pc_op *op, const pc_value *value) {
  for (const pc_block *home = pc_defining_block(value); op->parent != home;) {
    op = op->parent->parent;
    if (!pc_op_is(op->kind, PC_BRANCH))
      return false;
  }
  return true;
}

static pc_values visit_block(liveness *state, pc_block *block);

// A value that another block uses is kept until it is defined again.
static void keep_between_blocks(const liveness *state, const pc_op *holder) {
  PC_FOR_EACH_BLOCK (block, holder) {
    PC_WALK (op, block) {
      for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
        for (int i = 0; i < op->operands[group].count; i++) {
          const pc_block *home = pc_defining_block(op->operands[group].items[i]);
          if (home != block && home->parent == holder)
            state->is_live[op->operands[group].items[i]->slot] = true;
        }
      }
    }
  }
}

// The op's uses of values that are dead after it, with repeats.
static pc_values last_uses(liveness *state, pc_op *op, int *direct_count) {
  pc_values uses = {0};
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
    for (int i = 0; i < op->operands[group].count; i++) {
      pc_value *value = op->operands[group].items[i];
      if (value->type->kind != PC_SCALAR && !state->is_live[value->slot])
        pc_values_append(state->arena, &uses, value);
    }
  }
  *direct_count = uses.count;
  if (op->regions[0] && op->regions[0]->next)
    keep_between_blocks(state, op);
  // Each branch starts from what is live after the op.
  PC_FOR_EACH_BLOCK (block, op) {
    pc_values inner = visit_block(state, block);
    for (int i = 0; i < inner.count; i++) {
      state->is_live[inner.items[i]->slot] = false;
      pc_values_append(state->arena, &uses, inner.items[i]);
    }
  }
  return uses;
}

// Returns the values from outside that the block made live.
static pc_values visit_block(liveness *state, pc_block *block) {
  pc_values outer = {0};
  for (pc_op *op = block->last; op; op = op->previous) {
    op->dying = op->consumed = (pc_values){0};
    for (int i = 0; i < op->results.count; i++)
      if (op->results.items[i]->type->kind != PC_SCALAR &&
          !state->is_live[op->results.items[i]->slot])
        pc_values_append(state->arena, &op->dying, op->results.items[i]);

    int direct_count;
    pc_values uses = last_uses(state, op, &direct_count);
    for (int i = 0; i < uses.count; i++)
      state->uses[uses.items[i]->slot]++;
    for (int i = 0; i < uses.count; i++) {
      pc_value *value = uses.items[i];
      if (state->is_live[value->slot])
        continue;
      state->is_live[value->slot] = true;
      if (pc_defining_block(value) != block)
        pc_values_append(state->arena, &outer, value);
      if (runs_once_for(op, value)) {
        pc_values_append(state->arena, &op->dying, value);
        if (i < direct_count && state->uses[value->slot] == 1)
          pc_values_append(state->arena, &op->consumed, value);
      }
      state->uses[value->slot] = 0;
    }
  }
  return outer;
}

void pc_mark_lifetimes(pc_function *function) {
  pc_arena *arena = &function->program->arena;
  liveness state = {arena, PC_NEW(arena, bool, function->slot_count),
                    PC_NEW(arena, int, function->slot_count)};
  visit_block(&state, function->body);
}
