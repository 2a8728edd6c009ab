// Reading the factors of a convolution's terms, as its mutations have it.
#include "check/compare/tolerance.h"
#include "fuzz/families/problem/explain/conv.h"

#include <math.h>

// The factors of terms that share a step: they lie along one dim, from a position.
typedef struct run {
  int64_t position[PC_MAX_RANK];
  int dim;
  int64_t step, count;
} run;

int64_t pc_order_extent(const pc_conv_problem_node *conv, pc_term_order order) {
  int axis = (int)order - PC_BY_STEP_IN_DIM;
  return order == PC_BY_OUTER                     ? conv->outer_count
         : order == PC_BY_STEP                    ? conv->step_count
         : order > PC_BY_STEP                     ? pc_term_count(conv)
         : axis < conv->base.problem.spatial_dims ? conv->steps[axis]
                                                  : 1;
}

int64_t pc_term_number(const pc_conv_problem_node *conv, pc_term_order order, int64_t outer,
                       int64_t step) {
  switch (order) {
  case PC_BY_OUTER:
    return outer;
  case PC_BY_STEP:
    return step;
  case PC_OUTER_FASTEST:
    return step * conv->outer_count + outer;
  case PC_STEP_FASTEST:
    return outer * conv->step_count + step;
  default: {
    int64_t steps[PC_MAX_SPATIAL] = {0};
    pc_position_at(step, conv->steps, conv->base.problem.spatial_dims, steps);
    return steps[order - PC_BY_STEP_IN_DIM];
  }
  }
}

bool pc_conv_coordinate(const pc_conv_problem_node *conv, int dim, int64_t position, int64_t step,
                        int64_t *coordinate) {
  const pc_window *window = &conv->base.node.windows[dim];
  int64_t tap = conv->gives == PC_GIVES_FILTER ? position : step;
  int64_t reach = (conv->flipped >> dim & 1 ? window->taps - 1 - tap : tap) * *window->dilation -
                  conv->base.low[dim];
  if (conv->gives != PC_GIVES_WIDE) {
    *coordinate = (conv->gives == PC_GIVES_FILTER ? step : position) * *window->stride + reach;
    return true;
  }
  *coordinate =
      *window->stride == 1 ? position - reach : pc_floor_div(position - reach, *window->stride);
  return conv->keeps_remainders || *coordinate * *window->stride == position - reach;
}

double pc_cut_to_bits(double value, int bits, pc_cut cut) {
  uint64_t all = (pc_double_bits){value}.bits, unit = (uint64_t)1 << (53 - bits);
  if (!isfinite(value))
    return value;
  if (cut != PC_TOWARD_ZERO)
    all += unit / 2 - (cut == PC_TIES_TO_EVEN && !(all & unit));
  return (pc_double_bits){.bits = all & -unit}.value;
}

static void load_elements(const pc_view *view, int64_t offset, int64_t step, int64_t count,
                          double *values) {
  size_t size = pc_dtype_size(view->dtype);
  if (view->dtype == PC_F32)
    for (int64_t i = 0; i < count; i++)
      values[i] = ((const float *)view->data)[offset + i * step];
  else if (view->dtype == PC_BF16)
    for (int64_t i = 0; i < count; i++)
      values[i] =
          (pc_float_bits){.bits = (uint32_t)((const uint16_t *)view->data)[offset + i * step] << 16}
              .value;
  else
    for (int64_t i = 0; i < count; i++)
      values[i] = pc_number_of(view->dtype, pc_load_bits(view->data, size, offset + i * step));
}

static void fill(double *values, int64_t count, double value) {
  for (int64_t i = 0; i < count; i++)
    values[i] = value;
}

// By address, so a mutated sum may run on into other elements. False if it leaves the tensor.
static bool load_run(const pc_conv_factor *factor, const run *at, double *values) {
  const pc_view *view = &factor->view;
  int64_t offset = pc_view_offset(view, at->position), step = at->step * view->strides[at->dim];
  int64_t room = pc_view_count(view) - offset, count = at->count;
  if ((count - 1) * step >= room)
    count = room > 0 ? pc_ceil_div(room, step) : 0;
  load_elements(view, offset, step, count, values);
  for (int64_t i = 0; factor->is_unsigned && i < count; i++)
    values[i] += values[i] < 0 ? 256 : 0;
  for (int64_t i = 0; factor->zero_point != 0 && i < count; i++)
    values[i] -= factor->zero_point;
  for (int64_t i = 0; factor->kept_bits && i < count; i++)
    values[i] = pc_cut_to_bits(values[i], factor->kept_bits, factor->cut);
  for (int64_t i = 0; factor->smallest != 0 && i < count; i++)
    values[i] = fabs(values[i]) < factor->smallest ? 0 : values[i];
  fill(values + count, at->count - count, 0);
  return count == at->count;
}

