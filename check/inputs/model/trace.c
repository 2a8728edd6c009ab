// The walk itself: blocks, loops, branches, structured ops and calls.
#include "check/inputs/model/trace.h"

#include "check/compare/subject.h"
#include "interp/exec/steps.h"
#include "interp/ir/structured.h"

enum {
  MOST_INLINED_OPS = 50000,
  MOST_CALL_DEPTH = 16,
  STEPS_A_SHAPED_OP = 6,
  PRODUCTS_A_STEP = 32, // Fewer than in a large contraction, since small ones are slower.
  CARRIED = 3,          // The operand group of iter_args and of shared_outs.
};

static void walk(pc_trace *trace, const pc_block *block);

// Gives the value a symbol that says no more than its type.
static pc_symbol *define(const pc_trace *trace, const pc_value *value, bool is_on_inputs) {
  pc_model *model = trace->model;
  const pc_type *type = value->type;
  pc_symbol *symbol = trace->frame[value->slot] = PC_NEW(&model->arena, pc_symbol, 1);
  symbol->is_on_inputs = is_on_inputs;
  if (type->kind == PC_SCALAR && !pc_dtype_is_float(type->dtype))
    symbol->value = pc_unknown_of(model, type->dtype, is_on_inputs);
  for (int d = 0; d < type->rank; d++)
    symbol->shape[d] = type->shape[d] == PC_DYNAMIC
                           ? pc_term_unknown(&model->terms, 0, PC_INDEX_LIMIT, is_on_inputs)
                           : pc_number(trace, type->shape[d]);
  return symbol;
}

static bool uses_inputs(const pc_trace *trace, const pc_op *op) {
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
    for (int i = 0; i < op->operands[group].count; i++) {
      const pc_value *operand = op->operands[group].items[i];
      const pc_symbol *symbol = pc_symbol_of(trace, operand);
      // Anything may have been stored in a buffer.
      if (symbol && (symbol->value ? symbol->value->depends & PC_ON_INPUTS : symbol->is_on_inputs))
        return true;
      if (operand->type->kind == PC_MEMREF && trace->limits->has_open_inputs)
        return true;
    }
  }
  PC_FOR_EACH_BLOCK (block, op)
    PC_FOR_EACH_OP (inner, block)
      if (uses_inputs(trace, inner))
        return true;
  return false;
}

// A trace for a region that runs where `condition` holds. With `what`, that it runs is a goal.
static pc_trace enter(pc_trace *outer, const pc_op *op, const pc_block *block, const char *what,
                      const pc_term *condition) {
  pc_trace inner = *outer;
  inner.guard = pc_term_both(outer->guard, condition);
  inner.work = pc_number(outer, 0);
  inner.fixed_work = 0;
  int goal = what && !pc_always_holds(condition)
                 ? pc_aim_at(outer, op, PC_GOAL_CODE, what, condition)
                 : -1;
  if (goal >= 0) {
    outer->model->goals[goal].block = block;
    inner.goal = goal;
  }
  return inner;
}

static const pc_term *work_of(const pc_trace *trace) {
  return pc_term_plus(trace->work, trace->fixed_work + 1);
}

