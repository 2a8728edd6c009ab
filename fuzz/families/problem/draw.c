// Drawing a problem from a clause of a space.
//
// A problem is small, or some of its quantities are large: near a multiple of a tile size, where
// tiled kernels change paths. If that costs too much, the other quantities are made as small as
// they can be, and only then the large ones smaller.
#include "check/problem/text.h"
#include "fuzz/families/problem/drawing.h"
#include "interp/tensor/view.h"

enum { MOST_ATTEMPTS = 4000, ATTEMPTS_TO_FIT = 60, WORK_OF_AN_ELEMENT = 100, SMALL_WORK = 600000 };

enum { MOST_GROUPED_CHANNELS = 8192 };
enum { LEAST_LARGE_WORK = 2000000, MOST_WORK = 243 * LEAST_LARGE_WORK };

#define MOST_DECLARED_WORK ((int64_t)1 << 40)

int64_t pc_problem_work(const pc_problem *problem) {
  // Frameworks compute the filter's gradient along with the bias's.
  if (problem->direction == PC_BACKWARD_BIAS) {
    pc_problem whole = *problem;
    whole.direction = PC_BACKWARD_WEIGHTS;
    return pc_problem_work(&whole);
  }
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

static void choose_large(pc_drawing *state) {
  static const pc_quantity quantities[] = {
      PC_OF_CHANNELS,  PC_OF_CHANNELS, PC_OF_CHANNELS,  PC_OF_FILTERS,   PC_OF_FILTERS,
      PC_OF_FILTERS,   PC_OF_FILTERS,  PC_OF_POSITIONS, PC_OF_POSITIONS, PC_OF_POSITIONS,
      PC_OF_POSITIONS, PC_OF_DEPTH,    PC_OF_DEPTH,     PC_OF_BATCH,     PC_OF_GROUPS,
      PC_OF_WIDTH,     PC_OF_HEIGHT};
  static const int64_t limits[] = {
      [PC_OF_CHANNELS] = 4096, [PC_OF_FILTERS] = 4096, [PC_OF_POSITIONS] = 16384,
      [PC_OF_DEPTH] = 9216,    [PC_OF_BATCH] = 512,    [PC_OF_GROUPS] = 1024,
      [PC_OF_WIDTH] = 2048,    [PC_OF_HEIGHT] = 512};
  pc_random *random = state->random;
  for (int count = (int)pc_between(random, 1, 5); count > 0; count--) {
    pc_quantity which = PC_PICK(random, quantities);
    state->large[which] = pc_draw_tiled_extent(random, state->clause, limits[which]);
  }
  // Ever larger budgets come ever less often, and mostly where several quantities need them.
  int count = 0;
  for (pc_quantity which = 0; which < PC_QUANTITY_COUNT; which++)
    count += state->large[which] > 0;
  for (state->budget = LEAST_LARGE_WORK;
       state->budget < MOST_WORK && pc_chance(random, count == 1 ? 20 : 52);)
    state->budget *= 3;
}

// A few tiles in each dim of the implicit GEMM. Kernels have fast paths for when all are whole.
static void choose_gemm_sizes(pc_drawing *state) {
  static const int64_t tiles[] = {32, 32, 64, 64, 128};
  pc_random *random = state->random;
  bool is_whole = pc_chance(random, 40), is_deep = pc_chance(random, is_whole ? 25 : 60);
  const struct {
    pc_quantity which;
    int64_t least, limit;
  } dims[] = {{is_deep ? PC_OF_DEPTH : PC_OF_CHANNELS, is_deep ? 1024 : 0, is_deep ? 1024 : 256},
              {PC_OF_FILTERS, pc_chance(random, 50) ? 0 : 128, 256},
              {PC_OF_POSITIONS, 0, 256}};
  for (int i = 0; i < PC_COUNT_OF(dims); i++) {
    int64_t extent = pc_draw_tiled_extent(random, state->clause, dims[i].limit);
    int64_t tile = is_whole ? PC_PICK(random, tiles) : 1;
    state->large[dims[i].which] = dims[i].least + pc_ceil_div(extent, tile) * tile;
  }
  state->large[PC_OF_GROUPS] = pc_chance(random, 25) ? pc_between(random, 2, 3) : 0;
  state->budget = (is_deep ? 60 : 15) * (int64_t)LEAST_LARGE_WORK;
}

// As in the later stages of a network, with whole tiles in every dim.
static void choose_network_sizes(pc_drawing *state) {
  static const int64_t channels[] = {32, 64, 64, 64, 96, 128, 128, 256, 512},
                       sizes[] = {7, 8, 14, 14, 16, 28};
  pc_random *random = state->random;
  state->large[PC_OF_CHANNELS] = PC_PICK(random, channels);
  state->large[PC_OF_FILTERS] = PC_PICK(random, channels);
  state->large[PC_OF_WIDTH] = state->large[PC_OF_HEIGHT] = PC_PICK(random, sizes);
  state->budget = 27 * (int64_t)LEAST_LARGE_WORK;
}

static void choose_goals(pc_drawing *state) {
  static const pc_quantity long_quantities[] = {PC_OF_HEIGHT,   PC_OF_WIDTH,   PC_OF_BATCH,
                                                PC_OF_CHANNELS, PC_OF_FILTERS, PC_OF_GROUPS};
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
    state->minimal = PC_BIT(PC_QUANTITY_COUNT) - 1;
    state->budget = 2000 * request->long_extent;
  } else if (request->layer_multiple) {
    state->minimal = (PC_BIT(PC_QUANTITY_COUNT) - 1) & ~PC_BIT(PC_OF_TAPS) & pc_random_bits(random);
    state->minimal |= PC_BIT(PC_OF_CHANNELS) | PC_BIT(PC_OF_FILTERS);
    state->large[PC_OF_WIDTH] = state->large[PC_OF_HEIGHT] = 1 << pc_below(random, 4);
    state->budget = MOST_WORK;
  } else if (is_large && state->is_layer && pc_chance(random, 14)) {
    choose_network_sizes(state);
  } else if (is_large && pc_chance(random, 10)) {
    choose_gemm_sizes(state);
  } else if (is_large) {
    choose_large(state);
  }
  state->budget =
      pc_max(state->budget, pc_saturate_index((__int128)state->least_work * (is_large ? 32 : 6)));
  if (request->most_work)
    state->budget = pc_min(state->budget, request->most_work);
}

