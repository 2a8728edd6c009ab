// Drawing each parameter of a problem, as near to the goals as the clause allows.
#include "fuzz/families/problem/drawing.h"

enum { MOST_REACHED_BOUND = 1 << 17 };

static bool is_minimal(const pc_drawing *state, pc_quantity which) {
  return state->minimal >> which & 1;
}

static int64_t draw_small(const pc_drawing *state, pc_quantity which) {
  static const int64_t counts[] = {1, 1, 2,  2,  3,  3,  4,  5,  6,  7, 8,
                                   8, 9, 12, 15, 16, 17, 24, 31, 32, 33};
  return state->large[which]        ? state->large[which]
         : is_minimal(state, which) ? 1 + pc_chance(state->random, 30)
                                    : PC_PICK(state->random, counts);
}

// What an author lists or bounds is meant to be reached, however unusual it is.
static int64_t draw_allowed(const pc_drawing *state, pc_parameter id,
                            const pc_constraint *constraint, int64_t wanted) {
  pc_random *random = state->random;
  int64_t steps = (constraint->most - constraint->least) / constraint->multiple;
  bool is_bounded = constraint->most < pc_min(pc_parameters[id].most, MOST_REACHED_BOUND);
  if (is_minimal(state, PC_OF_TAPS) || !(is_bounded || constraint->choice_count) ||
      !pc_chance(random, 25))
    return pc_draw_value_like(random, constraint, wanted);
  if (constraint->choice_count)
    return constraint->choices[pc_below(random, constraint->choice_count)];
  if (steps < 32 || pc_chance(random, 20))
    wanted = constraint->most + 1;
  return pc_draw_value_like(random, constraint, wanted);
}

static void put(const pc_drawing *state, pc_parameter id, int axis, int64_t wanted) {
  pc_problem *problem = state->problem;
  const pc_clause *clause = state->clause;
  bool is_free = state->used >> id & 1 && !((PC_FOLLOWERS & ~clause->named) >> id & 1);
  pc_put_parameter(problem, id, axis,
                   !is_free ? pc_implied_value(problem, id, axis)
                   : axis && clause->square >> id & 1
                       ? pc_get_parameter(problem, id, 0)
                       : draw_allowed(state, id, &clause->constraints[id][axis], wanted));
}

static int64_t draw_layout(const pc_drawing *state) {
  int dims = state->clause->spatial_dims, order[2 + PC_MAX_SPATIAL] = {0};
  if (pc_chance(state->random, 80))
    return pc_layout_value(dims, pc_chance(state->random, 50));
  pc_shuffled(state->random, order, dims + 2);
  union {
    pc_dim_order letters;
    int64_t value;
  } layout = {""};
  for (int d = 0; d < dims + 2; d++)
    layout.letters[d] = pc_logical_letters(dims)[order[d]];
  return layout.value;
}

static int64_t draw_word(const pc_drawing *state, pc_parameter id) {
  const pc_constraint *constraint = state->clause->constraints[id];
  if (constraint->choice_count)
    return constraint->choices[pc_below(state->random, constraint->choice_count)];
  if (id == PC_PARAM_DTYPE)
    return pc_pick_bit(state->random, state->table->dtypes);
  if (id == PC_PARAM_OUTPUT_DTYPE)
    return pc_chance(state->random, 50) ? pc_accumulator_of(state->problem->dtype)
                                        : pc_implied_value(state->problem, id, 0);
  return pc_parameters[id].kind == PC_KIND_LAYOUT
             ? draw_layout(state)
             : pc_between(state->random, 0, pc_parameters[id].most);
}

// Each may make later ones unused.
void pc_draw_words(pc_drawing *state) {
  pc_problem *problem = state->problem;
  *problem = pc_plainest_problem(state->clause->op, state->clause->spatial_dims);
  uint64_t implied = PC_FOLLOWERS & ~state->clause->named;
  for (pc_parameter id = 0; id < PC_FIRST_DERIVED; id++)
    if (!pc_is_numeric(id))
      pc_put_parameter(problem, id, 0,
                       (pc_parameters_in_use(problem) & ~implied) >> id & 1
                           ? draw_word(state, id)
                           : pc_implied_value(problem, id, 0));
  state->used = pc_parameters_in_use(problem);
}

static int64_t draw_padding(const pc_drawing *state, int axis) {
  pc_random *random = state->random;
  int64_t span = state->used & PC_PARAM(WINDOW) ? pc_window_span(state->problem, axis) : 7;
  int ticket = pc_below(random, 100);
  if (state->is_pointwise && state->used & PC_PARAM(WINDOW))
    return ticket < 90 ? 0 : 1;
  if (state->is_layer || is_minimal(state, PC_OF_TAPS))
    return ticket < 70 ? span / 2 : 0;
  return ticket < 30   ? 0
         : ticket < 50 ? span / 2
         : ticket < 92 ? pc_between(random, 1, span)
                       : pc_between(random, span, 2 * span + 8);
}

