// The choices that each argument leaves open, and the goals that go with its type alone.
#include "check/compare/subject.h"
#include "check/inputs/model/trace.h"

#define LARGEST_EXTENT ((int64_t)1 << 48)

static int64_t largest_of(pc_dtype dtype) {
  return dtype == PC_I1 ? 1 : (int64_t)(pc_truncate(dtype, UINT64_MAX) / 2);
}

const pc_term *pc_integer_choice(pc_model *model, pc_choice_kind kind, int argument, int index) {
  pc_dtype dtype = model->request.given->items[argument].view.dtype;
  return pc_model_choice(model, (pc_choice){kind, argument, index,
                                            dtype == PC_I1 ? 0 : -largest_of(dtype) - 1,
                                            .high = largest_of(dtype)});
}

// The argument's type in the reference, or in the subject. Null if it has none there.
static const pc_type *type_in(const pc_model *model, int argument, bool is_subject) {
  const pc_function *reference = model->request.reference, *other = model->request.other;
  if (!is_subject)
    return reference->body->arguments.items[argument]->type;
  int counterpart = other ? pc_counterpart(other, reference, argument) : -1;
  return counterpart < 0 ? NULL : other->body->arguments.items[counterpart]->type;
}

// What the two types say of the layout together. False if that leaves it fixed.
static bool join_layouts(const pc_model *model, int argument, pc_type *joined) {
  bool has_layout = false;
  for (int side = 0; side < 2; side++) {
    const pc_type *type = type_in(model, argument, side);
    if (!type || !type->has_layout || type->rank != type_in(model, argument, false)->rank)
      continue;
    if (!has_layout)
      *joined = *type;
    has_layout = true;
    joined->offset = pc_max(joined->offset, type->offset);
    for (int d = 0; d < type->rank; d++)
      joined->strides[d] = pc_max(joined->strides[d], type->strides[d]);
  }
  return has_layout && !model->request.reference->body->arguments.items[argument]->binding;
}

static void require_distinct_elements(pc_model *model, const pc_argument_model *argument,
                                      int rank) {
  const pc_term *const *shape = argument->shape, *const *strides = argument->strides;
  for (int i = 0; i < rank; i++) {
    if (strides[i]->depends)
      pc_add_requirement(model, PC_ASSUMED, NULL, pc_term_plus(strides[i], -1));
    for (int j = i + 1; j < rank; j++) {
      const pc_term *apart =
          pc_term_either(pc_term_sub(strides[i], pc_term_mul(strides[j], shape[j])),
                         pc_term_sub(strides[j], pc_term_mul(strides[i], shape[i])));
      if (apart->depends)
        pc_add_requirement(model, PC_ASSUMED, pc_term_plus(pc_term_min(shape[i], shape[j]), -2),
                           apart);
    }
  }
}

static void model_layout(pc_model *model, int number) {
  pc_argument_model *argument = &model->arguments[number];
  pc_type type;
  if (!join_layouts(model, number, &type))
    return;
  int64_t room = model->request.varies_layouts ? LARGEST_EXTENT : 0;
  const pc_term *one = pc_term_constant(&model->terms, 1), *dense = one;
  const pc_term *span = argument->offset =
      type.offset == PC_DYNAMIC
          ? pc_model_choice(model, (pc_choice){PC_CHOICE_OFFSET, number, .high = room})
          : pc_term_constant(&model->terms, type.offset);
  for (int d = type.rank - 1; d >= 0; d--) {
    if (type.strides[d] != PC_DYNAMIC)
      dense = argument->strides[d] = pc_term_constant(&model->terms, type.strides[d]);
    else
      argument->strides[d] = pc_term_add(
          dense,
          pc_model_choice(model, (pc_choice){PC_CHOICE_STRIDE, number, d, -room, .high = room}));
    span =
        pc_term_add(span, pc_term_mul(argument->strides[d], pc_term_plus(argument->shape[d], -1)));
    dense = pc_term_mul(dense, pc_term_max(argument->shape[d], one));
  }
  if (room || !pc_count_dynamic(type.strides, type.rank))
    require_distinct_elements(model, argument, type.rank);
  model->work =
      pc_term_add(model->work, pc_term_floordiv(pc_term_max(span, one), pc_term_plus(one, 7)));
}

static void model_integers(pc_model *model, int number) {
  const pc_tensor *given = &model->request.given->items[number];
  pc_argument_model *argument = &model->arguments[number];
  pc_dtype dtype = given->view.dtype;
  if (type_in(model, number, false)->kind == PC_SCALAR) {
    if (!given->storage)
      argument->value =
          pc_value_of_number(dtype, pc_integer_choice(model, PC_CHOICE_SCALAR, number, 0));
    else if (!pc_tensor_may_be_undefined(given))
      argument->value = pc_constant_of(model, dtype, pc_tensor_get(given, 0).bits);
  } else if (!given->storage) {
    argument->lowest = pc_integer_choice(model, PC_CHOICE_LOWEST, number, 0);
    for (int c = 0; c < argument->column_count; c++) {
      const pc_term *highest = pc_integer_choice(model, PC_CHOICE_HIGHEST, number, c);
      pc_add_requirement(model, PC_ASSUMED, NULL, pc_term_sub(highest, argument->lowest));
      argument->column_highest[c] = highest;
      argument->highest = c > 0 ? pc_term_max(argument->highest, highest) : highest;
    }
  }
}

