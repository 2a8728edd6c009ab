// Loops, branches and blocks.
#include "check/inputs/model/trace.h"

enum { CARRIED = 3 }; // The operand group of iter_args and of shared_outs.

static void trace_if(pc_trace *trace, const pc_op *op) {
  const pc_term *condition = pc_operand_symbol(trace, op, 0)->value;
  const pc_term *work[2] = {pc_number(trace, 0), pc_number(trace, 0)};
  for (int r = 0; r < 2; r++) {
    const pc_term *taken = r ? pc_term_not(condition) : condition;
    const pc_block *block = op->regions[r];
    if (!block || (block->first == block->last && op->results.count == 0))
      pc_aim_at(trace, op, PC_GOAL_SIDE, r ? "a false condition" : "a true condition", taken);
    if (!block)
      continue;
    bool is_empty = block->first == block->last && op->results.count == 0;
    pc_trace inner = pc_enter_region(trace, op, block,
                                     is_empty ? NULL
                                     : r      ? "the else region"
                                              : "the then region",
                                     taken);
    pc_trace_block(&inner, block);
    work[r] = pc_work_of(&inner);
  }
  pc_add_work(trace, condition->depends & (PC_ON_RANGE | PC_ON_UNKNOWN)
                         ? pc_term_max(work[0], work[1])
                         : pc_term_select(condition, work[0], work[1]));
  for (int i = 0; i < op->results.count; i++) {
    pc_symbol *result = pc_symbol_of(trace, op->results.items[i]);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): with results, both regions are there.
    const pc_symbol *a = pc_symbol_of(trace, op->regions[0]->last->operands[0].items[i]);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): with results, both regions are there.
    const pc_symbol *b = pc_symbol_of(trace, op->regions[1]->last->operands[0].items[i]);
    if (result->value)
      result->value = pc_term_select(condition, a->value, b->value);
    for (int d = 0; d < op->results.items[i]->type->rank; d++)
      result->shape[d] = pc_term_select(condition, a->shape[d], b->shape[d]);
  }
}

// Carried values are taken to keep their shapes.
static void carry_shapes(const pc_trace *trace, const pc_op *op, pc_value *const *arguments) {
  for (int i = 0; i < op->results.count; i++) {
    const pc_symbol *start = pc_symbol_of(trace, op->operands[CARRIED].items[i]);
    for (int d = 0; d < arguments[i]->type->rank; d++)
      pc_symbol_of(trace, arguments[i])->shape[d] =
          pc_symbol_of(trace, op->results.items[i])->shape[d] = start->shape[d];
  }
}

// What each trip adds to a carried integer, if that is always the same; else null.
static const pc_term *increment_of(const pc_trace *trace, const pc_op *loop, int carried) {
  const pc_block *body = loop->regions[0];
  const pc_value *argument = body->arguments.items[carried + 1];
  const pc_op *sum = pc_defined_by(body->last->operands[0].items[carried], PC_OP_ADDI);
  if (body->last->operands[0].items[carried] == argument)
    return pc_number(trace, 0);
  if (!sum || (pc_operand(sum, 0) != argument && pc_operand(sum, 1) != argument))
    return NULL;
  const pc_value *amount = pc_operand(sum, pc_operand(sum, 0) == argument);
  return pc_defining_block(amount) == body ? NULL : pc_symbol_of(trace, amount)->value;
}

static void carry_integers(const pc_trace *trace, const pc_op *op, const pc_term *trip,
                           const pc_term *trips) {
  for (int i = 0; i < op->results.count; i++) {
    const pc_term *start = pc_symbol_of(trace, op->operands[CARRIED].items[i])->value;
    pc_dtype dtype = op->results.items[i]->type->dtype;
    const pc_term *increment = start && dtype != PC_I1 ? increment_of(trace, op, i) : NULL;
    if (!increment)
      continue;
    pc_symbol_of(trace, op->regions[0]->arguments.items[i + 1])->value =
        pc_value_of_number(dtype, pc_term_add(start, pc_term_mul(trip, increment)));
    pc_symbol_of(trace, op->results.items[i])->value =
        pc_value_of_number(dtype, pc_term_add(start, pc_term_mul(trips, increment)));
  }
}

