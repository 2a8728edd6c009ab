// Drawing a problem from a clause of a space.
//
// A problem is small, or some of its quantities are large: near a multiple of a tile size, where
// tiled kernels change paths. If that costs too much, the other quantities are made as small as
// they can be, and only then the large ones smaller.
#include "check/problem/text.h"
#include "fuzz/families/problem/problem.h"
#include "interp/tensor/view.h"

enum { MOST_ATTEMPTS = 4000, ATTEMPTS_TO_FIT = 60, WORK_OF_AN_ELEMENT = 100, SMALL_WORK = 600000 };

enum { MOST_REACHED_BOUND = 1 << 17 };
enum { LEAST_LARGE_WORK = 2000000, MOST_WORK = 243 * LEAST_LARGE_WORK };

typedef enum quantity {
  CHANNELS,
  FILTERS,
  POSITIONS,
  DEPTH,
  BATCH,
  GROUPS,
  WIDTH,
  HEIGHT,
  WINDOW,
  QUANTITY_COUNT
} quantity;

typedef struct drawing {
  pc_random *random;
  const pc_clause *clause;
  const pc_operator_table *table;
  const pc_problem_request *request;
  pc_problem *problem;
  uint64_t used;
  int64_t large[QUANTITY_COUNT]; // What each is to be; or 0.
  unsigned minimal;              // A bit for each quantity.
  bool is_layer;                 // Square, and padded and strided as in common networks.
  bool is_pointwise;
  int64_t budget;
  int64_t least_work; // That the clause allows, if a draw has shown it to be over a budget; or 0.
} drawing;

int64_t pc_problem_work(const pc_problem *problem) {
  const pc_operator_table *table = pc_operators[problem->op];
  pc_problem_tensors tensors = table->list_tensors(problem);
  __int128 work = 0, count = 0;
  for (int i = 0; i <= tensors.input_count; i++) {
    count = pc_shape_count(tensors.items[i].shape, tensors.items[i].rank);
    work += WORK_OF_AN_ELEMENT * count;
  }
  // Only a convolution's terms are multiplied in tiles.
  int64_t cost = pc_is_convolution(problem->op) && problem->filters_per_group > 1 ? 1 : 8;
  return pc_saturate_index(work +
                           cost * (__int128)pc_saturate_index(count * table->count_terms(problem)));
}

static bool is_minimal(const drawing *state, quantity which) { return state->minimal >> which & 1; }

static int64_t draw_small(const drawing *state, quantity which) {
  static const int64_t counts[] = {1, 1, 2,  2,  3,  3,  4,  5,  6,  7, 8,
                                   8, 9, 12, 15, 16, 17, 24, 31, 32, 33};
  return state->large[which]        ? state->large[which]
         : is_minimal(state, which) ? 1 + pc_chance(state->random, 30)
                                    : PC_PICK(state->random, counts);
}

// What an author lists or bounds is meant to be reached, however unusual it is.
static int64_t draw_allowed(const drawing *state, pc_parameter id, const pc_constraint *constraint,
                            int64_t wanted) {
  pc_random *random = state->random;
  int64_t steps = (constraint->most - constraint->least) / constraint->multiple;
  bool is_bounded = constraint->most < pc_min(pc_parameters[id].most, MOST_REACHED_BOUND);
  if (is_minimal(state, WINDOW) || !(is_bounded || constraint->choice_count) ||
      !pc_chance(random, 25))
    return pc_draw_value_like(random, constraint, wanted);
  if (constraint->choice_count)
    return constraint->choices[pc_below(random, constraint->choice_count)];
  if (steps < 32 || pc_chance(random, 20))
    wanted = constraint->most + 1;
  return pc_draw_value_like(random, constraint, wanted);
}

static void put(const drawing *state, pc_parameter id, int axis, int64_t wanted) {
  pc_problem *problem = state->problem;
  const pc_clause *clause = state->clause;
  bool is_free = state->used >> id & 1 && !((PC_FOLLOWERS & ~clause->named) >> id & 1);
  pc_put_parameter(problem, id, axis,
                   !is_free ? pc_implied_value(problem, id, axis)
                   : axis && clause->square >> id & 1
                       ? pc_get_parameter(problem, id, 0)
                       : draw_allowed(state, id, &clause->constraints[id][axis], wanted));
}

