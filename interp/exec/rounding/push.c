// Pushing a sum to an end of its range. docs/rounding.md derives the formulas.
#include "interp/exec/rounding/bound.h"

#include <math.h>

// No error that is larger than this share of a sum's scale counts as mere rounding.
#define WIDEST_LIKELY 0.125

enum { KEPT_COUNTS = 16 };

// What hangs only on the number of terms that are not 0.
typedef struct by_count {
  int64_t count;
  double growth, underflow; // Of the worst case; and what flushing each result could lose.
  double root, units;       // For the likely case.
} by_count;

// What the sums of one rule share.
typedef struct pusher {
  const pc_sum_rule *rule;
  double unit, least_loss, largest, most_quanta, transform_share;
  bool can_overflow;
  double exact_size, exact_quantum; // Of the last sum that was found to be exact.
  by_count kept[KEPT_COUNTS];
} pusher;

// Unlike fmin() and fmax() these need no call. Only `a` may be NaN.
static double least_of(double a, double b) { return a < b ? a : b; }
static double most_of(double a, double b) { return a > b ? a : b; }

static void work_out(const pusher *job, int64_t terms, by_count *kept) {
  const pc_sum_rule *rule = job->rule;
  // A whole unit in the last place, for truncation; and the reference's own rounding.
  double count = (double)terms, unit = 2 * job->unit + 0x1p-51, root = sqrt(count + 1);
  *kept = (by_count){terms, expm1((count + 1) * unit + rule->cut_factors * 0x1p-10),
                     (2 * count + 1) * job->least_loss, root,
                     3 * root + (rule->truncates ? count / 8 : 0) + (rule->drifts ? count / 2 : 0) +
                         (rule->dtype == PC_F64 ? 3 * sqrt(count) : 0)};
}

static inline const by_count *for_count(pusher *job, int64_t terms) {
  by_count *kept = &job->kept[(uint64_t)terms % KEPT_COUNTS];
  if (kept->count != terms)
    work_out(job, terms, kept);
  return kept;
}

static double worst_error(const by_count *of, double size) {
  return of->growth * size + of->underflow * (1 + of->growth);
}

static bool overflows(const pusher *job, double size) {
  return !(fabs(size) <= job->largest) && pc_overflows(job->rule->partial_dtype, size);
}

static void set_up(pusher *job, const pc_sum_rule *rule) {
  pc_dtype partial = rule->partial_dtype;
  job->rule = rule;
  job->exact_size = job->exact_quantum = 0;
  job->most_quanta = (double)((int64_t)1 << pc_dtype_precision(partial));
  job->unit = 1 / job->most_quanta;
  job->least_loss =
      pc_smallest_normal(rule->dtype) + (partial == rule->dtype ? 0 : pc_float_decode(partial, 1));
  job->largest = pc_largest_finite(partial);
  // A transform mixes each output with its neighbours' terms, and scales them on the way.
  job->transform_share =
      least_of((1024 + 32 * sqrt((double)rule->terms)) * job->unit, WIDEST_LIKELY / 2);
  for (int i = 0; i < KEPT_COUNTS; i++)
    job->kept[i].count = -1;
  job->can_overflow = overflows(
      job, rule->finite_size + worst_error(for_count(job, rule->terms), rule->finite_size));
}

// Adding a zero loses nothing, so only the other terms count. The roundings of a division, which
// may go by a reciprocal for each axis, count as two more.
static int64_t count_terms(const pc_sum_rule *rule, double sizes) {
  double most = rule->least_product > 0 ? sizes / rule->least_product * (1 + 0x1p-20) : INFINITY;
  return (most < (double)rule->terms ? (int64_t)most : rule->terms) + (rule->is_divided ? 2 : 0);
}

static inline double likely_error(const pusher *job, const by_count *of,
                                  const pc_sum_terms *terms) {
  const pc_sum_rule *rule = job->rule;
  double unit = job->unit, count = (double)of->count, sum = fabs(terms->sum);
  double size = fabs(terms->start) + terms->sizes;
  // The squares of doubles can overflow or vanish.
  double norm =
      most_of(least_of(sqrt(terms->squares + terms->start * terms->start), size), size / of->root);
  // Terms that are small beside the sum so far are rounded away more often than not.
  double absorbed = count * unit * count * unit * sum * (sum / size);
  double cut = rule->cut_factors * 0x1p-10 * (rule->drifts ? size : 1.75 * norm + 0.625 * sum);
  return least_of(of->units * unit * (norm + sum) + absorbed + cut + of->underflow,
                  most_of(WIDEST_LIKELY * (norm + sum), size < 0x1p-100 ? job->least_loss : 0));
}

static double transform_error(const pusher *job, double sum) {
  double size = job->rule->transform_size;
  return size > 0 ? job->transform_share * (size + fabs(sum)) : 0;
}

// A transform spreads them, and a flushed factor turns an infinity into NaN.
static bool nonfinite_terms_wander(const pc_sum_rule *rule) {
  return rule->has_nonfinite && (rule->transform_size > 0 || rule->flushes);
}

bool pc_sum_rule_marks(const pc_sum_rule *rule) {
  pusher job;
  set_up(&job, rule);
  return rule->bounds->mode >= PC_MARK_INEXACT || nonfinite_terms_wander(rule) || job.can_overflow;
}

