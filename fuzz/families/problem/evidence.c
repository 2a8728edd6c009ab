#include "fuzz/families/problem/evidence.h"

#include "check/problem/text.h"

#include <stdlib.h>

// One refusal may be for the sake of another parameter that this one's value did not suit.
enum { TELLING_REFUSALS = 2, MOST_LISTED = 6 };

static bool is_oblong(const pc_problem *problem, pc_parameter id) {
  for (int axis = 1; axis < pc_axis_count(id, problem->spatial_dims); axis++)
    if (pc_get_parameter(problem, id, axis) != pc_get_parameter(problem, id, 0))
      return true;
  return false;
}

static bool has_own_value(const pc_problem *problem, pc_parameter id) {
  for (int axis = 0; axis < pc_axis_count(id, problem->spatial_dims); axis++)
    if (pc_get_parameter(problem, id, axis) != pc_implied_value(problem, id, axis))
      return PC_FOLLOWERS >> id & 1;
  return false;
}

static void note_value(struct pc_values_seen *seen, int64_t value) {
  pc_constraint *hull = &seen->accepted;
  bool is_first = !hull->choice_count;
  hull->least = is_first ? value : pc_min(hull->least, value);
  hull->most = is_first ? value : pc_max(hull->most, value);
  hull->multiple = pc_gcd(hull->multiple, labs(value));
  int place = 0;
  while (place < hull->choice_count && hull->choices[place] < value)
    place++;
  if (place < hull->choice_count && hull->choices[place] == value)
    return;
  seen->has_many |= hull->choice_count == MOST_LISTED;
  if (seen->has_many)
    return;
  memmove(hull->choices + place + 1, hull->choices + place,
          (size_t)(hull->choice_count++ - place) * sizeof value);
  hull->choices[place] = value;
}

void pc_note_accepted(pc_evidence *evidence, const pc_problem *problem) {
  PC_FOR_EACH_PARAMETER (id, pc_parameters_in_use(problem) & (PC_BIT(PC_FIRST_DERIVED) - 1)) {
    for (int axis = 0; axis < pc_axis_count(id, problem->spatial_dims); axis++)
      note_value(&evidence->of[id][axis], pc_get_parameter(problem, id, axis));
    evidence->took_oblong |= is_oblong(problem, id) ? PC_BIT(id) : 0;
    evidence->took_own |= has_own_value(problem, id) ? PC_BIT(id) : 0;
  }
}

void pc_note_refused(pc_evidence *evidence, const pc_problem *problem, pc_parameter id) {
  for (int axis = 0; axis < pc_axis_count(id, problem->spatial_dims); axis++) {
    struct pc_values_seen *seen = &evidence->of[id][axis];
    int place = seen->refusal_count++ % PC_MOST_REFUSALS;
    seen->refused[place] = pc_get_parameter(problem, id, axis);
    seen->was_oblong[place] = is_oblong(problem, id);
  }
  evidence->refused_oblong |= is_oblong(problem, id) ? PC_BIT(id) : 0;
  evidence->refused_own |= has_own_value(problem, id) ? PC_BIT(id) : 0;
}

// Adds the rule if it explains refusals that are still unexplained.
static void adopt(const struct pc_values_seen *seen, bool is_square, pc_constraint rule,
                  pc_constraint *found) {
  int explained = 0;
  for (int i = 0; i < pc_min(seen->refusal_count, PC_MOST_REFUSALS); i++)
    explained += !(is_square && seen->was_oblong[i]) && pc_satisfies(found, seen->refused[i]) &&
                 !pc_satisfies(&rule, seen->refused[i]);
  if (explained >= TELLING_REFUSALS)
    pc_intersect_constraints(found, &rule);
}

static pc_constraint constraint_for(const struct pc_values_seen *seen, pc_parameter id,
                                    bool is_square) {
  const pc_constraint *hull = &seen->accepted;
  const pc_constraint any = {pc_parameters[id].least, pc_parameters[id].most, .multiple = 1};
  pc_constraint found = any, listed = *hull;
  listed.multiple = 1;
  if (!hull->choice_count)
    return any;
  if (!seen->has_many) {
    adopt(seen, is_square, listed, &found);
  } else if (pc_is_numeric(id)) {
    adopt(seen, is_square, (pc_constraint){any.least, any.most, .multiple = hull->multiple},
          &found);
    adopt(seen, is_square, (pc_constraint){hull->least, any.most, .multiple = 1}, &found);
    adopt(seen, is_square, (pc_constraint){any.least, hull->most, .multiple = 1}, &found);
  }
  return found;
}

void pc_narrow_to_evidence(const pc_evidence *evidence, pc_clause *clause, pc_problem_text *words) {
  uint64_t implied = evidence->refused_own & ~evidence->took_own;
  clause->named &= ~implied;
  PC_FOR_EACH_PARAMETER (id, (PC_BIT(PC_FIRST_DERIVED) - 1) & ~implied) {
    pc_constraint found[PC_MAX_SPATIAL] = {0};
    bool is_single = true,
         is_square = (evidence->refused_oblong & ~evidence->took_oblong) >> id & 1;
    for (int axis = 0; axis < pc_axis_count(id, clause->spatial_dims); axis++) {
      found[axis] = constraint_for(&evidence->of[id][axis], id, is_square);
      pc_intersect_constraints(&clause->constraints[id][axis], &found[axis]);
      is_single &= found[axis].choice_count == 1;
    }
    pc_append_constraint(words, id, clause->spatial_dims, found);
    if (is_square && !is_single) {
      clause->square |= PC_BIT(id);
      pc_append_words(words, " square=%s", pc_parameters[id].name);
    }
  }
}