static void draw_windows(const pc_drawing *state) {
  static const int64_t windows[] = {1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 5, 5, 6, 7, 7, 9, 11, 17},
                       layer_windows[] = {3, 3, 3, 3, 3, 2, 4, 5, 7},
                       strides[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 7},
                       dilations[] = {1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 5};
  pc_random *random = state->random;
  pc_problem *problem = state->problem;
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    bool repeats = state->is_layer && axis > 0;
    bool is_plain = state->is_layer || state->is_pointwise || is_minimal(state, PC_OF_TAPS);
    put(state, PC_PARAM_WINDOW, axis,
        state->is_pointwise             ? 1
        : repeats                       ? *problem->window
        : is_minimal(state, PC_OF_TAPS) ? pc_between(random, 1, 3)
        : state->is_layer               ? PC_PICK(random, layer_windows)
                                        : PC_PICK(random, windows));
    put(state, PC_PARAM_STRIDE, axis,
        repeats    ? *problem->stride
        : is_plain ? 1 + pc_chance(random, 30)
                   : PC_PICK(random, strides));
    put(state, PC_PARAM_DILATION, axis,
        repeats    ? *problem->dilation
        : is_plain ? 1 + pc_chance(random, 8)
                   : PC_PICK(random, dilations));
    put(state, PC_PARAM_PADDING, axis, repeats ? *problem->padding : draw_padding(state, axis));
    put(state, PC_PARAM_PADDING_HIGH, axis,
        pc_chance(random, state->is_layer ? 80 : 35) ? problem->padding[axis]
                                                     : draw_padding(state, axis));
    put(state, PC_PARAM_OUTPUT_PADDING, axis, pc_between(random, 0, problem->stride[axis] - 1));
  }
}

static int64_t count_taps(const pc_problem *problem) {
  int64_t taps;
  return pc_checked_product(problem->window, PC_MAX_SPATIAL, &taps) ? taps : PC_INDEX_LIMIT;
}

// The two totals, the counts for each group and the groups constrain each other.
static bool draw_count(const pc_drawing *state, pc_parameter per_group, pc_parameter total,
                       int64_t groups, int64_t wanted, int64_t *count) {
  pc_constraint allowed = *state->clause->constraints[per_group];
  int64_t multiple = state->request->layer_multiple;
  if (per_group == PC_PARAM_CHANNELS_PER_GROUP &&
      !pc_constrain_factor(&allowed, state->clause->constraints[PC_PARAM_DEPTH],
                           count_taps(state->problem)))
    return false;
  if (groups &&
      (!pc_constrain_factor(&allowed, state->clause->constraints[total], groups) ||
       (multiple && !pc_constrain_factor(
                        &allowed, &(pc_constraint){1, INT32_MAX, .multiple = multiple}, groups))))
    return false;
  *count = draw_allowed(state, per_group, &allowed, wanted);
  return true;
}

static bool draw_channels(const pc_drawing *state) {
  static const int64_t group_counts[] = {2, 2, 3, 4, 5, 8};
  pc_random *random = state->random;
  pc_problem *problem = state->problem;
  const pc_clause *clause = state->clause;
  int64_t taps = count_taps(problem);
  int64_t channels =
      state->large[PC_OF_DEPTH] && !state->large[PC_OF_CHANNELS]
          ? pc_max((state->large[PC_OF_DEPTH] + pc_between(random, 0, taps - 1)) / taps, 1)
          : draw_small(state, PC_OF_CHANNELS);
  int64_t filters = draw_small(state, PC_OF_FILTERS), groups = 1;
  bool is_wide =
      state->large[PC_OF_CHANNELS] || state->large[PC_OF_FILTERS] || state->large[PC_OF_DEPTH];
  bool has_groups = state->used & PC_PARAM(GROUPS);
  pc_constraint allowed = *clause->constraints[PC_PARAM_GROUPS];
  if (has_groups && !is_wide && pc_chance(random, state->large[PC_OF_GROUPS] ? 70 : 12)) {
    // Depthwise, or nearly: the groups are what is left to satisfy the totals.
    if (!draw_count(state, PC_PARAM_CHANNELS_PER_GROUP, 0, 0, 1, &channels) ||
        !draw_count(state, PC_PARAM_FILTERS_PER_GROUP, 0, 0, 1 + pc_chance(random, 25), &filters) ||
        !pc_constrain_factor(&allowed, clause->constraints[PC_PARAM_IN_CHANNELS], channels) ||
        !pc_constrain_factor(&allowed, clause->constraints[PC_PARAM_OUT_CHANNELS], filters))
      return false;
    groups = draw_allowed(state, PC_PARAM_GROUPS, &allowed, draw_small(state, PC_OF_GROUPS));
  } else if (has_groups) {
    bool is_grouped = !is_minimal(state, PC_OF_GROUPS) && pc_chance(random, 20);
    groups = draw_allowed(state, PC_PARAM_GROUPS, &allowed,
                          state->large[PC_OF_GROUPS] ? state->large[PC_OF_GROUPS]
                          : is_grouped               ? PC_PICK(random, group_counts)
                                                     : 1);
  }
  if (!draw_count(state, PC_PARAM_CHANNELS_PER_GROUP, PC_PARAM_IN_CHANNELS, groups, channels,
                  &channels) ||
      !draw_count(state, PC_PARAM_FILTERS_PER_GROUP, PC_PARAM_OUT_CHANNELS, groups, filters,
                  &filters))
    return false;
  problem->groups = groups;
  problem->in_channels = groups * channels;
  problem->out_channels = groups * filters;
  return true;
}

