// The element of a slice or of an elementwise linalg op, in terms of its operands' elements.
#include "check/inputs/model/trace.h"
#include "interp/ir/shapes.h"
#include "interp/ir/structured.h"

void pc_locate_in_slice(const pc_trace *trace, const pc_op *op, const pc_term *const *position,
                        const pc_term **source) {
  const pc_term *strides[PC_MAX_RANK] = {0};
  int kept[PC_MAX_RANK] = {0};
  pc_mixed_terms(trace, op, 1, source);
  pc_mixed_terms(trace, op, 3, strides);
  pc_match_slice_shape(pc_op_list(op, 2), pc_result(op)->type, kept);
  for (int d = 0; d < pc_result(op)->type->rank; d++)
    source[kept[d]] = pc_term_add(source[kept[d]], pc_term_mul(position[d], strides[kept[d]]));
}

static const pc_term *input_at(pc_trace *trace, const pc_structured *loops, int input,
                               const pc_term *const *point) {
  const pc_value *operand = loops->operands[input];
  const pc_term *position[PC_MAX_RANK] = {0};
  for (int d = 0; d < loops->maps[input]->result_count; d++)
    position[d] = pc_affine_term(trace, NULL, loops->maps[input]->results[d], point, NULL);
  return pc_element_term(trace, pc_symbol_of(trace, operand), operand->type, position);
}

// What a value in the body is at one point of the loops; or null.
static const pc_term *value_at(pc_trace *trace, const pc_op *op, const pc_value *value,
                               const pc_term *const *point) {
  const pc_block *body = op->regions[0];
  if (pc_dtype_is_float(value->type->dtype) || trace->limits->elements_left-- <= 0)
    return NULL;
  for (int i = 0; i < body->arguments.count; i++)
    if (body->arguments.items[i] == value)
      return i < op->structured->input_count ? input_at(trace, op->structured, i, point) : NULL;
  const pc_symbol *symbol = pc_symbol_of(trace, value);
  if (!symbol || !symbol->value)
    return NULL;
  if (pc_defining_block(value) != body || pc_term_is_constant(symbol->value))
    return symbol->value;
  const pc_op *maker = symbol->op;
  if (maker && maker->kind == PC_OP_LINALG_INDEX)
    return point[maker->loop];
  if (!maker || !pc_op_is(maker->kind, PC_ELEMENTWISE))
    return NULL;
  const pc_term *operands[3] = {0};
  for (int i = 0; i < 3 && pc_operand(maker, i); i++) {
    operands[i] = value_at(trace, op, pc_operand(maker, i), point);
    if (!operands[i])
      return NULL;
  }
  return operands[0] ? pc_arith_term(trace, maker, operands, false) : NULL;
}

const pc_term *pc_structured_element(pc_trace *trace, const pc_op *op,
                                     const pc_term *const *position) {
  const pc_structured *loops = op->structured;
  const pc_map *map = loops->maps[loops->input_count];
  const pc_term *point[PC_MAX_MAP_SIZE] = {0};
  if (loops->is_multiply_add || map->result_count != loops->loop_count)
    return NULL;
  for (int d = 0; d < map->result_count; d++) {
    const pc_expr *loop = map->results[d];
    if (loop->kind != PC_EXPR_DIM || point[loop->value])
      return NULL;
    point[loop->value] = position[d];
  }
  return value_at(trace, op, op->regions[0]->last->operands[0].items[0], point);
}
