// What a space holds.
#include "check/problem/space.h"

#include "check/problem/text.h"

#include <inttypes.h>

bool pc_satisfies(const pc_constraint *constraint, int64_t value) {
  bool is_chosen = !constraint->choice_count;
  for (int i = 0; i < constraint->choice_count; i++)
    is_chosen |= constraint->choices[i] == value;
  return is_chosen && value >= constraint->least && value <= constraint->most &&
         value % constraint->multiple == 0;
}

bool pc_intersect_constraints(pc_constraint *constraint, const pc_constraint *other) {
  const pc_constraint *listed = constraint->choice_count ? constraint : other;
  int count = 0;
  int64_t kept[PC_MOST_CHOICES];
  for (int i = 0; i < listed->choice_count; i++)
    if (pc_satisfies(constraint, listed->choices[i]) && pc_satisfies(other, listed->choices[i]))
      kept[count++] = listed->choices[i];
  int64_t multiple = constraint->multiple / pc_gcd(constraint->multiple, other->multiple);
  if ((listed->choice_count && !count) || multiple > INT32_MAX / other->multiple)
    return false;
  constraint->choice_count = count;
  for (int i = 0; i < count; i++)
    constraint->choices[i] = kept[i];
  multiple = constraint->multiple = multiple * other->multiple;
  constraint->least = pc_max(constraint->least, other->least);
  constraint->most = pc_min(constraint->most, other->most);
  if (multiple > 1) {
    constraint->least = pc_ceil_div(constraint->least, multiple) * multiple;
    constraint->most = pc_floor_div(constraint->most, multiple) * multiple;
  }
  return constraint->least <= constraint->most;
}

pc_parameter pc_find_violation(const pc_clause *clause, const pc_problem *problem) {
  uint64_t used = pc_parameters_in_use(problem), implied = PC_FOLLOWERS & ~clause->named;
  PC_FOR_EACH_PARAMETER (id, used) {
    for (int axis = 0; axis < pc_axis_count(id, problem->spatial_dims); axis++) {
      int64_t value = pc_get_parameter(problem, id, axis);
      if (!pc_satisfies(&clause->constraints[id][axis], value) ||
          (implied >> id & 1 && value != pc_implied_value(problem, id, axis)) ||
          (clause->square >> id & 1 && value != pc_get_parameter(problem, id, 0)))
        return id;
    }
  }
  return PC_PARAMETER_COUNT;
}

static void append_range(pc_problem_text *out, pc_parameter id, const pc_constraint *constraint) {
  bool has_least = constraint->least > pc_max(pc_parameters[id].least, constraint->multiple) ||
                   (constraint->least > pc_parameters[id].least && constraint->multiple == 1),
       has_most = constraint->most <= pc_parameters[id].most - constraint->multiple;
  for (int i = 0; i < constraint->choice_count; i++)
    pc_append_words(out, "%s%s", i ? "," : "", pc_format_value(id, constraint->choices[i]).text);
  if (!constraint->choice_count)
    pc_append_words(out, "%s%s%s", has_least ? pc_format_value(id, constraint->least).text : "",
                    has_least || has_most ? ".." : "any",
                    has_most ? pc_format_value(id, constraint->most).text : "");
}

static void append_multiple(pc_problem_text *out, pc_parameter id,
                            const pc_constraint *constraint) {
  (void)id;
  if (constraint->multiple > 1 && !constraint->choice_count)
    pc_append_words(out, "%" PRId64 "n", constraint->multiple);
  else
    pc_append_words(out, "any");
}

void pc_append_constraint(pc_problem_text *out, pc_parameter id, int spatial_dims,
                          const pc_constraint *axes) {
  static void (*const parts[])(pc_problem_text *, pc_parameter,
                               const pc_constraint *) = {append_multiple, append_range};
  for (int part = 0; part < PC_COUNT_OF(parts); part++) {
    pc_problem_text first = {""}, all = {""};
    bool are_same = true;
    parts[part](&first, id, axes);
    for (int axis = 0; axis < pc_axis_count(id, spatial_dims); axis++) {
      pc_problem_text own = {""};
      parts[part](&own, id, &axes[axis]);
      are_same &= !strcmp(own.text, first.text);
      pc_append_words(&all, "%s%s", axis ? "x" : "", own.text);
    }
    if (!are_same || strcmp(first.text, "any") != 0)
      pc_append_words(out, " %s=%s", pc_parameters[id].name, are_same ? first.text : all.text);
  }
}
