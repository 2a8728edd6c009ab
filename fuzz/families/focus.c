// What a whole case is about: a long dim, one trait, a kernel's fast path, or nothing in
// particular.
#include "fuzz/families/generator.h"

// A case with a long dim costs as much as a hundred others, so none is left to chance. Every place
// gets one in turn, and after the first rounds they come less often. The gaps are prime, so that
// shards share them.
enum { EARLY_GAP = 101, LATE_GAP = 1009, EARLY_TURNS = 56 };

typedef struct place {
  pc_family family;
  pc_long_dim dim;
} place;

static uint64_t list_places(place *places) {
  uint64_t count = 0;
  for (int order = 1; order <= PC_FAMILY_COUNT * PC_LONG_DIM_COUNT; order++)
    for (pc_family family = 0; family < PC_FAMILY_COUNT; family++)
      for (pc_long_dim dim = 0; dim < PC_LONG_DIM_COUNT; dim++)
        if (pc_families[family]->long_dim_order[dim] == order)
          places[count++] = (place){family, dim};
  return count;
}

// From 1; or 0 if the case has no long dim.
static uint64_t take_turn(pc_random *random) {
  uint64_t number = random->case_number, early_cases = (uint64_t)EARLY_GAP * EARLY_TURNS;
  random->case_number = 0;
  if (number == 0)
    return pc_chance(random, 1) ? (uint64_t)pc_between(random, 1, EARLY_TURNS) : 0;
  if (number <= early_cases)
    return number % EARLY_GAP ? 0 : number / EARLY_GAP;
  return (number - early_cases) % LATE_GAP ? 0 : EARLY_TURNS + (number - early_cases) / LATE_GAP;
}

// True if it is this case's turn to have a long dim, and then in which family.
static bool draw_long_focus(pc_generator *generator, pc_family *family) {
  // A limit that 65535 or 65536 breaks, 65537 mostly breaks too.
  static const int64_t extents[] = {65537, 65536, 65535, 65537};
  const pc_recipe *recipe = generator->recipe;
  uint64_t turn = take_turn(generator->random);
  if (turn-- == 0 || recipe->elements || recipe->audience != PC_FOR_KERNELS ||
      !pc_allows(generator, PC_LONG_DIMS))
    return false;
  place places[PC_FAMILY_COUNT * PC_LONG_DIM_COUNT];
  uint64_t count = list_places(places);
  if (count == 0 || !(recipe->families >> places[turn % count].family & 1))
    return false;
  // Groups cannot share a block, so they cost twenty times more again, and get only the last
  // extent.
  uint64_t round = turn / count % PC_COUNT_OF(extents);
  if (places[turn % count].dim == PC_LONG_GROUP && round + 1 < PC_COUNT_OF(extents))
    return false;
  *family = places[turn % count].family;
  generator->focus = PC_LONG_DIMS;
  generator->long_dim = places[turn % count].dim;
  generator->long_extent = extents[round];
  // These would multiply its size, or cut the dim short.
  generator->avoided = PC_BIT(PC_STRIDES) | PC_BIT(PC_UNUSED_INPUT) | PC_BIT(PC_TILES) |
                       PC_BIT(PC_LOW_OUTPUT_PADDING) | PC_BIT(PC_HIGH_OUTPUT_PADDING) |
                       PC_BIT(PC_BROADCASTS) | PC_BIT(PC_LOWER_RANK_VECTORS) |
                       PC_BIT(PC_EMPTY_SHAPES) | PC_BIT(PC_HUGE_INDICES) | PC_BIT(PC_RANK_ZERO) |
                       PC_BIT(PC_SPATIAL_OTHER) | PC_BIT(PC_NO_BATCH_DIM);
  return true;
}

// Kernels keep their fast paths for round numbers and for ops that lack most of these. With each
// drawn by itself, few cases would take those paths.
static void aim_at_fast_paths(pc_generator *generator) {
  static const pc_trait complications[] = {
      PC_OTHER_LAYOUTS,      PC_PERMUTED_K,          PC_PERMUTED_OUTPUT, PC_EXPANDED_DIMS,
      PC_LOW_OUTPUT_PADDING, PC_HIGH_OUTPUT_PADDING, PC_CHANNEL_PADDING, PC_PERMUTING_MAPS,
      PC_BROADCASTS,         PC_STARTS_PAST_END,     PC_EMPTY_MASKS};
  static const int64_t quanta[] = {4, 4, 8, 16};
  for (int i = 0; i < PC_COUNT_OF(complications); i++)
    generator->avoided |= pc_chance(generator->random, 80) ? PC_BIT(complications[i]) : 0;
  generator->quantum = PC_PICK(generator->random, quanta);
}

static pc_family draw_family(pc_random *random, unsigned allowed) {
  int total = 0, family = 0;
  for (int i = 0; i < PC_FAMILY_COUNT; i++)
    total += allowed >> i & 1 ? pc_families[i]->weight : 0;
  for (int ticket = pc_below(random, total); family < PC_FAMILY_COUNT - 1; family++)
    if (allowed >> family & 1 && (ticket -= pc_families[family]->weight) < 0)
      break;
  return (pc_family)family;
}

unsigned pc_drawn_families(const pc_recipe *recipe) {
  unsigned possible = recipe->problem_families;
  for (pc_family family = 0; family < PC_FAMILY_COUNT; family++)
    possible |= pc_families[family]->draw ? 1U << family : 0;
  return recipe->families & possible;
}

pc_family pc_draw_focus(pc_generator *generator) {
  pc_family family;
  if (draw_long_focus(generator, &family))
    return family;
  family = draw_family(generator->random, pc_drawn_families(generator->recipe));
  generator->focus = PC_TRAIT_COUNT;
  if (generator->recipe->problem_families >> family & 1)
    return family;
  pc_entry entry = (pc_entry)__builtin_ctz(pc_families[family]->entries);
  int ticket = pc_below(generator->random, 4);
  if (ticket == 1)
    aim_at_fast_paths(generator);
  for (int attempt = ticket >= 2 ? 8 : 0; attempt > 0; attempt--) {
    pc_trait trait = (pc_trait)pc_below(generator->random, PC_TRAIT_COUNT);
    if (trait != PC_LONG_DIMS && pc_trait_applies(trait, entry) && pc_allows(generator, trait)) {
      generator->focus = trait;
      break;
    }
  }
  return family;
}
