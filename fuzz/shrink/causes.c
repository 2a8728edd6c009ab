// Each failing case on the way is evidence. A tiny one fits many causes, so the one that a larger
// case singled out is kept; but some case may fit a cause by chance, so it must fit the others too.
#include "fuzz/shrink/shrinker.h"

// With fewer wrong elements, a report may list no candidate because too many fit.
enum { TELLING_MISMATCHES = 4 };

static json_t *cause_of(const pc_trial *trial) {
  json_t *cause = json_object_get(trial->explanation.report, "cause");
  return json_is_object(cause) ? cause : trial->larger_cause;
}

static bool is_possible(const pc_shrinker *shrinker, const json_t *cause) {
  return cause && (!shrinker->possible_causes ||
                   json_object_get(shrinker->possible_causes, pc_json_get_text(cause, "id")));
}

void pc_weigh_causes(pc_shrinker *shrinker, pc_trial *trial) {
  json_t *report = trial->explanation.report, *candidates = json_object_get(report, "candidates");
  if (json_array_size(candidates) > 0 || trial->verdict.mismatches >= TELLING_MISMATCHES) {
    json_t *possible = json_object();
    for (size_t i = 0; i < json_array_size(candidates); i++)
      if (is_possible(shrinker, json_array_get(candidates, i)))
        json_object_set_new(possible, pc_json_get_text(json_array_get(candidates, i), "id"),
                            json_true());
    json_decref(shrinker->possible_causes);
    shrinker->possible_causes = possible;
  }
  if (cause_of(trial) && !is_possible(shrinker, cause_of(trial)))
    json_object_set_new(report, "cause", json_null());
  if (shrinker->trial && !cause_of(trial) && is_possible(shrinker, cause_of(shrinker->trial)))
    trial->larger_cause = json_incref(cause_of(shrinker->trial));
}