static void define_arguments(const pc_trace *trace, const pc_block *block, bool is_on_inputs) {
  for (int i = 0; i < block->arguments.count; i++)
    define(trace, block->arguments.items[i], is_on_inputs);
}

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
    pc_trace inner = enter(trace, op, block,
                           is_empty ? NULL
                           : r      ? "the else region"
                                    : "the then region",
                           taken);
    walk(&inner, block);
    work[r] = work_of(&inner);
  }
  pc_add_work(trace, condition->depends & (PC_ON_RANGE | PC_ON_UNKNOWN)
                         ? pc_term_max(work[0], work[1])
                         : pc_term_select(condition, work[0], work[1]));
  for (int i = 0; i < op->results.count; i++) {
    pc_symbol *result = pc_symbol_of(trace, op->results.items[i]);
    const pc_symbol *a = pc_symbol_of(trace, op->regions[0]->last->operands[0].items[i]);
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
  int rank = body->arguments.count - op->results.count;
  const pc_term *bounds[3][2 * PC_MAX_RANK] = {0}, *trips[2 * PC_MAX_RANK] = {0};
  const pc_term *runs = pc_number(trace, 0), *within = runs;
  for (int i = 0; i < 3; i++) {
    if (op->kind == PC_OP_FORALL)
      pc_mixed_terms(trace, op, i, bounds[i]);
    else
      bounds[i][0] = pc_position_term(trace, pc_operand(op, i));
    if (op->flags & PC_FLAG_UNSIGNED_CMP)
      bounds[i][0] = pc_unsigned_term(pc_operand_type(op, i)->dtype, bounds[i][0]);
  }
  define_arguments(trace, body, is_on_inputs);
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
  pc_trace inner = enter(trace, op, body, "the body", runs);
  inner.guard = pc_term_both(inner.guard, within);
  walk(&inner, body);
  pc_add_work(trace, pc_term_mul(pc_product_term(trace, trips, rank), work_of(&inner)));
  for (int i = 0; i < op->results.count && op->kind == PC_OP_FOR; i++)
    for (int d = 0; d < op->results.items[i]->type->rank; d++)
      trace->model->is_approximate |=
          pc_symbol_of(trace, body->last->operands[0].items[i])->shape[d] !=
          pc_symbol_of(trace, op->results.items[i])->shape[d];
}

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

static void trace_structured(pc_trace *trace, const pc_op *op, bool is_on_inputs) {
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
  pc_trace inner = enter(trace, op, NULL, "the body", runs);
  inner.point = point;
  define_arguments(trace, body, is_on_inputs);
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
  walk(&inner, body);
  pc_add_work(trace, pc_term_mul(points, pc_term_plus(work_of(&inner), loops->operand_count)));
}

// A region that runs for each position in a shape, with that position as its arguments.
static void trace_element_region(pc_trace *trace, const pc_op *op, const pc_value *domain) {
  const pc_block *body = op->regions[0];
  const pc_symbol *symbol = pc_symbol_of(trace, domain);
  const pc_term *position[PC_MAX_RANK] = {0}, *inside = pc_number(trace, 0),
                *low[PC_MAX_RANK] = {0};
  int rank = domain->type->rank;
  pc_any_position(trace, symbol, rank, position);
  for (int d = 0; d < rank; d++)
    define(trace, body->arguments.items[d], false)->value = position[d];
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
  pc_trace inner = enter(trace, op, body, NULL, runs);
  walk(&inner, body);
  pc_note_move(trace, runs);
  if (body->first != body->last)
    pc_add_work(trace, pc_term_mul(pc_product_term(trace, symbol->shape, rank), work_of(&inner)));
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

// A region that runs once and yields the op's results.
static void trace_plain_region(pc_trace *trace, const pc_op *op) {
  const pc_block *body = op->regions[0];
  trace->mask = op->kind == PC_OP_MASK ? pc_operand(op, 0) : NULL;
  walk(trace, body);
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
    define_arguments(trace, block, is_on_inputs);
    PC_FOR_EACH_OP (inner, block)
      for (int i = 0; i < inner->results.count; i++)
        define(trace, inner->results.items[i], is_on_inputs);
    count++;
  }
  const pc_term **conditions = PC_NEW(&trace->model->arena, const pc_term *, count);
  PC_FOR_EACH_BLOCK (block, op) {
    bool is_code = block->first != block->last &&
                   (op->kind == PC_OP_EXECUTE_REGION || pc_op_is(op->kind, PC_LOOP | PC_BRANCH));
    conditions[block->index] = block_condition(trace, block, conditions, is_on_inputs);
    pc_trace inner = enter(trace, op, block, is_code ? "a block" : NULL, conditions[block->index]);
    walk(&inner, block);
    pc_add_work(trace, work_of(&inner));
  }
  trace->model->has_unknown_sizes |= is_on_inputs && (count > 1 || pc_op_is(op->kind, PC_LOOP));
}

