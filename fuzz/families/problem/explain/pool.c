// Explaining a max or an average pooling.
#include "check/problem/parameters.h"
#include "fuzz/families/problem/explain/problem_node.h"

#include <float.h>
#include <math.h>

typedef enum ordering { AS_NUMBERS, AS_SIGNED_BITS, AS_UNSIGNED_BITS } ordering;
// The positions of a window that its divisor counts.
typedef enum divisor { IN_IMAGE, IN_PADDED_IMAGE, WHOLE_WINDOW, NO_DIVISOR } divisor;

typedef struct pool_node {
  pc_problem_node base;
  divisor counted;

  // Mutations set these.
  bool skips_overhang; // The windows that only ceil mode has are then left as `old_bits`.
  uint64_t old_bits;
  bool restarts_at_zero; // A window that starts in the padding takes taps 0, d, 2d and so on.
  bool has_start, pads_with_zero, drops_nans;
  uint64_t start;
  ordering order;
  bool multiplies_padding, rounds_sums;
  int reciprocal_bits; // Or 0 to divide.
} pool_node;

static int64_t first_tap(const pc_node *node, const int64_t *position, int dim) {
  return position[dim] * *node->windows[dim].stride - node->low[dim];
}

static int64_t last_tap(const pc_node *node, const int64_t *position, int dim) {
  return first_tap(node, position, dim) +
         (node->windows[dim].taps - 1) * *node->windows[dim].dilation;
}

static bool hangs_over(const pc_node *node, const int64_t *position) {
  for (int d = 2; d < node->type.rank; d++)
    if (last_tap(node, position, d) >= node->source->type.shape[d] + node->high[d])
      return true;
  return false;
}

static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  for (int d = 2; d < node->type.rank; d++)
    step->sides |=
        (first_tap(node, position, d) < 0 ? PC_LOW_SIDE(d) : 0) |
        (last_tap(node, position, d) >= node->source->type.shape[d] ? PC_HIGH_SIDE(d) : 0);
  step->region = step->sides ? PC_REGION_BORDER : PC_REGION_INTERIOR;
}

// ---- One element

typedef struct tap {
  pc_region region;
  uint64_t bits; // Of the element there, or else of the nearest one if the padding is multiplied.
} tap;

static tap read_tap(const pool_node *pool, const int64_t *position, const int64_t *index) {
  const pc_node *node = &pool->base.node;
  const pc_view *image = &node->source->held.view;
  pc_trace_step step = {.next.position = {position[0], position[1]}};
  int64_t *at = step.next.position;
  for (int d = 2; d < node->type.rank; d++) {
    int64_t first = first_tap(node, position, d), dilation = *node->windows[d].dilation;
    at[d] = first + index[d - 2] * dilation;
    at[d] -= pool->restarts_at_zero && first < 0 && at[d] > 0 ? at[d] % dilation : 0;
  }
  pc_enter_source(node, true, &step);
  if (step.region != PC_REGION_DATA && !pool->multiplies_padding)
    return (tap){step.region, 0};
  for (int d = 2; d < node->type.rank; d++)
    at[d] = pc_clamp(at[d], 0, image->shape[d] - 1);
  return (tap){step.region, pc_view_load(image, at)};
}

static bool is_better(const pool_node *pool, uint64_t bits, uint64_t best) {
  pc_dtype dtype = pool->base.problem.dtype;
  if (pool->order == AS_UNSIGNED_BITS)
    return bits > best;
  if (!pc_dtype_is_float(dtype))
    return pc_sign_extend(dtype, bits) > pc_sign_extend(dtype, best);
  double value = pc_float_decode(dtype, bits), so_far = pc_float_decode(dtype, best);
  if (isunordered(value, so_far))
    return isnan(value) && !pool->drops_nans;
  return pool->order == AS_SIGNED_BITS ? pc_sign_extend(dtype, bits) > pc_sign_extend(dtype, best)
                                       : value > so_far;
}

