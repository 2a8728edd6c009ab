// Sums of products. Each operand is widened once, to doubles or to 64-bit integers, the sums are
// taken there, and each is rounded or wrapped once to the output's type.
#include "interp/base/parallel.h"
#include "interp/ops/arith.h"
#include "interp/ops/loop_nest.h"

#include <math.h>

enum { LEFT, RIGHT, SUM, OPERANDS };

typedef enum algebra { REALS, INTEGERS, UNDEFINEDNESS } algebra;

typedef struct loop {
  int64_t count, steps[OPERANDS];
} loop;

// Loop 0 is shared among threads, and the last loop is the inner one.
typedef struct schedule {
  algebra algebra;
  int loop_count;
  loop loops[PC_MAX_MAP_SIZE + 2];
  int64_t starts[OPERANDS];
  void *data[OPERANDS];
} schedule;

#define ACCUMULATE(type, combine)                                                                  \
  do {                                                                                             \
    const type *restrict left = (const type *)plan->data[LEFT] + at[LEFT];                         \
    const type *restrict right = (const type *)plan->data[RIGHT] + at[RIGHT];                      \
    __typeof__(type) *restrict sum = (type *)plan->data[SUM] + at[SUM];                            \
    if (steps[SUM] == 1 && steps[LEFT] == 0 && steps[RIGHT] == 1)                                  \
      for (int64_t i = 0; i < count; i++)                                                          \
        sum[i] += *left combine right[i];                                                          \
    else                                                                                           \
      for (int64_t i = 0; i < count; i++)                                                          \
        sum[i * steps[SUM]] += left[i * steps[LEFT]] combine right[i * steps[RIGHT]];              \
  } while (0)

static void run_loops(const schedule *plan, int depth, const int64_t *at, int64_t begin,
                      int64_t count) {
  const int64_t *steps = plan->loops[depth].steps;
  if (depth < plan->loop_count - 1) {
    for (int64_t i = begin; i < count; i++) {
      int64_t inner[] = {at[LEFT] + i * steps[LEFT], at[RIGHT] + i * steps[RIGHT],
                         at[SUM] + i * steps[SUM]};
      run_loops(plan, depth + 1, inner, 0, plan->loops[depth + 1].count);
    }
  } else if (plan->algebra == REALS) {
    ACCUMULATE(double, *);
  } else if (plan->algebra == INTEGERS) {
    ACCUMULATE(uint64_t, *);
  } else {
    ACCUMULATE(uint64_t, |);
  }
}

static void run_share(const void *context, int64_t begin, int64_t end) {
  const schedule *plan = context;
  run_loops(plan, 0, plan->starts, begin, end);
}

// Removes and returns the best loop by `score`, or a loop that runs once.
static loop take_loop(loop *loops, int *count, int64_t (*score)(const loop *)) {
  int best = -1;
  for (int i = 0; i < *count; i++)
    if (score(&loops[i]) > (best < 0 ? 0 : score(&loops[best])))
      best = i;
  if (best < 0)
    return (loop){.count = 1};
  loop taken = loops[best];
  memmove(loops + best, loops + best + 1, (size_t)(--*count - best) * sizeof *loops);
  return taken;
}

static int64_t score_as_inner(const loop *candidate) {
  int64_t score = pc_min(candidate->count, 64);
  for (int operand = 0; operand < OPERANDS; operand++)
    score *= candidate->steps[operand] == 0 || candidate->steps[operand] == 1 ? 2 : 1;
  return score;
}

static int64_t score_as_shared(const loop *candidate) {
  return candidate->steps[SUM] != 0 ? candidate->count : 0;
}

static schedule plan_loops(const pc_loop_nest *nest, const pc_linear *offsets) {
  schedule plan = {
      .starts = {offsets[LEFT].constant, offsets[RIGHT].constant, offsets[SUM].constant}};
  int count = 0;
  for (int i = 0; i < nest->structured->loop_count; i++)
    if (nest->counts[i] > 1)
      plan.loops[1 + count++] =
          (loop){nest->counts[i],
                 {offsets[LEFT].factors[i], offsets[RIGHT].factors[i], offsets[SUM].factors[i]}};
  loop inner = take_loop(plan.loops + 1, &count, score_as_inner);
  plan.loops[0] = take_loop(plan.loops + 1, &count, score_as_shared);
  plan.loops[1 + count] = inner;
  plan.loop_count = count + 2;
  return plan;
}

// The values are multiples of `grain`, and no larger than `largest`.
typedef struct range {
  double largest, grain;
} range;

static range measure(const pc_tensor *widened) {
  range found = {0, INFINITY};
  const uint64_t *elements = widened->view.data;
  for (int64_t i = 0; i < widened->view.shape[0]; i++) {
    uint64_t bits = elements[i] & INT64_MAX;
    if (bits == 0)
      continue;
    double size = pc_float_decode(PC_F64, bits);
    // Taking away the lowest set bit of the fraction leaves its value as the difference.
    double grain = bits << 12 ? size - pc_float_decode(PC_F64, bits & (bits - 1)) : size;
    found.largest = size > found.largest ? size : isnan(size) ? INFINITY : found.largest;
    found.grain = grain < found.grain ? grain : found.grain;
  }
  return found;
}

