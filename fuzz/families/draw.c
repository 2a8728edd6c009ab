// Drawing traits, types, sizes and inputs.
#include "fuzz/families/generator.h"

bool pc_allows(const pc_generator *generator, pc_trait trait) {
  return !((generator->recipe->support.lacks | generator->avoided) & pc_trait_bit((int)trait));
}

bool pc_draw_trait(pc_generator *generator, pc_trait trait, int percent) {
  return pc_allows(generator, trait) &&
         (generator->focus == trait || (percent > 0 && pc_chance(generator->random, percent)));
}

static bool is_for_kernels(const pc_generator *generator) {
  return generator->recipe->audience == PC_FOR_KERNELS;
}

bool pc_draw_corner(pc_generator *generator, int percent) {
  return is_for_kernels(generator) && pc_chance(generator->random, percent);
}

bool pc_draw_corner_trait(pc_generator *generator, pc_trait trait, int percent) {
  return is_for_kernels(generator) && pc_draw_trait(generator, trait, percent);
}

pc_dtype pc_draw_dtype(pc_generator *generator) {
  static const pc_dtype common[] = {PC_F32, PC_F16, PC_I8, PC_I32, PC_F32, PC_I16, PC_I8, PC_I64};
  pc_random *random = generator->random;
  uint64_t allowed = generator->recipe->support.dtypes & (PC_BIT(PC_DTYPE_COUNT) - 1);
  if (allowed)
    return (pc_dtype)pc_pick_bit(random, allowed);
  if (generator->focus == PC_SPLIT_WORDS)
    return pc_chance(random, 50) ? PC_I8 : PC_F16;
  return pc_draw_corner(generator, 35) ? (pc_dtype)pc_below(random, PC_DTYPE_COUNT)
                                       : PC_PICK(random, common);
}

int pc_draw_rank(pc_generator *generator, int usual) {
  if (pc_draw_corner_trait(generator, PC_RANK_ZERO, 0))
    return 0;
  if (pc_draw_corner_trait(generator, PC_HIGH_RANKS, 3))
    return (int)pc_between(generator->random, 6, PC_MAX_DRAWN_RANK);
  if (generator->focus == PC_LONG_DIMS && generator->long_dim == PC_LONG_OUTER)
    return (int)pc_between(generator->random, 2, usual);
  return 1 + pc_below(generator->random, pc_draw_corner(generator, 15) ? 5 : usual);
}

static int64_t vector_width(pc_dtype dtype) { return 16 / (int64_t)pc_dtype_size(dtype); }

int64_t pc_draw_extent(pc_generator *generator, pc_dtype dtype) {
  pc_random *random = generator->random;
  if (!pc_chance(random, 35))
    return pc_between(random, 1, 7);
  int64_t width = vector_width(dtype) * pc_between(random, 1, 4);
  return pc_chance(random, 50) ? width : width + pc_between(random, -1, 1);
}

int64_t pc_draw_padding(pc_generator *generator) {
  pc_random *random = generator->random;
  if (!pc_chance(random, 55))
    return 0;
  return pc_between(random, 1, pc_draw_corner(generator, 15) ? 18 : 3);
}

void pc_draw_sides(pc_generator *generator, int64_t padded, int64_t *low, int64_t *high) {
  pc_random *random = generator->random;
  bool may_be_empty = pc_allows(generator, PC_EMPTY_SHAPES) && pc_draw_corner(generator, 3);
  int64_t room = pc_max(padded - !may_be_empty, 0);
  int64_t *sides[] = {low, high};
  int first = pc_below(random, 2);
  for (int i = 0; i < 2; i++) {
    int side = first ^ i;
    pc_trait trait = side ? PC_HIGH_PADDING : PC_LOW_PADDING;
    int64_t amount = !pc_allows(generator, trait) ? 0
                     : pc_draw_trait(generator, PC_WIDE_PADDING, 0)
                         ? pc_between(random, room / 2, room)
                         : pc_draw_padding(generator);
    *sides[side] = pc_min(pc_max(amount, generator->focus == trait), room);
    room -= *sides[side];
  }
  if (!pc_allows(generator, PC_UNEVEN_PADDING))
    *low = *high = (*low + *high) / 2;
  else if (pc_draw_corner_trait(generator, PC_NEGATIVE_AMOUNTS, 1) && pc_chance(random, 60))
    *sides[first] = -pc_between(random, 1, 2);
}

int64_t pc_draw_step(pc_generator *generator, pc_trait trait, int percent) {
  if (trait == PC_STRIDES && generator->focus == PC_STRIDE_REMAINDERS)
    percent = 100;
  if (!pc_draw_trait(generator, trait, percent))
    return 1;
  return pc_between(generator->random, 2, pc_draw_corner(generator, 10) ? 5 : 3);
}

int64_t pc_draw_slack(pc_generator *generator, int64_t stride) {
  if (stride > 1 && pc_draw_trait(generator, PC_STRIDE_REMAINDERS, 30))
    return pc_between(generator->random, 1, stride - 1);
  return pc_draw_trait(generator, PC_UNUSED_INPUT, 12) ? stride + pc_below(generator->random, 2)
                                                       : 0;
}

static int64_t draw_ragged_row(pc_random *random, int64_t width) {
  int64_t vectors = pc_between(random, 1, 2);
  return vectors * width + (pc_chance(random, 50) ? 1 : -1);
}

