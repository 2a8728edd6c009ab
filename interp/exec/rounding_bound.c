#include "interp/exec/rounding_bound.h"

#include <math.h>
#include <stdlib.h>

static double rounded(pc_dtype dtype, double value) {
  return pc_float_decode(dtype, pc_float_encode(dtype, value));
}

static bool overflows(pc_dtype dtype, double size) { return !isfinite(rounded(dtype, size)); }

bool pc_every_order_is_exact(pc_dtype dtype, double size, double quantum) {
  // `size` was itself added up in doubles, where 2^53 + 1 comes out as 2^53.
  double most = dtype == PC_F64 ? 0x1p52 : (double)((int64_t)1 << pc_dtype_precision(dtype));
  return size == 0 ||
         (size <= quantum * most && !overflows(dtype, size) && rounded(dtype, quantum) == quantum);
}

pc_status pc_note_inexact_sum(const pc_exec *exec, const pc_op *op, bool *must_push) {
  pc_sum_bounds *bounds = exec->options->bounds;
  exec->report->inexact_sums++;
  *must_push = bounds && bounds->mode != PC_NEAREST;
  if (!bounds || *must_push)
    return PC_OK;
  for (int i = 0; i < bounds->op_count; i++)
    if (bounds->ops[i] == op)
      return PC_OK;
  const pc_op **ops = reallocarray(bounds->ops, (size_t)bounds->op_count + 1, sizeof(pc_op *));
  if (!ops)
    return PC_OUT_OF_MEMORY(exec->diag);
  bounds->ops = ops;
  ops[bounds->op_count++] = op;
  return PC_OK;
}

pc_sum_rule pc_sum_rule_for(const pc_exec *exec, pc_dtype dtype, int64_t terms, double quantum,
                            double finite_size) {
  int precision = pc_dtype_precision(dtype);
  // A whole unit in the last place, for truncation; and the reference's own rounding.
  double growth = expm1((double)(terms + 1) * (ldexp(1, 1 - precision) + 0x1p-51));
  double smallest_normal = pc_float_decode(dtype, (uint64_t)1 << (precision - 1));
  return (pc_sum_rule){exec->options->bounds,
                       dtype,
                       terms,
                       quantum,
                       finite_size,
                       growth,
                       (2 * (double)terms + 1) * smallest_normal * (1 + growth)};
}

static double error_of(const pc_sum_rule *rule, double size) {
  return rule->growth * size + rule->underflow;
}

static bool finite_terms_can_overflow(const pc_sum_rule *rule) {
  return overflows(rule->dtype, rule->finite_size + error_of(rule, rule->finite_size));
}

bool pc_sum_rule_marks(const pc_sum_rule *rule) {
  return rule->bounds->mode >= PC_MARK_DOUBTFUL || finite_terms_can_overflow(rule);
}

static void note_doubt(const pc_sum_rule *rule) {
  if (atomic_load_explicit(&rule->bounds->doubtful_terms, memory_order_relaxed) >= rule->terms)
    return;
  atomic_store(&rule->bounds->doubtful_terms, rule->terms);
  atomic_store(&rule->bounds->doubtful_dtype, rule->dtype);
}

pc_scalar pc_push_sum(const pc_sum_rule *rule, double sum, double start, double products) {
  pc_bound_mode mode = rule->bounds->mode;
  pc_dtype dtype = rule->dtype;
  pc_scalar nearest = {.bits = pc_float_encode(dtype, sum)}, undefined = {.is_undefined = true};
  double size = fabs(start) + products;
  if (!isfinite(size)) {
    // Terms that are not finite decide the sum, unless the others can overflow against them.
    if (finite_terms_can_overflow(rule) && (!isnan(size) || dtype == PC_F64)) {
      note_doubt(rule);
      return undefined;
    }
    if (!pc_is_nan(dtype, nearest.bits))
      return nearest;
    atomic_store(&rule->bounds->has_nans, true);
    return mode == PC_MARK_INEXACT ? undefined : nearest;
  }
  double start_quantum = pc_quantum_of(start);
  if (products == 0 ||
      pc_every_order_is_exact(dtype, size,
                              start_quantum < rule->quantum ? start_quantum : rule->quantum))
    return nearest;

  double error = error_of(rule, size), low = sum - error, high = sum + error;
  // The positive terms alone, and the negative ones, make the largest partial sums.
  bool can_rise = overflows(dtype, size / 2 + sum / 2 + error);
  bool can_fall = overflows(dtype, size / 2 - sum / 2 + error);
  // Terms of random signs would add up to about size / sqrt(terms).
  bool is_doubtful = can_rise ? can_fall || !overflows(dtype, fmax(low, 0))
                     : can_fall
                         ? !overflows(dtype, fmin(high, 0))
                         : error >= fabs(sum) && error * sqrt((double)rule->terms) >= 2 * size;
  if (is_doubtful)
    note_doubt(rule);
  if (mode == PC_MARK_INEXACT || (can_rise && can_fall) ||
      (mode == PC_MARK_DOUBTFUL && is_doubtful))
    return undefined;
  if (mode == PC_MARK_DOUBTFUL)
    return nearest;
  return (pc_scalar){.bits = pc_float_encode(dtype, mode == PC_LOWEST ? (can_fall ? -INFINITY : low)
                                                    : can_rise        ? INFINITY
                                                                      : high)};
}
