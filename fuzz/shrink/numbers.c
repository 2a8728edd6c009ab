// Moves that bring numbers nearer to their plainest value: 1 for a size or a step, 0 for the rest.
#include "fuzz/shrink/shrinker.h"

#include <stdlib.h>

enum { MAX_KNOBS = 512, MAX_PAIRED = 24, FEW_POSITIONS = 16 };

// What a number is to a dim of a transfer's memory.
typedef enum role { OTHER, EXTENT = 1, START = 2, LANES = 4 } role;

typedef struct knob {
  ptrdiff_t offset; // In the candidate.
  int64_t target;
  role role;
  int64_t dim;
} knob;

typedef struct knobs {
  const pc_candidate *best;
  int count;
  knob items[MAX_KNOBS];
} knobs;

static int64_t *place_of(const pc_candidate *candidate, const knob *item) {
  return (int64_t *)((char *)candidate + item->offset);
}

static int64_t distance_of(const pc_shrinker *shrinker, const knob *item) {
  return labs(*place_of(&shrinker->best, item) - item->target);
}

// `dims` gives each entry's dim, or is null if that is its place.
static void add_list(knobs *all, const pc_numbers *list, int64_t target, role kind,
                     const pc_numbers *dims) {
  for (int i = 0; i < list->count && all->count < MAX_KNOBS; i++)
    if (list->at[i] != target && list->at[i] != PC_TO_THE_END)
      all->items[all->count++] = (knob){(const char *)&list->at[i] - (const char *)all->best,
                                        target, kind, dims ? dims->at[i] : i};
}

static void add_lists(knobs *all, int64_t target, const pc_numbers *const *lists) {
  for (; *lists; lists++)
    add_list(all, *lists, target, OTHER, NULL);
}
#define ADD_LISTS(all, target, ...)                                                                \
  add_lists(all, target, (const pc_numbers *[]){__VA_ARGS__, NULL})

static void add_step(knobs *all, const pc_step *step, bool are_inputs_free) {
  const pc_im2col_spec *im2col = &step->im2col;
  const pc_contraction_spec *sums = &step->contraction;
  const pc_transfer_spec *transfer = &step->transfer;
  if (step->kind == PC_STEP_INPUT && are_inputs_free) {
    add_list(all, &step->shape, 1, EXTENT, NULL);
  } else if (step->kind == PC_STEP_PAD) {
    ADD_LISTS(all, 0, &step->pad.low, &step->pad.high);
  } else if (step->kind == PC_STEP_IM2COL) {
    ADD_LISTS(all, 1, &im2col->strides, &im2col->dilations, &im2col->sizes, &im2col->lengths);
    ADD_LISTS(all, 0, &im2col->starts, &im2col->slack, &im2col->output_low, &im2col->output_high,
              &im2col->input_low, &im2col->input_high);
  } else if (step->kind == PC_STEP_CONTRACTION) {
    ADD_LISTS(all, 1, &sums->strides, &sums->dilations, &sums->extents);
    ADD_LISTS(all, 0, &sums->slack);
  } else if (pc_is_transfer_step(step)) {
    add_list(all, &transfer->starts, 0, START, NULL);
    if (transfer->vector == PC_NO_STEP)
      add_list(all, &transfer->lanes, 1, LANES, &transfer->memory_dims);
    if (transfer->mask == PC_CREATED_MASK || transfer->mask == PC_CONSTANT_MASK)
      add_list(all, &transfer->bounds, 1, LANES, NULL);
  }
}

// Those that are not at their target. They stay where they are until the structure changes.
static void list_knobs(const pc_shrinker *shrinker, knobs *all) {
  const pc_case_spec *spec = &shrinker->best.spec;
  all->best = &shrinker->best;
  all->count = 0;
  bool are_inputs_free = true;
  for (int i = 0; i < spec->count; i++)
    are_inputs_free &=
        spec->steps[i].kind != PC_STEP_IM2COL && spec->steps[i].kind != PC_STEP_CONTRACTION;
  for (int i = spec->count - 1; i >= 0; i--)
    add_step(all, &spec->steps[i], are_inputs_free);
  for (int i = 0; i < shrinker->best.passes.count; i++) {
    const pc_pass_use *use = &shrinker->best.passes.items[i];
    ADD_LISTS(all, use->pass != PC_PASS_TILE, &use->sizes);
  }
}

// Moves each by `amount`, or as far as it has to go.
static bool try_turn(pc_shrinker *shrinker, const knob *group, int count, int64_t amount) {
  pc_redraft(shrinker);
  for (const knob *item = group; item < group + count; item++) {
    int64_t *value = place_of(&shrinker->draft, item);
    *value += pc_clamp(item->target - *value, -amount, amount);
  }
  return pc_try_draft(shrinker);
}

// Small values first, with the multiples of a vector's width and their neighbours among them; then
// ever smaller cuts.
static bool try_ladder(pc_shrinker *shrinker, const knob *group, int count, int64_t distance) {
  static const int64_t rests[] = {0, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32};
  for (int i = 0; i < PC_COUNT_OF(rests) && rests[i] < distance; i++)
    if (try_turn(shrinker, group, count, distance - rests[i]))
      return true;
  for (int64_t amount = distance > 1 ? (int64_t)PC_BIT(63 - __builtin_clzll((uint64_t)distance - 1))
                                     : 0;
       amount > 0; amount /= 2)
    if (try_turn(shrinker, group, count, amount))
      return true;
  return false;
}

static void turn_fully(pc_shrinker *shrinker, const knob *group, int count) {
  for (int64_t least = 1; count > 0 && least > 0;) {
    least = INT64_MAX;
    for (int i = 0; i < count; i++)
      least = pc_min(least, distance_of(shrinker, &group[i]));
    if (!try_ladder(shrinker, group, count, least))
      return;
  }
}