// Gives one induction variable its term and its goals, and returns the range of its trips.
static const pc_term *trace_induction(pc_trace *trace, const pc_op *op, const pc_value *variable,
                                      const pc_term *const *bounds, const pc_term **trips) {
  const pc_term *span = pc_term_sub(bounds[1], bounds[0]);
  const pc_term *step = pc_term_max(bounds[2], pc_number(trace, 1));
  pc_require_holds(trace, op, pc_term_plus(bounds[2], -1));
  pc_aim_at_trips(trace, op, span, step);
  const pc_term *last = pc_term_floordiv(pc_term_plus(span, -1), step);
  const pc_term *trip = pc_term_range(pc_number(trace, 0), last);
  pc_symbol_of(trace, variable)->value = pc_term_add(bounds[0], pc_term_mul(trip, step));
  *trips = pc_term_max(pc_term_plus(last, 1), pc_number(trace, 0));
  return trip;
}

static void trace_loop(pc_trace *trace, const pc_op *op, bool is_on_inputs) {
  const pc_block *body = op->regions[0];
  bool is_forall = op->kind == PC_OP_FORALL;
  int rank = is_forall ? body->arguments.count - op->results.count : 1;
  const pc_term *bounds[3][2 * PC_MAX_RANK] = {0}, *trips[2 * PC_MAX_RANK] = {0};
  const pc_term *runs = pc_number(trace, 0), *within = runs;
  for (int i = 0; i < 3; i++) {
    if (is_forall)
      pc_mixed_terms(trace, op, i, bounds[i]);
    else
      bounds[i][0] = pc_position_term(trace, pc_operand(op, i));
    if (op->flags & PC_FLAG_UNSIGNED_CMP)
      bounds[i][0] = pc_unsigned_term(pc_operand_type(op, i)->dtype, bounds[i][0]);
  }
  pc_define_block_arguments(trace, body, is_on_inputs);
  carry_shapes(trace, op, body->arguments.items + rank);
  for (int d = 0; d < rank; d++) {
    const pc_value *variable = body->arguments.items[d];
    const pc_term *trip =
        trace_induction(trace, op, variable,
                        (const pc_term *[]){bounds[0][d], bounds[1][d], bounds[2][d]}, &trips[d]);
    pc_symbol *symbol = pc_symbol_of(trace, variable);
    runs = pc_term_both(runs, pc_term_less(bounds[0][d], bounds[1][d]));
    // The prover cannot divide by a step that varies.
    if (!pc_term_is_constant(bounds[2][d]))
      within = pc_term_both(within, pc_term_less(symbol->value, bounds[1][d]));
    if (op->flags & PC_FLAG_UNSIGNED_CMP)
      symbol->value = pc_value_of_number(variable->type->dtype, symbol->value);
    if (op->kind == PC_OP_FOR)
      carry_integers(trace, op, trip, trips[d]);
  }
  pc_trace inner = pc_enter_region(trace, op, body, "the body", runs);
  inner.guard = pc_term_both(inner.guard, within);
  pc_trace_block(&inner, body);
  pc_add_work(trace, pc_term_mul(pc_product_term(trace, trips, rank), pc_work_of(&inner)));
  for (int i = 0; i < op->results.count && op->kind == PC_OP_FOR; i++)
    for (int d = 0; d < op->results.items[i]->type->rank; d++)
      trace->model->is_approximate |=
          pc_symbol_of(trace, body->last->operands[0].items[i])->shape[d] !=
          pc_symbol_of(trace, op->results.items[i])->shape[d];
}