// A callee that cannot be inlined is walked once, for whatever arguments it may get.
static bool needs_summary(pc_trace *trace, const pc_function *callee) {
  pc_trace_limits *limits = trace->limits;
  for (int i = 0; i < limits->summary_count; i++)
    if (limits->summaries[i] == callee)
      return false;
  PC_APPEND(&trace->model->arena, limits->summaries, limits->summary_count, callee);
  return true;
}

static void trace_call(pc_trace *trace, const pc_op *op) {
  const pc_block *body = op->callee->body;
  bool inlines = trace->limits->ops_left > 0;
  int depth = 0;
  for (const pc_trace *caller = trace; caller; caller = caller->caller)
    inlines &= caller->function != op->callee && ++depth < MOST_CALL_DEPTH;
  if (!inlines && !needs_summary(trace, op->callee))
    return;
  pc_trace inner = enter(trace, op, body, NULL, pc_number(trace, 0));
  inner.function = op->callee;
  inner.caller = trace;
  inner.frame = PC_NEW(&trace->model->arena, pc_symbol *, op->callee->slot_count + 1);
  for (int i = 0; i < body->arguments.count && inlines; i++)
    inner.frame[body->arguments.items[i]->slot] = pc_symbol_of(trace, op->operands[0].items[i]);
  if (!inlines) {
    define_arguments(&inner, body, trace->limits->has_open_inputs);
    inner.guard = pc_unknown_of(trace->model, PC_I1, trace->limits->has_open_inputs);
    trace->model->has_unknown_sizes = true;
  }
  walk(&inner, body);
  pc_add_work(trace, work_of(&inner));
  for (int i = 0; i < op->results.count && inlines; i++)
    trace->frame[op->results.items[i]->slot] =
        pc_symbol_of(&inner, body->last->operands[0].items[i]);
}

static void trace_regions(pc_trace *trace, const pc_op *op, bool is_on_inputs) {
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
    trace_element_region(trace, op, pc_result(op));
    break;
  case PC_OP_MAP_STORE:
  case PC_OP_MAP_LOAD:
    trace_element_region(trace, op, pc_operand(op, op->kind == PC_OP_MAP_LOAD));
    break;
  case PC_OP_MASK:
  case PC_OP_IN_PARALLEL:
    trace_plain_region(trace, op);
    break;
  default:
    if (pc_op_is(op->kind, PC_STRUCTURED))
      trace_structured(trace, op, is_on_inputs);
    else
      trace_other_regions(trace, op, is_on_inputs);
  }
}

static void trace_op(pc_trace *trace, const pc_op *op) {
  bool is_on_inputs = uses_inputs(trace, op);
  trace->limits->ops_left--;
  for (int i = 0; i < op->results.count; i++) {
    pc_symbol *result = define(trace, op->results.items[i], is_on_inputs);
    result->op = op->results.count == 1 ? op : NULL;
    result->frame = trace->frame;
  }
  if (op->kind == PC_OP_LINALG_INDEX && trace->point)
    pc_symbol_of(trace, pc_result(op))->value = trace->point[op->loop];
  if (op->kind == PC_OP_CALL) {
    trace_call(trace, op);
  } else if (!pc_trace_index_op(trace, op)) {
    pc_trace_shapes(trace, op);
    pc_trace_elements(trace, op);
    pc_trace_accesses(trace, op);
    pc_trace_buffers(trace, op);
    if (op->regions[0])
      trace_regions(trace, op, is_on_inputs);
  }
  trace->fixed_work++;
  const pc_value *measure = op->measure ? op->measure : op->results.count ? pc_result(op) : NULL;
  if (!measure || measure->type->kind == PC_SCALAR)
    return;
  trace->fixed_work += STEPS_A_SHAPED_OP;
  if (op->measure || op->kind == PC_OP_FORALL || pc_op_is(op->kind, PC_ALLOCATES))
    pc_add_work(trace, pc_term_floordiv(pc_product_term(trace, pc_symbol_of(trace, measure)->shape,
                                                        measure->type->rank),
                                        pc_number(trace, PC_ELEMENTS_A_STEP)));
}

