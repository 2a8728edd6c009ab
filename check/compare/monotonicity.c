// Levels only ever go up, so the walk repeats until none changes. It ignores the order of ops: a
// buffer has the highest level of anything that is ever stored in it, or in a view of it.
#include "check/compare/monotonicity.h"

#include "interp/ir/structured.h"

#include <stdlib.h>

typedef struct frame {
  pc_monotonicity *levels; // By slot.
  bool is_called;
} frame;

typedef struct walk {
  const pc_program *program;
  const pc_op_set *sources;
  frame *frames; // By function.
  bool has_changed, steers_control;
} walk;

static frame *frame_of(const walk *state, const pc_function *function) {
  int index = 0;
  while (index < state->program->function_count && state->program->functions[index] != function)
    index++;
  return &state->frames[index];
}

static pc_monotonicity higher(pc_monotonicity a, pc_monotonicity b) { return a > b ? a : b; }
static bool is_memref(const pc_value *value) { return value->type->kind == PC_MEMREF; }

// An integer can follow a float only through an op that is not monotone.
static void lift(walk *state, pc_monotonicity *levels, const pc_value *value,
                 pc_monotonicity level) {
  if (level > levels[value->slot] &&
      (level == PC_NOT_MONOTONE || pc_dtype_is_float(value->type->dtype))) {
    levels[value->slot] = level;
    state->has_changed = true;
  }
}

static void lift_all(walk *state, pc_monotonicity *levels, const pc_values *values,
                     pc_monotonicity level, bool only_memrefs) {
  for (int i = 0; i < values->count; i++)
    if (!only_memrefs || is_memref(values->items[i]))
      lift(state, levels, values->items[i], level);
}

static pc_monotonicity highest(const pc_monotonicity *levels, const pc_values *values,
                               bool only_memrefs) {
  pc_monotonicity level = PC_INDEPENDENT;
  for (int i = 0; i < values->count; i++)
    if (!only_memrefs || is_memref(values->items[i]))
      level = higher(level, levels[values->items[i]->slot]);
  return level;
}

// For an op that rises with both operands.
static pc_monotonicity joined(pc_monotonicity a, pc_monotonicity b) {
  return a && b && higher(a, b) > PC_INCREASING ? PC_NOT_MONOTONE : higher(a, b);
}

// A select of the larger or smaller of the two floats that it compares, as in a ReLU.
static bool selects_extreme(const pc_op *op) {
  const pc_op *compare = pc_defined_by(pc_operand(op, 0), PC_OP_CMPF);
  if (!compare)
    return false;
  // The ordered and the unordered >, >=, < and <=.
  int predicate = compare->predicate;
  const pc_value *a = pc_operand(compare, 0), *b = pc_operand(compare, 1);
  return ((predicate >= 2 && predicate <= 5) || (predicate >= 9 && predicate <= 12)) &&
         ((pc_operand(op, 1) == a && pc_operand(op, 2) == b) ||
          (pc_operand(op, 1) == b && pc_operand(op, 2) == a));
}

// How the op's results follow its operand `group`, as that rises.
static pc_monotonicity response(const pc_op *op, int group) {
  if (group < 3 && pc_op_is(op->kind, (unsigned)PC_FALLS_0 << group))
    return PC_MONOTONE;
  if (group < 3 && pc_op_is(op->kind, (unsigned)PC_RISES_0 << group))
    return PC_INCREASING;
  return PC_NOT_MONOTONE;
}

static pc_monotonicity follow_operands(const pc_monotonicity *levels, const pc_op *op) {
  if (op->kind == PC_OP_SELECT && selects_extreme(op))
    return joined(levels[pc_operand(op, 1)->slot], levels[pc_operand(op, 2)->slot]);
  pc_monotonicity level = PC_INDEPENDENT;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
    pc_monotonicity input = highest(levels, &op->operands[group], false);
    if (!input)
      continue;
    // A reduction without factors rises with each lane, as any does with its accumulator.
    bool is_term = pc_op_is(op->kind, PC_COMBINES) &&
                   (group == op->structured->input_count || op->structured->input_count == 1);
    if (pc_op_is(op->kind, PC_MOVES))
      level = higher(level, input);
    else if (is_term && input == PC_INCREASING && op->combiner != PC_OP_MULF)
      level = joined(level, input);
    else
      level = joined(level, higher(input, response(op, group)));
  }
  return level;
}

// An output's block argument holds what the body gave at an earlier point, too.
static void follow_body(walk *state, pc_monotonicity *levels, const pc_op *op,
                        pc_monotonicity own) {
  const pc_structured *structured = op->structured;
  const pc_block *body = op->regions[0];
  for (int i = 0; i < structured->operand_count; i++) {
    const pc_value *operand = structured->operands[i], *argument = body->arguments.items[i];
    lift(state, levels, argument, levels[operand->slot]);
    int output = i - structured->input_count;
    if (output < 0)
      continue;
    lift(state, levels, argument, joined(own, levels[body->last->operands[0].items[output]->slot]));
    lift(state, levels, is_memref(operand) ? operand : op->results.items[output],
         levels[argument->slot]);
  }
}