static int64_t draw_layout(const drawing *state) {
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

static int64_t draw_word(const drawing *state, pc_parameter id) {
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

// Those that are no numbers. Each may make later ones unused.
static void draw_words(drawing *state) {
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

static int64_t draw_padding(const drawing *state, int axis) {
  pc_random *random = state->random;
  int64_t span = state->used & PC_PARAM(WINDOW) ? pc_window_span(state->problem, axis) : 7;
  int ticket = pc_below(random, 100);
  if (state->is_pointwise && state->used & PC_PARAM(WINDOW))
    return ticket < 90 ? 0 : 1;
  if (state->is_layer || is_minimal(state, WINDOW))
    return ticket < 70 ? span / 2 : 0;
  return ticket < 30   ? 0
         : ticket < 50 ? span / 2
         : ticket < 92 ? pc_between(random, 1, span)
                       : pc_between(random, span, 2 * span + 8);
}

static void draw_windows(const drawing *state) {
  static const int64_t windows[] = {1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 5, 5, 6, 7, 7, 9, 11, 17},
                       layer_windows[] = {3, 3, 3, 3, 3, 2, 4, 5, 7},
                       strides[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 7},
                       dilations[] = {1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 5};
  pc_random *random = state->random;
  pc_problem *problem = state->problem;
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    bool repeats = state->is_layer && axis > 0;
    bool is_plain = state->is_layer || state->is_pointwise || is_minimal(state, WINDOW);
    put(state, PC_PARAM_WINDOW, axis,
        state->is_pointwise         ? 1
        : repeats                   ? *problem->window
        : is_minimal(state, WINDOW) ? pc_between(random, 1, 3)
        : state->is_layer           ? PC_PICK(random, layer_windows)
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

// The two totals, the counts for each group and the groups constrain each other.
static bool draw_count(const drawing *state, pc_parameter per_group, pc_parameter total,
                       int64_t groups, int64_t wanted, int64_t *count) {
  pc_constraint allowed = *state->clause->constraints[per_group];
  int64_t multiple = state->request->layer_multiple;
  if (groups &&
      (!pc_constrain_factor(&allowed, state->clause->constraints[total], groups) ||
       (multiple && !pc_constrain_factor(
                        &allowed, &(pc_constraint){1, INT32_MAX, .multiple = multiple}, groups))))
    return false;
  *count = draw_allowed(state, per_group, &allowed, wanted);
  return true;
}

static bool draw_channels(const drawing *state) {
  static const int64_t group_counts[] = {2, 2, 3, 4, 5, 8};
  pc_random *random = state->random;
  pc_problem *problem = state->problem;
  const pc_clause *clause = state->clause;
  int64_t taps = pc_shape_count(problem->window, PC_MAX_SPATIAL);
  int64_t channels = state->large[DEPTH] && !state->large[CHANNELS]
                         ? pc_max((state->large[DEPTH] + pc_between(random, 0, taps - 1)) / taps, 1)
                         : draw_small(state, CHANNELS);
  int64_t filters = draw_small(state, FILTERS), groups = 1;
  bool is_wide = state->large[CHANNELS] || state->large[FILTERS] || state->large[DEPTH];
  bool has_groups = state->used & PC_PARAM(GROUPS);
  pc_constraint allowed = *clause->constraints[PC_PARAM_GROUPS];
  if (has_groups && !is_wide && pc_chance(random, state->large[GROUPS] ? 70 : 12)) {
    // Depthwise, or nearly: the groups are what is left to satisfy the totals.
    draw_count(state, PC_PARAM_CHANNELS_PER_GROUP, 0, 0, 1, &channels);
    draw_count(state, PC_PARAM_FILTERS_PER_GROUP, 0, 0, 1 + pc_chance(random, 25), &filters);
    if (!pc_constrain_factor(&allowed, clause->constraints[PC_PARAM_IN_CHANNELS], channels) ||
        !pc_constrain_factor(&allowed, clause->constraints[PC_PARAM_OUT_CHANNELS], filters))
      return false;
    groups = draw_allowed(state, PC_PARAM_GROUPS, &allowed, draw_small(state, GROUPS));
  } else if (has_groups) {
    bool is_grouped = !is_minimal(state, GROUPS) && pc_chance(random, 20);
    groups = draw_allowed(state, PC_PARAM_GROUPS, &allowed,
                          state->large[GROUPS] ? state->large[GROUPS]
                          : is_grouped         ? PC_PICK(random, group_counts)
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
static void draw_positions(const drawing *state, int64_t *extents) {
  static const int64_t layer_sizes[] = {4, 7, 7, 8, 13, 14, 14, 16, 28, 32, 56};
  pc_random *random = state->random;
  int last = state->clause->spatial_dims - 1;
  int64_t rest = state->large[POSITIONS], batch = state->large[BATCH];
  if (!batch && !is_minimal(state, BATCH) && pc_chance(random, 60))
    batch = rest ? divisor_near(rest, pc_between(random, 2, 8)) : pc_between(random, 2, 4);
  put(state, PC_PARAM_BATCH, 0, pc_max(batch, 1));
  rest = rest ? pc_ceil_div(rest, state->problem->batch) : 0;
  for (int axis = 0; axis <= last; axis++) {
    quantity which = axis == last ? WIDTH : HEIGHT;
    if (rest && !state->large[which]) {
      int64_t side = 1;
      while (axis < last && side * side < rest)
        side++;
      extents[axis] = axis == last ? rest : divisor_near(rest, pc_between(random, 1, 2 * side));
    } else if (state->is_layer && !state->large[which] && !is_minimal(state, which)) {
      extents[axis] = axis ? *extents : PC_PICK(random, layer_sizes);
    } else {
      extents[axis] = which == HEIGHT && axis ? pc_between(random, 1, 4) : draw_small(state, which);
    }
    rest = rest ? pc_ceil_div(rest, extents[axis]) : 0;
  }
}

static void draw_sizes(const drawing *state) {
  pc_problem *problem = state->problem;
  int64_t extents[PC_MAX_SPATIAL] = {0}, slack = 0;
  draw_positions(state, extents);
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t size = extents[axis];
    if (state->table->slides) {
      size = draw_allowed(state, PC_PARAM_OUT_SIZE,
                          &state->clause->constraints[PC_PARAM_OUT_SIZE][axis], size);
      if (!state->is_layer || !axis)
        slack = pc_between(state->random, 0, problem->stride[axis] - 1);
      size = pc_size_for_positions(problem, axis, size) + slack;
    }
    put(state, PC_PARAM_SIZE, axis, pc_max(size, 1));
  }
}

static void draw_offsets(const drawing *state) {
  static const int64_t edges[] = {0, 0, -128, 127, 1, -1};
  PC_FOR_EACH_PARAMETER (id, PC_PARAM(IMAGE_ZERO_POINT) | PC_PARAM(FILTER_ZERO_POINT) |
                                 PC_PARAM(PAD_VALUE))
    put(state, id, 0,
        pc_chance(state->random, 40) ? PC_PICK(state->random, edges)
                                     : pc_between(state->random, -128, 127));
}

static bool draw_numbers(const drawing *state, pc_diag *reason) {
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

static void choose_large(drawing *state) {
  static const quantity quantities[] = {
      CHANNELS,  CHANNELS,  CHANNELS, FILTERS, FILTERS, FILTERS, FILTERS, POSITIONS, POSITIONS,
      POSITIONS, POSITIONS, DEPTH,    DEPTH,   BATCH,   GROUPS,  WIDTH,   HEIGHT};
  static const int64_t limits[] = {
      [CHANNELS] = 4096, [FILTERS] = 4096, [POSITIONS] = 16384, [DEPTH] = 9216,
      [BATCH] = 512,     [GROUPS] = 1024,  [WIDTH] = 2048,      [HEIGHT] = 512};
  pc_random *random = state->random;
  for (int count = (int)pc_between(random, 1, 5); count > 0; count--) {
    quantity which = PC_PICK(random, quantities);
    state->large[which] = pc_draw_tiled_extent(random, state->clause, limits[which]);
  }
  // Ever larger budgets come ever less often, and mostly where several quantities need them.
  int count = 0;
  for (quantity which = 0; which < QUANTITY_COUNT; which++)
    count += state->large[which] > 0;
  for (state->budget = LEAST_LARGE_WORK;
       state->budget < MOST_WORK && pc_chance(random, count == 1 ? 20 : 52);)
    state->budget *= 3;
}

// As in the later stages of a network, with whole tiles in every dim.
static void choose_network_sizes(drawing *state) {
  static const int64_t channels[] = {32, 64, 64, 64, 96, 128, 128, 256, 512},
                       sizes[] = {7, 8, 14, 14, 16, 28};
  pc_random *random = state->random;
  state->large[CHANNELS] = PC_PICK(random, channels);
  state->large[FILTERS] = PC_PICK(random, channels);
  state->large[WIDTH] = state->large[HEIGHT] = PC_PICK(random, sizes);
  state->budget = 27 * (int64_t)LEAST_LARGE_WORK;
}

static void choose_goals(drawing *state) {
  static const quantity long_quantities[] = {HEIGHT, WIDTH, BATCH, CHANNELS, FILTERS, GROUPS};
  const pc_problem_request *request = state->request;
  pc_random *random = state->random;
  memset(state->large, 0, sizeof state->large);
  state->minimal = 0;
  state->budget = SMALL_WORK;
  bool is_large = request->is_large || (!request->layer_multiple && pc_chance(random, 50));
  state->is_layer = request->layer_multiple || pc_chance(random, is_large ? 45 : 20);
  state->is_pointwise = pc_chance(random, is_large || request->layer_multiple ? 30 : 8);
  if (request->long_extent) {
    state->large[long_quantities[request->long_dim]] = request->long_extent;
    state->minimal = PC_BIT(QUANTITY_COUNT) - 1;
    state->budget = 2000 * request->long_extent;
  } else if (request->layer_multiple) {
    state->minimal = (PC_BIT(QUANTITY_COUNT) - 1) & ~PC_BIT(WINDOW) & pc_random_bits(random);
    state->minimal |= PC_BIT(CHANNELS) | PC_BIT(FILTERS);
    state->large[WIDTH] = state->large[HEIGHT] = PC_BIT(pc_below(random, 4));
    state->budget = MOST_WORK;
  } else if (is_large && state->is_layer && pc_chance(random, 14)) {
    choose_network_sizes(state);
  } else if (is_large) {
    choose_large(state);
  }
  state->budget =
      pc_max(state->budget, pc_saturate_index((__int128)state->least_work * (is_large ? 32 : 6)));
  if (request->most_work)
    state->budget = pc_min(state->budget, request->most_work);
}

// False if nothing is left to make smaller.
static bool economize(drawing *state) {
  uint64_t large = 0;
  for (quantity which = 0; which < QUANTITY_COUNT; which++)
    large |= state->large[which] ? PC_BIT(which) : 0;
  uint64_t others = (PC_BIT(QUANTITY_COUNT) - 1) & ~large & ~state->minimal;
  if (others) {
    state->minimal |= 1U << pc_pick_bit(state->random, others);
  } else if (large) {
    int64_t *extent = &state->large[pc_pick_bit(state->random, large)];
    // Whole tiles go, so that the remainder stays.
    *extent = *extent < 64 ? 0 : *extent - (int64_t)PC_BIT(62 - __builtin_clzll((uint64_t)*extent));
  }
  return others || large;
}

pc_status pc_draw_problem(pc_random *random, const pc_clause *clause,
                          const pc_problem_request *request, pc_problem *problem, pc_diag *diag) {
  pc_problem drawn;
  drawing state = {random, clause, pc_operators[clause->op], request, .problem = &drawn};
  int64_t least_work = INT64_MAX;
  for (int attempt = 0, valid = 0, failures = 0; attempt < MOST_ATTEMPTS; attempt++) {
    // What cannot be had is given up. But the words stay for long, so that each keeps its share.
    if (attempt == 0 || failures % 64 == 63)
      draw_words(&state);
    if (attempt == 0 || failures % 16 == 15)
      choose_goals(&state);
    if (!draw_numbers(&state, diag)) {
      failures++;
      continue;
    }
    failures = 0;
    int64_t work = pc_problem_work(&drawn);
    if (work < least_work) {
      least_work = work;
      *problem = drawn;
    }
    if (work <= state.budget || ++valid == ATTEMPTS_TO_FIT)
      return PC_OK;
    // A kernel that takes only large problems is not to get only the smallest of them.
    if (!economize(&state) && !state.least_work && !request->most_work) {
      state.least_work = least_work;
      least_work = INT64_MAX;
      valid = 0;
      choose_goals(&state);
    }
  }
  if (least_work < INT64_MAX)
    return PC_OK;
  pc_diag_prefix(diag, "the space's %s has no problem that %d draws could find; in the last",
                 pc_format_operator(clause->op, clause->spatial_dims).text, MOST_ATTEMPTS);
  return PC_UNSUPPORTED;
}
