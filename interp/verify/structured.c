// The verifier of linalg.generic and the named ops, which also derives their pc_structured.
#include "interp/verify/verifier.h"

// "reduction", or the same word in the enum of the op's dialect.
static bool is_reduction_iterator(pc_verifier *verifier, const pc_attr *iterator) {
  static const pc_enum_case cases[] = {{"parallel", false}, {"reduction", true}, {NULL, 0}};
  const char *head =
      verifier->op->kind == PC_OP_GENERIC ? "#linalg.iterator_type" : "#vector.iterator_type";
  if (iterator->kind != PC_ATTR_STRING)
    return pc_require_enum(verifier, iterator, &(pc_enum){head, false, cases});
  bool is_reduction = strcmp(iterator->text, "reduction") == 0;
  PC_REQUIRE(verifier, is_reduction || strcmp(iterator->text, "parallel") == 0,
             "an iterator is \"parallel\" or \"reduction\"");
  return is_reduction;
}

void pc_read_iterators(pc_verifier *verifier, pc_op *op, pc_structured *structured) {
  const pc_attr *list = pc_require_attr(verifier, "iterator_types", PC_ATTR_LIST);
  if (list->count > PC_MAX_MAP_SIZE)
    pc_reject(verifier, PC_UNSUPPORTED, "past the limit of %d loops", PC_MAX_MAP_SIZE);
  // Kept as strings, as the custom syntax has them; the generic printer spells them its own way.
  const pc_attr *spelled[PC_MAX_MAP_SIZE];
  for (int i = 0; i < list->count; i++) {
    bool is_reduction = structured->is_reduction[i] =
        is_reduction_iterator(verifier, list->items[i]);
    spelled[i] =
        pc_attr_text(verifier->arena, PC_ATTR_STRING, is_reduction ? "reduction" : "parallel");
  }
  structured->loop_count = list->count;
  pc_attrs_set(verifier->arena, &op->attrs, "iterator_types",
               pc_attr_list(verifier->arena, spelled, list->count));
}

void pc_read_indexing_maps(pc_verifier *verifier, pc_structured *structured) {
  const pc_attr *maps = pc_require_attr(verifier, "indexing_maps", PC_ATTR_LIST);
  PC_REQUIRE(verifier, maps->count == structured->operand_count, "%d indexing maps for %d operands",
             maps->count, structured->operand_count);
  for (int i = 0; i < maps->count; i++) {
    PC_REQUIRE(verifier, maps->items[i]->kind == PC_ATTR_MAP,
               "indexing map %d is not an affine map, or names an alias that is not defined", i);
    structured->maps[i] = maps->items[i]->map;
  }
}

void pc_verify_loop_shapes(pc_verifier *verifier, const pc_structured *structured,
                           int64_t *counts) {
  const int64_t *shapes[PC_MAX_STRUCTURED_OPERANDS];
  for (int i = 0; i < structured->operand_count; i++) {
    const pc_type *type = structured->operands[i]->type;
    const pc_map *map = structured->maps[i];
    PC_REQUIRE(verifier, map->dim_count == structured->loop_count && map->symbol_count == 0,
               "indexing map %d must have %d dims and no symbols", i, structured->loop_count);
    PC_REQUIRE(verifier, map->result_count == type->rank,
               "operand %d has rank %d, but must have %d", i, type->rank, map->result_count);
    shapes[i] = type->shape;
  }
  pc_diag reason;
  PC_REQUIRE(verifier, pc_structured_trip_counts(structured, shapes, counts, &reason) == PC_OK,
             "%s", reason.message);
}

// Of an op that has maps but no iterator types: the loops that do not index the output.
static void infer_iterators(pc_structured *structured) {
  const pc_map *output = structured->maps[structured->operand_count - 1];
  structured->loop_count = output->dim_count;
  for (int loop = 0; loop < output->dim_count; loop++) {
    structured->is_reduction[loop] = true;
    for (int d = 0; d < output->result_count; d++)
      structured->is_reduction[loop] &=
          output->results[d]->kind != PC_EXPR_DIM || output->results[d]->value != loop;
  }
}