// With a bounds check that is mutated, each element goes its own way.
static bool load_one_by_one(const pc_conv_problem_node *conv, const run *at, bool is_padding,
                            double *values) {
  const pc_conv_factor *factor = &conv->factors[PC_ROW_FACTOR];
  bool is_known = true;
  for (int64_t i = 0; i < at->count; i++) {
    pc_trace_step step;
    memcpy(step.next.position, at->position, sizeof at->position);
    step.next.position[at->dim] += i * at->step;
    pc_enter_source(&conv->base.node, true, &step);
    run one = {.count = 1};
    memcpy(one.position, step.next.position, sizeof one.position);
    values[i] = conv->pad_value - factor->zero_point;
    if (step.region == PC_REGION_DATA)
      load_run(factor, &one, &values[i]);
    values[i] *= is_padding && conv->multiplies_padding ? 0 : 1;
    is_known &= step.region != PC_REGION_STRAY;
  }
  return is_known;
}

// Puts the run on channel `index` of the group.
static void enter_group(const pc_conv_problem_node *conv, int64_t group, int64_t index, run *at) {
  const int64_t starts[] = {[PC_AFTER_OTHER_GROUPS] = group * conv->channels_per_group,
                            [PC_BY_COLUMNS] = group * conv->columns_per_group,
                            [PC_INTERLEAVED] = group};
  int64_t step = conv->group_start == PC_INTERLEAVED ? conv->base.problem.groups : 1;
  at->position[1] = starts[conv->group_start] + index * step;
  at->step = at->dim == 1 ? step : 1;
}

static bool gather_row(const pc_conv_problem_node *conv, const int64_t *position, int64_t group,
                       int64_t outer, const int64_t *steps, run *at, double *values) {
  const pc_node *node = &conv->base.node;
  const pc_conv_factor *factor = &conv->factors[PC_ROW_FACTOR];
  at->dim = conv->column_dim;
  at->position[0] = conv->column_dim ? position[0] : outer;
  enter_group(conv, group, conv->column_dim ? outer : position[1], at);
  bool is_made = true, is_padding = false;
  for (int d = 2; d < node->type.rank; d++) {
    is_made &= pc_conv_coordinate(conv, d, position[d], steps[d - 2], &at->position[d]) &&
               position[d] < node->type.shape[d] - conv->unreached[d];
    is_padding |= (uint64_t)at->position[d] >= (uint64_t)factor->view.shape[d];
  }
  if (is_made && (node->narrowed || (is_padding && node->clamped | node->unchecked)))
    return load_one_by_one(conv, at, is_padding, values);
  if (is_made && !is_padding)
    return load_run(factor, at, values);
  fill(values, at->count, is_made ? conv->pad_value - factor->zero_point : 0);
  return true;
}

static bool gather_column(const pc_conv_problem_node *conv, int64_t column, int64_t outer,
                          const int64_t *steps, run *at, double *values) {
  int64_t per_group = conv->columns_per_group;
  at->dim = conv->gives == PC_GIVES_NARROW;
  at->position[at->dim] = outer;
  at->position[!at->dim] = column;
  if (conv->gives == PC_GIVES_WIDE) {
    at->position[0] += column / per_group * conv->channels_per_group;
    at->position[1] %= per_group;
  }
  memcpy(at->position + 2, steps, PC_MAX_SPATIAL * sizeof *steps);
  return load_run(&conv->factors[PC_COLUMN_FACTOR], at, values);
}

// A term that is left out has two zeros, since either factor may be infinite.
static void weigh(const pc_conv_problem_node *conv, int factor, int64_t outer, int64_t step,
                  int64_t count, double *values) {
  const pc_term_span *range = &conv->weighted;
  int64_t first = pc_term_number(conv, range->order, outer, step);
  int64_t gap = pc_term_number(conv, range->order, outer + 1, step) - first;
  for (int64_t i = 0; i < count; i++) {
    int64_t number = range->period ? (first + i * gap) % range->period : first + i * gap;
    if (number >= range->begin && number < range->end)
      values[i] = conv->weight == 0         ? 0
                  : factor == PC_ROW_FACTOR ? values[i]
                                            : conv->weight * values[i];
  }
}

bool pc_gather_factors(const pc_conv_problem_node *conv, int factor, const int64_t *position,
                       int64_t first, int64_t count, double *values) {
  int64_t column = position[conv->column_dim], group = column / conv->columns_per_group;
  column = pc_mistaken_index(&conv->column_mistake, column,
                             conv->base.node.type.shape[conv->column_dim]);
  if (factor == PC_ROW_FACTOR ? conv->gives == PC_GIVES_BIAS : column < 0) {
    fill(values, count, factor == PC_ROW_FACTOR);
    return factor == PC_ROW_FACTOR;
  }
  int rank = conv->base.problem.spatial_dims;
  int64_t outer = first % conv->outer_count, step = first / conv->outer_count;
  int64_t steps[PC_MAX_SPATIAL] = {0};
  pc_position_at(step, conv->steps, rank, steps);
  bool is_known = true;
  for (run at = {.step = 1}; count > 0; count -= at.count, values += at.count) {
    at.count = pc_min(count, conv->outer_count - outer);
    if (conv->splits_steps_wrongly && factor == PC_ROW_FACTOR) {
      steps[0] = step / conv->steps[0];
      steps[1] = step % conv->steps[0];
    }
    is_known &= factor == PC_ROW_FACTOR
                    ? gather_row(conv, position, group, outer, steps, &at, values)
                    : gather_column(conv, column, outer, steps, &at, values);
    if (conv->weighted.end)
      weigh(conv, factor, outer, step, at.count, values);
    outer = 0;
    step++;
    pc_next_position(steps, conv->steps, rank);
  }
  return is_known;
}
