// The walk itself: arguments, blocks and calls.
#include "check/inputs/model/trace.h"

#include "check/compare/subject.h"
#include "interp/exec/steps.h"

enum { MOST_INLINED_OPS = 50000, MOST_CALL_DEPTH = 16, STEPS_A_SHAPED_OP = 6 };

pc_symbol *pc_define_symbol(const pc_trace *trace, const pc_value *value, bool is_on_inputs) {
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

pc_trace pc_enter_region(pc_trace *outer, const pc_op *op, const pc_block *block, const char *what,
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

const pc_term *pc_work_of(const pc_trace *trace) {
  return pc_term_plus(trace->work, trace->fixed_work + 1);
}

void pc_define_block_arguments(const pc_trace *trace, const pc_block *block, bool is_on_inputs) {
  for (int i = 0; i < block->arguments.count; i++)
    pc_define_symbol(trace, block->arguments.items[i], is_on_inputs);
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
  pc_trace inner = pc_enter_region(trace, op, body, NULL, pc_number(trace, 0));
  inner.function = op->callee;
  inner.caller = trace;
  inner.frame = PC_NEW(&trace->model->arena, pc_symbol *, op->callee->slot_count + 1);
  for (int i = 0; i < body->arguments.count && inlines; i++)
    inner.frame[body->arguments.items[i]->slot] = pc_symbol_of(trace, op->operands[0].items[i]);
  if (!inlines) {
    pc_define_block_arguments(&inner, body, trace->limits->has_open_inputs);
    inner.guard = pc_unknown_of(trace->model, PC_I1, trace->limits->has_open_inputs);
    trace->model->has_unknown_sizes = true;
  }
  pc_trace_block(&inner, body);
  pc_add_work(trace, pc_work_of(&inner));
  for (int i = 0; i < op->results.count && inlines; i++)
    trace->frame[op->results.items[i]->slot] =
        pc_symbol_of(&inner, body->last->operands[0].items[i]);
}

static void trace_op(pc_trace *trace, const pc_op *op) {
  bool is_on_inputs = uses_inputs(trace, op);
  trace->limits->ops_left--;
  for (int i = 0; i < op->results.count; i++) {
    pc_symbol *result = pc_define_symbol(trace, op->results.items[i], is_on_inputs);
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
      pc_trace_regions(trace, op, is_on_inputs);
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

void pc_trace_block(pc_trace *trace, const pc_block *block) {
  PC_FOR_EACH_OP (op, block)
    trace_op(trace, op);
}

static void bind_argument(const pc_trace *trace, const pc_value *value, int number) {
  pc_argument_model *argument = &trace->model->arguments[number];
  const pc_tensor *given = &trace->model->request.given->items[number];
  const pc_type *type = value->type;
  pc_symbol *symbol = pc_define_symbol(trace, value, !given->storage || argument->offset);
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
      pc_define_symbol(&trace, arguments->items[i], true);
  }
  pc_trace_block(&trace, function->body);
  model->work = pc_term_add(model->work, pc_work_of(&trace));
}
