#include "interp/text/shorthand/shorthand.h"

void pc_refuse_shorthand(pc_parser *parser, const pc_op *op, pc_status status, const char *reason) {
  pc_parse_fail(parser, status, parser->program->source.text + op->location, "%s: %s",
                pc_op_name(op->kind), reason);
}

const pc_attr *pc_shorthand_attr(pc_parser *parser, const pc_op *op, const char *name,
                                 pc_attr_kind kind) {
  const pc_attr *attr = pc_op_attr(op, name);
  if (!attr || attr->kind != kind)
    pc_parse_fail(parser, PC_INVALID, parser->program->source.text + op->location,
                  "%s: the attribute '%s' is missing, or of the wrong kind", pc_op_name(op->kind),
                  name);
  return attr;
}

void pc_become(pc_op *op, pc_op_kind kind) {
  op->kind = kind;
  op->attrs = (pc_attrs){0};
  memset(op->operands, 0, sizeof op->operands);
}

pc_value *pc_index_value(pc_builder *builder, pc_index index) {
  return index.value ? index.value
                     : pc_build_constant(builder, pc_attr_scalar(builder->arena, PC_INDEX,
                                                                 (uint64_t)index.constant));
}

pc_index pc_extent_of(pc_builder *builder, pc_value *shaped, int dim) {
  if (shaped->type->shape[dim] != PC_DYNAMIC)
    return pc_static_index(shaped->type->shape[dim]);
  pc_value *operands[] = {shaped, pc_index_value(builder, pc_static_index(dim))};
  return pc_dynamic_index(
      pc_build_value(builder, shaped->type->kind == PC_MEMREF ? PC_OP_MEMREF_DIM : PC_OP_DIM,
                     pc_scalar_type(PC_INDEX), 2, operands));
}

pc_value *pc_build_affine(pc_builder *builder, pc_op_kind kind, const pc_map *map,
                          pc_values operands) {
  pc_op *op = pc_build(builder, kind);
  for (int i = 0; i < operands.count; i++)
    pc_values_append(builder->arena, &op->operands[0], operands.items[i]);
  pc_attrs_set(builder->arena, &op->attrs, "map", pc_attr_map(builder->arena, map));
  return pc_op_add_result(builder->arena, op, pc_scalar_type(PC_INDEX));
}

// Each operand is inserted into an empty tensor; the op itself becomes the last insertion.
static void expand_concat(pc_parser *parser, pc_op *op) {
  pc_values parts = op->operands[0];
  uint64_t dim = pc_shorthand_attr(parser, op, "dim", PC_ATTR_SCALAR)->bits;
  if (op->results.count != 1 || parts.count == 0 || dim >= (uint64_t)pc_result(op)->type->rank)
    pc_refuse_shorthand(parser, op, PC_INVALID, "this needs operands, and a result with that dim");
  const pc_type *type = pc_result(op)->type;
  pc_builder builder = pc_builder_before(parser->arena, op);
  pc_index *starts = PC_NEW(parser->arena, pc_index, parts.count + 1);
  for (int i = 0; i < parts.count; i++) {
    pc_type others = *parts.items[i]->type;
    others.shape[dim] = PC_DYNAMIC;
    if (others.kind != PC_TENSOR || !pc_type_admits_shape(&others, type->rank, type->shape))
      pc_refuse_shorthand(parser, op, PC_INVALID,
                          "an operand differs from the result in another dim");
    pc_index extent = pc_extent_of(&builder, parts.items[i], (int)dim);
    starts[i + 1] = !extent.value && !starts[i].value && starts[i].constant < PC_INDEX_LIMIT
                        ? pc_static_index(starts[i].constant + extent.constant)
                        : pc_dynamic_index(pc_build_binary(&builder, PC_OP_ADDI,
                                                           pc_index_value(&builder, starts[i]),
                                                           pc_index_value(&builder, extent)));
  }
  if (!pc_extents_agree(starts[parts.count].constant, type->shape[dim]))
    pc_refuse_shorthand(parser, op, PC_INVALID, "the operands do not add up to the result");

  pc_indices shape = {.count = type->rank};
  for (int d = 0; d < type->rank; d++)
    shape.items[d] =
        type->shape[d] != PC_DYNAMIC
            ? pc_static_index(type->shape[d])
            : pc_dynamic_index(pc_index_value(
                  &builder,
                  d == (int)dim ? starts[parts.count] : pc_extent_of(&builder, parts.items[0], d)));
  pc_value *whole = pc_build_empty(&builder, type->dtype, &shape);
  pc_become(op, PC_OP_INSERT_SLICE);
  for (int i = 0; i < parts.count; i++) {
    pc_indices offsets = {.count = type->rank}, sizes = offsets, strides = offsets;
    offsets.items[dim] = starts[i];
    for (int d = 0; d < type->rank; d++) {
      sizes.items[d] = pc_extent_of(&builder, parts.items[i], d);
      strides.items[d] = pc_static_index(1);
    }
    pc_op *insert = i + 1 < parts.count ? pc_build(&builder, PC_OP_INSERT_SLICE) : op;
    pc_values_append(parser->arena, &insert->operands[0], parts.items[i]);
    pc_values_append(parser->arena, &insert->operands[1], whole);
    pc_op_set_indices(parser->arena, insert, 2, "static_offsets", &offsets);
    pc_op_set_indices(parser->arena, insert, 3, "static_sizes", &sizes);
    pc_op_set_indices(parser->arena, insert, 4, "static_strides", &strides);
    if (insert != op)
      whole = pc_op_add_result(parser->arena, insert, type);
  }
}

