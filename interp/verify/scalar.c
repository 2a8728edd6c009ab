// Verifiers of the arith and affine ops.
#include "interp/ir/predicates.h"
#include "interp/verify/verifier.h"

void pc_verify_constant(pc_verifier *verifier, pc_op *op) {
  const pc_attr *value = op->value = pc_op_attr(op, "value");
  PC_REQUIRE(verifier, value, "the attribute 'value' is missing");
  pc_require_type(verifier, "the result", pc_result(op)->type, value->type);
  if (value->type->kind == PC_MEMREF)
    pc_reject(verifier, PC_UNSUPPORTED, "a constant memref is not supported");
}

void pc_verify_poison(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  if (type->kind == PC_MEMREF || pc_count_dynamic(type->shape, type->rank))
    pc_reject(verifier, PC_UNSUPPORTED, "poison of type %s is not supported",
              pc_type_format(type).text);
  const pc_attr *value = pc_op_attr(op, "value");
  if (value && (value->kind != PC_ATTR_OPAQUE || strcmp(value->text, "#ub.poison") != 0))
    pc_reject(verifier, PC_UNSUPPORTED, "only plain #ub.poison is supported");
  pc_attrs_set(verifier->arena, &op->attrs, "value", NULL);
}

void pc_verify_same_types(pc_verifier *verifier, pc_op *op) {
  for (int group = 0; op->operands[group].count; group++)
    pc_require_type(verifier, "an operand", pc_operand_type(op, group), pc_result(op)->type);
}

void pc_verify_same_shapes(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_operand_type(op, 0);
  PC_REQUIRE(verifier, !pc_operand(op, 1) || pc_type_same_shape(pc_operand_type(op, 1), type),
             "the operands differ in shape");
  pc_require_type(verifier, "the result", pc_result(op)->type,
                  pc_operand(op, 1) ? type : pc_type_with_dtype(verifier->arena, type, PC_I1));
}

void pc_verify_compare(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_operand_type(op, 0);
  pc_require_type(verifier, "the second operand", pc_operand_type(op, 1), type);
  pc_require_type(verifier, "the result", pc_result(op)->type,
                  pc_type_with_dtype(verifier->arena, type, PC_I1));
  int64_t predicate = pc_require_integer(verifier, "predicate");
  PC_REQUIRE(verifier, pc_predicate_name(op->kind, predicate), "there is no such predicate");
  op->predicate = (int)predicate;
}

void pc_verify_select(pc_verifier *verifier, pc_op *op) {
  const pc_type *condition = pc_operand_type(op, 0), *result = pc_result(op)->type;
  pc_require_type(verifier, "the second operand", pc_operand_type(op, 1), result);
  pc_require_type(verifier, "the third operand", pc_operand_type(op, 2), result);
  PC_REQUIRE(verifier,
             condition->dtype == PC_I1 &&
                 (condition->kind == PC_SCALAR || pc_type_same_shape(condition, result)),
             "the condition must be an i1, or i1s in the result's shape");
}

static bool cast_is_legal(pc_op_kind kind, pc_dtype from, pc_dtype to) {
  int indices = (from == PC_INDEX) + (to == PC_INDEX),
      growth = pc_dtype_bits(to) - pc_dtype_bits(from);
  switch (kind) {
  case PC_OP_INDEX_CAST:
  case PC_OP_INDEX_CASTUI:
    return indices == 1;
  case PC_OP_EXTSI:
  case PC_OP_EXTUI:
  case PC_OP_EXTF:
    return !indices && growth > 0;
  case PC_OP_TRUNCI:
  case PC_OP_TRUNCF:
    return !indices && growth < 0;
  default:
    return !indices && (kind != PC_OP_BITCAST || growth == 0);
  }
}

void pc_verify_cast(pc_verifier *verifier, pc_op *op) {
  const pc_type *from = pc_operand_type(op, 0), *to = pc_result(op)->type;
  if (from->kind == PC_MEMREF)
    pc_reject(verifier, PC_UNSUPPORTED, "a cast of a memref is not supported");
  if (op->kind == PC_OP_INDEX_CAST || op->kind == PC_OP_INDEX_CASTUI)
    PC_REQUIRE(verifier, !pc_dtype_is_float(from->dtype) && !pc_dtype_is_float(to->dtype),
               "this casts only integers");
  PC_REQUIRE(verifier,
             pc_type_same_shape(from, to) && cast_is_legal(op->kind, from->dtype, to->dtype),
             "this cannot turn %s into %s", pc_type_format(from).text, pc_type_format(to).text);
  if (pc_op_attr(op, "roundingmode") && pc_require_integer(verifier, "roundingmode") != 0)
    pc_reject(verifier, PC_UNSUPPORTED, "only rounding to nearest, ties to even, is supported");
  pc_attrs_set(verifier->arena, &op->attrs, "roundingmode", NULL);
}

void pc_verify_affine(pc_verifier *verifier, pc_op *op) {
  const pc_map *map = op->map = pc_require_attr(verifier, "map", PC_ATTR_MAP)->map;
  int inputs = map->dim_count + map->symbol_count;
  PC_REQUIRE(verifier, op->operands[0].count == inputs, "the map takes %d operands, but has %d",
             inputs, op->operands[0].count);
  PC_REQUIRE(verifier,
             op->kind == PC_OP_AFFINE_APPLY ? map->result_count == 1 : map->result_count > 0,
             "the map cannot have %d results", map->result_count);
}

static void require_scalar_indices(pc_verifier *verifier, const pc_values *values) {
  for (int i = 0; i < values->count; i++) {
    if (values->items[i]->type->kind == PC_VECTOR)
      pc_reject(verifier, PC_UNSUPPORTED, "a vector of indices is not supported");
    pc_require_type(verifier, "an index", values->items[i]->type, pc_scalar_type(PC_INDEX));
  }
}

// The outermost bound may be left out.
static void verify_basis(pc_verifier *verifier, int coordinate_count) {
  require_scalar_indices(verifier, &verifier->op->operands[0]);
  require_scalar_indices(verifier, &verifier->op->results);
  const pc_attr *basis = pc_require_indices(verifier, 1, "static_basis", -1);
  PC_REQUIRE(verifier,
             coordinate_count > 0 &&
                 (basis->count == coordinate_count || basis->count == coordinate_count - 1),
             "a basis of %d entries does not fit %d coordinates", basis->count, coordinate_count);
}

void pc_verify_delinearize(pc_verifier *verifier, pc_op *op) {
  verify_basis(verifier, op->results.count);
  const pc_attr *basis = pc_op_list(op, 1);
  for (int i = 0; i < basis->count; i++)
    PC_REQUIRE(verifier, basis->ints[i] > 0 || basis->ints[i] == PC_DYNAMIC,
               "the basis must be positive");
}

void pc_verify_linearize(pc_verifier *verifier, pc_op *op) {
  verify_basis(verifier, op->operands[0].count);
}
