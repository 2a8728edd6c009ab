// Each failing case on the way is evidence. Some case may fit a cause by chance, so the cause must
// fit the others too. A tiny one fits many causes, so the search ends on one that singles out its
// own.
#include "fuzz/families/problems.h"
#include "fuzz/shrink/shrinker.h"

enum { TELLING_MAGNITUDE = 31, LEAST_GROWTH = 3 };

bool pc_tells_causes(const pc_trial *trial) { return trial->explanation.causes.is_telling; }

static bool is_possible(const pc_shrinker *shrinker, const char *id) {
  return !shrinker->has_telling_case || pc_has_cause_id(&shrinker->possible_causes, id);
}

static bool is_named(const pc_trial *trial) { return trial && trial->explanation.causes.is_named; }

void pc_weigh_causes(pc_shrinker *shrinker, pc_trial *trial) {
  pc_causes *causes = &trial->explanation.causes;
  if (causes->is_telling) {
    pc_cause_ids possible = {0};
    for (int i = 0; i < causes->possible.count; i++)
      if (is_possible(shrinker, causes->possible.items[i]))
        possible.items[possible.count++] = causes->possible.items[i];
    shrinker->possible_causes = possible;
    shrinker->has_telling_case = true;
  }
  json_t *report = trial->explanation.report;
  for (int i = 0; i < causes->count; i++) {
    if (is_possible(shrinker, causes->candidates[i].id))
      continue;
    causes->is_named = false;
    json_object_set_new(report, "cause", json_null());
    json_object_set_new(json_array_get(json_object_get(report, "candidates"), (size_t)i),
                        "ruled_out", json_true());
  }
}

void pc_retire_best(pc_shrinker *shrinker, const pc_trial *next) {
  if (shrinker->wants_cause && !shrinker->smallest) {
    shrinker->smallest = shrinker->trial;
  } else if (is_named(shrinker->trial) && !is_named(next)) {
    pc_trial_free(shrinker->named);
    shrinker->named = shrinker->trial;
    shrinker->named_draft.passes = shrinker->best.passes;
    pc_spec_copy(&shrinker->named_draft.spec, &shrinker->best.spec);
  } else {
    pc_trial_free(shrinker->trial);
  }
}

bool pc_loses_cause(const pc_shrinker *shrinker, const pc_trial *draft) {
  if (!shrinker->wants_cause)
    return false;
  const char *id = pc_trial_cause(draft)->id, *wanted = pc_trial_cause(shrinker->trial)->id;
  return !id || !is_possible(shrinker, id) || (wanted && strcmp(id, wanted) != 0);
}

static bool return_to_named(pc_shrinker *shrinker) {
  if (!shrinker->named || !is_possible(shrinker, pc_trial_cause(shrinker->named)->id))
    return false;
  shrinker->smallest = shrinker->trial;
  shrinker->trial = shrinker->named;
  shrinker->named = NULL;
  shrinker->best.passes = shrinker->named_draft.passes;
  pc_spec_copy(&shrinker->best.spec, &shrinker->named_draft.spec);
  return true;
}

// By a little, which keeps a tile ragged; or to twice as much, which keeps a multiple.
static bool grow(pc_problem_spec *spec, pc_parameter id, bool doubles) {
  for (int axis = 0; axis < pc_axis_count(id, spec->problem.spatial_dims); axis++) {
    int64_t now = pc_get_parameter(&spec->problem, id, axis);
    if (!pc_edit_problem(&spec->problem, spec->clause, id, axis,
                         now + (doubles ? now : LEAST_GROWTH), false))
      return false;
  }
  return true;
}

// The case as it was drawn may be too small already, or its data too plain.
static bool grow_problem(pc_shrinker *shrinker) {
  static const pc_parameter sizes[] = {PC_PARAM_FILTERS_PER_GROUP, PC_PARAM_SIZE,
                                       PC_PARAM_CHANNELS_PER_GROUP, PC_PARAM_BATCH};
  for (int doubles = 0; doubles < 2; doubles++) {
    for (unsigned grown = (1U << PC_COUNT_OF(sizes)); grown-- > 0;) {
      pc_case_spec *spec = pc_copy_best(shrinker);
      bool is_valid = true;
      for (int i = 0; i < PC_COUNT_OF(sizes) && is_valid; i++)
        is_valid = !(grown >> i & 1) || grow(pc_problem_in(spec), sizes[i], doubles);
      spec->filler.magnitude = (int)pc_max(spec->filler.magnitude, TELLING_MAGNITUDE);
      if (is_valid && pc_try_candidate(shrinker))
        return true;
    }
  }
  return false;
}

bool pc_find_larger_form(pc_shrinker *shrinker) {
  if (is_named(shrinker->trial) || shrinker->trial->verdict.failure != PC_WRONG_VALUE)
    return false;
  shrinker->wants_cause = true;
  bool has_hope = !shrinker->has_telling_case || shrinker->possible_causes.count > 0;
  return return_to_named(shrinker) ||
         (has_hope && pc_problem_in(&shrinker->best.spec) && grow_problem(shrinker));
}