// An op without results writes to the last tensor or memref that it names.
static const pc_value *destination_of(const pc_op *op) {
  if (op->results.count || pc_signature_of(op->kind).is_terminator)
    return NULL;
  for (int group = PC_MAX_OPERAND_GROUPS - 1; group >= 0; group--) {
    const pc_value *operand = pc_operand(op, group);
    if (operand && (is_memref(operand) || operand->type->kind == PC_TENSOR))
      return operand;
  }
  return NULL;
}

// What an op makes of a value that reaches it through a region or through memory.
static pc_monotonicity passed_through(const pc_op *op, pc_monotonicity level) {
  return level && !pc_op_is(op->kind, PC_MOVES) ? PC_NOT_MONOTONE : level;
}

// Anything that goes in may come out anywhere, and a memref that comes out may view any that went
// in. An op that does more than move elements may also write to any memref that it takes.
static void follow_op(walk *state, pc_monotonicity *levels, const pc_op *op, pc_monotonicity own) {
  pc_monotonicity level = joined(own, follow_operands(levels, op));
  level = higher(level, passed_through(op, highest(levels, &op->results, true)));
  state->steers_control |= pc_op_is(op->kind, PC_LOOP | PC_BRANCH) && level == PC_NOT_MONOTONE;
  bool shares_memory = !pc_op_is(op->kind, PC_MOVES | PC_PURE);
  for (int i = 0; i < op->results.count; i++)
    shares_memory |= is_memref(op->results.items[i]);
  PC_FOR_EACH_BLOCK (block, op) {
    level = higher(level, passed_through(op, highest(levels, &block->arguments, false)));
    if (block->last && pc_signature_of(block->last->kind).is_terminator) {
      for (int group = 0; group <= PC_MAX_SUCCESSORS; group++) {
        const pc_values *passed = &block->last->operands[group];
        level = higher(level, passed_through(op, highest(levels, passed, false)));
        lift_all(state, levels, passed, level, true);
      }
    }
    lift_all(state, levels, &block->arguments, level, false);
  }
  lift_all(state, levels, &op->results, level, false);
  for (int group = 0; shares_memory && group < PC_MAX_OPERAND_GROUPS; group++)
    lift_all(state, levels, &op->operands[group], level, true);
  const pc_value *destination = destination_of(op);
  if (destination)
    lift(state, levels, destination, level);
}

static void pass_on(walk *state, pc_monotonicity *from_levels, const pc_values *from,
                    pc_monotonicity *to_levels, const pc_values *to) {
  for (int i = 0; i < from->count; i++) {
    lift(state, to_levels, to->items[i], from_levels[from->items[i]->slot]);
    if (is_memref(from->items[i]))
      lift(state, from_levels, from->items[i], to_levels[to->items[i]->slot]);
  }
}

static void follow_block(walk *state, pc_monotonicity *levels, const pc_block *block) {
  PC_FOR_EACH_OP (op, block) {
    pc_monotonicity own = pc_op_set_has(state->sources, op) ? PC_INCREASING : PC_INDEPENDENT;
    if (op->kind == PC_OP_CALL) {
      frame *callee = frame_of(state, op->callee);
      const pc_block *body = op->callee->body;
      state->has_changed |= !callee->is_called;
      callee->is_called = true;
      pass_on(state, levels, &op->operands[0], callee->levels, &body->arguments);
      pass_on(state, callee->levels, &body->last->operands[0], levels, &op->results);
    } else if (pc_op_is(op->kind, PC_STRUCTURED)) {
      follow_body(state, levels, op, own);
    } else {
      follow_op(state, levels, op, own);
    }
    PC_FOR_EACH_BLOCK (nested, op)
      follow_block(state, levels, nested);
  }
}

pc_status pc_find_monotonicity(const pc_function *function, const pc_op_set *sources,
                               pc_monotonicity *outputs, pc_diag *diag) {
  const pc_program *program = function->program;
  size_t slots = (size_t)function->slot_count + 1;
  for (int i = 0; i < program->function_count; i++)
    slots += (size_t)program->functions[i]->slot_count;
  // The last frame is for an entry function that the program does not list.
  walk state = {program, sources,
                .frames = calloc((size_t)program->function_count + 1, sizeof(frame))};
  pc_monotonicity *all = calloc(slots, sizeof *all);
  if (!all || !state.frames) {
    free(all);
    free(state.frames);
    return PC_OUT_OF_MEMORY(diag);
  }
  state.frames[0].levels = all;
  for (int i = 0; i < program->function_count; i++)
    state.frames[i + 1].levels = state.frames[i].levels + program->functions[i]->slot_count;

  pc_monotonicity *levels = frame_of(&state, function)->levels;
  do {
    state.has_changed = false;
    follow_block(&state, levels, function->body);
    for (int i = 0; i < program->function_count; i++)
      if (state.frames[i].is_called)
        follow_block(&state, state.frames[i].levels, program->functions[i]->body);
  } while (state.has_changed);

  pc_monotonicity least = state.steers_control ? PC_NOT_MONOTONE : PC_INDEPENDENT;
  for (int i = 0; i < function->outputs.count; i++)
    outputs[i] = higher(least, levels[function->outputs.items[i]->slot]);
  free(all);
  free(state.frames);
  return PC_OK;
}
