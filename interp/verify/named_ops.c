// Checks a named structured op's operands and attributes, and gives it its maps and its body.
#include "interp/verify/verifier.h"

// What linalg.elementwise and the named ops apply: the op for floats, for integers and for i1.
typedef struct function {
  const char *name;
  int arity;
  pc_op_kind ops[3];
} function;

#define NONE PC_OP_KIND_COUNT
#define ON_FLOATS(name, arity, op)                                                                 \
  {                                                                                                \
    name, arity, { PC_OP_##op, NONE, NONE }                                                        \
  }

static const function functions[] = {
    ON_FLOATS("exp", 1, EXP),
    ON_FLOATS("log", 1, LOG),
    ON_FLOATS("abs", 1, ABSF),
    ON_FLOATS("ceil", 1, CEIL),
    ON_FLOATS("floor", 1, FLOOR),
    ON_FLOATS("negf", 1, NEGF),
    ON_FLOATS("reciprocal", 1, DIVF),
    ON_FLOATS("round", 1, ROUND),
    ON_FLOATS("sqrt", 1, SQRT),
    ON_FLOATS("rsqrt", 1, RSQRT),
    ON_FLOATS("square", 1, MULF),
    ON_FLOATS("tanh", 1, TANH),
    ON_FLOATS("erf", 1, ERF),
    ON_FLOATS("powf", 2, POWF),
    {"add", 2, {PC_OP_ADDF, PC_OP_ADDI, PC_OP_ORI}},
    {"sub", 2, {PC_OP_SUBF, PC_OP_SUBI, NONE}},
    {"mul", 2, {PC_OP_MULF, PC_OP_MULI, PC_OP_ANDI}},
    {"div", 2, {PC_OP_DIVF, PC_OP_DIVSI, NONE}},
    {"div_unsigned", 2, {NONE, PC_OP_DIVUI, NONE}},
    {"max_signed", 2, {PC_OP_MAXIMUMF, PC_OP_MAXSI, PC_OP_MAXSI}},
    {"min_signed", 2, {PC_OP_MINIMUMF, PC_OP_MINSI, PC_OP_MINSI}},
    {"max_unsigned", 2, {PC_OP_MAXIMUMF, PC_OP_MAXUI, PC_OP_MAXUI}},
    {"min_unsigned", 2, {PC_OP_MINIMUMF, PC_OP_MINUI, PC_OP_MINUI}},
    {"select", 3, {PC_OP_SELECT, PC_OP_SELECT, PC_OP_SELECT}},
};

static const function *function_of(pc_verifier *verifier, const pc_op *op) {
  pc_enum_case cases[PC_COUNT_OF(functions) + 1] = {{0}};
  for (int i = 0; i < PC_COUNT_OF(functions); i++) {
    cases[i] = (pc_enum_case){functions[i].name, (unsigned)i};
    if (op->kind != PC_OP_LINALG_ELEMENTWISE &&
        strcmp(functions[i].name, pc_named_op_function(op->kind)) == 0)
      return &functions[i];
  }
  return &functions[pc_require_enum(verifier, pc_require_attr(verifier, "kind", PC_ATTR_OPAQUE),
                                    &(pc_enum){"#linalg.elementwise_kind", false, cases})];
}

static void require_operand_counts(pc_verifier *verifier, const pc_op *op) {
  const char *layout = pc_named_op_layout(op->kind);
  int inputs = layout ? 0 : function_of(verifier, op)->arity;
  for (; layout && *layout; layout++)
    inputs += *layout == ' ';
  PC_REQUIRE(verifier, op->operands[0].count == inputs && op->operands[1].count == 1,
             "this takes %d inputs and 1 output", inputs);
}

// An elementwise op casts nothing. A pooling op casts its image, and ignores its window's elements.
static void build_function_body(pc_verifier *verifier, pc_op *op, bool pools) {
  const function *applied = function_of(verifier, op);
  pc_dtype dtype = pc_operand_type(op, 1)->dtype;
  pc_op_kind kind = applied->ops[pc_dtype_is_float(dtype) ? 0 : dtype == PC_I1 ? 2 : 1];
  PC_REQUIRE(verifier, kind != NONE, "%s does not take %s", applied->name, pc_dtype_name(dtype));
  pc_builder body = pc_builder_at_end(verifier->arena, pc_op_add_region(verifier->arena, op));
  body.location = op->location;
  pc_value *operands[3] = {0};
  for (int i = 0; i < op->operands[0].count; i++) {
    pc_dtype from = op->operands[0].items[i]->type->dtype;
    operands[i] = pc_add_cast_argument(&body, from, pools && i == 0 ? dtype : from,
                                       strstr(applied->name, "unsigned"));
  }
  pc_value *output = pc_add_cast_argument(&body, dtype, dtype, false);
  int count = pc_signature_of(kind).group_count;
  if (pools || count > applied->arity)
    operands[1] = operands[0];
  if (pools)
    operands[0] = output;
  else if (kind == PC_OP_DIVF && applied->arity == 1)
    operands[0] = pc_build_constant(
        &body, pc_attr_scalar(verifier->arena, dtype, pc_scalar_from_int(dtype, 1)));
  pc_value *result = pc_build_value(&body, kind, output->type, count, operands);
  pc_build_terminator(&body, PC_OP_LINALG_YIELD, &result, 1);
}

void pc_add_implicit_body(pc_verifier *verifier, pc_op *op) {
  const char *layout = pc_named_op_layout(op->kind), *applied = pc_named_op_function(op->kind);
  bool is_elementwise = op->kind == PC_OP_LINALG_ELEMENTWISE || (layout && *layout == '*');
  if (op->kind != PC_OP_LINALG_TRANSPOSE && op->kind != PC_OP_LINALG_BROADCAST) {
    PC_REQUIRE(verifier, layout || is_elementwise, "the region is missing");
    require_operand_counts(verifier, op);
  }
  if (is_elementwise ? op->kind != PC_OP_COPY
                     : applied && *applied && strcmp(applied, "mul") != 0) {
    build_function_body(verifier, op, !is_elementwise);
    return;
  }
  static const pc_enum_case casts[] = {{"cast_signed", false}, {"cast_unsigned", true}, {NULL, 0}};
  const pc_attr *cast = pc_op_attr(op, "cast");
  bool is_unsigned =
      cast && pc_require_enum(verifier, cast, &(pc_enum){"#linalg.type_fn", false, casts});
  pc_build_named_body(verifier->arena, op, is_unsigned);
}

static void read_window_attribute(pc_verifier *verifier, const char *name, int count,
                                  int64_t *values) {
  for (int i = 0; i < count; i++)
    values[i] = 1;
  if (!pc_op_attr(verifier->op, name))
    return;
  const pc_attr *attr = pc_require_attr(verifier, name, PC_ATTR_DENSE);
  PC_REQUIRE(verifier,
             attr->type->dtype == PC_I64 && attr->type->rank == 1 && attr->type->shape[0] == count,
             "'%s' must have the type tensor<%dxi64>", name, count);
  pc_view view = pc_attr_view(attr);
  for (int64_t i = 0; i < count; i++)
    values[i] = (int64_t)pc_view_load(&view, &i);
}

void pc_derive_named_maps(pc_verifier *verifier, const pc_op *op, pc_structured *structured) {
  pc_arena *arena = verifier->arena;
  const char *layout = pc_named_op_layout(op->kind);
  require_operand_counts(verifier, op);
  if (strchr(layout, '*')) {
    int rank = structured->loop_count = pc_operand_type(op, 1)->rank;
    for (int i = 0; i < structured->operand_count; i++)
      structured->maps[i] = pc_map_of_dims(arena, rank, i > 0 || *layout == '*' ? rank : 0, NULL);
    return;
  }
  int64_t strides[PC_MAX_RANK] = {0}, dilations[PC_MAX_RANK] = {0};
  read_window_attribute(verifier, "strides", pc_layout_window_count(layout), strides);
  read_window_attribute(verifier, "dilations", pc_layout_window_count(layout), dilations);
  pc_derive_layout_maps(arena, layout, strides, dilations, structured);
}
