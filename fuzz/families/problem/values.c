// Drawing single numbers under a constraint.
#include "fuzz/families/problems.h"

#include <math.h>
#include <stdlib.h>

// One of the two that are nearest.
static int64_t draw_choice(pc_random *random, const pc_constraint *constraint, int64_t wanted) {
  int64_t first = constraint->choices[pc_below(random, constraint->choice_count)];
  int64_t second = constraint->choices[pc_below(random, constraint->choice_count)];
  return labs(first - wanted) <= labs(second - wanted) ? first : second;
}

int64_t pc_draw_value_like(pc_random *random, const pc_constraint *constraint, int64_t wanted) {
  static const int64_t counts[] = {0, 0, 0, 1, 1, 2, 3, 4};
  int64_t least = constraint->least, multiple = constraint->multiple;
  int64_t steps = (constraint->most - least) / multiple;
  if (pc_satisfies(constraint, wanted))
    return wanted;
  if (constraint->choice_count)
    return draw_choice(random, constraint, wanted);
  if (wanted > constraint->most)
    return least + multiple * (pc_chance(random, 50) ? steps : pc_between(random, 0, steps));
  if (wanted < least)
    return least + multiple * (wanted == 1 ? 0 : pc_min(PC_PICK(random, counts), steps));
  // One over a tile becomes one step over it, and one under becomes one step under.
  int64_t rest = pc_floor_mod(wanted, multiple);
  bool goes_up = rest == 1 && multiple > 2              ? true
                 : rest == multiple - 1 && multiple > 2 ? false
                                                        : pc_chance(random, 50);
  return wanted - rest + (goes_up ? multiple : 0);
}

int64_t pc_draw_tiled_extent(pc_random *random, const pc_clause *clause, int64_t limit) {
  static const int64_t usual[] = {16, 32, 32, 64, 64, 64, 128, 128, 256, 256, 512, 1024};
  int64_t tile = clause->tile_count && pc_chance(random, 70)
                     ? clause->tiles[pc_below(random, clause->tile_count)]
                     : PC_PICK(random, usual);
  while (tile > limit && tile > 1)
    tile /= 2;
  // Each doubling of the number of tiles is as likely as the next.
  int64_t most = pc_max(limit / tile, 1);
  int64_t count = pc_min((int64_t)pow((double)most + 1, pc_below(random, 256) / 256.0), most);
  static const int64_t offsets[] = {-1, 0, 0, 1, 1};
  int64_t offset =
      pc_chance(random, 35) ? pc_between(random, 0, tile - 1) : PC_PICK(random, offsets);
  return pc_max(count * tile + offset, 1);
}

bool pc_constrain_factor(pc_constraint *factor, const pc_constraint *product, int64_t other) {
  pc_constraint needed = {pc_ceil_div(product->least, other), product->most / other,
                          .multiple = product->multiple / pc_gcd(product->multiple, other)};
  for (int i = 0; i < product->choice_count; i++)
    if (product->choices[i] % other == 0)
      needed.choices[needed.choice_count++] = product->choices[i] / other;
  return (needed.choice_count || !product->choice_count) &&
         pc_intersect_constraints(factor, &needed);
}
