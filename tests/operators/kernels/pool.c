#include "tests/operators/kernels/kernels.h"

#include <math.h>

enum { CHANNEL_TILE = 64 };

static int64_t start_of(const pc_problem *problem, variant kind, const place *out, int axis) {
  bool swaps = kind == pool_swaps_strides && problem->spatial_dims > 1 && axis < 2;
  int64_t stride = problem->stride[swaps ? 1 - axis : axis];
  return out->at[axis] * stride -
         (kind == pool_swaps_paddings ? problem->padding_high : problem->padding)[axis];
}

static place tap_of(const pc_problem *problem, variant kind, const place *out, const int64_t *tap) {
  place in = *out;
  for (int axis = 0; axis < PC_MAX_SPATIAL; axis++) {
    int64_t start = start_of(problem, kind, out, axis),
            dilation = kind == max_ignores_dilation ? 1 : problem->dilation[axis];
    in.at[axis] = start + tap[axis] * dilation;
    if (kind == max_clamps_dilated_start && start < 0 && in.at[axis] >= 0)
      in.at[axis] -= in.at[axis] % dilation;
  }
  return in;
}

// Whether a tap is past the end of a row, but of no other dim, and still in the image's memory.
static bool runs_into_next_row(const pc_problem_desc *desc, place in) {
  const pc_problem *problem = &desc->problem;
  int last = problem->spatial_dims - 1;
  int64_t count = problem->batch * problem->in_channels * problem->size[0] * problem->size[1] *
                  problem->size[2];
  return in.at[last] >= problem->size[last] && offset_of(desc->inputs, &in) < count &&
         clamp_to_image(&in, problem) == 1;
}

static bool replaces(pc_dtype dtype, variant kind, uint64_t bits, uint64_t best) {
  if (kind == max_compares_unsigned && !pc_dtype_is_float(dtype))
    return bits > best || best == PC_BIT(pc_dtype_bits(dtype) - 1);
  if (!pc_dtype_is_float(dtype))
    return pc_sign_extend(dtype, bits) > pc_sign_extend(dtype, best);
  double value = pc_float_decode(dtype, bits), so_far = pc_float_decode(dtype, best);
  if (isnan(value))
    return kind != max_drops_nan;
  if (kind == max_compares_float_bits && isfinite(so_far))
    return pc_sign_extend(dtype, bits) > pc_sign_extend(dtype, best);
  return kind == max_takes_last_tie ? value >= so_far : value > so_far;
}

static uint64_t maximum(const pc_problem_desc *desc, variant kind, const place *out) {
  const pc_problem *problem = &desc->problem;
  pc_dtype dtype = problem->dtype;
  uint64_t best = kind == max_starts_from_zero ? 0
                  : !pc_dtype_is_float(dtype)  ? PC_BIT(pc_dtype_bits(dtype) - 1)
                  : kind == max_starts_from_finite
                      ? pc_float_encode(dtype, -pc_largest_finite(dtype))
                      : pc_float_encode(dtype, -INFINITY);
  int64_t tap[PC_MAX_SPATIAL] = {0};
  do {
    place in = tap_of(problem, kind, out, tap);
    bool is_padding = !(kind == max_reads_next_row && runs_into_next_row(desc, in)) &&
                      clamp_to_image(&in, problem);
    uint64_t bits = is_padding ? 0 : read_bits(desc->inputs, &in);
    if ((!is_padding || kind == max_pads_with_zero) && replaces(dtype, kind, bits, best))
      best = bits;
  } while (advance(tap, problem->window));
  return best;
}

static double count_along(const pc_problem *problem, variant kind, const place *out, int axis) {
  bool counts_padding = (problem->count_include_pad || kind == avg_counts_padding) &&
                        kind != avg_never_counts_padding;
  int64_t start = start_of(problem, kind, out, axis), end = start + problem->window[axis];
  if (!counts_padding)
    return (double)(pc_min(end, problem->size[axis]) - pc_max(start, 0));
  if (kind != avg_counts_overhang)
    end = pc_min(end, problem->size[axis] + problem->padding_high[axis]);
  return (double)(end - start);
}

static uint64_t average(const pc_problem_desc *desc, variant kind, const place *out) {
  const pc_problem *problem = &desc->problem;
  pc_dtype wide = kind == avg_sums_in_f64 ? PC_F64 : pc_accumulator_of(problem->dtype);
  double count = 1, sum = 0;
  for (int axis = 0; axis < PC_MAX_SPATIAL; axis++)
    count *= count_along(problem, kind, out, axis);
  double reciprocal = rounded(kind == avg_has_f16_reciprocal ? PC_F16 : wide, 1 / count);
  int64_t tap[PC_MAX_SPATIAL] = {0};
  do {
    place in = tap_of(problem, kind, out, tap);
    bool is_padding = clamp_to_image(&in, problem);
    if (is_padding && kind != avg_masks_by_multiplying)
      continue;
    double term = read_float(desc->inputs, &in) * !is_padding;
    sum += kind == avg_scales_each_term ? rounded(wide, term * reciprocal) : term;
    sum = rounded(kind == avg_sums_in_16_bits ? problem->dtype : wide, sum);
  } while (advance(tap, problem->window));

  if (kind == avg_by_reciprocal || kind == avg_has_f16_reciprocal || kind == avg_counts_padding)
    sum *= reciprocal;
  else if (kind == avg_by_reciprocal_per_axis)
    for (int axis = 0; axis < PC_MAX_SPATIAL; axis++)
      sum = rounded(wide, sum * rounded(wide, 1 / count_along(problem, kind, out, axis)));
  else if (kind != avg_scales_each_term)
    sum /= count;
  return pc_float_encode(problem->dtype, rounded(wide, sum));
}

static bool is_skipped(const pc_problem *problem, variant kind, const place *out) {
  if (kind == pool_drops_channel_tail)
    return problem->in_channels > CHANNEL_TILE &&
           out->c >= problem->in_channels / CHANNEL_TILE * CHANNEL_TILE;
  for (int axis = 0; kind == pool_ignores_ceil_mode && axis < PC_MAX_SPATIAL; axis++)
    if (start_of(problem, kind, out, axis) +
            (problem->window[axis] - 1) * problem->dilation[axis] >=
        problem->size[axis] + problem->padding_high[axis])
      return true;
  return false;
}

void naive_pool(const pc_problem_desc *desc, variant kind) {
  const pc_problem *problem = &desc->problem;
  place out = {0};
  do {
    if (!is_skipped(problem, kind, &out))
      write_bits(&desc->output, &out,
                 (problem->op == PC_MAX_POOL ? maximum : average)(desc, kind, &out));
  } while (next_place(&out, problem, problem->out_size));
}
