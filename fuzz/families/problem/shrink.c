// The shrink moves of a problem. Drafts outside its clause are never run.
#include "fuzz/families/moves.h"
#include "fuzz/families/problems.h"

#include <stdlib.h>

enum { MOST_CANDIDATES = 160 };

static const pc_problem_spec *best_of(const pc_drafts *drafts) {
  return pc_problem_of(drafts->best->steps);
}

static bool try_value(const pc_drafts *drafts, pc_parameter id, int axis, int64_t value) {
  const uint64_t moves_windows = PC_PARAM(WINDOW) | PC_PARAM(STRIDE) | PC_PARAM(DILATION) |
                                 PC_PARAM(PADDING) | PC_PARAM(PADDING_HIGH);
  for (int keeps_output = (int)(moves_windows >> id & 1); keeps_output >= 0; keeps_output--) {
    pc_problem_spec *draft = pc_problem_of(pc_redraft(drafts)->steps);
    if (pc_edit_problem(&draft->problem, draft->clause, id, axis, value,
                        keeps_output || id == PC_PARAM_OUT_SIZE) &&
        pc_try_draft(drafts))
      return true;
  }
  return false;
}

static int compare_numbers(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

// Magnitudes below `now`, from the least: those at and just over a power of two, which is where
// tiles end; and what is left when a divisor or a power of two is taken away, which keeps multiples
// and remainders.
static int list_candidates(int64_t now, int64_t step, int64_t *items) {
  int count = 0;
  for (int64_t times = 0; times <= 3; times++)
    items[count++] = times * step;
  for (int64_t power = 1; power < now; power *= 2) {
    items[count++] = power;
    items[count++] = power + step;
    items[count++] = now - power;
  }
  for (int64_t parts = 2; parts <= 16; parts++) {
    if (now % parts == 0) {
      items[count++] = now / parts;
      items[count++] = now - now / parts;
    }
  }
  items[count++] = now - step;
  qsort(items, (size_t)count, sizeof *items, compare_numbers);
  return count;
}

static bool try_smaller(const pc_drafts *drafts, pc_parameter id, int axis) {
  const pc_problem_spec *best = best_of(drafts);
  int64_t now = pc_get_parameter(&best->problem, id, (int)pc_max(axis, 0)), step = 1;
  for (int each = 1; axis < 0 && each < best->problem.spatial_dims; each++)
    now = pc_min(now, pc_get_parameter(&best->problem, id, each));
  pc_parameter total = id == PC_PARAM_CHANNELS_PER_GROUP  ? PC_PARAM_IN_CHANNELS
                       : id == PC_PARAM_FILTERS_PER_GROUP ? PC_PARAM_OUT_CHANNELS
                                                          : id;
  const pc_constraint *allowed =
      best->clause ? &best->clause->constraints[total][pc_max(axis, 0)] : NULL;
  if (allowed) {
    step = allowed->multiple;
    for (int i = 0; i < allowed->choice_count; i++)
      if (labs(allowed->choices[i]) < labs(now) && try_value(drafts, id, axis, allowed->choices[i]))
        return true;
    if (allowed->least > 1 && allowed->least < now && try_value(drafts, id, axis, allowed->least))
      return true;
  }
  int64_t items[MOST_CANDIDATES];
  int count = list_candidates(labs(now), step, items);
  for (int i = 0; i < count && items[i] < labs(now); i++)
    if (items[i] >= 0 && (i == 0 || items[i] != items[i - 1]) &&
        try_value(drafts, id, axis, now < 0 ? -items[i] : items[i]))
      return true;
  return false;
}

// The direction is part of how a case fails, so it stays.
static void simplify_words(const pc_drafts *drafts) {
  PC_FOR_EACH_PARAMETER (id,
                         pc_parameters_in_use(&best_of(drafts)->problem) & ~PC_PARAM(DIRECTION)) {
    const pc_problem *best = &best_of(drafts)->problem;
    int64_t plain = pc_implied_value(best, id, 0);
    if (!pc_is_numeric(id) && pc_get_parameter(best, id, 0) != plain)
      try_value(drafts, id, 0, plain);
  }
  for (int axis = 0; axis < best_of(drafts)->problem.spatial_dims; axis++) {
    const pc_problem *best = &best_of(drafts)->problem;
    if (best->padding_high[axis] > best->padding[axis])
      try_value(drafts, PC_PARAM_PADDING_HIGH, axis, best->padding[axis]);
  }
}

// Tiled kernels see batch, height and width as one number, so that may lie in the width alone.
static void flatten_positions(const pc_drafts *drafts) {
  pc_problem_spec *draft = pc_problem_of(pc_redraft(drafts)->steps);
  pc_problem *problem = &draft->problem;
  int64_t positions = problem->positions;
  int last = problem->spatial_dims - 1;
  if (positions > problem->out_size[last] && pc_operators[problem->op]->slides &&
      pc_edit_problem(problem, draft->clause, PC_PARAM_BATCH, 0, 1, false) &&
      pc_edit_problem(problem, draft->clause, PC_PARAM_OUT_SIZE, -1, 1, true) &&
      pc_edit_problem(problem, draft->clause, PC_PARAM_OUT_SIZE, last, positions, true) &&
      problem->positions == positions && problem->out_size[last] == positions)
    pc_try_draft(drafts);
}

// The same goes for the channels and the taps of a sum.
static void flatten_depth(const pc_drafts *drafts) {
  pc_problem_spec *draft = pc_problem_of(pc_redraft(drafts)->steps);
  pc_problem *problem = &draft->problem;
  int64_t depth = problem->depth;
  if (problem->op == PC_CONV && depth > problem->channels_per_group &&
      pc_edit_problem(problem, draft->clause, PC_PARAM_PADDING, -1, 0, true) &&
      pc_edit_problem(problem, draft->clause, PC_PARAM_WINDOW, -1, 1, true) &&
      pc_edit_problem(problem, draft->clause, PC_PARAM_CHANNELS_PER_GROUP, 0, depth, false))
    pc_try_draft(drafts);
}

void pc_shrink_problem(const pc_drafts *drafts, int index) {
  // What makes a run cheaper comes first.
  static const pc_parameter numbers[] = {PC_PARAM_BATCH,
                                         PC_PARAM_GROUPS,
                                         PC_PARAM_FILTERS_PER_GROUP,
                                         PC_PARAM_CHANNELS_PER_GROUP,
                                         PC_PARAM_OUT_SIZE,
                                         PC_PARAM_SIZE,
                                         PC_PARAM_DILATION,
                                         PC_PARAM_STRIDE,
                                         PC_PARAM_OUTPUT_PADDING,
                                         PC_PARAM_PADDING,
                                         PC_PARAM_PADDING_HIGH,
                                         PC_PARAM_WINDOW,
                                         PC_PARAM_IMAGE_ZERO_POINT,
                                         PC_PARAM_FILTER_ZERO_POINT,
                                         PC_PARAM_PAD_VALUE};
  (void)index;
  for (int i = 0; i < PC_COUNT_OF(numbers); i++) {
    const pc_problem *best = &best_of(drafts)->problem;
    pc_parameter id = numbers[i];
    int axes = pc_axis_count(id, best->spatial_dims);
    if (!((pc_parameters_in_use(best) | PC_PARAM(CHANNELS_PER_GROUP)) >> id & 1) ||
        (id == PC_PARAM_OUT_SIZE && !pc_operators[best->op]->slides))
      continue;
    for (int axis = axes > 1 ? -1 : 0; axis < axes; axis++) {
      // A move of the output's size that leaves it as it was would go on for ever.
      for (int gains = 0; gains < 64 && try_smaller(drafts, id, axis); gains++)
        ;
    }
  }
  simplify_words(drafts);
  flatten_positions(drafts);
  flatten_depth(drafts);
}
