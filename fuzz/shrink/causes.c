// Each failing case on the way is evidence. A tiny one fits many causes, so the one that a larger
// case singled out is kept; but some case may fit a cause by chance, so it must fit the others too.
#include "fuzz/shrink/shrinker.h"

enum { TELLING_MISMATCHES = 4 };

bool pc_tells_causes(const pc_trial *trial) {
  return trial->explanation.causes.count > 0 || trial->verdict.mismatches >= TELLING_MISMATCHES;
}

static bool is_possible(const pc_shrinker *shrinker, const pc_cause *cause) {
  for (int i = 0; i < shrinker->possible_causes.count; i++)
    if (shrinker->possible_causes.candidates[i].mutation == cause->mutation)
      return true;
  return !shrinker->has_telling_case;
}

void pc_weigh_causes(pc_shrinker *shrinker, pc_trial *trial) {
  pc_causes *causes = &trial->explanation.causes, possible = {0};
  if (pc_tells_causes(trial)) {
    for (int i = 0; i < causes->count; i++)
      if (is_possible(shrinker, &causes->candidates[i]))
        possible.candidates[possible.count++] = causes->candidates[i];
    shrinker->possible_causes = possible;
    shrinker->has_telling_case = true;
  }
  if (causes->is_named && !is_possible(shrinker, causes->candidates)) {
    causes->is_named = false;
    json_object_set_new(trial->explanation.report, "cause", json_null());
  }
  if (shrinker->trial && !causes->is_named &&
      is_possible(shrinker, pc_trial_cause(shrinker->trial)))
    trial->larger_cause = *pc_trial_cause(shrinker->trial);
}
