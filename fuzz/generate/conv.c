// Programs of convolutions and matmuls, on data for which every order of summation is exact.
#include "fuzz/generate/generator.h"
#include "interp/ir/structured.h"

#include <ctype.h>

typedef struct draft {
  pc_op_kind kind;
  char layout[32];      // As in named_ops.def.
  int64_t extents[128]; // By letter.
  int64_t strides[PC_CONV_SPATIAL], dilations[PC_CONV_SPATIAL];
} draft;

static void shuffle_letters(pc_random *random, char *letters, int count) {
  int order[PC_MAX_RANK];
  char original[PC_MAX_RANK];
  memcpy(original, letters, (size_t)count);
  pc_shuffled(random, order, count);
  for (int i = 0; i < count; i++)
    letters[i] = original[order[i]];
}

static void draw_layout(pc_generator *generator, draft *plan) {
  static const pc_op_kind common[] = {PC_OP_CONV_2D_NHWC_HWCF, PC_OP_CONV_2D_NHWC_FHWC,
                                      PC_OP_CONV_2D_NCHW_FCHW};
  pc_random *random = generator->random;
  plan->kind = pc_chance(random, 35)
                   ? PC_PICK(random, common)
                   : (pc_op_kind)pc_between(random, PC_OP_DOT, PC_OP_DEPTHWISE_3D_NDHWC_DHWCM);
  snprintf(plan->layout, sizeof plan->layout, "%s", pc_named_op_layout(plan->kind));
  if (!pc_chance(random, 30))
    return;
  plan->kind = PC_OP_GENERIC;
  for (char *operand = plan->layout; *operand; operand += *operand == ' ') {
    int rank = (int)strcspn(operand, " ");
    if (pc_chance(random, 50))
      shuffle_letters(random, operand, rank);
    operand += rank;
  }
}

// Draws the extents of the letters of `from` that have none yet, for a product near `budget`.
static void draw_extents(pc_generator *generator, draft *plan, const char *from, pc_dtype dtype,
                         int64_t budget) {
  int64_t extents[PC_MAX_RANK] = {0}, whole_budget = generator->budget;
  int letters[PC_MAX_RANK], count = 0, spared = -1;
  for (; *from && *from != ' '; from++) {
    if (plan->extents[(int)*from] >= 0)
      continue;
    if (strchr("cfk", *from))
      spared = count;
    extents[count] = isupper((unsigned char)*from) ? pc_between(generator->random, 1, 3)
                                                   : pc_draw_extent(generator, dtype);
    letters[count++] = (unsigned char)*from;
  }
  generator->budget = budget;
  pc_fit_budget(generator, extents, count, spared);
  generator->budget = whole_budget;
  if (count > 0 && pc_draw_corner(generator, 1)) {
    extents[pc_below(generator->random, count)] = 0;
    // MLIR's verifier refuses a window over a static extent of 0.
    generator->dynamic_percent = 100;
  }
  for (int i = 0; i < count; i++)
    plan->extents[letters[i]] = extents[i];
}

static int shape_of(const draft *plan, const char *letters, int64_t *shape) {
  int rank = 0;
  for (; letters[rank] && letters[rank] != ' '; rank++)
    shape[rank] = plan->extents[(int)letters[rank]];
  return rank;
}

static pc_value *add_image(pc_generator *generator, draft *plan, pc_dtype dtype) {
  pc_random *random = generator->random;
  int64_t shape[PC_MAX_RANK] = {0};
  int rank = shape_of(plan, plan->layout, shape);
  bool has_steps = plan->kind < PC_OP_CONV_1D || plan->kind > PC_OP_CONV_3D;
  unsigned spatial = 0;
  for (int d = 0, i = 0; d < rank; d++) {
    if (!isupper((unsigned char)plan->layout[d]))
      continue;
    plan->strides[i] = has_steps && pc_chance(random, 45) ? pc_between(random, 1, 3) : 1;
    plan->dilations[i] = has_steps && pc_chance(random, 35) ? pc_between(random, 1, 3) : 1;
    int64_t outputs = plan->extents[tolower((unsigned char)plan->layout[d])];
    shape[d] = pc_max(outputs - 1, 0) * plan->strides[i] +
               pc_max(shape[d] - 1, 0) * plan->dilations[i] + 1;
    shape[d] += pc_chance(random, 25) ? pc_between(random, 0, plan->strides[i]) : 0;
    spatial |= 1U << d;
    i++;
  }
  if (!spatial || !pc_chance(random, 60))
    return pc_add_input(generator, PC_TENSOR, dtype, rank, shape).value;
  pc_value *padding =
      pc_add_scalar(generator, dtype, pc_scalar_from_int(dtype, pc_chance(random, 50) ? -3 : 0));
  return pc_add_padded_input(generator, dtype, rank, shape, spatial, padding).value;
}

