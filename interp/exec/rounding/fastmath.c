#include "interp/exec/rounding/fastmath.h"

#include "interp/ir/structured.h"

#include <math.h>

enum { LONGEST_TRACE = 8 };

static const uint8_t ulps[PC_OP_KIND_COUNT] = {
#define MATH(id, name, operands, bound, properties) [PC_OP_##id] = (bound),
#include "interp/ir/math_ops.def"
#undef MATH
};

// The results that an op may give. A NaN at an end means that it may give anything.
typedef struct range {
  long double low, high;
} range;

typedef struct relaxing {
  const pc_exec *exec;
  pc_sum_bounds *bounds;
  const pc_float_step *step;
  unsigned flags;
  double a, b, result; // Of an addition or a fused one, `a` and `b` are the two terms.
  range allowed;
  bool is_loose; // Whether some run widens the range.
} relaxing;

static double rounded(pc_dtype dtype, double value) {
  return pc_float_decode(dtype, pc_float_encode(dtype, value));
}

static double half_ulp(const relaxing *job) { return ldexp(1, -pc_dtype_precision(job->step->to)); }

static void allow(relaxing *job, long double value) {
  job->is_loose |= value != job->result;
  job->allowed.low = isnan(value) || value < job->allowed.low ? value : job->allowed.low;
  job->allowed.high = value > job->allowed.high ? value : job->allowed.high;
}

static void widen(relaxing *job, double error) {
  job->is_loose = true;
  job->allowed.low -= error;
  job->allowed.high += error;
}

static unsigned flags_of(const pc_sum_bounds *bounds, const pc_op *op) {
  return op->flags | (bounds->math & PC_MATH_FMA ? PC_FLAG_CONTRACT : 0) |
         (bounds->math & PC_MATH_REASSOC || bounds->body_trips > 0 ? PC_FLAG_REASSOC : 0);
}

// The op that computed `value`, seen through those that only move it, widen it or negate it.
static const pc_op *producer_of(const pc_value *value) {
  for (int i = 0; i < LONGEST_TRACE && value; i++) {
    const pc_op *op = value->op ? value->op : value->block->parent;
    if (value->op && !pc_op_is(op->kind, PC_MOVES) && op->kind != PC_OP_EXTF &&
        op->kind != PC_OP_NEGF)
      return op;
    const pc_value *source = value->op ? pc_operand(op, 0) : NULL;
    for (int k = 0; !value->op && op && op->structured && k < op->structured->operand_count; k++)
      source = value->block->arguments.items[k] == value ? op->structured->operands[k] : source;
    value = source && pc_dtype_is_float(source->type->dtype) ? source : NULL;
  }
  return NULL;
}

const pc_op *pc_rounded_product(const pc_sum_bounds *bounds, const pc_value *value) {
  const pc_op *op = bounds->rounded_products.count ? producer_of(value) : NULL;
  return op && pc_op_set_has(&bounds->rounded_products, op) ? op : NULL;
}

// What the op divides, if its flags let the division move into that; or null. One with `afn` needs
// a range of its own.
static const pc_op *dividend_of(const pc_op *op) {
  const unsigned needed = PC_FLAG_REASSOC | PC_FLAG_ARCP;
  return op->kind == PC_OP_DIVF && (op->flags & (needed | PC_FLAG_AFN)) == needed
             ? producer_of(pc_operand(op, 0))
             : NULL;
}

bool pc_sum_is_divided(const pc_op *sum) {
  for (const pc_op *op = sum->next; op; op = op->next) {
    if (dividend_of(op) == sum)
      return true;
    for (const pc_op *inner = op->structured && op->regions[0] ? op->regions[0]->first : NULL;
         inner; inner = inner->next)
      if (dividend_of(inner) == sum)
        return true;
  }
  return false;
}

// The flags that are still to be allowed for: a divided sum's range covers its division.
static unsigned open_flags_of(const pc_sum_bounds *bounds, const pc_op *op) {
  bool is_covered =
      bounds->divided_sums.count && pc_op_set_has(&bounds->divided_sums, dividend_of(op));
  return flags_of(bounds, op) & ~(is_covered ? (unsigned)(PC_FLAG_REASSOC | PC_FLAG_ARCP) : 0);
}

