// Moves that bring numbers nearer to their plainest value.
#include "fuzz/shrink/shrinker.h"

#include <stdlib.h>

enum { MAX_PAIRED = 24 };

static int64_t *place_of(const pc_candidate *candidate, const pc_knob *item) {
  return (int64_t *)((char *)candidate + item->offset);
}

static int64_t distance_of(const pc_shrinker *shrinker, const pc_knob *item) {
  return labs(*place_of(&shrinker->best, item) - item->target);
}

// Those that are not at their target. They stay where they are until the structure changes.
static void list_knobs(const pc_shrinker *shrinker, pc_knobs *all) {
  const pc_case_spec *spec = &shrinker->best.spec;
  all->base = &shrinker->best;
  all->count = 0;
  // An op that does not have the dims of its source dictates its operands' shapes.
  bool are_inputs_free = true;
  for (int i = 0; i < spec->count; i++)
    are_inputs_free &= !spec->steps[i].family || spec->steps[i].family->drop_dim;
  for (int i = spec->count - 1; i >= 0; i--) {
    const pc_step *step = &spec->steps[i];
    if (step->family)
      step->family->list_knobs(all, step);
    else if (are_inputs_free && !step->is_zeros)
      pc_add_knobs(all, &step->shape, 1, PC_KNOB_EXTENT, NULL);
  }
  for (int i = 0; i < shrinker->best.passes.count; i++) {
    const pc_pass_use *use = &shrinker->best.passes.items[i];
    pc_add_knobs(all, &use->sizes, use->pass != PC_PASS_TILE, PC_KNOB_OTHER, NULL);
  }
}

// Moves each by `amount`, or as far as it has to go.
static bool try_turn(pc_shrinker *shrinker, const pc_knob *group, int count, int64_t amount) {
  pc_copy_best(shrinker);
  for (const pc_knob *item = group; item < group + count; item++) {
    int64_t *value = place_of(&shrinker->draft, item);
    *value += pc_clamp(item->target - *value, -amount, amount);
  }
  return pc_try_candidate(shrinker);
}

// Small values first, with the multiples of a vector's width and their neighbours among them; then
// ever smaller cuts.
static bool try_ladder(pc_shrinker *shrinker, const pc_knob *group, int count, int64_t distance) {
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

static void turn_fully(pc_shrinker *shrinker, const pc_knob *group, int count) {
  for (int64_t least = 1; count > 0 && least > 0;) {
    least = INT64_MAX;
    for (int i = 0; i < count; i++)
      least = pc_min(least, distance_of(shrinker, &group[i]));
    if (!try_ladder(shrinker, group, count, least))
      return;
  }
}

// Halves the list where all of it cannot go at once.
static void flatten(pc_shrinker *shrinker, const pc_knob *group, int count) {
  if (count == 0 || try_turn(shrinker, group, count, PC_INDEX_LIMIT) || count == 1)
    return;
  flatten(shrinker, group, count / 2);
  flatten(shrinker, group + count / 2, count - count / 2);
}

// The numbers in one dim of the input mostly hold each other in place.
static void turn_dims(pc_shrinker *shrinker, void (*turn)(pc_shrinker *, const pc_knob *, int),
                      pc_knob_role roles) {
  for (int dim = 0; dim < PC_MAX_RANK; dim++) {
    pc_knobs all;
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
  turn_dims(shrinker, flatten, PC_KNOB_EXTENT | PC_KNOB_START | PC_KNOB_LANES);
  pc_knobs all;
  list_knobs(shrinker, &all);
  flatten(shrinker, all.items, all.count);
}

void pc_cap_sizes(pc_shrinker *shrinker, int64_t cap) {
  pc_knobs all;
  list_knobs(shrinker, &all);
  for (const pc_knob *item = all.items; item < all.items + all.count; item++)
    if (item->target == 1)
      *place_of(&shrinker->best, item) = pc_min(*place_of(&shrinker->best, item), cap);
}

void pc_shrink_numbers(pc_shrinker *shrinker) {
  turn_dims(shrinker, turn_fully, PC_KNOB_EXTENT | PC_KNOB_START);
  turn_dims(shrinker, turn_fully, PC_KNOB_EXTENT | PC_KNOB_LANES);
  pc_knobs all;
  list_knobs(shrinker, &all);
  for (int i = 0; i < all.count; i++)
    turn_fully(shrinker, &all.items[i], 1);
}

void pc_shrink_numbers_together(pc_shrinker *shrinker) {
  pc_make_family_moves(shrinker, PC_LAST_RESORT);
  pc_knobs all;
  list_knobs(shrinker, &all);
  int count = (int)pc_min(all.count, MAX_PAIRED);
  for (int i = 0; i < count; i++) {
    pc_knob equals[MAX_PAIRED];
    int found = 0;
    for (int j = i; j < count; j++)
      if (*place_of(&shrinker->best, &all.items[i]) == *place_of(&shrinker->best, &all.items[j]))
        equals[found++] = all.items[j];
    if (found > 2)
      turn_fully(shrinker, equals, found);
    for (int j = i + 1; j < count; j++)
      turn_fully(shrinker, (pc_knob[]){all.items[i], all.items[j]}, 2);
  }
}
