// How far a floating-point result may lie from the reference, and runs that push results that far.
// docs/rounding.md derives the bounds.
#ifndef PADCHECK_INTERP_EXEC_ROUNDING_BOUND_H
#define PADCHECK_INTERP_EXEC_ROUNDING_BOUND_H

#include "interp/exec/exec.h"

#include <stdatomic.h>

// What a run makes of each result that is not fixed to the bit.
typedef enum pc_bound_mode {
  PC_NEAREST, // The reference. It also lists the ops that have such results.
  // An end of the result's range, or an undefined element if it has none.
  PC_LOWEST, // The worst case.
  PC_HIGHEST,
  PC_LIKELY_LOW, // What rounding really does.
  PC_LIKELY_HIGH,
  PC_SAMPLED, // One or the other of those two, at random.
  // An undefined element, which shows the outputs that it reaches.
  PC_MARK_INEXACT,
  PC_MARK_ZEROS, // Only for a zero whose sign is free.
  PC_BOUND_MODES
} pc_bound_mode;

// What a run does to the factors of each contraction, to see if that is what a kernel did.
typedef enum pc_emulation {
  PC_AS_WRITTEN,
  PC_TF32_TIES_TO_EVEN,
  PC_TF32_TIES_AWAY,
  PC_TF32_TRUNCATED,
  PC_SUBNORMALS_FLUSHED,
} pc_emulation;

typedef struct pc_op_set {
  int count;
  const pc_op **items; // By address.
} pc_op_set;

bool pc_op_set_has(const pc_op_set *set, const pc_op *op);
pc_status pc_op_set_add(pc_op_set *set, const pc_op *op, pc_diag *diag);

// What is known of all the finite, nonzero values of one factor of an op.
typedef struct pc_factor {
  pc_dtype dtype;                        // As it is stored.
  double least, largest, squares, count; // The count includes zeros.
  uint64_t fraction_bits;                // Of each as a double, or-ed together.
} pc_factor;

// What is added up for a sum that is pushed: see pc_sum_terms.
enum { PC_TOTALS, PC_SIZES, PC_NORMAL_SIZES, PC_SQUARES, PC_MEASURES };

// Until a run meets a result that is not fixed, it does just what the reference did. So if that
// result is a contraction's, its terms are the same in every run, and are added up only once.
typedef struct pc_kept_terms {
  const pc_op *op;
  bool is_due; // Set before a run, and cleared by its first sum that is not exact.
  pc_factor factors[2];
  double *measures[PC_MEASURES]; // Laid out as the op's result is; null if not yet made.
} pc_kept_terms;

// What the runs for one set of inputs share. It starts zeroed but for `math` and `emulation`.
typedef struct pc_sum_bounds {
  unsigned math; // Of pc_math.
  pc_emulation emulation;
  pc_bound_mode mode;
  uint64_t seed; // For PC_SAMPLED.

  // PC_NEAREST sets these.
  pc_op_set inexact;          // Ops with a result that is not fixed.
  pc_op_set rounded_products; // Multiplies that lost something.
  pc_op_set divided_sums;     // Sums whose range also covers the division that follows.
  unsigned usable_math;       // The pc_math bits that could make a difference.
  bool has_sums, has_free_zeros, divides_by_zero;
  // Additions that may be regrouped: their terms are multiples of this, and add up to at most that.
  double regrouped_quantum, regrouped_size;

  // Each run keeps these up to date.
  struct {
    double terms, quantum, norm; // The last is typical of the 2-norm of one sum's terms.
  } last_sum;
  double body_trips;          // While a reduction of no known form runs: its length.
  const pc_function *counted; // A function,
  int regrouping_ops;         // and how many of its ops may be regrouped.
  atomic_bool has_nans;
  pc_kept_terms kept; // PC_NEAREST sets only its op.
} pc_sum_bounds;

void pc_sum_bounds_release(pc_sum_bounds *bounds);