static void walk(pc_trace *trace, const pc_block *block) {
  PC_FOR_EACH_OP (op, block)
    trace_op(trace, op);
}

static void bind_argument(const pc_trace *trace, const pc_value *value, int number) {
  pc_argument_model *argument = &trace->model->arguments[number];
  const pc_tensor *given = &trace->model->request.given->items[number];
  const pc_type *type = value->type;
  pc_symbol *symbol = define(trace, value, !given->storage || argument->offset);
  if (type->kind == PC_SCALAR && argument->value && type->dtype == given->view.dtype)
    symbol->value = argument->value;
  if (type->kind == PC_MEMREF && value->binding)
    symbol->buffer_size = pc_product_term(trace, argument->shape, given->view.rank);
  if (type->kind == PC_SCALAR || type->rank != given->view.rank)
    return;
  symbol->argument = argument;
  memcpy((void *)symbol->shape, (const void *)argument->shape, sizeof symbol->shape);
  if (type->kind != PC_MEMREF || value->binding)
    return;
  symbol->buffer = argument;
  symbol->offset = !type->has_layout            ? pc_number(trace, 0)
                   : type->offset != PC_DYNAMIC ? pc_number(trace, type->offset)
                                                : argument->offset;
  const pc_term *last = symbol->offset;
  for (int d = 0; d < type->rank && last; d++) {
    symbol->strides[d] = !type->has_layout
                             ? pc_product_term(trace, symbol->shape + d + 1, type->rank - d - 1)
                         : type->strides[d] != PC_DYNAMIC ? pc_number(trace, type->strides[d])
                                                          : argument->strides[d];
    last =
        symbol->strides[d]
            ? pc_term_add(last, pc_term_mul(pc_term_plus(symbol->shape[d], -1), symbol->strides[d]))
            : NULL;
  }
  symbol->offset = last ? symbol->offset : NULL;
  symbol->buffer_size = last ? pc_term_plus(last, 1) : NULL;
}

static unsigned written_dtypes(const pc_program *program) {
  unsigned dtypes = 0;
  for (int i = 0; i < program->function_count; i++) {
    if (program->functions[i]->refusal)
      continue;
    PC_WALK (op, program->functions[i]->body) {
      bool may_write = pc_op_is(op->kind, PC_WRITES) ||
                       (!op->callee && !pc_op_is(op->kind, PC_PURE | PC_ANY_EFFECT));
      for (int group = op->structured ? 1 : 0; group < PC_MAX_OPERAND_GROUPS && may_write; group++)
        for (int k = 0; k < op->operands[group].count; k++)
          if (op->operands[group].items[k]->type->kind == PC_MEMREF)
            dtypes |= 1U << op->operands[group].items[k]->type->dtype;
    }
  }
  return dtypes;
}

void pc_trace_function(pc_model *model, const pc_function *function, bool is_subject) {
  const pc_term *zero = pc_term_constant(&model->terms, 0);
  pc_trace_limits limits = {MOST_INLINED_OPS, .written_dtypes = written_dtypes(function->program),
                            .has_open_inputs = model->choice_count > 0};
  for (int i = 0; i < model->request.given->count; i++)
    limits.has_open_inputs |= !model->request.given->items[i].storage;
  pc_trace trace = {model,
                    function,
                    PC_NEW(&model->arena, pc_symbol *, function->slot_count + 1),
                    is_subject,
                    zero,
                    -1,
                    zero,
                    .limits = &limits};
  const pc_values *arguments = &function->body->arguments;
  for (int i = 0; i < arguments->count; i++) {
    int number = is_subject ? pc_counterpart(model->request.reference, function, i) : i;
    if (number >= 0)
      bind_argument(&trace, arguments->items[i], number);
    else
      define(&trace, arguments->items[i], true);
  }
  walk(&trace, function->body);
  model->work = pc_term_add(model->work, work_of(&trace));
}
