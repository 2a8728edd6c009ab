// Verifiers of regions with several blocks.
#include "interp/verify/verifier.h"

void pc_verify_branch(pc_verifier *verifier, pc_op *op) {
  PC_REQUIRE(verifier, op->parent->parent && op->parent->parent->kind == PC_OP_EXECUTE_REGION,
             "this cannot end this block");
  PC_REQUIRE(verifier, op->successors[0] && !op->successors[1] == (op->kind == PC_OP_BR),
             "the number of successors is wrong");
  for (int i = 0; i < PC_MAX_SUCCESSORS && op->successors[i]; i++)
    pc_require_same_types(verifier, "a value passed to a block", pc_passed_to_successor(op, i),
                          &op->successors[i]->arguments);
}

// By index, the nearest block that every path to each block passes. Since some earlier block
// branches to each, that one is earlier too.
static int *find_dominators(pc_verifier *verifier, const pc_op *op, int count) {
  int *dominators = PC_NEW(verifier->arena, int, count);
  for (int i = 1; i < count; i++)
    dominators[i] = -1;
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    PC_FOR_EACH_BLOCK (block, op) {
      if (dominators[block->index] < 0)
        pc_reject(verifier, PC_UNSUPPORTED,
                  "a block that no block before it branches to is not supported");
      for (int i = 0; block->last && i < PC_MAX_SUCCESSORS && block->last->successors[i]; i++) {
        int *nearest = &dominators[block->last->successors[i]->index], common = block->index;
        for (int other = *nearest; other >= 0 && other != common;)
          *(other > common ? &other : &common) = dominators[pc_max(other, common)];
        has_changed |= common != *nearest;
        *nearest = common;
      }
    }
  }
  return dominators;
}

static void verify_dominance(pc_verifier *verifier, const pc_block *block, const int *dominators) {
  PC_WALK (op, block) {
    for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
      for (int i = 0; i < op->operands[group].count; i++) {
        const pc_block *home = pc_defining_block(op->operands[group].items[i]);
        if (home->parent != block->parent || home->index == 0)
          continue;
        int index = block->index;
        while (index > home->index)
          index = dominators[index];
        verifier->op = op;
        PC_REQUIRE(verifier, index == home->index, "an operand is not defined on every path here");
      }
    }
  }
}

void pc_verify_execute_region(pc_verifier *verifier, pc_op *op) {
  PC_REQUIRE(verifier, !op->regions[0]->arguments.count, "the first block takes no arguments");
  int count = 0;
  PC_FOR_EACH_BLOCK (block, op) {
    count++;
    if (block->last && block->last->successors[0])
      continue;
    const pc_op *yield = pc_require_terminator(verifier, block, PC_OP_SCF_YIELD);
    pc_require_same_types(verifier, "a result", &yield->operands[0], &op->results);
  }
  const int *dominators = find_dominators(verifier, op, count);
  PC_FOR_EACH_BLOCK (block, op)
    verify_dominance(verifier, block, dominators);
}
