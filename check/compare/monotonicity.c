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
  const pc_op *const *sources;
  int source_count;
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

// An integer can follow a float only through an op that tangles it.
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

// For an op that rises or falls with `a`, so long as `b` stands still.
static pc_monotonicity turned(pc_monotonicity a, pc_monotonicity b) {
  return b ? PC_NOT_MONOTONE : a ? higher(a, PC_MONOTONE) : PC_INDEPENDENT;
}

// A select of the larger or smaller of the two floats that it compares, as in a ReLU.
static bool selects_extreme(const pc_op *op) {
  const pc_op *compare = pc_defined_by(pc_operand(op, 0), PC_OP_CMPF);
  if (!compare)
    return false;
  // The ordered and the unordered >, >=, < and <=.
  uint64_t predicate = pc_op_attr(compare, "predicate")->bits;
  const pc_value *a = pc_operand(compare, 0), *b = pc_operand(compare, 1);
  return ((predicate >= 2 && predicate <= 5) || (predicate >= 9 && predicate <= 12)) &&
         ((pc_operand(op, 1) == a && pc_operand(op, 2) == b) ||
          (pc_operand(op, 1) == b && pc_operand(op, 2) == a));
}

// False for an op that only moves its operands or keeps their order, as truncf does.
static bool follow_arithmetic(const pc_monotonicity *levels, const pc_op *op,
                              pc_monotonicity *level) {
  pc_monotonicity a = highest(levels, &op->operands[0], false),
                  b = highest(levels, &op->operands[1], false),
                  c = highest(levels, &op->operands[2], false);
  switch (op->kind) {
  case PC_OP_ADDF:
  case PC_OP_MAXIMUMF:
  case PC_OP_MINIMUMF:
  case PC_OP_MAXNUMF:
  case PC_OP_MINNUMF:
    *level = joined(a, b);
    return true;
  case PC_OP_SUBF:
    *level = b ? turned(b, a) : a;
    return true;
  case PC_OP_MULF:
    *level = a ? turned(a, b) : turned(b, a);
    return true;
  case PC_OP_DIVF:
  case PC_OP_NEGF:
    *level = turned(a, b);
    return true;
  case PC_OP_SELECT:
    *level = joined(b, c);
    return selects_extreme(op);
  case PC_OP_CMPF:
  case PC_OP_FPTOSI:
  case PC_OP_FPTOUI:
  case PC_OP_BITCAST:
    *level = a || b ? PC_NOT_MONOTONE : PC_INDEPENDENT;
    return true;
  case PC_OP_FMA:
    *level = a || b ? PC_NOT_MONOTONE : c;
    return true;
  case PC_OP_CONTRACT:
  case PC_OP_OUTER_PRODUCT:
  case PC_OP_MULTI_REDUCTION:
  case PC_OP_REDUCTION: {
    bool has_factors = op->structured->input_count == 2;
    pc_monotonicity start = has_factors ? c : b;
    bool multiplies = pc_combining_op(pc_op_attr(op, "kind"), PC_F32) == PC_OP_MULF;
    *level = a || (has_factors && b) || start > (multiplies ? PC_INDEPENDENT : PC_INCREASING)
                 ? PC_NOT_MONOTONE
                 : start;
    return true;
  }
  default:
    return false;
  }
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
    lift(state, levels, argument, higher(own, levels[body->last->operands[0].items[output]->slot]));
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

// Anything that goes in may come out anywhere, and a memref that comes out may view any that went
// in.
static void follow_movement(walk *state, pc_monotonicity *levels, const pc_op *op,
                            pc_monotonicity own) {
  pc_monotonicity level = higher(own, highest(levels, &op->results, true));
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    level = higher(level, highest(levels, &op->operands[group], false));
  state->steers_control |= (op->kind == PC_OP_FOR || op->kind == PC_OP_IF ||
                            op->kind == PC_OP_FORALL || op->kind == PC_OP_MASK) &&
                           level == PC_NOT_MONOTONE;
  bool gives_view = false;
  for (int i = 0; i < op->results.count; i++)
    gives_view |= is_memref(op->results.items[i]);
  for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++) {
    const pc_block *block = op->regions[r];
    level = higher(level, highest(levels, &block->arguments, false));
    if (block->last && pc_signature_of(block->last->kind).is_terminator) {
      level = higher(level, highest(levels, &block->last->operands[0], false));
      lift_all(state, levels, &block->last->operands[0], level, true);
    }
    lift_all(state, levels, &block->arguments, level, false);
  }
  lift_all(state, levels, &op->results, level, false);
  for (int group = 0; gives_view && group < PC_MAX_OPERAND_GROUPS; group++)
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
    pc_monotonicity level, own = PC_INDEPENDENT;
    for (int i = 0; i < state->source_count; i++)
      own = state->sources[i] == op ? PC_INCREASING : own;
    if (op->kind == PC_OP_CALL) {
      frame *callee = frame_of(state, op->callee);
      const pc_block *body = op->callee->body;
      state->has_changed |= !callee->is_called;
      callee->is_called = true;
      pass_on(state, levels, &op->operands[0], callee->levels, &body->arguments);
      pass_on(state, callee->levels, &body->last->operands[0], levels, &op->results);
    } else if (follow_arithmetic(levels, op, &level)) {
      lift(state, levels, pc_result(op), higher(own, level));
    } else if (op->structured) {
      follow_body(state, levels, op, own);
    } else {
      follow_movement(state, levels, op, own);
    }
    for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++)
      follow_block(state, levels, op->regions[r]);
  }
}

pc_status pc_find_monotonicity(const pc_function *function, const pc_op *const *sources,
                               int source_count, pc_monotonicity *outputs, pc_diag *diag) {
  const pc_program *program = function->program;
  size_t slots = (size_t)function->slot_count + 1;
  for (int i = 0; i < program->function_count; i++)
    slots += (size_t)program->functions[i]->slot_count;
  // The last frame is for an entry function that the program does not list.
  walk state = {program, sources, source_count,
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

  const pc_values *returned = &function->body->last->operands[0],
                  *arguments = &function->body->arguments;
  pc_monotonicity least = state.steers_control ? PC_NOT_MONOTONE : PC_INDEPENDENT;
  for (int i = 0; i < returned->count; i++)
    *outputs++ = higher(least, levels[returned->items[i]->slot]);
  for (int i = 0; i < arguments->count; i++)
    if (is_memref(arguments->items[i]))
      *outputs++ = higher(least, levels[arguments->items[i]->slot]);
  free(all);
  free(state.frames);
  return PC_OK;
}