static bool product_rounds(const relaxing *job) {
  // The last test is for doubles whose error is too small to be one.
  return isfinite(job->a) && isfinite(job->b) &&
         (fma(job->a, job->b, -job->result) != 0 ||
          (job->a != 0 && job->b != 0 && fabs(job->result) < 0x1p-960));
}

// A fused multiply-add keeps what the product lost.
static void allow_fusing(relaxing *job) {
  double lost = 0;
  for (int i = 0; i < 2; i++) {
    const pc_op *product = pc_rounded_product(job->bounds, pc_operand(job->step->op, i));
    if (!product || !(flags_of(job->bounds, product) & PC_FLAG_CONTRACT))
      continue;
    pc_dtype dtype = pc_result(product)->type->dtype;
    double size = fabs(i ? job->b : job->a);
    lost += size > 0 && isfinite(size) ? ldexp(1, ilogb(size) - pc_dtype_precision(dtype)) : size;
    lost += pc_float_decode(dtype, 1);
  }
  if (lost == 0)
    return;
  allow(job, isinf(lost) ? NAN : (long double)job->a + job->b - lost);
  allow(job, (long double)job->a + job->b + lost);
}

// No more ops than this can be regrouped with one another.
static double count_regrouped(const relaxing *job) {
  pc_sum_bounds *bounds = job->bounds;
  const pc_function *function = job->exec->function;
  if (bounds->counted != function) {
    bounds->counted = function;
    bounds->regrouping_ops = 0;
    PC_WALK (op, function->body)
      bounds->regrouping_ops += pc_op_is(op->kind, PC_ROUNDS | PC_COMBINES) &&
                                (op->flags & PC_FLAG_REASSOC || bounds->math & PC_MATH_REASSOC);
  }
  double count = fmax(bounds->regrouping_ops, 1) * fmax(bounds->body_trips, 1);
  for (const pc_open_loop *loop = job->exec->steps->innermost; loop; loop = loop->outer)
    count *= loop->op->kind == PC_OP_FOR ? loop->trips : 1;
  return count;
}

// Whether one addition is exact says nothing of another grouping, so they are judged together.
static void allow_regrouped_sum(relaxing *job, double count) {
  pc_sum_bounds *bounds = job->bounds;
  double size = fabs(job->a) + fabs(job->b);
  if (!isfinite(size) || size == 0)
    return;
  pc_dtype dtype = job->step->to;
  if (bounds->mode == PC_NEAREST) {
    double quantum = fmin(pc_quantum_of(job->a), pc_quantum_of(job->b));
    bool is_first = bounds->regrouped_size == 0;
    bounds->regrouped_quantum = is_first ? quantum : fmin(bounds->regrouped_quantum, quantum);
    bounds->regrouped_size = fmax(bounds->regrouped_size, count * size);
    job->is_loose = true;
  }
  if (pc_every_order_is_exact(dtype, bounds->regrouped_size, bounds->regrouped_quantum))
    return;
  job->exec->report->inexact_sums++;
  if (!pc_wants_worst_case(bounds))
    widen(job, fmin(3 * half_ulp(job), 0.125 / sqrt(count)) * size);
  else
    widen(job, pc_overflows(dtype, count * size) ? NAN : 4 * count * half_ulp(job) * size);
}

static void allow_regrouped_product(relaxing *job, double count) {
  pc_dtype dtype = job->step->to;
  double least = sqrt(pc_smallest_normal(dtype)), most = sqrt(pc_largest_finite(dtype));
  for (int i = 0; i < 2; i++) {
    double size = fabs(i ? job->b : job->a);
    // Beside some other factor, it might overflow or vanish.
    if (size > 0 && isfinite(size) && (size < least || size > most)) {
      job->is_loose = true;
      if (pc_wants_worst_case(job->bounds))
        allow(job, NAN);
    }
  }
  if (isfinite(job->result) && (job->step->kind == PC_OP_DIVF || product_rounds(job)))
    widen(job, 2 * (pc_wants_worst_case(job->bounds) ? count : fmin(count, 4)) * half_ulp(job) *
                   fabs(job->result));
}

static bool is_sum(const pc_op *op, pc_dtype dtype) {
  if (!op || !op->structured || !op->results.count || pc_result(op)->type->dtype != dtype)
    return false;
  for (int loop = 0; loop < op->structured->loop_count; loop++)
    if (op->structured->is_reduction[loop])
      return !pc_op_is(op->kind, PC_COMBINES) || op->combiner == PC_OP_ADDF;
  return false;
}