static void shape_row(pc_generator *generator, pc_dtype dtype, int64_t *row) {
  int64_t width = vector_width(dtype);
  if (generator->focus == PC_WHOLE_ROWS || !pc_allows(generator, PC_RAGGED_ROWS))
    *row = pc_ceil_div(*row, width) * width;
  else if (!pc_allows(generator, PC_SPLIT_WORDS))
    *row = pc_ceil_div(*row, pc_max(width / 4, 1)) * pc_max(width / 4, 1);
  else if (generator->focus == PC_RAGGED_ROWS || generator->focus == PC_SPLIT_WORDS)
    *row = draw_ragged_row(generator->random, width);
  else if (generator->quantum && pc_chance(generator->random, 65))
    *row = pc_ceil_div(*row, generator->quantum) * generator->quantum;
}

void pc_fit_budget(pc_generator *generator, pc_dtype dtype, int64_t budget, int64_t *extents,
                   int count, int row) {
  if (row >= 0)
    shape_row(generator, dtype, &extents[row]);
  for (int round = 0; round < 6 && count > 0 && pc_shape_count(extents, count) < budget / 2;
       round++) {
    int d = pc_below(generator->random, count);
    if (d != row || count == 1)
      extents[d] += pc_between(generator->random, 1, 2 * extents[d]);
  }
  while (pc_shape_count(extents, count) > 2 * budget) {
    int largest = -1;
    for (int d = 0; d < count; d++)
      if (d != row && extents[d] > (largest < 0 ? 1 : extents[largest]))
        largest = d;
    largest = largest < 0 ? row : largest;
    extents[largest] -= (extents[largest] + 2) / 3;
  }
  if (row >= 0 && !pc_allows(generator, PC_RAGGED_ROWS))
    shape_row(generator, dtype, &extents[row]);
}

int64_t pc_draw_rounding(pc_generator *generator, int64_t extent) {
  int64_t quantum = generator->quantum;
  return quantum && extent >= quantum && pc_chance(generator->random, 80)
             ? extent - extent % quantum
             : extent;
}

void pc_maybe_make_extreme(pc_generator *generator, int64_t *extents, int count, int long_entry) {
  if (generator->focus == PC_LONG_DIMS) {
    for (int d = 0; d < count; d++)
      extents[d] = d == long_entry ? generator->long_extent : 1;
  } else if (count > 0 && pc_draw_corner_trait(generator, PC_EMPTY_SHAPES, 3)) {
    extents[pc_below(generator->random, count)] = 0;
  }
}

int pc_long_entry(const pc_generator *generator, int rank) {
  return generator->long_dim == PC_LONG_OUTER ? 0 : rank - 1;
}

bool pc_maybe_draw_many_taps(pc_generator *generator, int64_t *taps, int count) {
  static const int64_t sides[] = {1025, 33, 11, 6};
  if (count == 0 || generator->recipe->elements ||
      !pc_draw_corner_trait(generator, PC_MANY_TAPS, 0))
    return false;
  for (int i = 0; i < count; i++)
    taps[i] = sides[count - 1] + pc_below(generator->random, 2);
  return true;
}

static bool leave_to_run_time(pc_generator *generator) {
  return generator->dynamic_percent && pc_chance(generator->random, generator->dynamic_percent);
}

void pc_draw_forms(pc_generator *generator, pc_numbers *numbers) {
  for (int i = 0; i < numbers->count; i++)
    numbers->forms[i] = !leave_to_run_time(generator)      ? PC_STATIC
                        : pc_chance(generator->random, 25) ? PC_CONSTANT_OP
                                                           : PC_ARGUMENT;
}

void pc_draw_list_forms(pc_generator *generator, pc_number_lists lists) {
  for (pc_numbers **list = lists.items; *list; list++)
    pc_draw_forms(generator, *list);
}

pc_form pc_draw_scalar_form(pc_generator *generator) {
  return generator->recipe->audience != PC_FOR_RUNTIMES && leave_to_run_time(generator)
             ? PC_ARGUMENT
             : PC_STATIC;
}

pc_pad_value pc_draw_pad_value(pc_generator *generator, pc_dtype dtype) {
  uint64_t bits = pc_pad_bits(dtype);
  // Bytes that all differ show a value that is spread over a wide store in the wrong way.
  if (pc_draw_corner(generator, 40))
    bits = pc_truncate(dtype, pc_random_bits(generator->random));
  else if (dtype != PC_I1 && pc_chance(generator->random, 25))
    bits ^= 2;
  // Kernels and passes often have a path of their own for zero.
  if (!pc_draw_trait(generator, PC_NONZERO_PADDING, 92))
    bits = 0;
  return (pc_pad_value){bits, pc_draw_scalar_form(generator)};
}

int pc_add_input(pc_generator *generator, pc_dtype dtype, const pc_numbers *shape) {
  pc_step *step = pc_spec_append(generator->spec, NULL, PC_NO_STEP);
  step->dtype = dtype;
  step->shape = *shape;
  pc_draw_forms(generator, &step->shape);
  return generator->spec->count - 1;
}

pc_numbers pc_draw_permutation(pc_generator *generator, int count) {
  int order[PC_MAX_RANK];
  pc_shuffled(generator->random, order, count);
  pc_numbers list = {.count = count};
  for (int i = 0; i < count; i++)
    list.at[i] = order[i];
  return list;
}