static void derive_reduce_maps(pc_verifier *verifier, const pc_op *op, pc_structured *structured) {
  PC_REQUIRE(verifier, op->operands[0].count == op->operands[1].count,
             "this takes as many inputs as outputs");
  int rank = pc_operand_type(op, 0)->rank, kept[PC_MAX_RANK] = {0};
  int count = pc_other_dims(verifier, pc_require_list(verifier, 0, "dimensions", -1), rank, kept);
  for (int i = 0; i < structured->operand_count; i++)
    structured->maps[i] = i < structured->input_count
                              ? pc_map_of_dims(verifier->arena, rank, rank, NULL)
                              : pc_map_of_dims(verifier->arena, rank, count, kept);
  infer_iterators(structured);
}

// Of linalg.map, elementwise, transpose and broadcast, whose loops are the output's dims.
static void derive_parallel_maps(pc_verifier *verifier, const pc_op *op,
                                 pc_structured *structured) {
  int rank = structured->loop_count = pc_operand_type(op, 1)->rank, dims[PC_MAX_RANK] = {0},
      count = 0;
  for (int i = 0; i < structured->operand_count; i++)
    structured->maps[i] = pc_map_of_dims(verifier->arena, rank, rank, NULL);
  if (op->kind == PC_OP_LINALG_MAP || op->kind == PC_OP_LINALG_ELEMENTWISE)
    return;
  if (op->kind == PC_OP_LINALG_TRANSPOSE)
    for (const int64_t *order = pc_require_permutation(verifier, rank); count < rank; count++)
      dims[order[count]] = count;
  else
    count = pc_other_dims(verifier, pc_require_list(verifier, 0, "dimensions", -1), rank, dims);
  structured->maps[0] = pc_map_of_dims(verifier->arena, rank, count, dims);
}

static void verify_body(pc_verifier *verifier, const pc_op *op, const pc_structured *structured) {
  const pc_values *arguments = &op->regions[0]->arguments;
  PC_REQUIRE(verifier, arguments->count == structured->operand_count,
             "the body has %d arguments for %d operands", arguments->count,
             structured->operand_count);
  for (int i = 0; i < arguments->count; i++)
    pc_require_type(verifier, "an argument of the body", arguments->items[i]->type,
                    pc_scalar_type(structured->operands[i]->type->dtype));
  const pc_op *yield = pc_require_terminator(verifier, op->regions[0], PC_OP_LINALG_YIELD);
  pc_require_same_types(
      verifier, "a yielded value", &yield->operands[0],
      &(pc_values){op->operands[1].count, arguments->items + structured->input_count});
}

// The operand of `op` that is not `known`, if `op` is a plain add or multiply of `known`.
static const pc_value *other_operand(const pc_op *op, const pc_value *known) {
  return pc_operand(op, 0) == known   ? pc_operand(op, 1)
         : pc_operand(op, 1) == known ? pc_operand(op, 0)
                                      : NULL;
}

static const pc_op *wrapping_op(const pc_value *value, pc_op_kind for_float,
                                pc_op_kind for_integer) {
  const pc_op *op =
      value ? pc_defined_by(value, pc_dtype_is_float(value->type->dtype) ? for_float : for_integer)
            : NULL;
  return op && !(op->flags & (PC_FLAG_NSW | PC_FLAG_NUW)) ? op : NULL;
}

