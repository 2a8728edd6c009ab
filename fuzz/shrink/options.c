// Moves that make the same shapes plainer: types, placement and static numbers.
#include "fuzz/shrink/shrinker.h"

enum { MOST_LISTS = 1 + PC_COUNT_OF((pc_number_lists){0}.items), PLACEMENTS_TO_TRY = 12 };

static int list_dynamic(pc_step *step, pc_numbers **lists) {
  pc_number_lists own = step->family && step->family->list_dynamic
                            ? step->family->list_dynamic(step)
                            : (pc_number_lists){0};
  int count = 0;
  for (lists[0] = &step->shape; own.items[count]; count++)
    lists[count + 1] = own.items[count];
  return count + 1;
}

static void make_static(pc_shrinker *shrinker) {
  pc_numbers *lists[MOST_LISTS];
  pc_copy_best(shrinker);
  PC_FOR_EACH_STEP (step, &shrinker->draft.spec) {
    step->padding.form = PC_STATIC;
    for (int i = list_dynamic(step, lists); i-- > 0;)
      memset(lists[i]->forms, PC_STATIC, sizeof lists[i]->forms);
  }
  pc_try_candidate(shrinker);
  for (int index = 0; index < shrinker->best.spec.count; index++) {
    pc_copy_best(shrinker)->steps[index].padding.form = PC_STATIC;
    pc_try_candidate(shrinker);
    pc_numbers *best[MOST_LISTS];
    for (int i = list_dynamic(&shrinker->best.spec.steps[index], best); i-- > 0;)
      for (int j = 0; j < best[i]->count; j++)
        if (best[i]->forms[j] != PC_STATIC &&
            i < list_dynamic(&pc_copy_best(shrinker)->steps[index], lists)) {
          lists[i]->forms[j] = PC_STATIC;
          pc_try_candidate(shrinker);
        }
  }
}

static void shrink_placement(pc_shrinker *shrinker) {
  for (uint64_t number = 0; number < PLACEMENTS_TO_TRY && number < shrinker->best.spec.placement;
       number++) {
    pc_copy_best(shrinker)->placement = number;
    pc_try_candidate(shrinker);
  }
}

// Pad values that differ stay different, and 0 stays 0.
static void retype(pc_case_spec *spec, pc_dtype dtype) {
  uint64_t first = 0;
  PC_FOR_EACH_STEP (step, spec) {
    first = first ? first : step->padding.bits;
    if (step->padding.bits)
      step->padding.bits = pc_scalar_from_int(dtype, step->padding.bits == first ? -7 : -5);
    step->dtype = dtype;
  }
  PC_FOR_EACH_STEP (step, spec)
    if (step->family && step->family->retype)
      step->family->retype(spec, step);
}

static void shrink_type(pc_shrinker *shrinker) {
  static const pc_dtype plainest[] = {PC_F32, PC_I32, PC_F16, PC_I8, PC_I16, PC_I64};
  pc_dtype dtype = shrinker->best.spec.steps[0].dtype;
  for (int i = 0; i < PC_COUNT_OF(plainest); i++) {
    retype(pc_copy_best(shrinker), plainest[i]);
    if (pc_try_candidate(shrinker) || plainest[i] == dtype)
      return;
  }
}

void pc_shrink_options(pc_shrinker *shrinker) {
  shrink_placement(shrinker);
  make_static(shrinker);
  shrink_type(shrinker);
  pc_case_spec *draft = pc_copy_best(shrinker);
  PC_FOR_EACH_STEP (step, draft) {
    step->is_result |= step->family && step->is_memref;
    step->is_memref = false;
  }
  pc_try_candidate(shrinker);
  pc_make_family_moves(shrinker, PC_SIMPLIFY);
  for (int i = 0; i < shrinker->best.passes.count; i++) {
    pc_copy_best(shrinker);
    shrinker->draft.passes.items[i].flattens = false;
    pc_try_candidate(shrinker);
  }
}
