// Finishing a problem, and its tensors.
#include "check/problem/operator.h"
#include "interp/tensor/view.h"

#include <inttypes.h>

const pc_operator_table *const pc_operators[] = {
    [PC_CONV] = &pc_conv_operator,         [PC_CONV_TRANSPOSE] = &pc_conv_transpose_operator,
    [PC_MAX_POOL] = &pc_max_pool_operator, [PC_AVG_POOL] = &pc_avg_pool_operator,
    [PC_COL2IM] = &pc_col2im_operator,     [PC_PAD] = &pc_pad_operator,
};

uint64_t pc_parameters_in_use(const pc_problem *problem) {
  const pc_operator_table *table = pc_operators[problem->op];
  return table->parameters & ~(table->unused ? table->unused(problem) : 0);
}

static pc_status check_value(const pc_problem *problem, pc_parameter id, int axis, pc_diag *diag) {
  const pc_parameter_info *info = &pc_parameters[id];
  int64_t value = pc_get_parameter(problem, id, axis), same;
  if (info->kind == PC_KIND_LAYOUT) {
    pc_value_text letters = pc_format_value(id, value);
    if (!pc_parse_value(id, problem->spatial_dims, (pc_span){letters.text, strlen(letters.text)},
                        &same) ||
        same != value)
      return PC_FAIL(diag, PC_INVALID, "%s needs the letters %s in some order, not '%s'",
                     info->name, pc_logical_letters(problem->spatial_dims), letters.text);
  } else if (value < info->least || value > info->most) {
    return PC_FAIL(diag, PC_INVALID, "%s must be from %" PRId64 " to %" PRId64 ", not %" PRId64,
                   info->name, info->least, info->most, value);
  }
  return PC_OK;
}

// A zero stands for a parameter that was left out.
static pc_status check_parameter(pc_problem *problem, pc_parameter id, bool is_used,
                                 pc_diag *diag) {
  for (int axis = 0; axis < pc_axis_count(id, PC_MAX_SPATIAL); axis++) {
    int64_t value = pc_get_parameter(problem, id, axis),
            implied = pc_implied_value(problem, id, axis);
    if (axis >= problem->spatial_dims)
      pc_put_parameter(problem, id, axis, pc_parameters[id].plainest);
    else if (is_used)
      PC_TRY(check_value(problem, id, axis, diag));
    else if (!value || value == pc_plainest_value(id, problem->spatial_dims) || value == implied ||
             id == PC_PARAM_OUT_CHANNELS || PC_FOLLOWERS >> id & 1)
      pc_put_parameter(problem, id, axis, implied);
    else
      return PC_FAIL(diag, PC_INVALID, "%s=%s means nothing for this %s", pc_parameters[id].name,
                     pc_format_parameter(problem, id).text, pc_operators[problem->op]->name);
  }
  return PC_OK;
}

static bool multiply(int64_t first, const int64_t *rest, int64_t *product) {
  return pc_checked_product((int64_t[]){first, rest[0], rest[1], rest[2]}, 4, product);
}

static pc_status derive(pc_problem *problem, pc_diag *diag) {
  const pc_operator_table *table = pc_operators[problem->op];
  if (!(table->parameters & PC_PARAM(OUT_CHANNELS)))
    problem->out_channels = problem->in_channels;
  if (problem->in_channels % problem->groups || problem->out_channels % problem->groups)
    return PC_FAIL(diag, PC_INVALID,
                   "%" PRId64 " groups must divide both the %" PRId64
                   " input channels and the %" PRId64 " output channels",
                   problem->groups, problem->in_channels, problem->out_channels);
  problem->channels_per_group = problem->in_channels / problem->groups;
  problem->filters_per_group = problem->out_channels / problem->groups;
  for (int axis = 0; axis < PC_MAX_SPATIAL; axis++)
    problem->out_size[axis] = 1;
  PC_TRY(table->infer(problem, diag));
  for (int axis = 0; axis < problem->spatial_dims; axis++)
    if (problem->out_size[axis] < 1 || problem->out_size[axis] > INT32_MAX)
      return PC_FAIL(diag, PC_INVALID,
                     "the output would be %s in %c: the image has %" PRId64
                     ", the %s spans %" PRId64 " and the padding is %" PRId64,
                     problem->out_size[axis] < 1 ? "empty" : "too large",
                     pc_axis_letter(problem, axis), problem->size[axis],
                     pc_is_convolution(problem->op) ? "filter" : "window",
                     pc_window_span(problem, axis), problem->padding[axis]);
  bool fits = multiply(problem->batch, problem->out_size, &problem->positions) &&
              multiply(problem->channels_per_group, problem->window, &problem->depth);
  pc_problem_tensors tensors = fits ? table->list_tensors(problem) : (pc_problem_tensors){0};
  for (int i = 0; fits && i <= tensors.input_count; i++)
    fits = pc_checked_product(tensors.items[i].shape, tensors.items[i].rank, &(int64_t){0});
  return fits ? PC_OK : PC_FAIL(diag, PC_LIMIT, "a tensor would have 2^62 elements or more");
}