static const pc_scalar undefined = {.is_undefined = true};

static pc_scalar rounded(const pc_sum_rule *rule, double value) {
  return (pc_scalar){.bits = pc_float_encode(rule->dtype, value)};
}

// Terms that are not finite decide the sum, unless the others can overflow against them.
static pc_scalar push_nonfinite(const pusher *job, const pc_sum_terms *terms) {
  const pc_sum_rule *rule = job->rule;
  pc_scalar nearest = rounded(rule, terms->sum);
  if (nonfinite_terms_wander(rule) ||
      (job->can_overflow && (!isnan(terms->start + terms->sizes) || rule->dtype == PC_F64) &&
       !isnan(terms->start)))
    return undefined;
  if (!pc_is_nan(rule->dtype, nearest.bits))
    return nearest;
  atomic_store_explicit(&rule->bounds->has_nans, true, memory_order_relaxed);
  return rule->bounds->mode == PC_MARK_INEXACT ? undefined : nearest;
}

static inline bool is_exact(pusher *job, const pc_sum_terms *terms, double size) {
  const pc_sum_rule *rule = job->rule;
  if (rule->transform_size > 0 || rule->flushes)
    return false;
  if (terms->sizes == 0 && rule->partial_dtype == rule->dtype)
    return true;
  // Most sums that round are too large for the products' quantum alone.
  if (rule->cut_factors || rule->is_divided || size > rule->quantum * job->most_quanta)
    return false;
  double quantum = least_of(rule->quantum, pc_quantum_of(terms->start));
  if (size <= job->exact_size && quantum >= job->exact_quantum)
    return true;
  if (!pc_every_order_is_exact(rule->partial_dtype, size, quantum))
    return false;
  job->exact_size = size;
  job->exact_quantum = quantum;
  return true;
}

static inline __attribute__((always_inline)) pc_scalar push(pusher *job,
                                                            const pc_sum_terms *terms) {
  const pc_sum_rule *rule = job->rule;
  const pc_sum_bounds *bounds = rule->bounds;
  double sum = terms->sum, size = fabs(terms->start) + terms->sizes;
  if (bounds->mode == PC_MARK_ZEROS)
    return size == 0 || (sum == 0 && rule->flags & PC_FLAG_NSZ) ? undefined : rounded(rule, sum);
  if (!isfinite(size))
    return push_nonfinite(job, terms);
  if (is_exact(job, terms, size) || (size == 0 && rule->transform_size == 0))
    return rounded(rule, sum);
  if (bounds->mode == PC_MARK_INEXACT ||
      (pc_wants_worst_case(bounds) && rule->has_nonfinite && rule->transform_size > 0))
    return undefined;

  const by_count *of = for_count(job, count_terms(rule, terms->sizes));
  double error = worst_error(of, size);
  bool is_low = pc_wants_low_end(bounds, sum);
  if (pc_wants_worst_case(bounds)) {
    // The positive terms alone, and the negative ones, make the largest partial sums.
    bool can_rise = overflows(job, size / 2 + sum / 2 + error);
    bool can_fall = overflows(job, size / 2 - sum / 2 + error);
    if (rule->is_divided ? can_rise || can_fall : can_rise && can_fall)
      return undefined;
    error = (is_low ? can_fall : can_rise) ? INFINITY : error + 4 * transform_error(job, sum);
    error += rule->flushes ? terms->sizes - terms->normal_sizes : 0;
  } else {
    error =
        (size > 0 ? least_of(error, likely_error(job, of, terms)) : 0) + transform_error(job, sum);
    // A real kernel flushes all such factors, or none.
    sum = rule->flushes ? (is_low ? fmin : fmax)(sum, terms->normal_sum) : sum;
  }
  return rounded(rule, is_low ? sum - error : sum + error);
}

pc_scalar pc_push_sum(const pc_sum_rule *rule, const pc_sum_terms *terms) {
  pusher job;
  set_up(&job, rule);
  return push(&job, terms);
}

bool pc_wants_measure(const pc_sum_rule *rule, int measure) {
  return measure <= PC_SIZES || (measure == PC_NORMAL_SIZES && rule->flushes) ||
         (measure == PC_SQUARES && pc_wants_likely_case(rule->bounds));
}

void pc_push_sums(const pc_sum_rule *rule, const pc_many_sums *sums) {
  pusher job;
  set_up(&job, rule);
  double *const *measures = sums->measures, *totals = measures[PC_TOTALS];
  const double *squares = measures[pc_wants_measure(rule, PC_SQUARES) ? PC_SQUARES : PC_SIZES];
  const double *normal_sizes = measures[rule->flushes ? PC_NORMAL_SIZES : PC_SIZES];
  const double *normal_sums = rule->flushes ? sums->normal_sums : totals;
  for (int i = 0; i < sums->count; i++) {
    pc_scalar pushed = push(&job, &(pc_sum_terms){totals[i], sums->starts[i], measures[PC_SIZES][i],
                                                  squares[i], normal_sizes[i], normal_sums[i]});
    totals[i] = pc_float_decode(rule->dtype, pushed.bits);
    if (pushed.is_undefined)
      sums->flags[i] = true;
  }
}
