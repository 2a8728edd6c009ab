// Changing one parameter of a problem, and with it what must go along.
#include "fuzz/families/problems.h"

int64_t pc_size_for_positions(const pc_problem *problem, int axis, int64_t positions) {
  return pc_window_reach(positions, problem->stride[axis], problem->window[axis],
                         problem->dilation[axis]) -
         problem->padding[axis] - problem->padding_high[axis];
}

static void put(pc_problem *problem, pc_parameter id, int axis, int64_t value) {
  for (int each = 0; each < pc_axis_count(id, problem->spatial_dims); each++)
    if (axis < 0 || each == axis)
      pc_put_parameter(problem, id, each, value);
}

// Those that followed go on doing so, and those that are now unused become plain.
static void follow(const pc_problem *before, pc_parameter edited, uint64_t implied,
                   pc_problem *problem) {
  uint64_t unused = pc_operators[problem->op]->parameters & ~pc_parameters_in_use(problem);
  PC_FOR_EACH_PARAMETER (id, (PC_FOLLOWERS & ~PC_BIT(edited)) | unused)
    for (int axis = 0; axis < pc_axis_count(id, problem->spatial_dims); axis++)
      if ((implied | unused) >> id & 1 ||
          pc_get_parameter(before, id, axis) == pc_implied_value(before, id, axis))
        pc_put_parameter(problem, id, axis, pc_implied_value(problem, id, axis));
}

bool pc_edit_problem(pc_problem *problem, const pc_clause *clause, pc_parameter id, int axis,
                     int64_t value, bool keeps_output) {
  pc_problem before = *problem;
  if (value < pc_parameters[id].least || value > pc_parameters[id].most)
    return false;
  put(problem, id, clause && clause->square >> id & 1 ? -1 : axis, value);
  follow(&before, id, clause ? PC_FOLLOWERS & ~clause->named : 0, problem);
  if (id == PC_PARAM_GROUPS || id == PC_PARAM_CHANNELS_PER_GROUP ||
      id == PC_PARAM_FILTERS_PER_GROUP) {
    problem->in_channels = problem->groups * problem->channels_per_group;
    problem->out_channels = problem->groups * problem->filters_per_group;
  }
  for (int each = 0; keeps_output && each < problem->spatial_dims; each++)
    if (pc_operators[problem->op]->slides && (axis < 0 || each == axis))
      problem->size[each] =
          pc_max(pc_size_for_positions(problem, each, problem->out_size[each]), 1);
  if (pc_problem_finish(problem, &(pc_diag){0}) != PC_OK)
    return false;
  const pc_operator_table *table = pc_operators[problem->op];
  return (!table->is_usual || table->is_usual(problem) || !table->is_usual(&before)) &&
         (!clause || pc_find_violation(clause, problem) == PC_PARAMETER_COUNT);
}
