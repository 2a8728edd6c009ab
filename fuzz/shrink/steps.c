// Moves that take away ops, results and passes.
#include "fuzz/shrink/shrinker.h"

static int list_uses(pc_step *step, int **uses) {
  int count = 0;
  if (step->source != PC_NO_STEP)
    uses[count++] = &step->source;
  for (int i = 0; i < PC_COUNT_OF(step->operands); i++)
    if (step->operands[i] != PC_NO_STEP)
      uses[count++] = &step->operands[i];
  return count;
}

static void redirect(pc_case_spec *spec, int from, int to) {
  int *uses[3];
  PC_FOR_EACH_STEP (step, spec)
    for (int i = list_uses(step, uses); i-- > 0;)
      *uses[i] = *uses[i] == from ? to : *uses[i];
}

// Drops the steps that nothing needs, and tries what is left if it has an op.
static bool sweep_and_try(pc_shrinker *shrinker) {
  pc_case_spec *spec = &shrinker->draft.spec;
  bool is_live[PC_MAX_STEPS] = {0}, has_op = false;
  int *uses[3], kept = 0;
  for (int i = spec->count - 1; i >= 0; i--) {
    pc_step *step = &spec->steps[i];
    step->is_result &= step->family != NULL;
    is_live[i] |= step->is_result || (step->family && step->is_memref);
    for (int use = is_live[i] ? list_uses(step, uses) : 0; use-- > 0;)
      is_live[*uses[use]] = true;
    has_op |= is_live[i];
  }
  for (int i = 0; i < spec->count; i++) {
    if (!is_live[i])
      continue;
    redirect(spec, i, kept);
    memmove(&spec->steps[kept++], &spec->steps[i], sizeof(pc_step));
  }
  spec->count = kept;
  return has_op && pc_try_candidate(shrinker);
}

// The step's users take its source.
static void bypass(pc_case_spec *spec, int index) {
  pc_step *step = &spec->steps[index];
  redirect(spec, index, step->source);
  spec->steps[step->source].is_result |= step->is_result;
  step->is_result = step->is_memref = false;
}

static void make_input(pc_case_spec *spec, int index) {
  pc_step *step = &spec->steps[index];
  step->family = NULL;
  step->source = step->operands[0] = step->operands[1] = PC_NO_STEP;
}

static void drop_result(pc_case_spec *spec, int index) { spec->steps[index].is_result = false; }

static void keep_alone(pc_case_spec *spec, int index) {
  PC_FOR_EACH_STEP (step, spec)
    step->is_result = step == &spec->steps[index];
}

static void unlink_vector(pc_case_spec *spec, int index) {
  spec->steps[index].operands[0] = PC_NO_STEP;
}

static bool try_edit(pc_shrinker *shrinker, void (*edit)(pc_case_spec *, int), int index) {
  edit(pc_copy_best(shrinker), index);
  return sweep_and_try(shrinker);
}

static bool shrink_step(pc_shrinker *shrinker, int index) {
  const pc_case_spec *best = &shrinker->best.spec;
  const pc_step *step = &best->steps[index];
  int results = 0;
  for (int i = 0; i < best->count; i++)
    results += best->steps[i].is_result;
  if (!step->family)
    return false;
  return (results > step->is_result && try_edit(shrinker, keep_alone, index)) ||
         (step->is_result && try_edit(shrinker, drop_result, index)) ||
         (!step->is_vector && try_edit(shrinker, make_input, index)) ||
         (!step->is_vector && step->family->drop_dim && try_edit(shrinker, bypass, index)) ||
         (step->operands[0] != PC_NO_STEP && best->steps[step->operands[0]].is_vector &&
          try_edit(shrinker, unlink_vector, index));
}

static void shrink_passes(pc_shrinker *shrinker) {
  for (int i = shrinker->best.passes.count - 2; i >= 0; i--) {
    pc_copy_best(shrinker);
    pc_pass_list *passes = &shrinker->draft.passes;
    if (i >= passes->count - 1)
      continue;
    memmove(passes->items + i, passes->items + i + 1,
            (size_t)(--passes->count - i) * sizeof *passes->items);
    pc_try_candidate(shrinker);
  }
}

void pc_shrink_steps(pc_shrinker *shrinker) {
  shrink_passes(shrinker);
  // A gain renumbers the steps. Keeping one alone can undo another gain, but not for ever: it must
  // leave fewer steps or results.
  for (int i = 0, gains = 0; i < shrinker->best.spec.count && gains < 4 * PC_MAX_STEPS; i++) {
    if (shrink_step(shrinker, i)) {
      i = -1;
      gains++;
    }
  }
}