static pc_prediction predict_maximum(const pool_node *pool, const int64_t *position) {
  const pc_problem *problem = &pool->base.problem;
  // Never 0, which would ask for the sign of a zero and the bits of a NaN.
  pc_prediction best = {.value.bits = pool->start, .tolerance = DBL_MIN};
  bool has_best = pool->has_start;
  int64_t index[PC_MAX_SPATIAL] = {0};
  do {
    tap found = read_tap(pool, position, index);
    best.is_guess |= found.region == PC_REGION_STRAY;
    if ((found.region == PC_REGION_DATA || pool->pads_with_zero) &&
        (!has_best || is_better(pool, found.bits, best.value.bits))) {
      best.value.bits = found.bits;
      has_best = true;
    }
  } while (pc_next_position(index, problem->window, problem->spatial_dims));
  // Kernels differ on a window that a mutation has left without an element.
  pc_dtype dtype = problem->dtype;
  uint64_t lowest = pc_dtype_is_float(dtype) ? pc_float_encode(dtype, -INFINITY)
                                             : PC_BIT(pc_dtype_bits(dtype) - 1);
  return has_best ? best : (pc_prediction){.value.bits = lowest, .is_guess = true};
}

static double count_positions(const pool_node *pool, const int64_t *position) {
  const pc_node *node = &pool->base.node;
  double count = 1;
  for (int d = 2; pool->counted != NO_DIVISOR && d < node->type.rank; d++) {
    int64_t begin = first_tap(node, position, d), end = begin + node->windows[d].taps,
            size = node->source->type.shape[d];
    count *= (double)(pool->counted == IN_IMAGE          ? pc_min(end, size) - pc_max(begin, 0)
                      : pool->counted == IN_PADDED_IMAGE ? pc_min(end, size + node->high[d]) - begin
                                                         : end - begin);
  }
  return count;
}

static double rounded(pc_dtype dtype, double value) {
  return pc_float_decode(dtype, pc_float_encode(dtype, value));
}

static pc_prediction predict_average(const pool_node *pool, const int64_t *position) {
  const pc_problem *problem = &pool->base.problem;
  pc_dtype dtype = problem->dtype, wide = pc_accumulator_of(dtype);
  pc_prediction mean = {.tolerance = DBL_MIN};
  double sum = 0, sizes = 0, count = count_positions(pool, position);
  int64_t index[PC_MAX_SPATIAL] = {0};
  do {
    tap found = read_tap(pool, position, index);
    double term = pc_float_decode(dtype, found.bits) * (found.region == PC_REGION_DATA);
    mean.is_guess |= found.region == PC_REGION_STRAY;
    sum = pool->rounds_sums ? rounded(dtype, sum + term) : sum + term;
    sizes += fabs(term);
  } while (pc_next_position(index, problem->window, problem->spatial_dims));
  if (pool->reciprocal_bits)
    count = 1 / rounded(pool->reciprocal_bits == 8 ? PC_BF16 : PC_F16, 1 / count);
  mean.is_guess |= count <= 0;
  mean.value.bits = pc_float_encode(dtype, rounded(wide, sum / count));
  double slack = ldexp(4 * sizes, -pc_dtype_precision(wide));
  for (int side = -1; side <= 1; side += 2)
    mean.tolerance = fmax(mean.tolerance, fabs(rounded(dtype, (sum + side * slack) / count) -
                                               pc_float_decode(dtype, mean.value.bits)));
  return mean;
}

static pc_prediction predict(const pc_node *node, const int64_t *position) {
  const pool_node *pool = (const pool_node *)node;
  if (pool->skips_overhang && hangs_over(node, position))
    return (pc_prediction){.value.bits = pool->old_bits};
  return (pool->base.problem.op == PC_MAX_POOL ? predict_maximum : predict_average)(pool, position);
}

// ---- Mutations

