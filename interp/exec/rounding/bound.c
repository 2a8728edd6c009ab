#include "interp/exec/rounding/bound.h"

#include <math.h>
#include <stdlib.h>

// The bits of a double's fraction that TF32 lacks.
#define BELOW_TF32 (PC_BIT(42) - 1)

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
  for (int i = 0; i < PC_MEASURES; i++)
    free(bounds->kept.measures[i]);
  bounds->kept = (pc_kept_terms){0};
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

// Sizes are ordered as their bits are, and a zero's bits less 1 come last.
void pc_add_to_factor(pc_factor *factor, const double *values, int64_t count) {
  const uint64_t infinity = pc_float_encode(PC_F64, INFINITY);
  uint64_t below_least = pc_float_encode(PC_F64, factor->least) - 1, fraction_bits = 0;
  double largest = factor->largest, squares = factor->squares;
  for (int64_t i = 0; i < count; i++) {
    uint64_t bits = pc_float_encode(PC_F64, values[i]) & INT64_MAX;
    bits = bits < infinity ? bits : 0;
    double size = pc_float_decode(PC_F64, bits);
    below_least = bits - 1 < below_least ? bits - 1 : below_least;
    largest = size > largest ? size : largest;
    squares += size * size;
    fraction_bits |= bits;
  }
  *factor = (pc_factor){factor->dtype,
                        pc_float_decode(PC_F64, below_least + 1),
                        largest,
                        squares,
                        factor->count + (double)count,
                        factor->fraction_bits | fraction_bits};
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
  if (bounds && !is_exact)
    bounds->kept.is_due = false;
  if (!bounds || bounds->mode != PC_NEAREST)
    return PC_OK;
  bounds->has_sums = bounds->has_free_zeros = true;
  if (!is_exact && bounds->inexact.count == 0)
    bounds->kept.op = op;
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
