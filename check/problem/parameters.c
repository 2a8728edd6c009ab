#include "check/problem/parameters.h"

#include "check/problem/operator.h"
#include "interp/tensor/scalar.h"

#include <inttypes.h>
#include <string.h>

const pc_parameter_info pc_parameters[] = {
#define PARAMETER(id, field, kind, plainest, least, most)                                          \
  {#field, PC_KIND_##kind, plainest, least, most, offsetof(pc_problem, field)},
    PC_PARAMETERS(PARAMETER)
#undef PARAMETER
};

static const char *const words[][PC_DIRECTION_COUNT] = {
    [PC_KIND_FLAG] = {"false", "true"},
    [PC_KIND_DIRECTION] = {"forward", "backward_data", "backward_weights", "backward_bias"},
    [PC_KIND_MODE] = {"constant", "reflect", "replicate", "circular"}};

const char *pc_direction_name(pc_direction direction) {
  return words[PC_KIND_DIRECTION][direction];
}

static size_t size_of(pc_parameter id) {
  pc_parameter_kind kind = pc_parameters[id].kind;
  return kind == PC_KIND_FLAG                             ? sizeof(bool)
         : kind <= PC_KIND_AXES || kind == PC_KIND_LAYOUT ? sizeof(int64_t)
                                                          : sizeof(pc_dtype);
}

int64_t pc_get_parameter(const pc_problem *problem, pc_parameter id, int axis) {
  int64_t value = 0;
  memcpy(&value, (const char *)problem + pc_parameters[id].offset + (size_t)axis * sizeof value,
         size_of(id));
  return value;
}

void pc_put_parameter(pc_problem *problem, pc_parameter id, int axis, int64_t value) {
  memcpy((char *)problem + pc_parameters[id].offset + (size_t)axis * sizeof value, &value,
         size_of(id));
}

const char *pc_logical_letters(int spatial_dims) {
  return spatial_dims == 3 ? "NCDHW" : spatial_dims == 2 ? "NCHW" : "NCW";
}

static int64_t value_of_letters(const char *letters, size_t length) {
  int64_t value = 0;
  memcpy(&value, letters, length);
  return value;
}

int64_t pc_layout_value(int spatial_dims, bool has_channels_last) {
  static const char *const last[] = {"NWC", "NHWC", "NDHWC"};
  return value_of_letters(has_channels_last ? last[spatial_dims - 1]
                                            : pc_logical_letters(spatial_dims),
                          (size_t)spatial_dims + 2);
}

int64_t pc_plainest_value(pc_parameter id, int spatial_dims) {
  return pc_parameters[id].kind == PC_KIND_LAYOUT ? pc_layout_value(spatial_dims, false)
                                                  : pc_parameters[id].plainest;
}

pc_problem pc_plainest_problem(pc_operator op, int spatial_dims) {
  pc_problem problem;
  memset(&problem, 0, sizeof problem);
  problem.op = op;
  problem.spatial_dims = spatial_dims;
  for (pc_parameter id = 0; id < PC_PARAMETER_COUNT; id++)
    for (int axis = 0; axis < pc_axis_count(id, PC_MAX_SPATIAL); axis++)
      pc_put_parameter(&problem, id, axis, pc_plainest_value(id, spatial_dims));
  return problem;
}

int64_t pc_implied_value(const pc_problem *problem, pc_parameter id, int axis) {
  switch (id) {
  case PC_PARAM_OUTPUT_DTYPE:
    return pc_is_convolution(problem->op) && !pc_dtype_is_float(problem->dtype) ? PC_I32
                                                                                : problem->dtype;
  case PC_PARAM_FILTER_LAYOUT:
  case PC_PARAM_OUTPUT_LAYOUT:
    return pc_get_parameter(problem, PC_PARAM_LAYOUT, 0);
  case PC_PARAM_PADDING_HIGH:
    return problem->padding[axis];
  default:
    return pc_plainest_value(id, problem->spatial_dims);
  }
}

pc_value_text pc_format_value(pc_parameter id, int64_t value) {
  pc_value_text out = {""};
  pc_parameter_kind kind = pc_parameters[id].kind;
  if (kind == PC_KIND_LAYOUT)
    memcpy(out.text, &value, sizeof value);
  else if (pc_is_numeric(id) || value < 0 || value > pc_parameters[id].most)
    snprintf(out.text, sizeof out.text, "%" PRId64, value);
  else
    snprintf(out.text, sizeof out.text, "%s",
             kind == PC_KIND_DTYPE ? pc_dtype_name((pc_dtype)value) : words[kind][value]);
  return out;
}

pc_value_text pc_format_parameter(const pc_problem *problem, pc_parameter id) {
  pc_value_text out;
  for (int axis = 0, used = 0; axis < pc_axis_count(id, problem->spatial_dims); axis++)
    used += snprintf(out.text + used, sizeof out.text - (size_t)used, "%s%.20s", axis ? "x" : "",
                     pc_format_value(id, pc_get_parameter(problem, id, axis)).text);
  return out;
}

static bool parse_layout(int spatial_dims, pc_span text, int64_t *value) {
  bool is_last = pc_span_is(text, "channels_last");
  if (is_last || pc_span_is(text, "channels_first")) {
    *value = pc_layout_value(spatial_dims, is_last);
    return true;
  }
  if (text.length != (size_t)spatial_dims + 2)
    return false;
  *value = value_of_letters(text.start, text.length);
  for (const char *letter = pc_logical_letters(spatial_dims); *letter; letter++)
    if (!memchr(text.start, *letter, text.length))
      return false;
  return true;
}

// Decimal only, since an "x" divides axes.
static bool parse_number(pc_span text, int64_t *value) {
  size_t signs = text.length && *text.start == '-';
  *value = 0;
  if (text.length == signs || text.length > 18)
    return false;
  for (size_t i = signs; i < text.length; i++) {
    if (text.start[i] < '0' || text.start[i] > '9')
      return false;
    *value = *value * 10 + (text.start[i] - '0');
  }
  *value = signs ? -*value : *value;
  return true;
}

bool pc_parse_value(pc_parameter id, int spatial_dims, pc_span text, int64_t *value) {
  pc_parameter_kind kind = pc_parameters[id].kind;
  if (pc_is_numeric(id))
    return parse_number(text, value);
  if (kind == PC_KIND_LAYOUT)
    return parse_layout(spatial_dims, text, value);
  for (*value = 0; *value <= pc_parameters[id].most; ++*value)
    if (pc_span_is(text, pc_format_value(id, *value).text))
      return true;
  return false;
}