static inline bool pc_wants_likely_case(const pc_sum_bounds *bounds) {
  return bounds->mode >= PC_LIKELY_LOW && bounds->mode <= PC_SAMPLED;
}
static inline bool pc_wants_worst_case(const pc_sum_bounds *bounds) {
  return bounds->mode == PC_LOWEST || bounds->mode == PC_HIGHEST;
}
// Which end of the range about `value` the run wants. The value picks a sample's end, so that the
// choice does not depend on the threads.
static inline bool pc_wants_low_end(const pc_sum_bounds *bounds, double value) {
  if (bounds->mode != PC_SAMPLED)
    return bounds->mode == PC_LOWEST || bounds->mode == PC_LIKELY_LOW;
  uint64_t bits = (pc_float_encode(PC_F64, value) ^ bounds->seed) * 0x9E3779B97F4A7C15;
  return ((bits ^ bits >> 32) * (bounds->seed | 1)) >> 63;
}

// What partial sums of such factors are rounded to, under these pc_math bits.
static inline pc_dtype pc_partial_sum_dtype(unsigned math, pc_dtype factor, pc_dtype accumulator) {
  bool is_narrower = (factor == PC_F16 || factor == PC_BF16) && pc_dtype_size(accumulator) > 2;
  return math & PC_MATH_PARTIAL16 && is_narrower ? factor : accumulator;
}

// Whether multiples of `quantum` whose sizes add up to `size` have an exact sum in every order.
bool pc_every_order_is_exact(pc_dtype dtype, double size, double quantum);
// Whether a value of this size is too large for the type.
bool pc_overflows(pc_dtype dtype, double size);

void pc_add_to_factor(pc_factor *factor, const double *values, int64_t count);
double pc_emulate(pc_emulation emulation, pc_dtype dtype, double factor);

// What the sums of one op have in common. The caller sets the first group.
typedef struct pc_sum_rule {
  pc_sum_bounds *bounds;
  pc_dtype dtype;     // The accumulator.
  unsigned flags;     // The fastmath flags of its arithmetic.
  int64_t terms;      // Of one sum, without its start.
  double quantum;     // Every finite product is a multiple of it.
  double finite_size; // The sizes of one sum's finite terms add up to no more.
  bool has_windows, has_nonfinite;
  bool is_divided; // A kernel may divide each term in place of the sum, so none is exact.
  int factor_count;
  pc_factor factors[2];

  pc_dtype partial_dtype;
  int cut_factors; // How many of the factors TF32 would change.
  bool flushes, truncates, drifts;
  double least_product, transform_size;
} pc_sum_rule;

// Keeps in the bounds what later ops and reports need of the first group, but for its factors'
// values.
void pc_note_sum_rule(const pc_sum_rule *rule);
// Derives the second group.
void pc_complete_sum_rule(pc_sum_rule *rule);
// Whether the declared math makes sums inexact that would else be exact.
bool pc_math_loosens(const pc_sum_rule *rule);

// For an op with a floating-point sum, in any run. `*must_push` says whether the run wants
// pc_push_sum() in place of the reference.
pc_status pc_note_sum(const pc_exec *exec, const pc_op *op, bool is_exact, bool *must_push);

// After that, for an op whose rule has `is_divided`.
pc_status pc_note_divided_sum(const pc_exec *exec, const pc_op *op, bool *must_push);

typedef struct pc_sum_terms {
  double sum, start;     // The first includes the second.
  double sizes, squares; // Of the other terms.
  // If the rule flushes: the sizes, and the whole sum, without terms that have a subnormal factor.
  double normal_sizes, normal_sum;
} pc_sum_terms;

static inline void pc_add_term(pc_sum_terms *terms, double term, bool is_normal) {
  terms->sum += term;
  terms->sizes += __builtin_fabs(term);
  terms->squares += term * term;
  terms->normal_sizes += is_normal ? __builtin_fabs(term) : 0;
  terms->normal_sum += is_normal ? term : 0;
}

// Whether pc_push_sum() can give an undefined element.
bool pc_sum_rule_marks(const pc_sum_rule *rule);
// These are safe in several threads.
pc_scalar pc_push_sum(const pc_sum_rule *rule, const pc_sum_terms *terms);

// Many sums, with an array for each field of pc_sum_terms. Those that the run does not want are
// not read.
typedef struct pc_many_sums {
  int count;
  double *const *measures; // Each total is replaced with what is pushed,
  const double *starts, *normal_sums;
  uint8_t *flags; // and its flag is set if that is undefined.
} pc_many_sums;

bool pc_wants_measure(const pc_sum_rule *rule, int measure);
void pc_push_sums(const pc_sum_rule *rule, const pc_many_sums *sums);

#endif