void pc_model_arguments(pc_model *model) {
  const pc_given_inputs *given = model->request.given;
  model->work = pc_term_constant(&model->terms, 0);
  for (int i = 0; i < given->count; i++) {
    const pc_view *view = &given->items[i].view;
    const pc_value *value = model->request.reference->body->arguments.items[i];
    const pc_type *other = type_in(model, i, true);
    pc_argument_model *argument = &model->arguments[i];
    *argument = (pc_argument_model){
        .column_count = argument->is_read_by_column ? (int)view->shape[view->rank - 1] : 1,
        .is_read_anywhere = argument->is_read_anywhere,
        .alias_of = i,
        .may_alias = model->request.varies_layouts && value->type->kind == PC_MEMREF &&
                     !value->binding && !value->is_noalias && (!other || other->kind == PC_MEMREF)};
    const pc_term *count = pc_term_constant(&model->terms, 1);
    for (int d = 0; d < view->rank; d++) {
      argument->shape[d] =
          view->shape[d] == PC_DYNAMIC
              ? pc_model_choice(model, (pc_choice){PC_CHOICE_EXTENT, i, d, .high = LARGEST_EXTENT})
              : pc_term_constant(&model->terms, view->shape[d]);
      count = pc_term_mul(count, argument->shape[d]);
    }
    model->work =
        pc_term_add(model->work, pc_term_floordiv(count, pc_term_constant(&model->terms, 4)));
    if (!pc_dtype_is_float(view->dtype))
      model_integers(model, i);
    model_layout(model, i);
  }
}

static void aim(pc_model *model, int argument, pc_goal_kind kind, const char *what,
                const pc_term *condition) {
  if (!pc_always_holds(condition))
    pc_add_goal(model,
                (pc_goal){kind, model->request.reference, NULL, what, condition, .parent = -1,
                          .focus = condition->variables, .argument = argument});
}

// Compilers take it that arithmetic on positions does not overflow, so a position stays well inside
// its type. A 64-bit one still passes 2^31 and 2^32.
static void aim_at_edges(pc_model *model, const pc_choice *choice, const pc_term *value) {
  int bits = pc_dtype_bits(model->request.given->items[choice->argument].view.dtype);
  int top = !choice->is_position ? bits - 1 : bits == 64 ? 32 : bits - 2;
  aim(model, choice->argument, PC_GOAL_SIDE, "a negative value", pc_term_not(value));
  aim(model, choice->argument, PC_GOAL_EXTRA, "zero", pc_term_is(value, 0));
  aim(model, choice->argument, PC_GOAL_EXTRA, "one", pc_term_is(value, 1));
  for (int power = 7; power <= top; power += power % 8 == 7 ? 1 : power - 1) {
    pc_wide edge = (pc_wide)1 << power;
    aim(model, choice->argument, PC_GOAL_EXTRA, "an edge", pc_term_is(value, edge + 1));
    aim(model, choice->argument, PC_GOAL_EXTRA, "an edge", pc_term_is(value, -edge - 1));
  }
  if (top > 0) {
    aim(model, choice->argument, PC_GOAL_EXTRA, "an edge",
        pc_term_is(value, ((pc_wide)1 << top) - 1));
    aim(model, choice->argument, PC_GOAL_EXTRA, "an edge", pc_term_is(value, -((pc_wide)1 << top)));
  }
}

static void aim_at_choice(pc_model *model, const pc_choice *choice) {
  const pc_term *value = pc_model_choice(model, *choice);
  const pc_argument_model *argument = &model->arguments[choice->argument];
  int number = choice->argument;
  switch (choice->kind) {
  case PC_CHOICE_EXTENT:
    aim(model, number, PC_GOAL_SEVERAL, PC_SIZE_ABOVE_ONE, pc_term_plus(value, -2));
    aim(model, number, PC_GOAL_SIDE, "a size of 1", pc_term_is(value, 1));
    aim(model, number, PC_GOAL_SIDE, "a size of 0", pc_term_is(value, 0));
    break;
  case PC_CHOICE_SCALAR:
    aim_at_edges(model, choice, value);
    break;
  case PC_CHOICE_OFFSET:
    // Each argument gets another.
    aim(model, number, PC_GOAL_SEVERAL, "an offset above 0", pc_term_plus(value, -1 - number));
    break;
  case PC_CHOICE_STRIDE:
    aim(model, number, PC_GOAL_SEVERAL, "a stride with gaps", pc_term_plus(value, -1));
    aim(model, number, PC_GOAL_EXTRA, "a stride of 1",
        pc_term_both(pc_term_is(argument->strides[choice->index], 1),
                     pc_term_plus(argument->shape[choice->index], -2)));
    break;
  default:
    if (argument->holds_positions)
      aim(model, number, PC_GOAL_EXTRA, "a negative element", pc_term_not(value));
  }
}

void pc_add_argument_goals(pc_model *model) {
  for (int i = 0; i < model->choice_count; i++) {
    const pc_choice *choice = &model->choices[i];
    model->arguments[choice->argument].holds_positions |=
        pc_is_about_elements(choice) && choice->is_position;
  }
  for (int i = 0; i < model->choice_count; i++)
    aim_at_choice(model, &model->choices[i]);
}