// Halves the list where all of it cannot go at once.
static void flatten(pc_shrinker *shrinker, const knob *group, int count) {
  if (count == 0 || try_turn(shrinker, group, count, PC_INDEX_LIMIT) || count == 1)
    return;
  flatten(shrinker, group, count / 2);
  flatten(shrinker, group + count / 2, count - count / 2);
}

// A transfer's numbers in one memory dim mostly hold each other in place.
static void turn_dims(pc_shrinker *shrinker, void (*turn)(pc_shrinker *, const knob *, int),
                      role roles) {
  for (int dim = 0; dim < PC_MAX_RANK; dim++) {
    knobs all;
    list_knobs(shrinker, &all);
    int count = 0;
    for (int i = 0; i < all.count; i++)
      if (all.items[i].role & roles && all.items[i].dim == dim)
        all.items[count++] = all.items[i];
    if (count > 1)
      turn(shrinker, all.items, count);
  }
}

void pc_flatten_numbers(pc_shrinker *shrinker) {
  turn_dims(shrinker, flatten, EXTENT | START | LANES);
  knobs all;
  list_knobs(shrinker, &all);
  flatten(shrinker, all.items, all.count);
}

void pc_cap_sizes(pc_shrinker *shrinker, int64_t cap) {
  knobs all;
  list_knobs(shrinker, &all);
  for (const knob *item = all.items; item < all.items + all.count; item++)
    if (item->target == 1)
      *place_of(&shrinker->best, item) = pc_min(*place_of(&shrinker->best, item), cap);
}

// Leaves out a transfer's first lanes, which cutting from the end cannot reach.
static bool try_skipping_lanes(pc_shrinker *shrinker, int index, int j, int64_t count) {
  pc_transfer_spec *op = &pc_redraft(shrinker)->steps[index].transfer;
  int64_t d = op->memory_dims.at[j];
  if (count < 1 || d == PC_BROADCAST || op->vector != PC_NO_STEP)
    return false;
  op->lanes.at[j] -= count;
  op->starts.at[d] += count;
  op->bounds.at[d] = pc_max(op->bounds.at[d] - count, 0);
  if (op->mask >= PC_DENSE_MASK)
    pc_view_narrow(&op->scattered, (int)d, count, op->lanes.at[j], 1);
  return pc_try_draft(shrinker);
}

void pc_shrink_numbers(pc_shrinker *shrinker) {
  turn_dims(shrinker, turn_fully, EXTENT | START);
  turn_dims(shrinker, turn_fully, EXTENT | LANES);
  knobs all;
  list_knobs(shrinker, &all);
  for (int i = 0; i < all.count; i++)
    turn_fully(shrinker, &all.items[i], 1);
}

static void skip_lanes(pc_shrinker *shrinker) {
  for (int index = 0; index < shrinker->best.spec.count; index++) {
    const pc_step *step = &shrinker->best.spec.steps[index];
    for (int j = 0; pc_is_transfer_step(step) && j < step->transfer.lanes.count; j++)
      for (int64_t count = step->transfer.lanes.at[j] - 1; count > 0;)
        count = try_skipping_lanes(shrinker, index, j, count) ? step->transfer.lanes.at[j] - 1
                                                              : count / 2;
  }
}

// The same for an im2col's tile, of which `kept` positions stay.
static bool try_skipping_positions(pc_shrinker *shrinker, int index, int c, int64_t kept) {
  pc_im2col_spec *op = &pc_redraft(shrinker)->steps[index].im2col;
  int64_t first = pc_sum_of(op->digit_counts.at, c), start, count;
  pc_im2col_tile(op, c, &start, &count);
  if (count <= kept)
    return false;
  op->lengths.at[c] = kept;
  pc_position_at(start + count - kept, op->sizes.at + first, (int)op->digit_counts.at[c],
                 op->starts.at + first);
  return pc_try_draft(shrinker);
}

// A small tile at the end, or at the start, may do where no size can be less.
static void cut_tiles(pc_shrinker *shrinker, int index) {
  const pc_im2col_spec *best = &shrinker->best.spec.steps[index].im2col;
  for (int c = 0; c < best->lengths.count; c++) {
    int64_t start, count;
    pc_im2col_tile(best, c, &start, &count);
    for (int64_t kept = 1; count > FEW_POSITIONS && kept <= FEW_POSITIONS; kept *= 2) {
      pc_redraft(shrinker)->steps[index].im2col.lengths.at[c] = kept;
      if (pc_try_draft(shrinker) || try_skipping_positions(shrinker, index, c, kept))
        break;
    }
  }
}

void pc_shrink_numbers_together(pc_shrinker *shrinker) {
  skip_lanes(shrinker);
  for (int index = 0; index < shrinker->best.spec.count; index++)
    if (shrinker->best.spec.steps[index].kind == PC_STEP_IM2COL)
      cut_tiles(shrinker, index);
  knobs all;
  list_knobs(shrinker, &all);
  int count = (int)pc_min(all.count, MAX_PAIRED);
  for (int i = 0; i < count; i++) {
    knob equals[MAX_PAIRED];
    int found = 0;
    for (int j = i; j < count; j++)
      if (*place_of(&shrinker->best, &all.items[i]) == *place_of(&shrinker->best, &all.items[j]))
        equals[found++] = all.items[j];
    if (found > 2)
      turn_fully(shrinker, equals, found);
    for (int j = i + 1; j < count; j++)
      turn_fully(shrinker, (knob[]){all.items[i], all.items[j]}, 2);
  }
}
