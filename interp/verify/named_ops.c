// Checks a named structured op's operands and attributes, and gives it its maps and its body.
#include "interp/verify/verifier.h"

static int input_count_of(const char *layout) {
  return strchr(layout, ' ') == strrchr(layout, ' ') ? 1 : 2;
}

static void require_operand_counts(pc_verifier *verifier, const pc_op *op) {
  int inputs = input_count_of(pc_named_op_layout(op->kind));
  PC_REQUIRE(verifier, op->operands[0].count == inputs && op->operands[1].count == 1,
             "this takes %d inputs and 1 output", inputs);
}

void pc_add_implicit_body(pc_verifier *verifier, pc_op *op) {
  if (op->kind != PC_OP_LINALG_TRANSPOSE && op->kind != PC_OP_LINALG_BROADCAST) {
    PC_REQUIRE(verifier, pc_named_op_layout(op->kind), "the region is missing");
    require_operand_counts(verifier, op);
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
  if (input_count_of(layout) == 1) {
    int rank = structured->loop_count = structured->operands[1]->type->rank;
    structured->maps[0] = pc_map_of_dims(arena, rank, layout[0] == '*' ? rank : 0, NULL);
    structured->maps[1] = pc_map_of_dims(arena, rank, rank, NULL);
    return;
  }
  int64_t strides[PC_MAX_RANK] = {0}, dilations[PC_MAX_RANK] = {0};
  read_window_attribute(verifier, "strides", pc_layout_window_count(layout), strides);
  read_window_attribute(verifier, "dilations", pc_layout_window_count(layout), dilations);
  pc_derive_layout_maps(arena, layout, strides, dilations, structured);
}
