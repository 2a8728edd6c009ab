// Copying ops within a function that is being rewritten, and whose values so have no slots.
#include "gpu/lower/emit/rewriter.h"

typedef struct renaming {
  pc_values originals, copies;
} renaming;

static void rename_value(pc_arena *arena, renaming *names, pc_value *original, pc_value *copy) {
  pc_values_append(arena, &names->originals, original);
  pc_values_append(arena, &names->copies, copy);
}

static pc_value *renamed(const renaming *names, pc_value *value) {
  for (int i = 0; i < names->originals.count; i++)
    if (names->originals.items[i] == value)
      return names->copies.items[i];
  return value;
}

static pc_op *copy_op(pc_builder *builder, const pc_op *op, renaming *names) {
  pc_arena *arena = builder->arena;
  pc_op *copy = pc_build(builder, op->kind);
  copy->callee = op->callee;
  for (int i = 0; i < op->attrs.count; i++)
    pc_attrs_set(arena, &copy->attrs, op->attrs.items[i].name, op->attrs.items[i].attr);
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      pc_values_append(arena, &copy->operands[group], renamed(names, op->operands[group].items[i]));
  for (int i = 0; i < op->results.count; i++) {
    pc_value *result = op->results.items[i];
    rename_value(arena, names, result, pc_op_add_result(arena, copy, result->type));
  }
  for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++) {
    pc_builder body = pc_builder_at_end(arena, pc_op_add_region(arena, copy));
    for (int i = 0; i < op->regions[r]->arguments.count; i++) {
      pc_value *argument = op->regions[r]->arguments.items[i];
      rename_value(arena, names, argument,
                   pc_block_add_argument(arena, body.block, argument->type));
    }
    PC_FOR_EACH_OP (inner, op->regions[r])
      copy_op(&body, inner, names);
  }
  return copy;
}

pc_op *pc_copy_op(pc_builder *builder, const pc_op *op) {
  return copy_op(builder, op, &(renaming){0});
}

pc_value *pc_inline_block(pc_builder *builder, const pc_block *block, pc_value *const *arguments) {
  renaming names = {0};
  for (int i = 0; i < block->arguments.count; i++)
    rename_value(builder->arena, &names, block->arguments.items[i], arguments[i]);
  for (const pc_op *op = block->first; op != block->last; op = op->next)
    copy_op(builder, op, &names);
  return renamed(&names, pc_operand(block->last, 0));
}
