// Ops whose region runs for each point of a shape.
#include "check/inputs/model/trace.h"
#include "interp/exec/steps.h"
#include "interp/ir/structured.h"

enum { PRODUCTS_A_STEP = 32 }; // Fewer than in a large contraction, since small ones are slower.

// Each loop's extent comes from the first dim that it alone indexes; the others must agree.
static bool find_extents(pc_trace *trace, const pc_op *op, const pc_term **extents) {
  const pc_structured *loops = op->structured;
  for (int i = 0; i < loops->operand_count; i++) {
    for (int d = 0; d < loops->maps[i]->result_count; d++) {
      const pc_expr *expr = loops->maps[i]->results[d];
      const pc_term *extent = pc_symbol_of(trace, loops->operands[i])->shape[d];
      if (expr->kind != PC_EXPR_DIM)
        continue;
      if (extents[expr->value])
        pc_require_holds(trace, op, pc_term_equal(extents[expr->value], extent));
      if (!extents[expr->value] || extents[expr->value]->depends & PC_ON_UNKNOWN)
        extents[expr->value] = extent;
    }
  }
  for (int loop = 0; loop < loops->loop_count; loop++)
    if (!extents[loop])
      return false;
  return true;
}

// An image may be larger than its windows need, and that is a goal. One that is too small for them
// is avoided even if some loop is empty, and so is an empty window: MLIR's tilings rule both out.
static void trace_operand(pc_trace *trace, const pc_op *op, int operand, const pc_term *runs,
                          const pc_term *const *extents, const pc_term *const *point,
                          const pc_term **position) {
  const pc_map *map = op->structured->maps[operand];
  for (int d = 0; d < map->result_count; d++) {
    const pc_term *extent = pc_symbol_of(trace, op->structured->operands[operand])->shape[d];
    position[d] = pc_affine_term(trace, NULL, map->results[d], point, NULL);
    if (map->results[d]->kind == PC_EXPR_DIM)
      continue;
    pc_require_within(trace, op, runs, position[d]);
    pc_require_within(trace, op, runs, pc_term_less(position[d], extent));
    pc_linear linear;
    if (trace->is_subject || !pc_expr_as_linear(map->results[d], &linear))
      continue;
    pc_add_requirement(trace->model, PC_PREFERRED, trace->guard, pc_term_less(position[d], extent));
    for (int loop = 0; loop < map->dim_count; loop++)
      if (linear.factors[loop] != 0)
        pc_add_requirement(trace->model, PC_PREFERRED, trace->guard,
                           pc_term_plus(extents[loop], -1));
  }
}

void pc_trace_structured(pc_trace *trace, const pc_op *op, bool is_on_inputs) {
  const pc_structured *loops = op->structured;
  const pc_block *body = op->regions[0];
  const pc_term *extents[PC_MAX_MAP_SIZE] = {0}, *point[PC_MAX_MAP_SIZE] = {0};
  for (int i = 0; i < op->results.count; i++)
    for (int d = 0; d < op->results.items[i]->type->rank; d++)
      pc_symbol_of(trace, op->results.items[i])->shape[d] =
          pc_symbol_of(trace, loops->operands[loops->input_count + i])->shape[d];
  if (!find_extents(trace, op, extents))
    return;
  for (int loop = 0; loop < loops->loop_count; loop++) {
    pc_aim_at_extent(trace, op, extents[loop]);
    point[loop] = pc_term_range(pc_number(trace, 0), pc_term_plus(extents[loop], -1));
  }
  const pc_term *runs = pc_all_positive(trace, extents, loops->loop_count);
  const pc_term *points = pc_product_term(trace, extents, loops->loop_count);
  pc_note_move(trace, runs);
  pc_trace inner = pc_enter_region(trace, op, NULL, "the body", runs);
  inner.point = point;
  pc_define_block_arguments(trace, body, is_on_inputs);
  for (int i = 0; i < loops->operand_count; i++) {
    const pc_term *position[PC_MAX_RANK] = {0};
    const pc_value *operand = loops->operands[i];
    trace_operand(trace, op, i, runs, extents, point, position);
    if (i < loops->input_count && !loops->is_multiply_add &&
        !pc_dtype_is_float(operand->type->dtype))
      pc_symbol_of(trace, body->arguments.items[i])->value =
          pc_element_term(trace, pc_symbol_of(trace, operand), operand->type, position);
  }
  if (loops->is_multiply_add || body->first == body->last) {
    pc_add_work(trace, pc_term_floordiv(points, pc_number(trace, loops->is_multiply_add
                                                                     ? PRODUCTS_A_STEP
                                                                     : PC_ELEMENTS_A_STEP)));
    return;
  }
  pc_trace_block(&inner, body);
  pc_add_work(trace, pc_term_mul(points, pc_term_plus(pc_work_of(&inner), loops->operand_count)));
}

// A region that runs for each position in a shape, with that position as its arguments.
void pc_trace_element_region(pc_trace *trace, const pc_op *op, const pc_value *domain) {
  const pc_block *body = op->regions[0];
  const pc_symbol *symbol = pc_symbol_of(trace, domain);
  const pc_term *position[PC_MAX_RANK] = {0}, *inside = pc_number(trace, 0),
                *low[PC_MAX_RANK] = {0};
  int rank = domain->type->rank;
  pc_any_position(trace, symbol, rank, position);
  for (int d = 0; d < rank; d++)
    pc_define_symbol(trace, body->arguments.items[d], false)->value = position[d];
  const pc_term *runs = pc_all_positive(trace, symbol->shape, rank);
  if (op->kind == PC_OP_PAD) {
    pc_mixed_terms(trace, op, 1, low);
    for (int d = 0; d < rank; d++) {
      const pc_term *at = pc_term_sub(position[d], low[d]);
      inside = pc_term_both(
          inside, pc_term_both(at, pc_term_less(at, pc_operand_symbol(trace, op, 0)->shape[d])));
    }
    runs = pc_term_both(runs, pc_term_not(inside));
  }
  pc_trace inner = pc_enter_region(trace, op, body, NULL, runs);
  pc_trace_block(&inner, body);
  pc_note_move(trace, runs);
  if (body->first != body->last)
    pc_add_work(trace,
                pc_term_mul(pc_product_term(trace, symbol->shape, rank), pc_work_of(&inner)));
  if (op->kind != PC_OP_MAP_STORE)
    return;
  const pc_values *yielded = &body->last->operands[0];
  const pc_term *stores = pc_symbol_of(trace, yielded->items[yielded->count - 1])->value;
  for (int d = 0; d < yielded->count - 1; d++) {
    const pc_term *at = pc_position_term(trace, yielded->items[d]);
    pc_require_within(&inner, op, stores, at);
    pc_require_within(&inner, op, stores,
                      pc_term_less(at, pc_operand_symbol(trace, op, 1)->shape[d]));
  }
}