pc_status pc_problem_finish(pc_problem *problem, pc_diag *diag) {
  if ((unsigned)problem->op >= PC_OPERATOR_COUNT)
    return PC_FAIL(diag, PC_INVALID, "%d is not an operator", (int)problem->op);
  if (problem->spatial_dims < 1 || problem->spatial_dims > PC_MAX_SPATIAL)
    return PC_FAIL(diag, PC_INVALID, "spatial_dims must be 1, 2 or 3, not %d",
                   problem->spatial_dims);
  uint64_t used = pc_parameters_in_use(problem);
  for (pc_parameter id = 0; id < PC_FIRST_DERIVED; id++)
    PC_TRY(check_parameter(problem, id, used >> id & 1, diag));
  if (!(pc_operators[problem->op]->dtypes >> problem->dtype & 1))
    return PC_FAIL(diag, PC_UNSUPPORTED, "padcheck has no %s of %s",
                   pc_operators[problem->op]->name, pc_dtype_name(problem->dtype));
  return derive(problem, diag);
}

pc_problem_tensor pc_spatial_tensor(const pc_problem *problem, const char *name, pc_dtype dtype,
                                    const char *layout, int64_t first, int64_t second,
                                    const int64_t *extents) {
  return (pc_problem_tensor){name,
                             layout,
                             dtype,
                             2 + problem->spatial_dims,
                             {first, second, extents[0], extents[1], extents[2]}};
}

pc_problem_tensors pc_list_image_and_output(const pc_problem *problem) {
  return (pc_problem_tensors){
      1,
      {pc_spatial_tensor(problem, "image", problem->dtype, problem->layout, problem->batch,
                         problem->in_channels, problem->size),
       pc_spatial_tensor(problem, "output", problem->dtype, problem->layout, problem->batch,
                         problem->in_channels, problem->out_size)}};
}

void pc_memory_order(const pc_problem_tensor *tensor, int *order) {
  const char *letters = pc_logical_letters(tensor->rank - 2);
  for (int d = 0; d < tensor->rank; d++)
    order[d] = tensor->layout ? (int)(strchr(letters, tensor->layout[d]) - letters) : d;
}

pc_view pc_in_memory_order(const pc_problem_tensor *tensor, const pc_view *view) {
  int order[PC_MAX_RANK] = {0};
  pc_memory_order(tensor, order);
  return pc_view_permuted(view, order);
}

pc_view pc_in_logical_order(const pc_problem_tensor *tensor, const pc_view *view) {
  int order[PC_MAX_RANK] = {0}, inverse[PC_MAX_RANK] = {0};
  pc_memory_order(tensor, order);
  for (int d = 0; d < tensor->rank; d++)
    inverse[order[d]] = d;
  return pc_view_permuted(view, inverse);
}

static pc_view dense_view_of(const pc_problem_tensor *tensor) {
  pc_view view = {NULL, tensor->dtype, tensor->rank, {0}, {0}};
  memcpy(view.shape, tensor->shape, (size_t)tensor->rank * sizeof *view.shape);
  view = pc_in_memory_order(tensor, &view);
  pc_view_set_dense_strides(&view);
  return pc_in_logical_order(tensor, &view);
}

pc_problem_desc pc_describe_problem(const pc_problem *problem) {
  pc_problem_tensors tensors = pc_operators[problem->op]->list_tensors(problem);
  pc_problem_desc desc = {*problem, tensors.input_count,
                          .output = dense_view_of(&tensors.items[tensors.input_count])};
  for (int i = 0; i < tensors.input_count; i++)
    desc.inputs[i] = dense_view_of(&tensors.items[i]);
  return desc;
}

const char *pc_operand_name(const pc_problem *problem, int index) {
  pc_problem_tensors tensors = pc_operators[problem->op]->list_tensors(problem);
  return index >= 0 && index <= tensors.input_count ? tensors.items[index].name : NULL;
}