// A region that runs once and yields the op's results.
static void trace_plain_region(pc_trace *trace, const pc_op *op) {
  const pc_block *body = op->regions[0];
  trace->mask = op->kind == PC_OP_MASK ? pc_operand(op, 0) : NULL;
  pc_trace_block(trace, body);
  trace->mask = NULL;
  for (int i = 0; i < op->results.count; i++)
    for (int d = 0; d < op->results.items[i]->type->rank; d++)
      pc_symbol_of(trace, op->results.items[i])->shape[d] =
          pc_symbol_of(trace, body->last->operands[0].items[i])->shape[d];
}

// Where a block runs, from the branches of the blocks before it. Only a run can tell of the rest.
static const pc_term *block_condition(pc_trace *trace, const pc_block *block,
                                      const pc_term *const *conditions, bool is_on_inputs) {
  const pc_term *runs = pc_number(trace, -1);
  if (block->parent->kind != PC_OP_EXECUTE_REGION)
    return pc_unknown_of(trace->model, PC_I1, is_on_inputs);
  if (block->index == 0)
    return pc_number(trace, 0);
  PC_FOR_EACH_BLOCK (from, block->parent) {
    for (int i = 0; i < PC_MAX_SUCCESSORS; i++) {
      if (from->last->successors[i] != block)
        continue;
      const pc_term *taken = from->index < block->index
                                 ? conditions[from->index]
                                 : pc_unknown_of(trace->model, PC_I1, is_on_inputs);
      if (from->index < block->index && from->last->kind == PC_OP_COND_BR) {
        const pc_term *condition = pc_operand_symbol(trace, from->last, 0)->value;
        taken = pc_term_both(taken, i == 0 ? condition : pc_term_not(condition));
      }
      runs = pc_term_either(runs, taken);
    }
  }
  return runs;
}

static void trace_other_regions(pc_trace *trace, const pc_op *op, bool is_on_inputs) {
  int count = 0;
  // A block may use what a later one defines.
  PC_FOR_EACH_BLOCK (block, op) {
    pc_define_block_arguments(trace, block, is_on_inputs);
    PC_FOR_EACH_OP (inner, block)
      for (int i = 0; i < inner->results.count; i++)
        pc_define_symbol(trace, inner->results.items[i], is_on_inputs);
    count++;
  }
  const pc_term **conditions = PC_NEW(&trace->model->arena, const pc_term *, count);
  PC_FOR_EACH_BLOCK (block, op) {
    bool is_code = block->first != block->last &&
                   (op->kind == PC_OP_EXECUTE_REGION || pc_op_is(op->kind, PC_LOOP | PC_BRANCH));
    conditions[block->index] = block_condition(trace, block, conditions, is_on_inputs);
    pc_trace inner =
        pc_enter_region(trace, op, block, is_code ? "a block" : NULL, conditions[block->index]);
    pc_trace_block(&inner, block);
    pc_add_work(trace, pc_work_of(&inner));
  }
  trace->model->has_unknown_sizes |= is_on_inputs && (count > 1 || pc_op_is(op->kind, PC_LOOP));
}

void pc_trace_regions(pc_trace *trace, const pc_op *op, bool is_on_inputs) {
  switch (op->kind) {
  case PC_OP_IF:
    trace_if(trace, op);
    break;
  case PC_OP_FOR:
  case PC_OP_FORALL:
    trace_loop(trace, op, is_on_inputs);
    break;
  case PC_OP_PAD:
  case PC_OP_GENERATE:
    pc_trace_element_region(trace, op, pc_result(op));
    break;
  case PC_OP_MAP_STORE:
  case PC_OP_MAP_LOAD:
    pc_trace_element_region(trace, op, pc_operand(op, op->kind == PC_OP_MAP_LOAD));
    break;
  case PC_OP_MASK:
  case PC_OP_IN_PARALLEL:
    trace_plain_region(trace, op);
    break;
  default:
    if (pc_op_is(op->kind, PC_STRUCTURED))
      pc_trace_structured(trace, op, is_on_inputs);
    else
      trace_other_regions(trace, op, is_on_inputs);
  }
}
