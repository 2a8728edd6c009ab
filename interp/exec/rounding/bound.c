#include "interp/exec/rounding/bound.h"

#include <math.h>
#include <stdlib.h>

// The bits of a double's fraction that TF32 lacks.
#define BELOW_TF32 (PC_BIT(42) - 1)
// No error that is larger than this share of a sum's scale counts as mere rounding.
#define WIDEST_LIKELY 0.125

static int place_in(const pc_op_set *set, const pc_op *op) {
  int low = 0;
  for (int high = set->count; low < high;) {
    int middle = (low + high) / 2;
    if ((uintptr_t)set->items[middle] < (uintptr_t)op)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool pc_op_set_has(const pc_op_set *set, const pc_op *op) {
  int place = place_in(set, op);
  return place < set->count && set->items[place] == op;
}

pc_status pc_op_set_add(pc_op_set *set, const pc_op *op, pc_diag *diag) {
  if (pc_op_set_has(set, op))
    return PC_OK;
  int place = place_in(set, op);
  const pc_op **items = reallocarray(set->items, (size_t)set->count + 1, sizeof(pc_op *));
  if (!items)
    return PC_OUT_OF_MEMORY(diag);
  memmove(items + place + 1, items + place, (size_t)(set->count++ - place) * sizeof(pc_op *));
  items[place] = op;
  set->items = items;
  return PC_OK;
}

void pc_sum_bounds_release(pc_sum_bounds *bounds) {
  free(bounds->inexact.items);
  free(bounds->rounded_products.items);
  free(bounds->divided_sums.items);
  bounds->inexact = bounds->rounded_products = bounds->divided_sums = (pc_op_set){0};
}

// The value picks the end, so that the choice does not depend on the threads.
bool pc_wants_low_end(const pc_sum_bounds *bounds, double value) {
  if (bounds->mode != PC_SAMPLED)
    return bounds->mode == PC_LOWEST || bounds->mode == PC_LIKELY_LOW;
  uint64_t bits = (pc_float_encode(PC_F64, value) ^ bounds->seed) * 0x9E3779B97F4A7C15;
  return ((bits ^ bits >> 32) * (bounds->seed | 1)) >> 63;
}

static double rounded(pc_dtype dtype, double value) {
  return pc_float_decode(dtype, pc_float_encode(dtype, value));
}

bool pc_overflows(pc_dtype dtype, double size) { return !isfinite(rounded(dtype, size)); }

bool pc_every_order_is_exact(pc_dtype dtype, double size, double quantum) {
  // `size` was itself added up in doubles, where 2^53 + 1 comes out as 2^53.
  double most = dtype == PC_F64 ? 0x1p52 : (double)((int64_t)1 << pc_dtype_precision(dtype));
  return size == 0 || (size <= quantum * most && !pc_overflows(dtype, size) &&
                       rounded(dtype, quantum) == quantum);
}

void pc_add_to_factor(pc_factor *factor, double value) {
  double size = fabs(value);
  factor->count++;
  if (size == 0 || !isfinite(size))
    return;
  factor->least = factor->least == 0 || size < factor->least ? size : factor->least;
  factor->largest = size > factor->largest ? size : factor->largest;
  factor->squares += size * size;
  factor->fraction_bits |= pc_float_encode(PC_F64, size);
}

double pc_emulate(pc_emulation emulation, pc_dtype dtype, double factor) {
  if (emulation == PC_SUBNORMALS_FLUSHED)
    return fabs(factor) < pc_smallest_normal(dtype) ? copysign(0, factor) : factor;
  if (emulation == PC_AS_WRITTEN || dtype != PC_F32 || !isfinite(factor))
    return factor;
  uint64_t bits = pc_float_encode(PC_F64, factor);
  if (emulation != PC_TF32_TRUNCATED)
    bits += BELOW_TF32 / 2 + (emulation == PC_TF32_TIES_AWAY || bits & (BELOW_TF32 + 1));
  return pc_float_decode(PC_F64, bits & ~BELOW_TF32);
}

void pc_note_sum_rule(const pc_sum_rule *rule) {
  pc_sum_bounds *bounds = rule->bounds;
  pc_dtype factor = rule->factors[0].dtype;
  bounds->last_sum.terms = (double)rule->terms;
  bounds->last_sum.quantum = rule->quantum;
  bounds->usable_math |= PC_MATH_FLUSH | (rule->has_windows ? PC_MATH_WINOGRAD : 0);
  if (rule->factor_count == 2 && (factor == PC_F32 || rule->factors[1].dtype == PC_F32))
    bounds->usable_math |= PC_MATH_TF32;
  if (pc_partial_sum_dtype(PC_MATH_PARTIAL16, factor, rule->dtype) != rule->dtype)
    bounds->usable_math |= PC_MATH_PARTIAL16;
}

void pc_complete_sum_rule(pc_sum_rule *rule) {
  pc_sum_bounds *bounds = rule->bounds;
  unsigned math = bounds->math;
  double norm = sqrt((double)rule->terms), largest = 1;
  rule->partial_dtype = pc_partial_sum_dtype(math, rule->factors[0].dtype, rule->dtype);
  rule->least_product = 1;
  rule->cut_factors = 0;
  rule->drifts = true;
  rule->truncates = rule->factor_count == 2 && rule->dtype != PC_F64;
  rule->flushes = math & PC_MATH_FLUSH && rule->quantum < pc_smallest_normal(rule->dtype);
  for (const pc_factor *factor = rule->factors; factor < rule->factors + rule->factor_count;
       factor++) {
    bool is_subnormal = factor->least > 0 && factor->least < pc_smallest_normal(factor->dtype);
    bool is_long = factor->fraction_bits & BELOW_TF32;
    bool may_be_cut = math & PC_MATH_TF32 && factor->dtype == PC_F32 && rule->factor_count == 2;
    rule->cut_factors += may_be_cut && is_long;
    rule->truncates &= may_be_cut || !is_long;
    // The bits that TF32 drops are all that a small subnormal has.
    rule->flushes |= (math & PC_MATH_FLUSH || may_be_cut) && is_subnormal;
    rule->drifts &= factor->least == factor->largest;
    rule->least_product *= factor->least;
    largest *= factor->largest;
    norm *= fmin(sqrt(factor->squares / fmax(factor->count, 1)), factor->largest);
  }
  rule->transform_size = math & PC_MATH_WINOGRAD && rule->has_windows ? norm + largest : 0;
  bounds->last_sum.norm = norm;
}

bool pc_math_loosens(const pc_sum_rule *rule) {
  return rule->cut_factors || rule->flushes || rule->transform_size > 0 ||
         (rule->partial_dtype != rule->dtype &&
          !pc_every_order_is_exact(rule->partial_dtype, rule->finite_size, rule->quantum));
}

pc_status pc_note_sum(const pc_exec *exec, const pc_op *op, bool is_exact, bool *must_push) {
  pc_sum_bounds *bounds = exec->options->bounds;
  exec->report->inexact_sums += !is_exact;
  *must_push = bounds && (is_exact ? bounds->mode == PC_MARK_ZEROS : bounds->mode != PC_NEAREST);
  if (!bounds || bounds->mode != PC_NEAREST)
    return PC_OK;
  bounds->has_sums = bounds->has_free_zeros = true;
  return is_exact ? PC_OK : pc_op_set_add(&bounds->inexact, op, exec->diag);
}

pc_status pc_note_divided_sum(const pc_exec *exec, const pc_op *op, bool *must_push) {
  pc_sum_bounds *bounds = exec->options->bounds;
  *must_push = bounds->mode != PC_NEAREST;
  if (*must_push)
    return PC_OK;
  PC_TRY(pc_op_set_add(&bounds->divided_sums, op, exec->diag));
  return pc_op_set_add(&bounds->inexact, op, exec->diag);
}

// Adding a zero loses nothing, so only the other terms count. The roundings of a division, which
// may go by a reciprocal for each axis, count as two more.
static double count_terms(const pc_sum_rule *rule, double sizes) {
  double most = rule->least_product > 0 ? sizes / rule->least_product * (1 + 0x1p-20) : INFINITY;
  return fmin((double)rule->terms, floor(most)) + (rule->is_divided ? 2 : 0);
}

// What flushing each product and partial sum could lose.
static double underflow_of(const pc_sum_rule *rule, double count) {
  double tiniest = rule->partial_dtype == rule->dtype ? 0 : pc_float_decode(rule->partial_dtype, 1);
  return (2 * count + 1) * (pc_smallest_normal(rule->dtype) + tiniest);
}

static double worst_error(const pc_sum_rule *rule, double count, double size) {
  // A whole unit in the last place, for truncation; and the reference's own rounding.
  double unit = ldexp(1, 1 - pc_dtype_precision(rule->partial_dtype)) + 0x1p-51;
  double growth = expm1((count + 1) * unit + rule->cut_factors * 0x1p-10);
  return growth * size + underflow_of(rule, count) * (1 + growth);
}

static double likely_error(const pc_sum_rule *rule, double count, const pc_sum_terms *terms) {
  double unit = ldexp(1, -pc_dtype_precision(rule->partial_dtype)), sum = fabs(terms->sum);
  double size = fabs(terms->start) + terms->sizes;
  // The squares of doubles can overflow or vanish.
  double norm =
      fmax(fmin(sqrt(terms->squares + terms->start * terms->start), size), size / sqrt(count + 1));
  double units = 3 * sqrt(count + 1) + (rule->truncates ? count / 8 : 0) +
                 (rule->drifts ? count / 2 : 0) + (rule->dtype == PC_F64 ? 3 * sqrt(count) : 0);
  // Terms that are small beside the sum so far are rounded away more often than not.
  double absorbed = count * unit * count * unit * sum * (sum / size);
  double cut = rule->cut_factors * 0x1p-10 * (rule->drifts ? size : 1.75 * norm + 0.625 * sum);
  return fmin(units * unit * (norm + sum) + absorbed + cut + underflow_of(rule, count),
              fmax(WIDEST_LIKELY * (norm + sum), underflow_of(rule, 0) * (size < 0x1p-100)));
}

// A transform mixes each output with its neighbours' terms, and scales them on the way.
static double transform_error(const pc_sum_rule *rule, double sum) {
  double units = 1024 + 32 * sqrt((double)rule->terms);
  double share = fmin(ldexp(units, -pc_dtype_precision(rule->partial_dtype)), WIDEST_LIKELY / 2);
  return rule->transform_size > 0 ? share * (rule->transform_size + fabs(sum)) : 0;
}

static bool finite_terms_can_overflow(const pc_sum_rule *rule) {
  return pc_overflows(rule->partial_dtype,
                      rule->finite_size +
                          worst_error(rule, (double)rule->terms, rule->finite_size));
}

// A transform spreads them, and a flushed factor turns an infinity into NaN.
static bool nonfinite_terms_wander(const pc_sum_rule *rule) {
  return rule->has_nonfinite && (rule->transform_size > 0 || rule->flushes);
}

bool pc_sum_rule_marks(const pc_sum_rule *rule) {
  return rule->bounds->mode >= PC_MARK_INEXACT || nonfinite_terms_wander(rule) ||
         finite_terms_can_overflow(rule);
}

static const pc_scalar undefined = {.is_undefined = true};

// Terms that are not finite decide the sum, unless the others can overflow against them.
static pc_scalar push_nonfinite(const pc_sum_rule *rule, const pc_sum_terms *terms) {
  pc_scalar nearest = {.bits = pc_float_encode(rule->dtype, terms->sum)};
  if (nonfinite_terms_wander(rule) ||
      (finite_terms_can_overflow(rule) &&
       (!isnan(terms->start + terms->sizes) || rule->dtype == PC_F64) && !isnan(terms->start)))
    return undefined;
  if (!pc_is_nan(rule->dtype, nearest.bits))
    return nearest;
  atomic_store(&rule->bounds->has_nans, true);
  return rule->bounds->mode == PC_MARK_INEXACT ? undefined : nearest;
}

static bool is_exact(const pc_sum_rule *rule, const pc_sum_terms *terms) {
  double quantum = fmin(rule->quantum, pc_quantum_of(terms->start));
  if (rule->transform_size > 0 || rule->flushes)
    return false;
  if (terms->sizes == 0 && rule->partial_dtype == rule->dtype)
    return true;
  return !rule->cut_factors && !rule->is_divided &&
         pc_every_order_is_exact(rule->partial_dtype, fabs(terms->start) + terms->sizes, quantum);
}

pc_scalar pc_push_sum(const pc_sum_rule *rule, const pc_sum_terms *terms) {
  const pc_sum_bounds *bounds = rule->bounds;
  double sum = terms->sum, size = fabs(terms->start) + terms->sizes;
  pc_scalar nearest = {.bits = pc_float_encode(rule->dtype, sum)};
  if (bounds->mode == PC_MARK_ZEROS)
    return size == 0 || (sum == 0 && rule->flags & PC_FLAG_NSZ) ? undefined : nearest;
  if (!isfinite(size))
    return push_nonfinite(rule, terms);
  if (is_exact(rule, terms) || (size == 0 && rule->transform_size == 0))
    return nearest;
  if (bounds->mode == PC_MARK_INEXACT ||
      (pc_wants_worst_case(bounds) && rule->has_nonfinite && rule->transform_size > 0))
    return undefined;

  double count = count_terms(rule, terms->sizes), error = worst_error(rule, count, size);
  bool is_low = pc_wants_low_end(bounds, sum);
  if (pc_wants_worst_case(bounds)) {
    // The positive terms alone, and the negative ones, make the largest partial sums.
    bool can_rise = pc_overflows(rule->partial_dtype, size / 2 + sum / 2 + error);
    bool can_fall = pc_overflows(rule->partial_dtype, size / 2 - sum / 2 + error);
    if (rule->is_divided ? can_rise || can_fall : can_rise && can_fall)
      return undefined;
    error = (is_low ? can_fall : can_rise) ? INFINITY : error + 4 * transform_error(rule, sum);
    error += rule->flushes ? terms->sizes - terms->normal_sizes : 0;
  } else {
    error =
        (size > 0 ? fmin(error, likely_error(rule, count, terms)) : 0) + transform_error(rule, sum);
    // A real kernel flushes all such factors, or none.
    sum = rule->flushes ? (is_low ? fmin : fmax)(sum, terms->normal_sum) : sum;
  }
  return (pc_scalar){.bits = pc_float_encode(rule->dtype, is_low ? sum - error : sum + error)};
}
