// Moves that reorder or take away dims, and the way to the moves of each family.
#include "fuzz/shrink/shrinker.h"

static bool try_spec(void *context) {
  pc_shrinker *shrinker = context;
  shrinker->draft.passes = shrinker->best.passes;
  return pc_try_candidate(shrinker);
}

// A pass may have a size for the dim that went; which one is not known, so each is tried.
static bool try_with_passes(void *context) {
  pc_shrinker *shrinker = context;
  if (try_spec(shrinker))
    return true;
  pc_pass_list *passes = &shrinker->draft.passes;
  for (int dim = 0, changed = 1; changed; dim++) {
    *passes = shrinker->best.passes;
    changed = 0;
    for (pc_pass_use *use = passes->items; use < passes->items + passes->count; use++) {
      if (use->pass != PC_PASS_PAD_TO_INTRINSICS && use->sizes.count > pc_max(dim, 1)) {
        pc_numbers_remove(&use->sizes, dim);
        changed++;
      }
    }
    if (changed && pc_try_candidate(shrinker))
      return true;
  }
  return false;
}

static pc_drafts drafts_of(pc_shrinker *shrinker, pc_shrink_stage stage) {
  return (pc_drafts){&shrinker->best.spec, &shrinker->draft.spec,
                     stage == PC_DROP_DIMS ? try_with_passes : try_spec, shrinker};
}

void pc_make_family_moves(pc_shrinker *shrinker, pc_shrink_stage stage) {
  pc_drafts drafts = drafts_of(shrinker, stage);
  for (int index = 0; index < drafts.best->count; index++) {
    const pc_step *step = &drafts.best->steps[index];
    if (step->family && step->family->moves[stage]) {
      step->family->moves[stage](&drafts, index);
    } else if (step->is_zeros && stage == PC_SIMPLIFY) {
      pc_copy_best(shrinker)->steps[index].is_zeros = false;
      pc_try_candidate(shrinker);
    }
  }
}

static bool drop_dim_everywhere(pc_case_spec *spec, int first, int dim) {
  for (int index = first; index < spec->count; index++)
    if (spec->steps[index].shape.count < 2 || !pc_drop_dim(spec, index, dim))
      return false;
  return true;
}

void pc_shrink_dims(pc_shrinker *shrinker) {
  pc_make_family_moves(shrinker, PC_REORDER);
  pc_drafts drafts = drafts_of(shrinker, PC_DROP_DIMS);
  pc_try_each_dim(&drafts, drop_dim_everywhere, 0);
  pc_make_family_moves(shrinker, PC_DROP_DIMS);
}
