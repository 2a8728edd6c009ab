// Programs of tensor.pad.
#include "fuzz/generate/generator.h"

void pc_generate_pad(pc_generator *generator) {
  pc_random *random = generator->random;
  pc_dtype dtype = pc_draw_dtype(generator);
  int rank =
      pc_draw_corner(generator, 12) ? pc_below(random, PC_MAX_RANK + 1) : 1 + pc_below(random, 4);
  int64_t shape[PC_MAX_RANK] = {0}, low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0};
  for (int d = 0; d < rank; d++)
    shape[d] = pc_draw_extent(generator, dtype);
  pc_fit_budget(generator, shape, rank, rank - 1);
  pc_maybe_make_extreme(generator, shape, rank);

  // The result's shape is fixed, and the source is what the amounts leave of it.
  bool may_crop = pc_draw_corner(generator, 12), is_high_only = pc_chance(random, 25);
  for (int d = 0; d < rank; d++) {
    int64_t room = pc_draw_corner(generator, 4) ? shape[d] : pc_max(shape[d] - 1, 0);
    low[d] = is_high_only ? 0 : pc_min(pc_draw_padding(generator), room);
    high[d] = pc_min(pc_draw_padding(generator), room - low[d]);
    if (may_crop && pc_chance(random, 40)) {
      int64_t *cropped = pc_chance(random, 50) ? &low[d] : &high[d];
      *cropped = -pc_between(random, 1, rank > 4 ? 1 : 3);
    }
    shape[d] -= low[d] + high[d];
  }
  // A pad may also slide the source wholly out of the result.
  if (may_crop && rank > 0 && pc_chance(random, 15)) {
    int64_t slide = (int64_t)1 << pc_between(random, 0, 40);
    int d = pc_below(random, rank);
    low[d] += slide;
    high[d] -= slide;
  }

  pc_value *padding = pc_add_pad_value(generator, dtype);
  bool is_chained = pc_chance(random, 20);
  pc_value *inner_padding =
      is_chained && pc_chance(random, 50) ? pc_add_pad_value(generator, dtype) : padding;
  pc_shaped source = is_chained
                         ? pc_add_padded_input(generator, dtype, rank, shape, ~0U, inner_padding)
                         : pc_add_input(generator, PC_TENSOR, dtype, rank, shape);
  pc_add_result(generator, pc_add_pad(generator, &source, low, high, padding).value);
  if (is_chained && pc_chance(random, 30))
    pc_add_result(generator, source.value);
}