// An unranked value keeps the shape that it was cast from.
static void keep_rank(pc_parser *parser, pc_op *op) {
  bool converts = op->kind == PC_OP_TO_BUFFER || op->kind == PC_OP_TO_TENSOR;
  if ((!converts && op->kind != PC_OP_TENSOR_CAST && op->kind != PC_OP_MEMREF_CAST) ||
      op->results.count != 1 || !pc_type_is_unranked(pc_result(op)->type))
    return;
  const pc_type *source = pc_operand_type(op, 0);
  pc_result(op)->type =
      converts ? pc_shaped_type(parser->arena, op->kind == PC_OP_TO_BUFFER ? PC_MEMREF : PC_TENSOR,
                                source->dtype, source->rank, source->shape)
               : source;
}

void pc_expand_shorthand(pc_parser *parser, pc_op *op) {
  static void (*const expanders[PC_OP_KIND_COUNT])(pc_parser *, pc_op *) = {
      [PC_OP_AFFINE_FOR] = pc_expand_affine_for,
      [PC_OP_AFFINE_IF] = pc_expand_affine_if,
      [PC_OP_AFFINE_LOAD] = pc_expand_affine_access,
      [PC_OP_AFFINE_STORE] = pc_expand_affine_access,
      [PC_OP_AFFINE_VECTOR_LOAD] = pc_expand_affine_access,
      [PC_OP_AFFINE_VECTOR_STORE] = pc_expand_affine_access,
      [PC_OP_PARALLEL] = pc_expand_parallel,
      [PC_OP_SCF_REDUCE] = pc_expand_reduce,
      [PC_OP_VECTOR_PRINT] = pc_expand_print,
      [PC_OP_EXPECT_TRUE] = pc_expand_print,
      [PC_OP_EXPECT_FALSE] = pc_expand_print,
      [PC_OP_EXPECT_ALL_TRUE] = pc_expand_print,
      [PC_OP_EXPECT_EQ] = pc_expand_print,
      [PC_OP_EXPECT_EQ_CONST] = pc_expand_print,
      [PC_OP_EXPECT_ALMOST_EQ] = pc_expand_print,
      [PC_OP_EXPECT_ALMOST_EQ_CONST] = pc_expand_print,
      [PC_OP_OLDER_IM2COL] = pc_expand_older_im2col,
      [PC_OP_CONCAT] = expand_concat,
      [PC_OP_SOFTMAX] = pc_expand_softmax,
  };
  if (expanders[op->kind])
    expanders[op->kind](parser, op);
  else if (op->kind == PC_OP_CALL && pc_calls_printer(op))
    pc_expand_print(parser, op);
  else
    keep_rank(parser, op);
}
