// Programs of convolutions and matmuls, on data for which every order of summation is exact.
#include "check/inputs/fill_kinds.h"
#include "fuzz/families/conv/conv.h"
#include "fuzz/families/pad/pad.h"
#include "interp/ir/structured.h"

#include <ctype.h>

#define LAYOUT_TRAITS                                                                              \
  ((PC_BIT(PC_CHANNELS_FIRST + 1) - PC_BIT(PC_SPATIAL_1D)) | PC_BIT(PC_PERMUTED_K) |               \
   PC_BIT(PC_GROUPS))

uint64_t pc_conv_dtypes(const pc_recipe *recipe) {
  uint64_t usual =
      PC_BIT(PC_F32) | PC_BIT(PC_F16) | PC_BIT(PC_I8) |
      (recipe->audience == PC_FOR_RUNTIMES && !recipe->favours_matrix_units ? 0 : PC_BIT(PC_BF16));
  uint64_t others = PC_BIT(PC_F64) | PC_BIT(PC_I16) | PC_BIT(PC_I32) | PC_BIT(PC_I64);
  return recipe->support.dtypes ? recipe->support.dtypes & (usual | others) : usual;
}

// What most cases of a named layout have.
static uint64_t traits_of(const char *layout) {
  int windows = pc_layout_window_count(layout);
  const char *filter = strchr(layout, ' ') + 1;
  bool is_last = !isupper((unsigned char)filter[-2]);
  return PC_BIT(windows ? PC_SPATIAL_1D + windows - 1 : PC_SPATIAL_OTHER) |
         PC_BIT(is_last ? PC_CHANNELS_LAST : PC_CHANNELS_FIRST) |
         (strpbrk(layout, "gb") ? PC_BIT(PC_GROUPS) : 0) |
         (is_last && isupper((unsigned char)*filter) ? PC_BIT(PC_PERMUTED_K) : 0);
}

static void shuffle_letters(pc_generator *generator, char *letters, int count) {
  pc_numbers order = pc_draw_permutation(generator, count);
  char original[PC_MAX_RANK];
  memcpy(original, letters, (size_t)count);
  for (int i = 0; i < count; i++)
    letters[i] = original[order.at[i]];
}

// By pc_long_dim.
static const char long_letters[] = "hwncfg";

static bool suits_size(const pc_generator *generator, bool is_wide, const char *layout) {
  if (is_wide)
    return strchr(layout, 'f') || strstr(layout, "mn");
  return generator->focus != PC_LONG_DIMS ||
         (strchr(layout, 'W') && strchr(layout, long_letters[generator->long_dim]));
}

pc_op_kind pc_draw_named_contraction(pc_random *random) {
  pc_op_kind kinds[PC_OP_KIND_COUNT];
  int count = 0;
  for (pc_op_kind kind = 0; kind < PC_OP_KIND_COUNT; kind++)
    if (pc_op_is(kind, PC_CONTRACTION))
      kinds[count++] = kind;
  return kinds[pc_below(random, count)];
}

static void draw_layout(pc_generator *generator, bool is_wide, pc_contraction_spec *op) {
  static const pc_op_kind common[] = {PC_OP_CONV_2D_NHWC_HWCF, PC_OP_CONV_2D_NHWC_FHWC,
                                      PC_OP_CONV_2D_NCHW_FCHW};
  pc_random *random = generator->random;
  uint64_t wanted = pc_trait_bit((int)generator->focus) & LAYOUT_TRAITS, traits;
  int attempts = 50;
  do {
    op->kind = pc_chance(random, generator->quantum ? 75 : 35) ? PC_PICK(random, common)
                                                               : pc_draw_named_contraction(random);
    traits = traits_of(pc_named_op_layout(op->kind));
  } while ((traits & generator->recipe->support.lacks || wanted & ~traits ||
            !suits_size(generator, is_wide, pc_named_op_layout(op->kind))) &&
           --attempts);
  snprintf(op->layout, sizeof op->layout, "%s", pc_named_op_layout(op->kind));
  if (pc_draw_trait(generator, PC_OTHER_LAYOUTS, 30)) {
    op->kind = PC_OP_GENERIC;
    for (char *operand = op->layout; *operand; operand += *operand == ' ') {
      int rank = (int)strcspn(operand, " ");
      if (pc_chance(random, 50))
        shuffle_letters(generator, operand, rank);
      operand += rank;
    }
  }
}

