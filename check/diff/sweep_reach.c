#include "check/diff/sweep_reach.h"

#include "check/inputs/model/model.h"
#include "check/support/json.h"

#include <inttypes.h>

enum { MOST_LISTED = 100, MOST_PRINTED = 5 };

static bool is_settled(const pc_goal *goal) {
  return goal->state == PC_GOAL_REACHED || goal->state == PC_GOAL_INFEASIBLE;
}

static json_t *describe_goal(const pc_goal *goal) {
  const pc_function *function = goal->function;
  size_t offset =
      goal->op && goal->op->location != PC_NO_LOCATION ? goal->op->location : function->location;
  const pc_source *source = &function->program->source;
  pc_diag place = {0}, subject;
  if (offset <= source->length && source->text)
    pc_diag_locate(&place, source, offset);
  if (goal->op)
    pc_diag_set(&subject, "%s", pc_op_name(goal->op->kind));
  else
    pc_diag_set(&subject, "argument %d", goal->argument);
  const char *why = goal->state == PC_GOAL_TOO_LARGE ? "the inputs would be too large"
                    : goal->state == PC_GOAL_UNSEEN  ? "threads cannot be watched"
                                                     : "no inputs were found";
  return json_pack("{so si si ss ss ss sb}", "file", pc_json_text(source->name ? source->name : ""),
                   "line", place.line, "column", place.column, "op", subject.message, "goal",
                   goal->what, "reason", why, "is_code",
                   goal->kind == PC_GOAL_CODE && goal->state != PC_GOAL_UNSEEN);
}

pc_status pc_sum_up_reach(const pc_model *model, pc_reach *reach, pc_diag *diag) {
  *reach = (pc_reach){.missed = json_array()};
  for (int takes_code = 1; takes_code >= 0 && reach->missed; takes_code--) {
    PC_FOR_EACH (goal, model->goals, model->goal_count) {
      if (goal->kind == PC_GOAL_EXTRA || (goal->kind == PC_GOAL_CODE) != takes_code)
        continue;
      reach->goals++;
      reach->reached += goal->state == PC_GOAL_REACHED;
      reach->infeasible += goal->state == PC_GOAL_INFEASIBLE;
      // What lies in code that was missed goes without saying.
      if (is_settled(goal) || json_array_size(reach->missed) >= MOST_LISTED ||
          (goal->parent >= 0 && !is_settled(&model->goals[goal->parent])))
        continue;
      if (json_array_append_new(reach->missed, describe_goal(goal)) != 0)
        return PC_OUT_OF_MEMORY(diag);
    }
  }
  return reach->missed ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

// "b.mlir:3:5: scf.if: the then region (no inputs were found)"
static pc_diag format_missed(const json_t *missed) {
  pc_diag line;
  pc_diag_set(&line, "%.150s:%d:%d: %s: %s (%s)", pc_json_get_text(missed, "file"),
              (int)json_integer_value(json_object_get(missed, "line")),
              (int)json_integer_value(json_object_get(missed, "column")),
              pc_json_get_text(missed, "op"), pc_json_get_text(missed, "goal"),
              pc_json_get_text(missed, "reason"));
  return line;
}

pc_status pc_require_code_run(const pc_reach *reach, pc_diag *diag) {
  enum { MOST_NAMED = 3 };
  int count = 0;
  while (json_is_true(json_object_get(json_array_get(reach->missed, (size_t)count), "is_code")))
    count++;
  if (count == 0)
    return PC_OK;
  pc_diag_set(diag, "the results agree, but this code never ran:");
  for (int i = 0; i < pc_min(count, MOST_NAMED); i++) {
    pc_diag so_far = *diag;
    pc_diag_set(diag, "%s\n  %s", so_far.message,
                format_missed(json_array_get(reach->missed, (size_t)i)).message);
  }
  pc_diag so_far = *diag;
  return PC_FAIL(diag, PC_UNSUPPORTED,
                 "%s%s\nGive inputs that reach it with --input, or rule it out with --assume",
                 so_far.message, count > MOST_NAMED ? "\n  and more" : "");
}

void pc_print_reach(const pc_reach *reach, FILE *stream) {
  size_t missed = json_array_size(reach->missed);
  if (reach->goals == reach->infeasible)
    return;
  fprintf(stream, "reached %d of %d goals (branches, trip counts, bounds and comparisons)",
          reach->reached, reach->goals - reach->infeasible);
  if (reach->infeasible)
    fprintf(stream, "; %d more cannot happen", reach->infeasible);
  fputc('\n', stream);
  for (size_t i = 0; i < missed && i < MOST_PRINTED; i++)
    fprintf(stream, "not reached: %s\n", format_missed(json_array_get(reach->missed, i)).message);
  if (missed > MOST_PRINTED)
    fprintf(stream, "not reached: %zu more, which --json lists\n", missed - MOST_PRINTED);
}

json_t *pc_reach_json(const pc_sweep_result *result) {
  const pc_reach *reach = &result->reach;
  json_t *fields =
      json_pack("{sI si si si so}", "telling", (json_int_t)result->telling, "goals", reach->goals,
                "reached", reach->reached, "infeasible", reach->infeasible, "not_reached",
                reach->missed ? json_incref(reach->missed) : json_array());
  if (result->layouts)
    json_object_set(fields, "assume", result->layouts);
  return fields;
}

static bool add_layout(const pc_argument_model *argument, int number, const pc_tensor *input,
                       json_t *list) {
  const pc_layout *layout = pc_tensor_layout(input);
  int failures = 0;
  if (layout->buffer != number)
    failures |= json_array_append_new(
        list, json_sprintf("alias(%%arg%d, %%arg%d)", layout->buffer, number));
  if (layout->has_strides && argument->offset->depends)
    failures |= json_array_append_new(
        list, json_sprintf("offset(%%arg%d) == %" PRId64, number, layout->offset));
  for (int d = 0; d < input->view.rank && layout->has_strides; d++)
    if (argument->strides[d]->depends)
      failures |= json_array_append_new(
          list, json_sprintf("stride(%%arg%d, %d) == %" PRId64, number, d, layout->strides[d]));
  return !failures;
}

pc_status pc_describe_layouts(const pc_model *model, const pc_tensors *inputs, json_t **layouts,
                              pc_diag *diag) {
  for (int i = 0; i < inputs->count; i++) {
    if (!pc_tensor_layout(&inputs->items[i]))
      continue;
    if (!*layouts)
      *layouts = json_array();
    if (!add_layout(&model->arguments[i], i, &inputs->items[i], *layouts))
      return PC_OUT_OF_MEMORY(diag);
  }
  return PC_OK;
}
