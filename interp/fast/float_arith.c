#include "interp/fast/float_arith.h"

#include "interp/base/parallel.h"
#include "interp/exec/rounding/bound.h"
#include "interp/fast/vectorized.h"

#include <math.h>

enum { FEWEST_ELEMENTS = 4096 };

typedef struct job {
  pc_op_kind kind;
  const float *left, *right;
  float *results;
  _Atomic int64_t *nans;
} job;

static inline uint32_t bits_of(float value) { return (pc_float_bits){.value = value}.bits; }

static inline float choose(uint32_t takes_first, float a, float b) {
  return (pc_float_bits){.bits = (bits_of(a) & -takes_first) | (bits_of(b) & (takes_first - 1))}
      .value;
}

// A NaN wins, and -0 is below 0. Branches on random data would cost more than all the rest.
static inline float larger(float a, float b) {
  return choose((uint32_t)(a > b) | (a != a) | ((a == b) & bits_of(b) >> 31), a, b);
}
static inline float smaller(float a, float b) {
  return choose((uint32_t)(a < b) | (a != a) | ((a == b) & ~bits_of(b) >> 31), a, b);
}

FOR_EACH_ISA static void apply_range(const void *context, int64_t begin, int64_t end) {
  const job *work = context;
  const float *a = work->left, *b = work->right;
  int64_t nans = 0;
  float *results = work->results;
#define APPLY(formula)                                                                             \
  for (int64_t i = begin; i < end; i++)                                                            \
  nans += isnan(results[i] = (formula)) != 0
  if (work->kind == PC_OP_ADDF)
    APPLY(a[i] + b[i]);
  else if (work->kind == PC_OP_SUBF)
    APPLY(a[i] - b[i]);
  else if (work->kind == PC_OP_MAXIMUMF)
    APPLY(larger(a[i], b[i]));
  else
    APPLY(smaller(a[i], b[i]));
#undef APPLY
  *work->nans += nans;
}

bool pc_try_float_arith(const pc_exec *exec, const pc_op *op, const pc_tensor *result) {
  pc_sum_bounds *bounds = exec->options->bounds;
  bool adds = op->kind == PC_OP_ADDF || op->kind == PC_OP_SUBF;
  int64_t count = pc_tensor_count(result);
  if (count < FEWEST_ELEMENTS || result->view.dtype != PC_F32 || op->flags ||
      !(adds || op->kind == PC_OP_MAXIMUMF || op->kind == PC_OP_MINIMUMF) || exec->options->plain ||
      exec->options->marks_nans ||
      (bounds && (bounds->math || bounds->body_trips > 0 || (adds && bounds->has_sums))))
    return false;
  const pc_tensor *left = pc_tensor_operand(exec, op, 0), *right = pc_tensor_operand(exec, op, 1);
  if (pc_tensor_may_be_undefined(left) || pc_tensor_may_be_undefined(right))
    return false;
  _Atomic int64_t nans = 0;
  pc_parallel_for(count, 12 * count, apply_range,
                  &(job){op->kind, left->view.data, right->view.data, result->view.data, &nans});
  exec->report->computed_nans += nans;
  if (bounds)
    bounds->usable_math |= PC_MATH_FLUSH | (adds ? PC_MATH_FMA | PC_MATH_REASSOC : 0);
  return true;
}