static bool adds_to_sum(const pc_op *op, pc_dtype dtype) {
  return is_sum(producer_of(pc_operand(op, 0)), dtype) ||
         is_sum(producer_of(pc_operand(op, 1)), dtype);
}

// What is added to a sum, such as a bias, is one more of its terms: a kernel may start from it.
static void allow_joining_sum(relaxing *job) {
  pc_dtype dtype = job->step->to;
  if (!adds_to_sum(job->step->op, dtype))
    return;
  double size = fabs(job->a) + fabs(job->b), terms = job->bounds->last_sum.terms;
  double quantum = fmin(pc_quantum_of(job->a), pc_quantum_of(job->b));
  if (!isfinite(size) || (quantum >= job->bounds->last_sum.quantum &&
                          pc_every_order_is_exact(dtype, 2 * size, job->bounds->last_sum.quantum)))
    return;
  double units = pc_wants_worst_case(job->bounds) ? 2 * (terms + 1) : 3 * sqrt(terms + 1);
  double share = pc_wants_worst_case(job->bounds) ? INFINITY : 0.125;
  widen(job, fmin(fmin(units, 2 * (terms + 1)) * half_ulp(job), share) *
                 (size + job->bounds->last_sum.norm));
}

static bool meets_subnormal(const relaxing *job) {
  const pc_float_step *step = job->step;
  double least = pc_smallest_normal(step->from);
  for (int i = 0; i < 3; i++)
    if (step->operands[i] != 0 && fabs(step->operands[i]) < least)
      return true;
  return job->result != 0 && fabs(job->result) < pc_smallest_normal(step->to);
}

static void allow_flushing(relaxing *job) {
  const pc_float_step *step = job->step;
  double x[3], result = job->result;
  bool differs = false;
  for (int i = 0; i < 3; i++) {
    x[i] = pc_emulate(PC_SUBNORMALS_FLUSHED, step->from, step->operands[i]);
    differs |= x[i] == 0 && step->operands[i] != 0;
  }
  if (!pc_dtype_is_float(step->to)) {
    allow(job, differs && step->kind == PC_OP_CMPF ? NAN : result);
    return;
  }
  if (differs)
    result = step->kind == PC_OP_ADDF   ? x[0] + x[1]
             : step->kind == PC_OP_SUBF ? x[0] - x[1]
             : step->kind == PC_OP_MULF ? x[0] * x[1]
             : step->kind == PC_OP_DIVF ? x[0] / x[1]
             : step->kind == PC_OP_FMA  ? fma(x[0], x[1], x[2])
                                        : pc_emulate(PC_SUBNORMALS_FLUSHED, step->from, result);
  allow(job, result);
  allow(job, pc_emulate(PC_SUBNORMALS_FLUSHED, step->to, result));
}

// With `afn`, half of the digits may be wrong.
static void allow_approximation(relaxing *job) {
  double count = ulps[job->step->kind];
  if (job->flags & PC_FLAG_AFN && (count > 0 || job->step->kind == PC_OP_SQRT))
    count = fmax(count, ldexp(1, pc_dtype_precision(job->step->to) / 2));
  // Narrow types are computed in f32, and rounded once more.
  else if (pc_dtype_bits(job->step->to) < 32)
    count = fmin(count, 1);
  if (count == 0 || !isfinite(job->result))
    return;
  double ulp = job->result == 0 ? 0 : ldexp(2 * half_ulp(job), ilogb(job->result));
  widen(job, count * fmax(ulp, pc_float_decode(job->step->to, 1)));
}

static void find_range(relaxing *job) {
  const pc_float_step *step = job->step;
  bool adds = step->kind == PC_OP_ADDF || step->kind == PC_OP_SUBF;
  double count = job->flags & PC_FLAG_REASSOC ? count_regrouped(job) : 0;
  if (job->bounds->math & PC_MATH_FLUSH && meets_subnormal(job))
    allow_flushing(job);
  if (pc_op_is(step->kind, PC_MATH))
    allow_approximation(job);
  if (adds && job->flags & PC_FLAG_CONTRACT && !step->op->structured)
    allow_fusing(job);
  if (step->kind == PC_OP_DIVF && job->flags & (PC_FLAG_ARCP | PC_FLAG_AFN))
    allow(job, job->a * rounded(step->to, 1 / job->b));
  // Hardware that divides approximately promises a few units in the last place.
  if (step->kind == PC_OP_DIVF && job->flags & PC_FLAG_AFN && isfinite(job->result))
    widen(job, (pc_wants_worst_case(job->bounds) ? 32 : 8) * half_ulp(job) * fabs(job->result));
  if (count > 1 && (adds || step->kind == PC_OP_FMA))
    allow_regrouped_sum(job, count);
  else if (count > 1 && (step->kind == PC_OP_MULF || step->kind == PC_OP_DIVF))
    allow_regrouped_product(job, count);
  if (step->op->kind == PC_OP_ADDF && job->bounds->has_sums)
    allow_joining_sum(job);
}