static pool_node *edited(const pc_edit *edit) { return (pool_node *)edit->node; }
static bool is_maximum(const pc_edit *edit) { return edited(edit)->base.problem.op == PC_MAX_POOL; }
static bool has_floats(const pc_edit *edit) { return pc_dtype_is_float(edit->node->type.dtype); }

static bool ignore_ceil_mode(const pc_edit *edit) {
  edited(edit)->old_bits = pc_repeat_byte(edit->node->type.dtype, edit->amount);
  return edited(edit)->skips_overhang = edited(edit)->base.problem.ceil_mode;
}

static bool restart_at_zero(const pc_edit *edit) {
  return edited(edit)->restarts_at_zero = is_maximum(edit) && edit->node->has_border;
}

enum { FROM_ZERO, FROM_LOWEST_FINITE, FROM_SMALLEST_NORMAL };

static bool start_from(const pc_edit *edit) {
  pc_dtype dtype = edit->node->type.dtype;
  if (!is_maximum(edit) || (edit->amount != FROM_ZERO && !has_floats(edit)))
    return false;
  if (edit->amount != FROM_ZERO)
    edited(edit)->start =
        pc_float_encode(dtype, edit->amount == FROM_LOWEST_FINITE ? -pc_largest_finite(dtype)
                                                                  : pc_smallest_normal(dtype));
  return edited(edit)->has_start = true;
}

static bool pad_with_zero(const pc_edit *edit) {
  return edited(edit)->pads_with_zero = is_maximum(edit) && edit->node->has_border;
}

static bool drop_nans(const pc_edit *edit) {
  pool_node *pool = edited(edit);
  if (!is_maximum(edit) || !has_floats(edit))
    return false;
  pool->start = pc_float_encode(edit->node->type.dtype, -INFINITY);
  return pool->has_start = pool->drops_nans = true;
}

static bool compare_bits(const pc_edit *edit) {
  edited(edit)->order = (ordering)edit->amount;
  return is_maximum(edit) && has_floats(edit) == (edit->amount == AS_SIGNED_BITS);
}

static bool count_as(const pc_edit *edit) {
  divisor old = edited(edit)->counted;
  edited(edit)->counted = (divisor)edit->amount;
  return !is_maximum(edit) && edited(edit)->counted != old;
}

static bool count_padding(const pc_edit *edit) {
  return !edited(edit)->base.problem.count_include_pad && count_as(edit);
}

static bool count_overhang(const pc_edit *edit) {
  return edited(edit)->base.problem.count_include_pad && count_as(edit);
}

static bool multiply_padding(const pc_edit *edit) {
  return edited(edit)->multiplies_padding = !is_maximum(edit) && edit->node->has_border;
}

static bool round_sums(const pc_edit *edit) {
  return edited(edit)->rounds_sums =
             !is_maximum(edit) && pc_dtype_size(edit->node->type.dtype) == 2;
}

static bool round_reciprocal(const pc_edit *edit) {
  edited(edit)->reciprocal_bits = edit->amount;
  return !is_maximum(edit);
}

#define WHOLE(id, proof, ...) PC_MUTATION(id, proof, NULL, 0, WHOLE_OP, __VA_ARGS__)
#define OR(...) WHOLE(NULL, VALUES, __VA_ARGS__)
#define NO_CEIL_MODE "ceil_mode ignored, so the windows that hang over the end are not written"

