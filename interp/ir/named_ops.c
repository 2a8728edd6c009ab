// The maps and bodies of named structured ops, from their rows.
#include "interp/ir/structured.h"

#include <ctype.h>

const char *pc_named_op_layout(pc_op_kind kind) {
  static const char *const layouts[PC_OP_KIND_COUNT] = {
#define NAMED(id, name, layout, ...) [PC_OP_##id] = (layout),
#include "interp/ir/named_ops.def"
#undef NAMED
  };
  return layouts[kind];
}

const char *pc_named_op_function(pc_op_kind kind) {
  static const char *const functions[PC_OP_KIND_COUNT] = {
#define NAMED(id, name, layout, function, ...) [PC_OP_##id] = (function),
#include "interp/ir/named_ops.def"
#undef NAMED
  };
  return functions[kind];
}

pc_op_kind pc_cast_between(pc_dtype from, pc_dtype to, bool is_unsigned) {
  bool widens = pc_dtype_bits(to) > pc_dtype_bits(from);
  if (pc_dtype_is_float(from))
    return pc_dtype_is_float(to) ? (widens ? PC_OP_EXTF : PC_OP_TRUNCF)
                                 : (is_unsigned ? PC_OP_FPTOUI : PC_OP_FPTOSI);
  if (pc_dtype_is_float(to))
    return is_unsigned ? PC_OP_UITOFP : PC_OP_SITOFP;
  if (from == PC_INDEX || to == PC_INDEX)
    return PC_OP_INDEX_CAST;
  return !widens ? PC_OP_TRUNCI : is_unsigned ? PC_OP_EXTUI : PC_OP_EXTSI;
}

pc_value *pc_add_cast_argument(pc_builder *body, pc_dtype from, pc_dtype to, bool is_unsigned) {
  pc_value *argument = pc_block_add_argument(body->arena, body->block, pc_scalar_type(from));
  return from == to ? argument
                    : pc_build_unary(body, pc_cast_between(from, to, is_unsigned),
                                     pc_scalar_type(to), argument);
}

void pc_build_named_body(pc_arena *arena, pc_op *op, bool is_unsigned) {
  pc_builder body = pc_builder_at_end(arena, pc_op_add_region(arena, op));
  pc_dtype dtype = pc_operand_type(op, 1)->dtype;
  bool is_float = pc_dtype_is_float(dtype), is_bool = dtype == PC_I1;
  pc_op_kind times = is_float ? PC_OP_MULF : is_bool ? PC_OP_ANDI : PC_OP_MULI;
  pc_op_kind plus = is_float ? PC_OP_ADDF : is_bool ? PC_OP_ORI : PC_OP_ADDI;
  pc_value *inputs[4] = {0};
  int count = op->operands[0].count;
  for (int i = 0; i < count; i++)
    inputs[i] =
        pc_add_cast_argument(&body, op->operands[0].items[i]->type->dtype, dtype, is_unsigned);
  for (int i = 2; i < count; i++)
    inputs[i - 2] =
        pc_build_binary(&body, is_float ? PC_OP_SUBF : PC_OP_SUBI, inputs[i - 2], inputs[i]);
  pc_value *value = inputs[0],
           *sum = pc_block_add_argument(arena, body.block, pc_scalar_type(dtype));
  if (count > 1)
    value = pc_build_binary(&body, plus, sum, pc_build_binary(&body, times, value, inputs[1]));
  pc_build_terminator(&body, PC_OP_LINALG_YIELD, &value, 1);
}

int pc_layout_window_count(const char *layout) {
  int count = 0;
  for (; *layout != ' '; layout++)
    count += isupper((unsigned char)*layout) != 0;
  return count;
}

// The output's letters in order, then the filter's that remain.
static void name_loops(const char *layout, char *letters, pc_structured *structured) {
  const char *output = strrchr(layout, ' ') + 1;
  char *end = stpcpy(letters, output);
  for (const char *c = strchr(layout, ' ') + 1; *c != ' '; c++) {
    if (!strchr(output, *c)) {
      structured->is_reduction[end - letters] = true;
      *end++ = *c;
    }
  }
  structured->loop_count = (int)(end - letters);
}

static const pc_expr *loop_named(pc_arena *arena, const char *letters, int letter, int64_t factor) {
  return pc_expr_scaled(arena, pc_expr_dim(arena, (int)(strchr(letters, letter) - letters)),
                        factor);
}

void pc_derive_layout_maps(pc_arena *arena, const char *layout, const int64_t *strides,
                           const int64_t *dilations, pc_structured *structured) {
  char letters[PC_MAX_MAP_SIZE] = "";
  name_loops(layout, letters, structured);
  for (int operand = 0; operand == 0 || layout[-1]; operand++, layout++) {
    pc_map *map = PC_NEW(arena, pc_map, 1);
    map->dim_count = structured->loop_count;
    for (; *layout && *layout != ' '; layout++) {
      bool slides = operand == 0 && isupper((unsigned char)*layout);
      const pc_expr *expr = loop_named(arena, letters, *layout, slides ? *dilations++ : 1);
      if (slides)
        expr = pc_expr_binary(
            arena, PC_EXPR_ADD,
            loop_named(arena, letters, tolower((unsigned char)*layout), *strides++), expr);
      map->results[map->result_count++] = expr;
    }
    structured->maps[operand] = map;
  }
}

pc_value *pc_build_generic(pc_builder *builder, const pc_structured *loops,
                           pc_value *const *operands, int count) {
  pc_arena *arena = builder->arena;
  pc_op *op = pc_build(builder, PC_OP_GENERIC);
  const pc_attr *maps[PC_MAX_STRUCTURED_OPERANDS], *iterators[PC_MAX_MAP_SIZE];
  for (int i = 0; i < count; i++) {
    pc_values_append(arena, &op->operands[i == count - 1], operands[i]);
    maps[i] = pc_attr_map(arena, loops->maps[i]);
  }
  for (int loop = 0; loop < loops->loop_count; loop++)
    iterators[loop] =
        pc_attr_text(arena, PC_ATTR_STRING, loops->is_reduction[loop] ? "reduction" : "parallel");
  pc_attrs_set(arena, &op->attrs, "indexing_maps", pc_attr_list(arena, maps, count));
  pc_attrs_set(arena, &op->attrs, "iterator_types",
               pc_attr_list(arena, iterators, loops->loop_count));
  return pc_op_add_result(arena, op, operands[count - 1]->type);
}

pc_value *pc_build_generic_contraction(pc_builder *builder, const pc_structured *loops,
                                       pc_value *const *operands) {
  pc_value *result = pc_build_generic(builder, loops, operands, 3);
  pc_build_named_body(builder->arena, result->op, false);
  return result;
}
