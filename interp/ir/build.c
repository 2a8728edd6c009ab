#include "interp/ir/build.h"

#include "interp/base/checked.h"

pc_builder pc_builder_before(pc_arena *arena, pc_op *op) {
  return (pc_builder){arena, op->parent, op, op->location};
}

pc_builder pc_builder_at_end(pc_arena *arena, pc_block *block) {
  return (pc_builder){arena, block, NULL, block->parent ? block->parent->location : PC_NO_LOCATION};
}

pc_indices pc_op_indices(const pc_op *op, int group, const char *name) {
  const pc_attr *attr = pc_op_ints(op, name);
  bool is_nested = attr->kind == PC_ATTR_LIST;
  pc_indices indices = {0};
  int used = 0;
  for (int i = 0; i < (is_nested ? attr->count : 1); i++) {
    const pc_attr *list = is_nested ? attr->items[i] : attr;
    for (int j = 0; j < list->count; j++)
      indices.items[indices.count++] = list->ints[j] == PC_DYNAMIC
                                           ? pc_dynamic_index(op->operands[group].items[used++])
                                           : pc_static_index(list->ints[j]);
  }
  return indices;
}

// The static part of the items; the rest is appended to `operands`.
static const pc_attr *split_indices(pc_arena *arena, const pc_index *items, int count,
                                    pc_values *operands) {
  int64_t constants[PC_MAX_INDICES];
  for (int i = 0; i < count; i++) {
    constants[i] = items[i].value ? PC_DYNAMIC : items[i].constant;
    if (items[i].value)
      pc_values_append(arena, operands, items[i].value);
  }
  return pc_attr_ints(arena, constants, count);
}

void pc_op_set_indices(pc_arena *arena, pc_op *op, int group, const char *name,
                       const pc_indices *indices) {
  op->operands[group] = (pc_values){0};
  pc_attrs_set(arena, &op->attrs, name,
               split_indices(arena, indices->items, indices->count, &op->operands[group]));
}

void pc_op_set_nested_indices(pc_arena *arena, pc_op *op, int group, const char *name,
                              const pc_indices *indices, const int *lengths, int list_count) {
  op->operands[group] = (pc_values){0};
  const pc_attr *lists[PC_MAX_RANK];
  for (int i = 0, first = 0; i < list_count; first += lengths[i++])
    lists[i] = split_indices(arena, indices->items + first, lengths[i], &op->operands[group]);
  pc_attrs_set(arena, &op->attrs, name, pc_attr_list(arena, lists, list_count));
}

pc_op *pc_build(pc_builder *builder, pc_op_kind kind) {
  pc_op *op = pc_op_create(builder->arena, kind, builder->location);
  pc_block_insert(builder->block, builder->before, op);
  return op;
}

pc_value *pc_build_value(pc_builder *builder, pc_op_kind kind, const pc_type *result, int count,
                         pc_value *const *operands) {
  pc_op *op = pc_build(builder, kind);
  for (int i = 0; i < count; i++)
    pc_values_append(builder->arena, &op->operands[i], operands[i]);
  return pc_op_add_result(builder->arena, op, result);
}

pc_value *pc_build_unary(pc_builder *builder, pc_op_kind kind, const pc_type *result,
                         pc_value *operand) {
  return pc_build_value(builder, kind, result, 1, &operand);
}

pc_value *pc_build_binary(pc_builder *builder, pc_op_kind kind, pc_value *left, pc_value *right) {
  return pc_build_value(builder, kind, left->type, 2, (pc_value *[]){left, right});
}

void pc_build_terminator(pc_builder *builder, pc_op_kind kind, pc_value *const *values, int count) {
  pc_op *op = pc_build(builder, kind);
  for (int i = 0; i < count; i++)
    pc_values_append(builder->arena, &op->operands[0], values[i]);
}

pc_value *pc_build_constant(pc_builder *builder, const pc_attr *value) {
  pc_value *result = pc_build_value(builder, PC_OP_CONSTANT, value->type, 0, NULL);
  pc_attrs_set(builder->arena, &result->op->attrs, "value", value);
  return result;
}

static pc_value *build_index(pc_builder *builder, pc_index index) {
  if (index.value)
    return index.value;
  return pc_build_constant(builder,
                           pc_attr_scalar(builder->arena, PC_INDEX, (uint64_t)index.constant));
}

pc_value *pc_build_empty(pc_builder *builder, pc_dtype dtype, const pc_indices *shape) {
  pc_arena *arena = builder->arena;
  pc_op *op = pc_build(builder, PC_OP_EMPTY);
  const pc_attr *extents = split_indices(arena, shape->items, shape->count, &op->operands[0]);
  return pc_op_add_result(arena, op,
                          pc_shaped_type(arena, PC_TENSOR, dtype, shape->count, extents->ints));
}