static bool sign_is_free(const relaxing *job) {
  pc_op_kind kind = job->step->kind;
  if (kind == PC_OP_MAXNUMF || kind == PC_OP_MINNUMF)
    return job->result == 0 &&
           (job->flags & PC_FLAG_NSZ || (job->a == job->b && !signbit(job->a) != !signbit(job->b)));
  return job->flags & PC_FLAG_NSZ && pc_dtype_is_float(job->step->to) &&
         (job->result == 0 || (kind == PC_OP_DIVF && job->b == 0 && isinf(job->result)));
}

bool pc_breaks_promise(const pc_float_step *step, uint64_t result) {
  if (!(step->op->flags & (PC_FLAG_NNAN | PC_FLAG_NINF)))
    return false;
  double value = pc_dtype_is_float(step->to) ? pc_float_decode(step->to, result) : 0;
  bool has_nan = isnan(value), has_infinity = isinf(value);
  for (int i = 0; i < 3; i++) {
    has_nan |= isnan(step->operands[i]) != 0;
    has_infinity |= isinf(step->operands[i]) != 0;
  }
  return (has_nan && step->op->flags & PC_FLAG_NNAN) ||
         (has_infinity && step->op->flags & PC_FLAG_NINF);
}

static void note_usable_math(pc_sum_bounds *bounds, pc_op_kind kind) {
  bounds->usable_math |=
      PC_MATH_FLUSH | (pc_op_is(kind, PC_ROUNDS) ? PC_MATH_FMA | PC_MATH_REASSOC : 0);
}

static pc_status note(const relaxing *job) {
  pc_sum_bounds *bounds = job->bounds;
  const pc_float_step *step = job->step;
  note_usable_math(bounds, step->kind);
  bounds->has_free_zeros |= sign_is_free(job);
  bounds->divides_by_zero |= step->kind == PC_OP_DIVF && job->b == 0;
  if (step->kind == PC_OP_MULF && product_rounds(job))
    PC_TRY(pc_op_set_add(&bounds->rounded_products, step->op, job->exec->diag));
  return job->is_loose ? pc_op_set_add(&bounds->inexact, step->op, job->exec->diag) : PC_OK;
}

pc_status pc_relax(const pc_exec *exec, const pc_float_step *step, pc_scalar *result) {
  const double *x = step->operands;
  double value = pc_dtype_is_float(step->to) ? pc_float_decode(step->to, result->bits) : 0;
  pc_sum_bounds *bounds = exec->options->bounds;
  result->is_undefined = pc_breaks_promise(step, result->bits);
  if (!bounds || result->is_undefined)
    return PC_OK;
  relaxing job = {exec,
                  bounds,
                  step,
                  open_flags_of(bounds, step->op),
                  step->kind == PC_OP_FMA ? x[0] * x[1] : x[0],
                  step->kind == PC_OP_FMA    ? x[2]
                  : step->kind == PC_OP_SUBF ? -x[1]
                                             : x[1],
                  value,
                  .allowed = {value, value}};
  if (bounds->mode == PC_MARK_ZEROS) {
    result->is_undefined = sign_is_free(&job);
    return PC_OK;
  }
  // A NaN that comes in comes out in any grouping. One that is made here might not.
  if (!isnan(value))
    find_range(&job);
  else if (!isnan(job.a) && !isnan(job.b) && job.flags & (PC_FLAG_CONTRACT | PC_FLAG_REASSOC) &&
           bounds->rounded_products.count)
    allow(&job, NAN);
  if (bounds->mode == PC_NEAREST)
    return note(&job);
  if (!job.is_loose)
    return PC_OK;
  result->is_undefined =
      bounds->mode == PC_MARK_INEXACT || isnan(job.allowed.low) || isnan(job.allowed.high);
  if (!result->is_undefined)
    result->bits = pc_float_encode(
        step->to, (double)(pc_wants_low_end(bounds, value) ? job.allowed.low : job.allowed.high));
  return PC_OK;
}

