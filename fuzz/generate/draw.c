// Drawing types and sizes.
#include "fuzz/generate/generator.h"

bool pc_draw_corner(pc_generator *generator, int percent) {
  return generator->recipe->audience == PC_FOR_KERNELS && pc_chance(generator->random, percent);
}

pc_dtype pc_draw_dtype(pc_generator *generator) {
  static const pc_dtype common[] = {PC_F32, PC_F16, PC_I8, PC_I32, PC_F32, PC_I16, PC_I8, PC_I64};
  if (pc_draw_corner(generator, 35))
    return (pc_dtype)pc_below(generator->random, PC_DTYPE_COUNT);
  return PC_PICK(generator->random, common);
}

int64_t pc_draw_extent(pc_generator *generator, pc_dtype dtype) {
  pc_random *random = generator->random;
  if (!pc_chance(random, 35))
    return pc_between(random, 1, 7);
  int64_t width = 16 / (int64_t)pc_dtype_size(dtype) * pc_between(random, 1, 4);
  return pc_chance(random, 50) ? width : width + pc_between(random, -1, 1);
}

int64_t pc_draw_padding(pc_generator *generator) {
  pc_random *random = generator->random;
  if (!pc_chance(random, 55))
    return 0;
  return pc_between(random, 1, pc_draw_corner(generator, 15) ? 18 : 3);
}

void pc_fit_budget(pc_generator *generator, int64_t *extents, int count, int spared) {
  for (int round = 0;
       round < 6 && count > 0 && pc_shape_count(extents, count) < generator->budget / 2; round++) {
    int d = pc_below(generator->random, count);
    if (d != spared || count == 1)
      extents[d] += pc_between(generator->random, 1, 2 * extents[d]);
  }
  while (pc_shape_count(extents, count) > 2 * generator->budget) {
    int largest = -1;
    for (int d = 0; d < count; d++)
      if (d != spared && extents[d] > (largest < 0 ? 1 : extents[largest]))
        largest = d;
    largest = largest < 0 ? spared : largest;
    extents[largest] -= (extents[largest] + 2) / 3;
  }
}

void pc_maybe_make_extreme(pc_generator *generator, int64_t *extents, int count) {
  pc_random *random = generator->random;
  if (count == 0 || !pc_draw_corner(generator, 3))
    return;
  int chosen = pc_below(random, count);
  bool is_long = pc_chance(random, 8);
  for (int d = 0; d < count && is_long; d++)
    extents[d] = 1;
  extents[chosen] = is_long ? pc_between(random, 65535, 65537) : 0;
}
