#include "check/inputs/search/make_inputs.h"

#include <stdlib.h>

static int64_t value_of(const pc_attempt *attempt, const pc_term *term) {
  return (int64_t)pc_evaluate(attempt->solver, term);
}

bool pc_chooses_elements(const pc_attempt *attempt, int argument) {
  const pc_model *model = attempt->solver->model;
  bool is_aimed_at = false;
  for (int i = 0; attempt->aim && i < attempt->aim->condition.choice_count; i++) {
    const pc_choice *choice = &model->choices[attempt->aim->condition.choices[i]];
    is_aimed_at |= choice->argument == argument && pc_is_about_elements(choice);
  }
  return model->arguments[argument].lowest &&
         (is_aimed_at || model->arguments[argument].holds_positions);
}

static int compare_integers(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

// Attempts take turns at random values, distinct ones, mostly the two ends, and ascending ones.
static pc_status fill_column(const pc_attempt *attempt, const pc_argument_model *argument,
                             int column, pc_random *random, const pc_view *view, pc_diag *diag) {
  enum { RANDOM, DISTINCT, ENDS, ASCENDING, TURNS };
  int64_t low = value_of(attempt, argument->lowest),
          high = pc_max(low, value_of(attempt, argument->column_highest[column]));
  int64_t count = pc_view_count(view) / argument->column_count, turn = attempt->number % TURNS;
  int64_t *values = malloc((size_t)(count + 1) * sizeof *values);
  if (!values)
    return PC_OUT_OF_MEMORY(diag);
  pc_wide span = (pc_wide)high - low + 1;
  turn = argument->prefers_distinct && span >= count ? DISTINCT : turn;
  for (int64_t i = 0; i < count; i++) {
    pc_wide step = turn == DISTINCT && count > 1 ? i * (span - 1) / (count - 1)
                                                 : (pc_wide)pc_random_bits(random) % span;
    values[i] = (int64_t)(low + step);
    if (turn == ENDS && pc_chance(random, 60))
      values[i] = pc_chance(random, 50) ? low : high;
  }
  if (count > 0 && turn != ENDS) {
    values[attempt->number / TURNS % 2 ? count - 1 : 0] = low;
    values[attempt->number / TURNS % 2 ? 0 : count - 1] = high;
    if (turn == DISTINCT && count > 1) {
      values[0] = low;
      values[count - 1] = high;
    }
  }
  if (turn == ASCENDING)
    qsort(values, (size_t)count, sizeof *values, compare_integers);
  for (int64_t i = count - 1; i >= 0; i--) {
    int64_t other = turn == ASCENDING ? i : pc_between(random, 0, i);
    pc_store_bits(view->data, pc_dtype_size(view->dtype), i * argument->column_count + column,
                  pc_truncate(view->dtype, (uint64_t)values[other]));
    values[other] = values[i];
  }
  free(values);
  return PC_OK;
}

static pc_status choose_elements(const pc_attempt *attempt, int number, pc_random *random,
                                 const pc_view *view, pc_diag *diag) {
  const pc_model *model = attempt->solver->model;
  const pc_argument_model *argument = &model->arguments[number];
  if (argument->is_read_anywhere) {
    for (int column = 0; column < argument->column_count; column++)
      PC_TRY(fill_column(attempt, argument, column, random, view, diag));
    return PC_OK;
  }
  for (int i = 0; i < model->choice_count; i++) {
    const pc_choice *choice = &model->choices[i];
    int same = i;
    while (model->choices[same].same_as != same)
      same = model->choices[same].same_as;
    if (choice->kind == PC_CHOICE_ELEMENT && choice->argument == number &&
        choice->index < pc_view_count(view))
      pc_store_bits(view->data, pc_dtype_size(view->dtype), choice->index,
                    pc_truncate(view->dtype, (uint64_t)attempt->solver->point[same]));
  }
  return PC_OK;
}

static uint64_t near_constant(const pc_model *model, pc_random *random, pc_dtype dtype) {
  uint64_t bits = pc_float_encode(dtype, model->compared[pc_below(random, model->compared_count)]);
  if (bits != 0 && pc_chance(random, 50))
    bits += pc_chance(random, 50) ? 1 : UINT64_MAX;
  return pc_truncate(dtype, bits);
}

// Ramps and peaks are small integers too. A ramp runs along each row, and from row to row.
static void plant(const pc_attempt *attempt, pc_random *random, const pc_view *view) {
  enum { RAMP_HEIGHT = 24, ROW_HEIGHT = 8, PEAK_HEIGHT = 64 };
  const pc_model *model = attempt->solver->model;
  pc_planting planting = attempt->planting;
  int64_t count = pc_view_count(view), row = view->rank > 0 ? view->shape[view->rank - 1] : 1;
  size_t size = pc_dtype_size(view->dtype);
  for (int64_t i = 0; i < count && (planting != PC_PLANT_CONSTANTS || model->compared_count); i++) {
    if (!pc_dtype_is_float(view->dtype)) {
      // An index that a comparison leaves as it was must keep all of its bits.
      if (planting == PC_PLANT_PEAKS)
        pc_store_bits(view->data, size, i, pc_truncate(view->dtype, pc_random_bits(random)));
    } else if (planting == PC_PLANT_CONSTANTS) {
      if (count == 1 || pc_chance(random, 50))
        pc_store_bits(view->data, size, i, near_constant(model, random, view->dtype));
    } else if (planting != PC_PLANT_PEAKS) {
      int64_t height = (i % row + 1) * RAMP_HEIGHT / row + i / row * row * ROW_HEIGHT / count -
                       pc_between(random, 0, 1) - RAMP_HEIGHT / 2;
      pc_store_bits(view->data, size, i,
                    pc_scalar_from_int(view->dtype, planting == PC_PLANT_RAMP ? height : -height));
    } else if (pc_between(random, 0, pc_max(row / 2, 2)) == 0) {
      int64_t height = pc_between(random, PEAK_HEIGHT / 2, PEAK_HEIGHT) * 2;
      pc_store_bits(view->data, size, i,
                    pc_scalar_from_int(view->dtype, pc_chance(random, 60) ? height : -height));
    }
  }
}

static pc_status set_layout(const pc_attempt *attempt, int number, pc_tensor *input,
                            pc_diag *diag) {
  const pc_model *model = attempt->solver->model;
  const pc_argument_model *argument = &model->arguments[number];
  pc_layout layout = {.buffer =
                          number == attempt->aliased[1] ? attempt->aliased[0] : argument->alias_of};
  bool is_shared =
      layout.buffer != number || (number == attempt->aliased[0] && number != attempt->aliased[1]);
  for (int i = number + 1; i < model->request.given->count; i++)
    is_shared |= model->arguments[i].alias_of == number;
  if (!model->request.varies_layouts || (!argument->offset && !is_shared))
    return PC_OK;
  layout.has_strides = argument->offset;
  layout.offset = argument->offset ? value_of(attempt, argument->offset) : 0;
  for (int d = 0; d < input->view.rank && argument->offset; d++)
    layout.strides[d] = value_of(attempt, argument->strides[d]);
  if (model->request.given->items[number].storage) {
    pc_tensor_release(input);
    PC_TRY(pc_tensor_clone(&model->request.given->items[number], input, diag));
  }
  return pc_tensor_set_layout(input, &layout, diag);
}

static pc_status fill_input(const pc_attempt *attempt, int number, pc_filler *filler,
                            const pc_tensor *input, pc_diag *diag) {
  const pc_model *model = attempt->solver->model;
  const pc_term *value = model->arguments[number].value;
  pc_dtype dtype = input->view.dtype;
  if (value) {
    uint64_t bits = (uint64_t)value_of(attempt, value) + (dtype == PC_I1);
    return pc_tensor_set(input, 0, (pc_scalar){.bits = pc_truncate(dtype, bits)}, diag);
  }
  filler->argument = number;
  pc_fill(filler, &input->view);
  pc_random random =
      pc_random_for(filler->random.state + (uint64_t)number, (uint64_t)attempt->number);
  if (attempt->planting != PC_PLANT_NOTHING)
    plant(attempt, &random, &input->view);
  return pc_chooses_elements(attempt, number)
             ? choose_elements(attempt, number, &random, &input->view, diag)
             : PC_OK;
}

pc_status pc_make_inputs(const pc_attempt *attempt, pc_filler *filler, pc_tensors *inputs,
                         pc_diag *diag) {
  const pc_model *model = attempt->solver->model;
  const pc_given_inputs *given = model->request.given;
  *inputs = (pc_tensors){0};
  PC_TRY(pc_tensors_grow(inputs, given->count, diag));
  for (int i = 0; i < given->count; i++) {
    pc_view like = given->items[i].view;
    for (int d = 0; d < like.rank; d++)
      like.shape[d] = value_of(attempt, model->arguments[i].shape[d]);
    if (given->items[i].storage)
      inputs->items[i] = pc_tensor_share(&given->items[i]);
    else
      PC_TRY(pc_tensor_create_like(&like, &inputs->items[i], diag));
  }
  // Only now, so that inputs which do not fit in memory together are refused at once.
  for (int i = 0; i < given->count; i++) {
    if (!given->items[i].storage)
      PC_TRY(fill_input(attempt, i, filler, &inputs->items[i], diag));
    PC_TRY(set_layout(attempt, i, &inputs->items[i], diag));
  }
  return PC_OK;
}
