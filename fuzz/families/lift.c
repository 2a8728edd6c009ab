// The walk over a function, and its operands and scalars.
#include "check/problem/program.h"
#include "fuzz/families/ir.h"
#include "fuzz/families/problems.h"

pc_step *pc_lift_fail(pc_lifter *lifter, const char *obstacle) {
  lifter->obstacle = lifter->obstacle ? lifter->obstacle : obstacle;
  return NULL;
}

pc_step *pc_lift_step(pc_lifter *lifter, const pc_family_table *family, int source,
                      const pc_value *value) {
  if (lifter->obstacle || lifter->spec->count == PC_MAX_STEPS)
    return pc_lift_fail(lifter, "it has more than 16 ops and operands");
  lifter->values[lifter->spec->count] = value;
  return pc_spec_append(lifter->spec, family, source);
}

int pc_lifted(const pc_lifter *lifter, const pc_value *value) {
  int index = lifter->spec->count - 1;
  while (index >= 0 && lifter->values[index] != value)
    index--;
  return index;
}

const pc_view *pc_lift_argument(const pc_lifter *lifter, const pc_value *value) {
  const pc_values *arguments = &lifter->function->body->arguments;
  for (int i = 0; i < arguments->count; i++)
    if (arguments->items[i] == value)
      return &lifter->inputs->items[i].view;
  return NULL;
}

static pc_form lift_scalar(pc_lifter *lifter, const pc_value *value, uint64_t *bits) {
  const pc_view *argument = pc_lift_argument(lifter, value);
  *bits = argument ? pc_load_bits(argument->data, pc_dtype_size(argument->dtype), 0) : 0;
  if (!argument && !pc_match_constant(value, bits))
    pc_lift_fail(lifter, "an index or a pad value is neither a constant nor an argument");
  return argument ? PC_ARGUMENT : PC_CONSTANT_OP;
}

void pc_lift_padding(pc_lifter *lifter, const pc_value *value, pc_step *step) {
  step->padding.form =
      lift_scalar(lifter, value, &step->padding.bits) == PC_ARGUMENT ? PC_ARGUMENT : PC_STATIC;
}

static void append_index(pc_lifter *lifter, pc_numbers *numbers, pc_index index) {
  uint64_t bits = (uint64_t)index.constant;
  pc_form form = index.value ? lift_scalar(lifter, index.value, &bits) : PC_STATIC;
  pc_numbers_append(numbers, pc_clamp((int64_t)bits, -PC_INDEX_LIMIT, PC_INDEX_LIMIT), form);
}

pc_numbers pc_lift_values(pc_lifter *lifter, const pc_values *values) {
  pc_numbers numbers = {0};
  for (int i = 0; i < values->count; i++)
    append_index(lifter, &numbers, pc_dynamic_index(values->items[i]));
  return numbers;
}

pc_numbers pc_lift_list(pc_lifter *lifter, const pc_op *op, int group, const char *name) {
  pc_indices indices = pc_op_indices(op, group, name);
  pc_numbers numbers = {0};
  for (int i = 0; i < indices.count; i++)
    append_index(lifter, &numbers, indices.items[i]);
  return numbers;
}

pc_numbers pc_lift_ints(const pc_op *op, int list) {
  return pc_numbers_of(pc_op_list(op, list)->ints, pc_op_list(op, list)->count);
}

pc_numbers pc_lift_shape(pc_lifter *lifter, const pc_value *value) {
  const pc_view *argument = pc_lift_argument(lifter, value);
  const pc_op *empty = pc_defined_by(value, PC_OP_EMPTY);
  int lifted = pc_lifted(lifter, value);
  pc_numbers shape = {0};
  for (int d = 0, used = 0; d < value->type->rank; d++) {
    if (value->type->shape[d] != PC_DYNAMIC)
      pc_numbers_append(&shape, value->type->shape[d], PC_STATIC);
    else if (empty)
      append_index(lifter, &shape, pc_dynamic_index(empty->operands[0].items[used++]));
    else
      pc_numbers_append(&shape,
                        argument      ? argument->shape[d]
                        : lifted >= 0 ? lifter->spec->steps[lifted].shape.at[d]
                                      : -1,
                        PC_ARGUMENT);
    if (shape.at[d] < 0)
      pc_lift_fail(lifter, "an operand of dynamic shape comes from an op of another kind");
  }
  return shape;
}

int pc_lift_operand(pc_lifter *lifter, const pc_value *value) {
  int index = pc_lifted(lifter, value);
  if (index != PC_NO_STEP)
    return index;
  const pc_op *fill = pc_defined_by(value, PC_OP_FILL);
  pc_numbers shape = pc_lift_shape(lifter, fill ? pc_operand(fill, 1) : value);
  pc_step *step = pc_lift_step(lifter, NULL, PC_NO_STEP, value);
  if (!step)
    return PC_NO_STEP;
  step->dtype = value->type->dtype;
  step->shape = shape;
  step->is_zeros = fill != NULL;
  step->is_memref = value->type->kind == PC_MEMREF;
  if (fill && pc_lift_argument(lifter, pc_operand(fill, 0)))
    step->padding.form = PC_ARGUMENT;
  return lifter->spec->count - 1;
}

static void lift_op(pc_lifter *lifter, const pc_op *op) {
  for (pc_family family = 0; family < PC_FAMILY_COUNT; family++)
    if (pc_families[family]->owns(op) && pc_families[family]->lift(lifter, op))
      return;
  // What the terminator or an op that is left out takes becomes a result.
  for (int i = 0; i < lifter->spec->count; i++)
    lifter->spec->steps[i].is_result |=
        lifter->spec->steps[i].family && pc_count_uses(op, lifter->values[i]);
}

pc_status pc_spec_lift(const pc_function *function, const pc_tensors *inputs, pc_case_spec *spec,
                       pc_diag *diag) {
  pc_problem problem;
  if (pc_find_problem(function, &problem)) {
    pc_set_problem(spec, &problem, NULL);
    return PC_OK;
  }
  memset(spec, 0, offsetof(pc_case_spec, steps));
  pc_lifter lifter = {function, inputs, spec, {0}, NULL};
  PC_FOR_EACH_OP (op, function->body)
    if (!lifter.obstacle)
      lift_op(&lifter, op);
  if (spec->count == 0)
    pc_lift_fail(&lifter, "it has no pad, im2col, transfer or convolution outside a loop");
  if (!lifter.obstacle && !pc_infer_shapes(spec))
    pc_lift_fail(&lifter, "its shapes do not follow from its ops");
  return lifter.obstacle ? PC_FAIL(diag, PC_UNSUPPORTED, "@%s cannot be reduced: %s",
                                   function->name, lifter.obstacle)
                         : PC_OK;
}