static bool match_multiply_add(const pc_block *body, pc_structured *structured) {
  if (structured->input_count != 2 || structured->operand_count != 3)
    return false;
  const pc_op *add = wrapping_op(pc_operand(body->last, 0), PC_OP_ADDF, PC_OP_ADDI);
  const pc_op *multiply =
      add ? wrapping_op(other_operand(add, body->arguments.items[2]), PC_OP_MULF, PC_OP_MULI)
          : NULL;
  if (!multiply)
    return false;
  int op_count = 3, inputs_seen = 0;
  for (int side = 0; side < 2; side++) {
    const pc_value *factor = pc_operand(multiply, side);
    const pc_op *cast = factor->op && pc_op_is(factor->op->kind, PC_CAST) ? factor->op : NULL;
    for (int input = 0; input < 2; input++) {
      if ((cast ? pc_operand(cast, 0) : factor) == body->arguments.items[input]) {
        inputs_seen |= 1 << input;
        structured->casts[input] = cast;
      }
    }
    op_count += cast != NULL;
  }
  PC_FOR_EACH_OP (op, body)
    op_count--;
  return inputs_seen == 3 && op_count == 0;
}

void pc_verify_structured(pc_verifier *verifier, pc_op *op) {
  pc_structured *structured = PC_NEW(verifier->arena, pc_structured, 1);
  structured->input_count = op->operands[0].count;
  if (op->operands[0].count + op->operands[1].count > PC_MAX_STRUCTURED_OPERANDS)
    pc_reject(verifier, PC_UNSUPPORTED, "past the limit of %d operands",
              PC_MAX_STRUCTURED_OPERANDS);
  for (int group = 0; group < 2; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      structured->operands[structured->operand_count++] = op->operands[group].items[i];
  if (op->operands[1].count == 0)
    pc_reject(verifier, PC_UNSUPPORTED, "an op without an output is not supported");
  for (int i = 0; i < structured->operand_count; i++)
    if (structured->operands[i]->type->kind == PC_VECTOR)
      pc_reject(verifier, PC_UNSUPPORTED, "a vector operand is not supported");
  pc_type_kind kind = pc_operand_type(op, 1)->kind;
  for (int i = 0; i < structured->operand_count; i++)
    PC_REQUIRE(verifier,
               structured->operands[i]->type->kind == kind ||
                   structured->operands[i]->type->kind == PC_SCALAR,
               "the operands must be all tensors or all memrefs");
  pc_require_same_types(verifier, "a result", &op->results,
                        kind == PC_TENSOR ? &op->operands[1] : &(pc_values){0});

  pc_attrs_set(verifier->arena, &op->attrs, "linalg.memoized_indexing_maps", NULL);
  if (op->kind == PC_OP_GENERIC)
    pc_read_iterators(verifier, op, structured);
  else if (pc_named_op_layout(op->kind))
    pc_derive_named_maps(verifier, op, structured);
  else if (op->kind == PC_OP_LINALG_REDUCE)
    derive_reduce_maps(verifier, op, structured);
  else
    derive_parallel_maps(verifier, op, structured);
  if (op->kind == PC_OP_GENERIC || pc_op_attr(op, "indexing_maps"))
    pc_read_indexing_maps(verifier, structured);
  if (op->kind != PC_OP_GENERIC && pc_op_attr(op, "indexing_maps"))
    infer_iterators(structured);
  int64_t counts[PC_MAX_MAP_SIZE];
  pc_verify_loop_shapes(verifier, structured, counts);
  verify_body(verifier, op, structured);
  structured->is_multiply_add = match_multiply_add(op->regions[0], structured);
  op->structured = structured;
}

void pc_verify_linalg_index(pc_verifier *verifier, pc_op *op) {
  const pc_op *parent = op->parent->parent;
  while (parent && parent->kind != PC_OP_GENERIC && parent->kind != PC_OP_LINALG_MAP)
    parent = parent->parent->parent;
  PC_REQUIRE(verifier, parent, "this must stand in a linalg.generic or linalg.map");
  const pc_attr *iterators = pc_op_attr(parent, "iterator_types");
  int loops = parent->kind == PC_OP_LINALG_MAP ? pc_operand_type(parent, 1)->rank
              : iterators                      ? iterators->count
                                               : 0;
  int64_t dim = pc_require_integer(verifier, "dim");
  PC_REQUIRE(verifier, dim >= 0 && dim < loops, "the op around it has no such loop");
  op->loop = (int)dim;
}