// Draws the extents of the letters of `operand` that have none yet, for a product near `budget`.
static void draw_extents(pc_generator *generator, pc_contraction_spec *op, const char *operand,
                         pc_dtype dtype, int64_t budget) {
  int first = op->extents.count, row = -1;
  for (; *operand && *operand != ' '; operand++) {
    if (strchr(op->letters, *operand))
      continue;
    row = strchr("cfk", *operand) ? op->extents.count - first : row;
    op->letters[op->extents.count] = *operand;
    pc_numbers_append(&op->extents,
                      isupper((unsigned char)*operand) ? pc_between(generator->random, 1, 3)
                                                       : pc_draw_extent(generator, dtype),
                      PC_STATIC);
  }
  pc_fit_budget(generator, dtype, budget, op->extents.at + first, op->extents.count - first, row);
}

static int64_t *extent_of(pc_contraction_spec *op, int letter) {
  return &op->extents.at[strchr(op->letters, letter) - op->letters];
}

static void draw_windows(pc_generator *generator, pc_contraction_spec *op) {
  int count = op->extents.count, window = 0;
  op->strides = op->dilations = pc_numbers_filled(1, count);
  op->slack = pc_numbers_filled(0, count);
  int64_t taps[PC_CONV_SPATIAL];
  bool has_many_taps = pc_maybe_draw_many_taps(generator, taps, pc_layout_window_count(op->layout));
  for (int i = 0; i < count && has_many_taps; i++)
    op->extents.at[i] = 1 + pc_chance(generator->random, 25);
  // One tap makes it a matmul, for which kernels have a path of their own.
  bool is_pointwise = generator->focus == PC_TRAIT_COUNT && pc_chance(generator->random, 20);
  bool has_steps = !pc_op_is(op->kind, PC_CONVOLUTION) || pc_op_is(op->kind, PC_STRIDED);
  for (int i = 0; i < count; i++) {
    if (op->letters[i] == 'n' && !pc_allows(generator, PC_BATCHES))
      op->extents.at[i] = 1;
    if (!isupper((unsigned char)op->letters[i]))
      continue;
    op->strides.at[i] = has_steps ? pc_draw_step(generator, PC_STRIDES, 45) : 1;
    op->dilations.at[i] = has_steps ? pc_draw_step(generator, PC_DILATIONS, 45) : 1;
    op->slack.at[i] = pc_draw_slack(generator, op->strides.at[i]);
    if (pc_draw_trait(generator, PC_FULL_WINDOWS, 0))
      *extent_of(op, tolower((unsigned char)op->letters[i])) = 1;
    if (!has_many_taps)
      taps[window] = is_pointwise ? 1 : op->extents.at[i];
    op->extents.at[i] = taps[pc_allows(generator, PC_OBLONG_WINDOWS) ? window : 0];
    window++;
  }
}

// Makes the product several 64-wide tiles on a side, so that a block has several warps.
static void widen(pc_generator *generator, pc_contraction_spec *op) {
  const char *output = strrchr(op->layout, ' ') + 1;
  const char *rows = strpbrk(output, "wm"),
             *columns = strchr(output, strchr(output, 'm') ? 'n' : 'f');
  if (!rows || !columns)
    return;
  for (; *output; output++)
    *extent_of(op, *output) = pc_min(*extent_of(op, *output), 1 + pc_chance(generator->random, 15));
  *extent_of(op, *rows) = pc_draw_rounding(generator, pc_between(generator->random, 33, 130));
  *extent_of(op, *columns) = pc_draw_rounding(generator, pc_between(generator->random, 17, 80));
}

static void make_extreme(pc_generator *generator, pc_contraction_spec *op) {
  const char *letter = strchr(op->letters, long_letters[generator->long_dim]);
  pc_maybe_make_extreme(generator, op->extents.at, op->extents.count,
                        letter ? (int)(letter - op->letters) : 0);
  // An empty sum leaves an output to look at, which most other empty extents do not.
  letter = strpbrk(op->letters, "ck");
  if (letter && generator->focus == PC_TRAIT_COUNT &&
      pc_draw_corner_trait(generator, PC_EMPTY_SHAPES, 4))
    *extent_of(op, *letter) = 0;
}

static int add_image(pc_generator *generator, const pc_contraction_spec *op, pc_dtype dtype) {
  pc_numbers shape = pc_contraction_shape(op, 0);
  unsigned spatial = 0;
  for (int d = 0; d < shape.count; d++)
    spatial |= isupper((unsigned char)op->layout[d]) ? 1U << d : 0;
  bool wants_padding =
      generator->focus >= PC_NONZERO_PADDING && generator->focus <= PC_WIDE_PADDING;
  if (!generator->problem && (!spatial || !(wants_padding || pc_chance(generator->random, 60))))
    return pc_add_input(generator, dtype, &shape);
  uint64_t bits =
      pc_scalar_from_int(dtype, pc_draw_trait(generator, PC_NONZERO_PADDING, 50) ? -3 : 0);
  pc_pad_value value = {bits, pc_draw_scalar_form(generator)};
  if (!generator->problem)
    return pc_add_padded_input(generator, dtype, &shape, spatial, value);
  int64_t low[PC_MAX_RANK] = {0}, high[PC_MAX_RANK] = {0};
  for (int axis = 0; spatial; axis++, spatial &= spatial - 1) {
    int d = __builtin_ctz(spatial);
    low[d] = generator->problem->padding[axis];
    high[d] = generator->problem->padding_high[axis];
    shape.at[d] = generator->problem->size[axis];
  }
  int input = pc_add_input(generator, dtype, &shape);
  return pc_sum_of(low, shape.count) + pc_sum_of(high, shape.count)
             ? pc_add_pad(generator, input, low, high, value)
             : input;
}