// Whether the output type holds every partial sum, in any order, without rounding.
static bool every_order_is_exact(const pc_loop_nest *nest, const pc_tensor *widened,
                                 const pc_linear *offsets) {
  range left = measure(&widened[LEFT]), right = measure(&widened[RIGHT]),
        sum = measure(&widened[SUM]);
  double terms = 1;
  for (int i = 0; i < nest->structured->loop_count; i++)
    terms *= offsets[SUM].factors[i] == 0 ? (double)nest->counts[i] : 1;
  double bound = terms * left.largest * right.largest + sum.largest,
         grain = fmin(left.grain * right.grain, sum.grain);
  pc_dtype dtype = nest->tensors[SUM]->view.dtype;
  return bound == 0 || (bound <= ldexp(grain, pc_dtype_precision(dtype)) &&
                        isfinite(pc_float_decode(dtype, pc_float_encode(dtype, bound))) &&
                        pc_float_decode(dtype, pc_float_encode(dtype, grain)) == grain);
}

// Makes dense copies of an operand: its values in `algebra`, and if wanted which are undefined.
static pc_status widen(const pc_tensor *tensor, const pc_op *cast, pc_dtype dtype,
                       pc_tensor *values, pc_tensor *flags, pc_diag *diag) {
  int64_t count = pc_tensor_count(tensor);
  PC_TRY(pc_tensor_create(PC_I64, 1, &count, values, diag));
  pc_arith arith = cast ? pc_arith_of(cast) : (pc_arith){0};
  uint64_t *wide = values->view.data;
  for (int64_t i = 0; i < count; i++) {
    pc_scalar element = pc_tensor_get(tensor, i);
    if (cast)
      pc_arith_apply(&arith, element, element, &element);
    wide[i] = pc_dtype_is_float(dtype)
                  ? pc_float_encode(PC_F64, pc_float_decode(dtype, element.bits))
                  : element.bits;
    if (element.is_undefined && !flags->storage) {
      PC_TRY(pc_tensor_create(PC_I64, 1, &count, flags, diag));
      PC_TRY(pc_tensor_fill(flags, (pc_scalar){0}, diag));
    }
    if (element.is_undefined)
      ((uint64_t *)flags->view.data)[i] = true;
  }
  return PC_OK;
}

static void accumulate(const pc_loop_nest *nest, const pc_linear *offsets, algebra kind,
                       const pc_tensor *widened) {
  schedule plan = plan_loops(nest, offsets);
  plan.algebra = kind;
  for (int operand = 0; operand < OPERANDS; operand++)
    plan.data[operand] = widened[operand].view.data;
  pc_parallel_for(plan.loops[0].count, pc_shape_count(nest->counts, nest->structured->loop_count),
                  run_share, &plan);
}

// An output is undefined if any of its terms is.
static pc_status spread_undefined(const pc_loop_nest *nest, const pc_linear *offsets,
                                  const pc_tensor *values, pc_tensor *flags, pc_diag *diag) {
  if (!flags[LEFT].storage && !flags[RIGHT].storage)
    return PC_OK;
  for (int operand = 0; operand < OPERANDS; operand++) {
    if (!flags[operand].storage) {
      PC_TRY(pc_tensor_create_like(&values[operand].view, &flags[operand], diag));
      PC_TRY(pc_tensor_fill(&flags[operand], (pc_scalar){0}, diag));
    }
  }
  accumulate(nest, offsets, UNDEFINEDNESS, flags);
  return PC_OK;
}

static pc_status contract_dense(const pc_exec *exec, const pc_loop_nest *nest, pc_tensor *values,
                                pc_tensor *flags) {
  const pc_tensor *output = nest->tensors[SUM];
  pc_dtype dtype = output->view.dtype;
  bool is_float = pc_dtype_is_float(dtype);
  pc_linear offsets[OPERANDS];
  for (int operand = 0; operand < OPERANDS; operand++) {
    pc_linear_offset(nest, operand, &offsets[operand]);
    PC_TRY(widen(nest->tensors[operand], operand == SUM ? NULL : nest->structured->casts[operand],
                 dtype, &values[operand], &flags[operand], exec->diag));
  }
  exec->report->inexact_sums += is_float && !every_order_is_exact(nest, values, offsets);
  accumulate(nest, offsets, is_float ? REALS : INTEGERS, values);
  PC_TRY(spread_undefined(nest, offsets, values, flags, exec->diag));

  const uint64_t *sums = values[SUM].view.data, *undefined = flags[SUM].view.data;
  for (int64_t i = 0; i < values[SUM].view.shape[0]; i++) {
    uint64_t bits = is_float ? pc_float_encode(dtype, pc_float_decode(PC_F64, sums[i]))
                             : pc_truncate(dtype, sums[i]);
    PC_TRY(pc_tensor_set(output, i, (pc_scalar){bits, undefined && undefined[i]}, exec->diag));
  }
  return PC_OK;
}

pc_status pc_contract(pc_exec *exec, const pc_loop_nest *nest) {
  pc_tensor values[OPERANDS] = {0}, flags[OPERANDS] = {0}, dense[OPERANDS] = {0};
  pc_loop_nest dense_nest = *nest;
  pc_status status = PC_OK;
  for (int operand = 0; operand < OPERANDS && status == PC_OK; operand++) {
    if (!pc_view_is_dense(&nest->tensors[operand]->view)) {
      status = pc_tensor_clone(nest->tensors[operand], &dense[operand], exec->diag);
      dense_nest.tensors[operand] = &dense[operand];
    }
  }
  if (status == PC_OK)
    status = contract_dense(exec, &dense_nest, values, flags);
  if (status == PC_OK && dense[SUM].storage)
    status = pc_tensor_copy(nest->tensors[SUM], &dense[SUM], NULL, exec->diag);
  for (int operand = 0; operand < OPERANDS; operand++) {
    pc_tensor_release(&values[operand]);
    pc_tensor_release(&flags[operand]);
    pc_tensor_release(&dense[operand]);
  }
  return status;
}