pc_value *pc_build_pad(pc_builder *builder, pc_value *source, const pc_indices *low,
                       const pc_indices *high, pc_value *padding) {
  pc_arena *arena = builder->arena;
  const pc_type *type = source->type;
  int64_t shape[PC_MAX_RANK];
  for (int d = 0; d < type->rank; d++) {
    bool is_static = type->shape[d] != PC_DYNAMIC && !low->items[d].value && !high->items[d].value;
    if (!is_static || __builtin_add_overflow(type->shape[d], low->items[d].constant, &shape[d]) ||
        __builtin_add_overflow(shape[d], high->items[d].constant, &shape[d]))
      shape[d] = PC_DYNAMIC;
  }
  pc_value *result = pc_build_unary(
      builder, PC_OP_PAD, pc_shaped_type(arena, PC_TENSOR, type->dtype, type->rank, shape), source);
  pc_op_set_indices(arena, result->op, 1, "static_low", low);
  pc_op_set_indices(arena, result->op, 2, "static_high", high);
  pc_builder body = pc_builder_at_end(arena, pc_op_add_region(arena, result->op));
  for (int d = 0; d < type->rank; d++)
    pc_block_add_argument(arena, body.block, pc_scalar_type(PC_INDEX));
  pc_build_terminator(&body, PC_OP_TENSOR_YIELD, &padding, 1);
  return result;
}

const pc_type *pc_transfer_mask_type(pc_arena *arena, const pc_type *vector,
                                     const int *memory_dim) {
  int64_t shape[PC_MAX_RANK] = {1};
  int rank = 0;
  for (int d = 0; d < PC_MAX_RANK; d++)
    for (int j = 0; j < vector->rank; j++)
      if (memory_dim[j] == d)
        shape[rank++] = vector->shape[j];
  // MLIR gives a transfer that walks no dim a mask of one lane.
  return pc_shaped_type(arena, PC_VECTOR, PC_I1, (int)pc_max(rank, 1), shape);
}

// Gives `op`, which is in no block yet, what reads and writes share, and inserts it.
static pc_value *finish_transfer(pc_builder *builder, pc_op *op, const pc_transfer_operands *spec,
                                 int index_group, int vector_rank) {
  pc_arena *arena = builder->arena;
  for (int d = 0; d < spec->indices.count; d++)
    pc_values_append(arena, &op->operands[index_group],
                     build_index(builder, spec->indices.items[d]));
  const pc_map *map =
      pc_map_of_dims(arena, spec->memory->type->rank, vector_rank, spec->memory_dim);
  pc_attrs_set(arena, &op->attrs, "in_bounds", pc_attr_bools(arena, spec->in_bounds, vector_rank));
  pc_attrs_set(arena, &op->attrs, "permutation_map", pc_attr_map(arena, map));

  if (!spec->mask || !spec->mask_is_region) {
    if (spec->mask)
      pc_values_append(arena, &op->operands[3], spec->mask);
    pc_block_insert(builder->block, builder->before, op);
    return op->results.count ? pc_result(op) : NULL;
  }
  pc_op *wrapper = pc_build(builder, PC_OP_MASK);
  pc_values_append(arena, &wrapper->operands[0], spec->mask);
  if (spec->passthru)
    pc_values_append(arena, &wrapper->operands[1], spec->passthru);
  pc_builder body = pc_builder_at_end(arena, pc_op_add_region(arena, wrapper));
  pc_block_insert(body.block, NULL, op);
  pc_build_terminator(&body, PC_OP_VECTOR_YIELD, op->results.items, op->results.count);
  return op->results.count ? pc_op_add_result(arena, wrapper, pc_result(op)->type) : NULL;
}

pc_value *pc_build_transfer_read(pc_builder *builder, const pc_transfer_operands *spec,
                                 const pc_type *vector_type, pc_value *padding) {
  pc_op *op = pc_op_create(builder->arena, PC_OP_TRANSFER_READ, builder->location);
  pc_values_append(builder->arena, &op->operands[0], spec->memory);
  pc_values_append(builder->arena, &op->operands[2], padding);
  pc_op_add_result(builder->arena, op, vector_type);
  return finish_transfer(builder, op, spec, 1, vector_type->rank);
}

pc_value *pc_build_transfer_write(pc_builder *builder, const pc_transfer_operands *spec,
                                  pc_value *vector) {
  pc_op *op = pc_op_create(builder->arena, PC_OP_TRANSFER_WRITE, builder->location);
  pc_values_append(builder->arena, &op->operands[0], vector);
  pc_values_append(builder->arena, &op->operands[1], spec->memory);
  if (spec->memory->type->kind == PC_TENSOR)
    pc_op_add_result(builder->arena, op, spec->memory->type);
  return finish_transfer(builder, op, spec, 2, vector->type->rank);
}