// Most cases get exact data, on which every product counts.
static void draw_data(const pc_generator *generator) {
  static const pc_fill_style others[] = {PC_FILL_PRECISE, PC_FILL_PRECISE,  PC_FILL_SPECIAL,
                                         PC_FILL_SPECIAL, PC_FILL_NEGATIVE, PC_FILL_SUBNORMAL};
  pc_case_spec *spec = generator->spec;
  pc_random *random = &(pc_random){.state = pc_mix(spec->filler.random.state)};
  pc_fill_style other = PC_PICK(random, others);
  spec->math = generator->recipe->math;
  spec->filler.style = pc_chance(random, 35) && !generator->recipe->keeps_sums_exact &&
                               pc_style_suits_math(other, spec->math)
                           ? other
                           : PC_FILL_SMALL;
  spec->turn = pc_chance(random, 15) ? 2 : pc_below(random, 2);
}

static void draw_contraction(pc_generator *generator, pc_dtype dtype, pc_contraction_spec *op) {
  static const int64_t depths[] = {4, 12, 30, 80};
  pc_random *random = generator->random;
  bool is_for_units = generator->recipe->favours_matrix_units;
  bool is_wide = !generator->recipe->elements && generator->focus == PC_TRAIT_COUNT &&
                 (is_for_units ? pc_chance(random, 60) : pc_draw_corner(generator, 6));
  draw_layout(generator, is_wide, op);
  draw_extents(generator, op, strrchr(op->layout, ' ') + 1, dtype,
               pc_max(generator->budget / 4, 8));
  if (is_wide)
    widen(generator, op);
  int64_t depth = depths[pc_below(
      random, generator->recipe->audience == PC_FOR_KERNELS || is_for_units ? 4 : 2)];
  draw_extents(generator, op, strchr(op->layout, ' ') + 1, dtype, is_for_units ? 4 * depth : depth);
  draw_windows(generator, op);
  make_extreme(generator, op);
  // MLIR's verifier refuses a window over a static extent of 0.
  if (pc_numbers_find(&op->extents, 0) >= 0)
    generator->dynamic_percent = 100;
}

void pc_draw_conv(pc_generator *generator) {
  pc_random *random = generator->random;
  pc_case_spec *spec = generator->spec;
  const pc_problem *problem = generator->problem;
  pc_dtype dtype =
      problem ? problem->dtype : (pc_dtype)pc_pick_bit(random, pc_conv_dtypes(generator->recipe));
  bool is_for_units = generator->recipe->favours_matrix_units;
  generator->dynamic_percent *= pc_chance(random, is_for_units ? 15 : 50);
  pc_contraction_spec op = {0};
  if (problem)
    op = pc_contraction_of_problem(problem, pc_draw_trait(generator, PC_PERMUTED_K, 25));
  else
    draw_contraction(generator, dtype, &op);

  // The sum of the products' magnitudes stays below 2^24, so f32 holds every partial sum.
  bool is_deep = generator->focus == PC_LONG_DIMS || generator->focus == PC_MANY_TAPS;
  draw_data(generator);
  spec->filler.magnitude = dtype == PC_I8 ? 127 : is_deep ? 15 : 50;
  spec->edge_percent = 0;
  int image = add_image(generator, &op, dtype);
  pc_numbers filter = pc_contraction_shape(&op, 1), output = pc_contraction_shape(&op, 2);
  int weights = pc_add_input(generator, dtype, &filter);
  int start = pc_add_input(generator, pc_accumulator_of(dtype), &output);
  if (pc_chance(random, is_for_units ? 70 : 25)) {
    spec->steps[start].is_zeros = true;
    spec->steps[start].padding.form = pc_draw_scalar_form(generator);
  }
  pc_step *step = pc_spec_append(spec, &pc_conv_family, start);
  step->source = image;
  step->operands[PC_FILTER_OPERAND] = weights;
  step->operands[PC_INIT_OPERAND] = start;
  *pc_contraction_of(step) = op;
  step->is_result = true;
}
