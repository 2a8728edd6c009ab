// Copying ops, blocks and functions. Values are told apart by their addresses, since those of a
// function that is being edited have no slots.
#include "interp/base/names.h"
#include "interp/ir/build.h"

static pc_span address_of(pc_value *const *value) {
  return (pc_span){(const char *)value, sizeof(pc_value *)};
}

// A block that is branched to is known by its terminator.
static pc_span key_of(const pc_block *block) {
  return (pc_span){(const char *)&block->last, sizeof(pc_op *)};
}

// A value from outside what is being copied stands for itself.
static pc_value *copy_of(pc_names *copies, pc_value *value) {
  pc_value *copy = pc_names_get(copies, address_of(&value));
  return copy ? copy : value;
}

static void copy_block(pc_arena *arena, pc_block *copy, const pc_block *block, pc_names **copies);

static pc_op *copy_op(pc_builder *builder, const pc_op *op, pc_names **copies) {
  pc_arena *arena = builder->arena;
  pc_op *copy = pc_build(builder, op->kind);
  copy->location = op->location;
  copy->flags = op->flags;
  copy->callee = op->callee;
  for (int i = 0; i < op->attrs.count; i++)
    PC_APPEND(arena, copy->attrs.items, copy->attrs.count, op->attrs.items[i]);
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      pc_values_append(arena, &copy->operands[group],
                       copy_of(*copies, op->operands[group].items[i]));
  for (int i = 0; i < op->results.count; i++)
    pc_names_set(arena, copies, address_of(&op->results.items[i]),
                 pc_op_add_result(arena, copy, op->results.items[i]->type));
  for (int i = 0; i < PC_MAX_SUCCESSORS && op->successors[i]; i++)
    copy->successors[i] = pc_names_get(*copies, key_of(op->successors[i]));
  // Branches may go forward, so all blocks are made before any is filled.
  pc_block *last = NULL;
  PC_FOR_EACH_BLOCK (block, op) {
    last = block->index ? pc_block_append(last, PC_NEW(arena, pc_block, 1))
                        : pc_op_add_region(arena, copy);
    pc_names_set(arena, copies, key_of(block), last);
  }
  last = copy->regions[0];
  PC_FOR_EACH_BLOCK (block, op) {
    copy_block(arena, last, block, copies);
    last = pc_block_after(last);
  }
  return copy;
}

static void copy_block(pc_arena *arena, pc_block *copy, const pc_block *block, pc_names **copies) {
  for (int i = 0; i < block->arguments.count; i++) {
    pc_value *argument = pc_block_add_argument(arena, copy, block->arguments.items[i]->type);
    argument->binding = block->arguments.items[i]->binding;
    pc_names_set(arena, copies, address_of(&block->arguments.items[i]), argument);
  }
  pc_builder builder = pc_builder_at_end(arena, copy);
  PC_FOR_EACH_OP (op, block)
    copy_op(&builder, op, copies);
}

pc_op *pc_copy_op(pc_builder *builder, const pc_op *op) {
  return copy_op(builder, op, &(pc_names *){NULL});
}

pc_value *pc_inline_block(pc_builder *builder, const pc_block *block, pc_value *const *arguments) {
  pc_names *copies = NULL;
  for (int i = 0; i < block->arguments.count; i++)
    pc_names_set(builder->arena, &copies, address_of(&block->arguments.items[i]), arguments[i]);
  for (const pc_op *op = block->first; op != block->last; op = op->next)
    copy_op(builder, op, &copies);
  return copy_of(copies, pc_operand(block->last, 0));
}

pc_function *pc_function_clone(pc_program *program, const pc_function *function) {
  pc_arena *arena = &program->arena;
  pc_function *clone = pc_function_create(program, function->name);
  clone->module = function->module;
  clone->region = function->region;
  clone->grid = function->grid;
  program->source = function->program->source;
  for (int i = 0; i < function->result_types.count; i++)
    PC_APPEND(arena, clone->result_types.items, clone->result_types.count,
              function->result_types.items[i]);
  copy_block(arena, clone->body, function->body, &(pc_names *){NULL});
  return clone;
}