// The nearest to `wanted` from below.
static int64_t divisor_near(int64_t number, int64_t wanted) {
  while (number % wanted)
    wanted--;
  return wanted;
}

// How many positions each axis is to have. The batch is drawn.
static void draw_positions(const pc_drawing *state, int64_t *extents) {
  static const int64_t layer_sizes[] = {4, 7, 7, 8, 13, 14, 14, 16, 28, 32, 56};
  pc_random *random = state->random;
  int last = state->clause->spatial_dims - 1;
  int64_t rest = state->large[PC_OF_POSITIONS], batch = state->large[PC_OF_BATCH];
  if (!batch && !is_minimal(state, PC_OF_BATCH) && pc_chance(random, 60))
    batch = rest ? divisor_near(rest, pc_between(random, 2, 8)) : pc_between(random, 2, 4);
  put(state, PC_PARAM_BATCH, 0, pc_max(batch, 1));
  rest = rest ? pc_ceil_div(rest, state->problem->batch) : 0;
  for (int axis = 0; axis <= last; axis++) {
    pc_quantity which = axis == last ? PC_OF_WIDTH : PC_OF_HEIGHT;
    if (rest && !state->large[which]) {
      int64_t side = 1;
      while (axis < last && side * side < rest)
        side++;
      extents[axis] = axis == last ? rest : divisor_near(rest, pc_between(random, 1, 2 * side));
    } else if (state->is_layer && !state->large[which] && !is_minimal(state, which)) {
      extents[axis] = axis ? *extents : PC_PICK(random, layer_sizes);
    } else {
      extents[axis] =
          which == PC_OF_HEIGHT && axis ? pc_between(random, 1, 4) : draw_small(state, which);
    }
    rest = rest ? pc_ceil_div(rest, extents[axis]) : 0;
  }
}

static void draw_sizes(const pc_drawing *state) {
  pc_problem *problem = state->problem;
  int64_t extents[PC_MAX_SPATIAL] = {0}, slack = 0, positions;
  draw_positions(state, extents);
  positions = problem->batch;
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t size = extents[axis];
    if (state->table->slides) {
      // The last axis makes up what the positions must be. If it cannot, the draw is turned down.
      pc_constraint allowed = state->clause->constraints[PC_PARAM_OUT_SIZE][axis], last = allowed;
      if (axis == problem->spatial_dims - 1 &&
          pc_constrain_factor(&last, state->clause->constraints[PC_PARAM_POSITIONS], positions))
        allowed = last;
      size = draw_allowed(state, PC_PARAM_OUT_SIZE, &allowed, size);
      positions = pc_saturate_index((__int128)positions * size);
      if (!state->is_layer || !axis)
        slack = pc_between(state->random, 0, problem->stride[axis] - 1);
      size = pc_size_for_positions(problem, axis, size) + slack;
    }
    put(state, PC_PARAM_SIZE, axis, pc_max(size, 1));
  }
}

static void draw_offsets(const pc_drawing *state) {
  static const int64_t edges[] = {0, 0, -128, 127, 1, -1};
  PC_FOR_EACH_PARAMETER (id, PC_PARAM(IMAGE_ZERO_POINT) | PC_PARAM(FILTER_ZERO_POINT) |
                                 PC_PARAM(PAD_VALUE))
    put(state, id, 0,
        pc_chance(state->random, 40) ? PC_PICK(state->random, edges)
                                     : pc_between(state->random, -128, 127));
}

bool pc_draw_numbers(const pc_drawing *state, pc_diag *reason) {
  const pc_clause *clause = state->clause;
  draw_windows(state);
  if (!draw_channels(state)) {
    pc_diag_set(reason, "the groups do not divide the channels");
    return false;
  }
  draw_sizes(state);
  draw_offsets(state);
  if (pc_problem_finish(state->problem, reason) != PC_OK)
    return false;
  pc_parameter violated = pc_find_violation(clause, state->problem);
  bool is_usual =
      !state->table->is_usual || state->table->is_usual(state->problem) ||
      clause->numbered & (PC_PARAM(PADDING) | PC_PARAM(PADDING_HIGH) | PC_PARAM(OUTPUT_PADDING));
  if (violated < PC_PARAMETER_COUNT || !is_usual)
    pc_diag_set(reason, "%s does not fit the rest",
                pc_parameters[is_usual ? violated : PC_PARAM_PADDING].name);
  return violated == PC_PARAMETER_COUNT && is_usual;
}