static const pc_mutation mutations[] = {
    WHOLE("ceil_mode_ignored", POISON, ignore_ceil_mode, PC_POISON_BYTE, NO_CEIL_MODE),
    OR(ignore_ceil_mode, PC_MODEST_BYTE, NO_CEIL_MODE),
    OR(ignore_ceil_mode, PC_HUGE_BYTE, NO_CEIL_MODE),
    OR(ignore_ceil_mode, PC_NAN_BYTE, NO_CEIL_MODE),
    WHOLE("window_start_clamped", VALUES, restart_at_zero, 0,
          "a dilated window that starts in the padding is started at 0, off its own taps"),

    WHOLE("maximum_starts_from_zero", BLANKS, start_from, FROM_ZERO, "the maximum starts from 0"),
    WHOLE("maximum_starts_too_high", VALUES, start_from, FROM_LOWEST_FINITE,
          "the maximum starts from the lowest finite value, not from -inf"),
    OR(start_from, FROM_SMALLEST_NORMAL,
       "the maximum starts from the smallest positive value, such as FLT_MIN"),
    WHOLE("maximum_pads_with_zero", BLANKS, pad_with_zero, 0,
          "the padding counts as 0 in the maximum"),
    WHOLE("maximum_drops_nan", VALUES, drop_nans, 0, "the maximum skips a NaN, as fmax does"),
    WHOLE("maximum_compares_bits", VALUES, compare_bits, AS_SIGNED_BITS,
          "floats are compared as integers, which reverses the negative ones"),
    OR(compare_bits, AS_UNSIGNED_BITS, "integers are compared as unsigned"),

    WHOLE("divisor_counts_padding", VALUES, count_padding, IN_PADDED_IMAGE,
          "the divisor counts the padding, though count_include_pad is false"),
    OR(count_padding, WHOLE_WINDOW,
       "the divisor is always the whole window, though count_include_pad is false"),
    WHOLE("divisor_skips_padding", VALUES, count_as, IN_IMAGE,
          "the divisor leaves out the padding, though count_include_pad is true"),
    WHOLE("divisor_counts_overhang", VALUES, count_overhang, WHOLE_WINDOW,
          "the divisor counts what hangs over the padding in ceil mode"),
    WHOLE("divisor_missing", VALUES, count_as, NO_DIVISOR, "the sum is not divided"),
    WHOLE(
        "padding_multiplied", VALUES, multiply_padding, 0,
        "padding is made by multiplying the nearest element by 0, which gives NaN for an infinity"),
    {"partial_sums_rounded", .scope = PC_WHOLE_OP, .apply = round_sums, .is_math = true,
     .text = "the sum is rounded to 16 bits after each term"},
    WHOLE("narrow_reciprocal", VALUES, round_reciprocal, 11,
          "the sum is multiplied by a reciprocal that is rounded to f16"),
    OR(round_reciprocal, 8, "the sum is multiplied by a reciprocal that is rounded to bf16"),
    {0},
};

// ---- The class

static pc_node *build_problem(pc_graph *graph) {
  pool_node *pool = pc_add_problem_node(graph, &pc_pool_problem_nodes, 0);
  const pc_problem *problem = &pool->base.problem;
  pc_node *node = &pool->base.node;
  pool->counted = problem->count_include_pad ? IN_PADDED_IMAGE : IN_IMAGE;
  node->cost = 2 + (double)pc_shape_count(problem->window, PC_MAX_SPATIAL);
  node->features = PC_HAS_WINDOWS | PC_CHECKS_BOUNDS | PC_PADS_LOW | PC_PADS_HIGH;
  // The padding is left out of a window, and so has no value.
  node->has_padding = node->padding.is_undefined = true;
  int64_t last[PC_MAX_RANK] = {0};
  for (int d = 2; d < node->type.rank; d++) {
    last[d] = node->type.shape[d] - 1;
    node->has_border |= node->low[d] || last_tap(node, last, d) >= node->source->type.shape[d];
  }
  return node;
}

static const char *say_formula(pc_analysis *analysis, const pc_node *node) {
  const pc_problem *problem = &((const pool_node *)node)->base.problem;
  return pc_say(analysis, "the %s of a window of %s",
                problem->op == PC_MAX_POOL ? "maximum" : "average",
                pc_format_parameter(problem, PC_PARAM_WINDOW).text);
}

const pc_node_class pc_pool_problem_nodes = {
    .size = sizeof(pool_node),
    .step_back = step_back,
    .build_problem = build_problem,
    .predict = predict,
    .say_formula = say_formula,
    .mutations = mutations,
};
