#include "check/problem/text.h"

#include <string.h>

void pc_append_words(pc_problem_text *out, const char *format, ...) {
  size_t used = strlen(out->text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(out->text + used, sizeof out->text - used, format, arguments);
  va_end(arguments);
}

pc_value_text pc_format_operator(pc_operator op, int spatial_dims) {
  pc_value_text name;
  snprintf(name.text, sizeof name.text, "%s%dd", pc_operators[op]->name, spatial_dims);
  return name;
}

static bool is_implied(const pc_problem *problem, pc_parameter id) {
  for (int axis = 0; axis < pc_axis_count(id, problem->spatial_dims); axis++)
    if (pc_get_parameter(problem, id, axis) != pc_implied_value(problem, id, axis))
      return false;
  return true;
}

pc_problem_text pc_format_problem(const pc_problem *problem) {
  const uint64_t always = PC_PARAM(DTYPE) | PC_PARAM(BATCH) | PC_PARAM(IN_CHANNELS) |
                          PC_PARAM(OUT_CHANNELS) | PC_PARAM(SIZE) | PC_PARAM(WINDOW);
  uint64_t used = pc_parameters_in_use(problem);
  pc_problem_text out = {""};
  pc_append_words(&out, "%s", pc_format_operator(problem->op, problem->spatial_dims).text);
  for (pc_parameter id = 0; id < PC_FIRST_DERIVED; id++)
    if (used >> id & 1 && (always >> id & 1 || !is_implied(problem, id)))
      pc_append_words(&out, " %s=%s", pc_parameters[id].name,
                      pc_format_parameter(problem, id).text);
  return out;
}

static json_t *parameter_json(const pc_problem *problem, pc_parameter id) {
  int64_t values[PC_MAX_SPATIAL] = {0};
  for (int axis = 0; axis < pc_axis_count(id, problem->spatial_dims); axis++)
    values[axis] = pc_get_parameter(problem, id, axis);
  switch (pc_parameters[id].kind) {
  case PC_KIND_NUMBER:
    return json_integer(*values);
  case PC_KIND_AXES:
    return pc_json_integers(values, problem->spatial_dims);
  case PC_KIND_FLAG:
    return json_boolean(*values);
  default:
    return json_string(pc_format_value(id, *values).text);
  }
}

// Takes `value`. After a failure the object is freed and becomes null.
static void put(json_t **object, const char *name, json_t *value) {
  if (json_object_set_new(*object, name, value) != 0) {
    json_decref(*object);
    *object = NULL;
  }
}

// A gradient has its tensor's shape, so every direction has the forward one's keys.
static void put_shapes(json_t **object, const pc_problem *problem) {
  pc_problem forward = *problem;
  forward.direction = PC_FORWARD;
  pc_problem_tensors tensors = pc_operators[problem->op]->list_tensors(&forward);
  for (const pc_problem_tensor *tensor = tensors.items;
       tensor <= tensors.items + tensors.input_count; tensor++) {
    char key[40];
    snprintf(key, sizeof key, "%s_shape", tensor->name);
    put(object, key, pc_json_integers(tensor->shape, tensor->rank));
  }
}

json_t *pc_problem_object(const pc_problem *problem) {
  const pc_operator_table *table = pc_operators[problem->op];
  json_t *object = json_pack("{ss si}", "op", table->name, "spatial_dims", problem->spatial_dims);
  PC_FOR_EACH_PARAMETER (id, table->parameters)
    put(&object, pc_parameters[id].name, parameter_json(problem, id));
  put_shapes(&object, problem);
  json_t *names = json_array();
  pc_problem_tensors tensors = table->list_tensors(problem);
  for (int i = 0; i < tensors.input_count; i++)
    pc_json_append(&names, json_string(tensors.items[i].name));
  put(&object, "inputs", names);
  put(&object, "output", json_string(tensors.items[tensors.input_count].name));
  return object;
}

char *pc_problem_json(const pc_problem *problem) {
  json_t *object = pc_problem_object(problem);
  char *text = json_dumps(object, 0);
  json_decref(object);
  return text;
}