static pc_value *build_named(pc_generator *generator, pc_op_kind kind, pc_value *const *operands,
                             int count) {
  pc_op *op = pc_build(&generator->builder, kind);
  for (int i = 0; i < count; i++)
    pc_values_append(generator->arena, &op->operands[i == count - 1], operands[i]);
  return pc_op_add_result(generator->arena, op, operands[count - 1]->type);
}

static pc_value *add_output(pc_generator *generator, const draft *plan, pc_dtype dtype) {
  int64_t shape[PC_MAX_RANK] = {0};
  int rank = shape_of(plan, strrchr(plan->layout, ' ') + 1, shape);
  if (!pc_chance(generator->random, 25))
    return pc_add_input(generator, PC_TENSOR, dtype, rank, shape).value;
  pc_value *zero = pc_add_scalar(generator, dtype, 0);
  pc_value *empty = pc_add_empty(generator, dtype, rank, shape).value;
  return build_named(generator, PC_OP_FILL, (pc_value *[]){zero, empty}, 2);
}

static pc_value *emit(pc_generator *generator, const draft *plan, pc_value *const *operands) {
  pc_arena *arena = generator->arena;
  if (plan->kind == PC_OP_GENERIC) {
    pc_structured loops = {0};
    pc_derive_layout_maps(arena, plan->layout, plan->strides, plan->dilations, &loops);
    return pc_build_generic_contraction(&generator->builder, &loops, operands);
  }
  pc_value *result = build_named(generator, plan->kind, operands, 3);
  int windows = pc_layout_window_count(plan->layout);
  if (plan->kind > PC_OP_CONV_3D) {
    const pc_type *type = pc_shaped_type(arena, PC_TENSOR, PC_I64, 1, (int64_t[]){windows});
    pc_attrs_set(arena, &result->op->attrs, "dilations",
                 pc_attr_dense(arena, type, plan->dilations, windows));
    pc_attrs_set(arena, &result->op->attrs, "strides",
                 pc_attr_dense(arena, type, plan->strides, windows));
  }
  return result;
}

void pc_generate_conv(pc_generator *generator) {
  static const pc_dtype dtypes[] = {PC_F32, PC_F16, PC_I8, PC_BF16};
  static const int64_t depths[] = {4, 12, 30, 80};
  pc_random *random = generator->random;
  bool is_for_kernels = generator->recipe->audience == PC_FOR_KERNELS;
  pc_dtype dtype = dtypes[pc_below(random, PC_COUNT_OF(dtypes) -
                                               (generator->recipe->audience == PC_FOR_RUNTIMES))];
  // Products stay below 2^12 and there are under 2^8 of them, so f32 holds every sum.
  generator->filler.style = PC_FILL_SMALL;
  generator->filler.magnitude = dtype == PC_I8 ? 127 : 50;
  generator->dynamic_percent *= pc_chance(random, 50);

  draft plan = {0};
  memset(plan.extents, -1, sizeof plan.extents);
  draw_layout(generator, &plan);
  const char *filter_letters = strchr(plan.layout, ' ') + 1;
  draw_extents(generator, &plan, strrchr(plan.layout, ' ') + 1, dtype,
               pc_max(generator->budget / 4, 8));
  draw_extents(generator, &plan, filter_letters, dtype,
               depths[pc_below(random, is_for_kernels ? 4 : 2)]);

  int64_t shape[PC_MAX_RANK] = {0};
  int rank = shape_of(&plan, filter_letters, shape);
  pc_value *operands[3];
  operands[0] = add_image(generator, &plan, dtype);
  operands[1] = pc_add_input(generator, PC_TENSOR, dtype, rank, shape).value;
  operands[2] = add_output(generator, &plan, dtype == PC_I8 ? PC_I32 : PC_F32);
  pc_add_result(generator, emit(generator, &plan, operands));
}
