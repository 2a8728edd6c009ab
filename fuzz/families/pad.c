// Programs of tensor.pad.
#include "fuzz/families/generator.h"

void pc_generate_pad(pc_generator *generator) {
  pc_random *random = generator->random;
  pc_dtype dtype = pc_draw_dtype(generator);
  pc_numbers shape = {.count = pc_draw_rank(generator, 4)};
  int rank = shape.count;
  for (int d = 0; d < rank; d++)
    shape.at[d] = pc_draw_extent(generator, dtype);
  pc_fit_budget(generator, dtype, generator->budget, shape.at, rank, rank - 1);
  pc_maybe_make_extreme(generator, shape.at, rank, pc_long_entry(generator, rank));

  // The result's shape is fixed, and the source is what the amounts leave of it; but the row keeps
  // its length if that is what the case is about.
  int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0};
  bool is_uneven = pc_allows(generator, PC_UNEVEN_PADDING);
  bool is_high_only = is_uneven && generator->focus != PC_LOW_PADDING && pc_chance(random, 20);
  bool keeps_row = !pc_allows(generator, PC_RAGGED_ROWS) || pc_chance(random, 50);
  for (int d = 0; d < rank; d++) {
    pc_draw_sides(generator, shape.at[d], &low[d], &high[d]);
    low[d] *= !is_high_only;
    if (d < rank - 1 || !keeps_row || low[d] < 0 || high[d] < 0)
      shape.at[d] -= low[d] + high[d];
  }
  // A pad may also slide the source wholly out of the result.
  if (rank > 0 && pc_allows(generator, PC_NEGATIVE_AMOUNTS) &&
      pc_draw_corner_trait(generator, PC_HUGE_INDICES, 3)) {
    int64_t slide = (int64_t)1 << (pc_chance(random, 60) ? pc_between(random, 31, 33)
                                                         : pc_between(random, 0, 40));
    int d = pc_below(random, rank);
    slide *= pc_chance(random, 50) ? 1 : -1;
    low[d] += slide;
    high[d] -= slide;
  }

  pc_pad_value padding = pc_draw_pad_value(generator, dtype), inner_padding = padding;
  bool is_chained = pc_chance(random, 20);
  if (is_chained && pc_chance(random, 50))
    inner_padding = pc_draw_pad_value(generator, dtype);
  int source = is_chained ? pc_add_padded_input(generator, dtype, &shape, ~0U, inner_padding)
                          : pc_add_input(generator, dtype, &shape);
  generator->spec->steps[source].is_result = is_chained && pc_chance(random, 30);
  generator->spec->steps[pc_add_pad(generator, source, low, high, padding)].is_result = true;
}