// ---- Many results at once. Each test may say no where the code above would find nothing to do.

// Doubles hold every product of two f32 exactly.
static bool are_exact_products(const float *a, const float *b, const float *products, int count) {
  int rounded = 0;
  for (int i = 0; i < count; i++)
    rounded += ((double)a[i] * b[i] != products[i]) & (products[i] == products[i]);
  return rounded == 0;
}

static int count_zeros(const float *values, int count) {
  int zeros = 0;
  for (int i = 0; i < count; i++)
    zeros += values[i] == 0;
  return zeros;
}

static int count_opposite_zeros(const float *a, const float *b, int count) {
  int pairs = 0;
  for (int i = 0; i < count; i++)
    pairs += (a[i] == b[i]) &
             ((pc_float_bits){.value = a[i]}.bits != (pc_float_bits){.value = b[i]}.bits);
  return pairs;
}

static bool join_sum_exactly(const pc_sum_bounds *bounds, const float *a, const float *b,
                             int count) {
  double quantum = bounds->last_sum.quantum, largest = 0;
  if (!(quantum > 0) || !isfinite(quantum))
    return false;
  double inverse = 1 / quantum;
  for (int i = 0; i < count; i++) {
    double x = a[i] * inverse, y = b[i] * inverse, size = fabs(x) + fabs(y);
    if (!isfinite(size))
      continue;
    if (size > 0x1p30 || x != (int32_t)x || y != (int32_t)y)
      return false;
    largest = size > largest ? size : largest;
  }
  return pc_every_order_is_exact(PC_F32, 2 * largest * quantum, quantum);
}

// For an op without flags, in a run without declared math.
static bool are_fixed(const pc_sum_bounds *bounds, const pc_float_steps *steps) {
  const pc_op *op = steps->op;
  pc_dtype dtype = pc_operand_type(op, 0)->dtype;
  bool lists = bounds->mode == PC_NEAREST, is_f32 = dtype == PC_F32;
  switch (op->kind) {
  case PC_OP_ADDF:
    return !bounds->has_sums || !adds_to_sum(op, dtype) ||
           (is_f32 && join_sum_exactly(bounds, steps->left, steps->right, steps->count));
  case PC_OP_MULF:
    return !lists || pc_op_set_has(&bounds->rounded_products, op) ||
           (is_f32 && are_exact_products(steps->left, steps->right, steps->results, steps->count));
  case PC_OP_DIVF:
    return !lists || bounds->divides_by_zero ||
           (is_f32 && !count_zeros(steps->right, steps->count));
  case PC_OP_MAXNUMF:
  case PC_OP_MINNUMF:
    return (lists ? bounds->has_free_zeros : bounds->mode != PC_MARK_ZEROS) ||
           (is_f32 && !count_opposite_zeros(steps->left, steps->right, steps->count));
  default:
    return !ulps[op->kind] || (lists && pc_op_set_has(&bounds->inexact, op));
  }
}

bool pc_note_fixed_results(const pc_exec *exec, const pc_float_steps *steps) {
  pc_sum_bounds *bounds = exec->options->bounds;
  if (!bounds || bounds->math & PC_MATH_FLUSH || open_flags_of(bounds, steps->op) ||
      !are_fixed(bounds, steps))
    return false;
  if (bounds->mode == PC_NEAREST)
    note_usable_math(bounds, steps->op->kind);
  return true;
}

bool pc_note_fixed_combiner(const pc_exec *exec, const pc_op *op) {
  pc_sum_bounds *bounds = exec->options->bounds;
  bool adds = op->kind == PC_OP_ADDF;
  if ((bounds ? flags_of(bounds, op) : op->flags) & ~(adds ? 0 : (unsigned)PC_FLAG_NSZ))
    return false;
  if (!bounds)
    return true;
  if (bounds->math & PC_MATH_FLUSH ||
      (adds && bounds->has_sums && adds_to_sum(op, pc_result(op)->type->dtype)))
    return false;
  if (bounds->mode == PC_NEAREST) {
    note_usable_math(bounds, op->kind);
    bounds->has_free_zeros |= op->flags != 0;
  }
  return true;
}