// False if nothing is left to make smaller.
static bool economize(pc_drawing *state) {
  uint64_t large = 0;
  for (pc_quantity which = 0; which < PC_QUANTITY_COUNT; which++)
    large |= state->large[which] ? PC_BIT(which) : 0;
  uint64_t others = (PC_BIT(PC_QUANTITY_COUNT) - 1) & ~large & ~state->minimal;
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
  pc_drawing state = {random, clause, pc_operators[clause->op], request, .problem = &drawn};
  int64_t least_work = INT64_MAX;
  for (int attempt = 0, valid = 0, failures = 0; attempt < MOST_ATTEMPTS; attempt++) {
    // What cannot be had is given up. But the words stay for long, so that each keeps its share.
    if (attempt == 0 || failures % 64 == 63)
      pc_draw_words(&state);
    if (attempt == 0 || failures % 16 == 15)
      choose_goals(&state);
    if (!pc_draw_numbers(&state, diag)) {
      failures++;
      continue;
    }
    failures = 0;
    // Many groups of many channels would be like no real layer.
    bool is_too_wide = drawn.groups > 1 && !request->long_extent &&
                       pc_max(drawn.in_channels, drawn.out_channels) > MOST_GROUPED_CHANNELS;
    if (is_too_wide && economize(&state))
      continue;
    int64_t work = pc_problem_work(&drawn);
    if (work < least_work) {
      least_work = work;
      *problem = drawn;
    }
    if (work <= state.budget || ++valid == ATTEMPTS_TO_FIT)
      break;
    // A kernel that takes only large problems is not to get only the smallest of them.
    if (!economize(&state) && !state.least_work && !request->most_work) {
      state.least_work = least_work;
      least_work = INT64_MAX;
      valid = 0;
      choose_goals(&state);
    }
  }
  if (least_work <= MOST_DECLARED_WORK)
    return PC_OK;
  if (least_work < INT64_MAX)
    return PC_FAIL(diag, PC_LIMIT, "the space's problems cost over 2^40 multiply-adds each: %s",
                   pc_format_problem(problem).text);
  pc_diag_prefix(diag, "the space's %s has no problem that %d draws could find; in the last",
                 pc_format_operator(clause->op, clause->spatial_dims).text, MOST_ATTEMPTS);
  return PC_UNSUPPORTED;
}
