#include "interp/ir/edit.h"

pc_function *pc_function_create(pc_program *program, const char *name) {
  pc_function *function = PC_NEW(&program->arena, pc_function, 1);
  function->name = name;
  function->location = PC_NO_LOCATION;
  function->program = program;
  function->body = PC_NEW(&program->arena, pc_block, 1);
  PC_APPEND(&program->arena, program->functions, program->function_count, function);
  return function;
}

void pc_values_append(pc_arena *arena, pc_values *values, pc_value *value) {
  PC_APPEND(arena, values->items, values->count, value);
}

// Kept in the order of their names, so that equal ops print alike.
void pc_attrs_set(pc_arena *arena, pc_attrs *attrs, const char *name, const pc_attr *attr) {
  int place = 0;
  while (place < attrs->count && strcmp(attrs->items[place].name, name) < 0)
    place++;
  if (place < attrs->count && strcmp(attrs->items[place].name, name) == 0)
    memmove(attrs->items + place, attrs->items + place + 1,
            (size_t)(--attrs->count - place) * sizeof *attrs->items);
  if (!attr)
    return;
  attrs->items = pc_arena_grow(arena, attrs->items, attrs->count, sizeof *attrs->items);
  memmove(attrs->items + place + 1, attrs->items + place,
          (size_t)(attrs->count++ - place) * sizeof *attrs->items);
  attrs->items[place] = (pc_named_attr){name, strlen(name), attr};
}

pc_op *pc_op_create(pc_arena *arena, pc_op_kind kind, size_t location) {
  pc_op *op = PC_NEW(arena, pc_op, 1);
  op->kind = kind;
  op->location = location;
  return op;
}

static pc_value *add_value(pc_arena *arena, pc_values *values, pc_value value) {
  pc_value *added = PC_NEW(arena, pc_value, 1);
  *added = value;
  pc_values_append(arena, values, added);
  return added;
}

pc_value *pc_op_add_result(pc_arena *arena, pc_op *op, const pc_type *type) {
  return add_value(arena, &op->results, (pc_value){.type = type, .op = op});
}

pc_value *pc_block_add_argument(pc_arena *arena, pc_block *block, const pc_type *type) {
  return add_value(arena, &block->arguments, (pc_value){.type = type, .block = block});
}

pc_block *pc_op_add_region(pc_arena *arena, pc_op *op) {
  pc_block *block = PC_NEW(arena, pc_block, 1);
  block->parent = op;
  op->regions[op->regions[0] != NULL] = block;
  return block;
}

pc_block *pc_block_append(pc_block *last, pc_block *block) {
  block->parent = last->parent;
  block->index = last->index + 1;
  return last->next = block;
}

void pc_block_insert(pc_block *block, pc_op *before, pc_op *op) {
  op->parent = block;
  op->next = before;
  op->previous = before ? before->previous : block->last;
  *(op->previous ? &op->previous->next : &block->first) = op;
  *(before ? &before->previous : &block->last) = op;
}

void pc_op_unlink(pc_op *op) {
  *(op->previous ? &op->previous->next : &op->parent->first) = op->next;
  *(op->next ? &op->next->previous : &op->parent->last) = op->previous;
}

void pc_replace_uses(pc_block *block, const pc_value *old_value, pc_value *new_value) {
  PC_WALK (op, block)
    for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
      for (int i = 0; i < op->operands[group].count; i++)
        if (op->operands[group].items[i] == old_value)
          op->operands[group].items[i] = new_value;
}
