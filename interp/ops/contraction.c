// Contractions. Each operand is widened once, to doubles or to 64-bit integers, the sums are taken
// there, and each is rounded or wrapped once to the output's type.
#include "interp/base/parallel.h"
#include "interp/ops/arith.h"
#include "interp/ops/loop_nest.h"
#include "interp/ops/sums.h"
#include "interp/ops/sums_bound.h"

#include <math.h>

// A dense operand, cast to the output's type and widened.
typedef struct widened {
  pc_tensor dense; // A copy, if the operand has strides.
  pc_tensor values;
  pc_tensor flags; // Which are undefined; without storage if none is.
  // The values are multiples of `grain`, and no larger than `largest`.
  double largest, grain;
  bool has_negative_zero, has_nonfinite;
  pc_tensor starts, sizes; // Of the sums, in a run that pushes them.
} widened;

typedef struct conversion {
  const pc_view *narrow;
  uint64_t *wide;
} conversion;

static void widen_range(const void *context, int64_t begin, int64_t end) {
  const conversion *job = context;
  pc_dtype dtype = job->narrow->dtype;
  for (int64_t i = begin; i < end; i++) {
    uint64_t bits = pc_load_bits(job->narrow->data, pc_dtype_size(dtype), i);
    job->wide[i] = pc_dtype_is_float(dtype) ? pc_float_encode(PC_F64, pc_float_decode(dtype, bits))
                                            : (uint64_t)pc_sign_extend(dtype, bits);
  }
}

static void narrow_range(const void *context, int64_t begin, int64_t end) {
  const conversion *job = context;
  pc_dtype dtype = job->narrow->dtype;
  for (int64_t i = begin; i < end; i++)
    pc_store_bits(job->narrow->data, pc_dtype_size(dtype), i,
                  pc_dtype_is_float(dtype)
                      ? pc_float_encode(dtype, pc_float_decode(PC_F64, job->wide[i]))
                      : pc_truncate(dtype, job->wide[i]));
}

static void convert(const pc_view *narrow, const pc_tensor *wide,
                    void (*range)(const void *, int64_t, int64_t)) {
  pc_parallel_for(wide->view.shape[0], 8 * wide->view.shape[0], range,
                  &(conversion){narrow, wide->view.data});
}

static pc_status create_flags(widened *operand, pc_diag *diag) {
  if (operand->flags.storage)
    return PC_OK;
  PC_TRY(pc_tensor_create_like(&operand->values.view, &operand->flags, diag));
  return pc_tensor_fill(&operand->flags, (pc_scalar){0}, diag);
}

static pc_status widen(const pc_tensor *tensor, const pc_op *cast, widened *operand,
                       pc_diag *diag) {
  int64_t count = pc_tensor_count(tensor);
  PC_TRY(pc_tensor_create(PC_I64, 1, &count, &operand->values, diag));
  // These two casts change no value, so widening does their work.
  if (!pc_tensor_may_be_undefined(tensor) &&
      (!cast || cast->kind == PC_OP_EXTSI ||
       (cast->kind == PC_OP_EXTF && pc_dtype_size(pc_result(cast)->type->dtype) > 2))) {
    convert(&tensor->view, &operand->values, widen_range);
    return PC_OK;
  }
  pc_arith arith = cast ? pc_arith_of(cast) : (pc_arith){.to = tensor->view.dtype};
  for (int64_t i = 0; i < count; i++) {
    pc_scalar element = pc_tensor_get(tensor, i);
    if (cast)
      pc_arith_apply(&arith, element, element, &element);
    widen_range(&(conversion){&(pc_view){.data = &element.bits, .dtype = arith.to},
                              (uint64_t *)operand->values.view.data + i},
                0, 1);
    if (element.is_undefined) {
      PC_TRY(create_flags(operand, diag));
      ((uint64_t *)operand->flags.view.data)[i] = true;
    }
  }
  return PC_OK;
}

static void measure_reals(widened *operand) {
  const double *values = operand->values.view.data;
  operand->grain = INFINITY;
  for (int64_t i = 0; i < operand->values.view.shape[0]; i++) {
    double size = fabs(values[i]), grain = pc_grain_of(size);
    operand->largest = size > operand->largest && isfinite(size) ? size : operand->largest;
    operand->grain = grain < operand->grain ? grain : operand->grain;
    operand->has_nonfinite |= !isfinite(size);
    operand->has_negative_zero |= size == 0 && signbit(values[i]);
  }
}

static void measure_integers(widened *operand) {
  const int64_t *values = operand->values.view.data;
  int64_t lowest = 0, highest = 0;
  for (int64_t i = 0; i < operand->values.view.shape[0]; i++) {
    lowest = pc_min(lowest, values[i]);
    highest = pc_max(highest, values[i]);
  }
  operand->largest = fmax(-(double)lowest, (double)highest);
}

static int64_t count_terms(const pc_sums *sums) {
  int64_t terms = 1;
  for (int i = 0; i < sums->loop_count; i++)
    terms *= sums->loops[i].steps[PC_SUM] == 0 ? sums->loops[i].count : 1;
  return terms;
}

static pc_sums describe(const pc_loop_nest *nest, pc_algebra algebra, const widened *operands) {
  pc_sums sums = {.algebra = algebra};
  for (int operand = 0; operand < PC_SUM_OPERANDS; operand++) {
    pc_linear offset;
    pc_linear_offset(nest, operand, &offset);
    const pc_tensor *tensor =
        algebra == PC_UNDEFINEDNESS ? &operands[operand].flags : &operands[operand].values;
    sums.data[operand] = (uint64_t *)tensor->view.data + offset.constant;
    sums.loop_count = 0;
    for (int i = 0; i < nest->structured->loop_count; i++) {
      if (nest->counts[i] > 1) {
        sums.loops[sums.loop_count].count = nest->counts[i];
        sums.loops[sums.loop_count++].steps[operand] = offset.factors[i];
      }
    }
  }
  return sums;
}

// Doubles hold these integers, and all their sums, exactly.
static pc_status sum_integers_by_blas(pc_sums *sums, const widened *operands, pc_diag *diag) {
  for (int operand = 0; operand < PC_SUM_OPERANDS; operand++) {
    uint64_t *values = operands[operand].values.view.data;
    for (int64_t i = 0; i < operands[operand].values.view.shape[0]; i++)
      values[i] = pc_float_encode(PC_F64, (double)(int64_t)values[i]);
  }
  sums->algebra = PC_REALS;
  PC_TRY(pc_sum_by_blas(sums, diag));
  uint64_t *values = operands[PC_SUM].values.view.data;
  for (int64_t i = 0; i < operands[PC_SUM].values.view.shape[0]; i++)
    values[i] = (uint64_t)(int64_t)pc_float_decode(PC_F64, values[i]);
  return PC_OK;
}

static pc_status sum_reals(const pc_sums *sums, const widened *operands, pc_diag *diag) {
  if (!operands[PC_SUM].has_negative_zero && pc_sums_suit_blas(sums))
    return pc_sum_by_blas(sums, diag);
  pc_sum_by_loops(sums);
  return PC_OK;
}

static pc_status push_sums(const pc_sum_rule *rule, const pc_loop_nest *nest, widened *operands,
                           pc_diag *diag) {
  widened *output = &operands[PC_SUM];
  pc_sums sums = describe(nest, PC_REALS, operands);
  PC_TRY(pc_tensor_clone(&output->values, &output->starts, diag));
  PC_TRY(pc_tensor_create_like(&output->values.view, &output->sizes, diag));
  PC_TRY(pc_tensor_fill(&output->sizes, (pc_scalar){0}, diag));
  PC_TRY(sum_reals(&sums, operands, diag));
  for (int operand = 0; operand < PC_SUM; operand++)
    for (int64_t i = 0; i < operands[operand].values.view.shape[0]; i++)
      ((uint64_t *)operands[operand].values.view.data)[i] &= INT64_MAX;
  double *values = output->values.view.data, *sizes = output->sizes.view.data;
  sums.data[PC_SUM] = sizes + ((double *)sums.data[PC_SUM] - values);
  PC_TRY(sum_reals(&sums, operands, diag));
  for (int64_t i = 0; i < output->values.view.shape[0]; i++) {
    pc_scalar pushed =
        pc_push_sum(rule, values[i], ((double *)output->starts.view.data)[i], sizes[i]);
    values[i] = pc_float_decode(rule->dtype, pushed.bits);
    if (pushed.is_undefined) {
      PC_TRY(create_flags(output, diag));
      ((uint64_t *)output->flags.view.data)[i] = true;
    }
  }
  return PC_OK;
}

static pc_status add_products(const pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                              widened *operands) {
  pc_dtype dtype = nest->tensors[PC_SUM]->view.dtype;
  bool is_float = pc_dtype_is_float(dtype), is_finite = true, must_push = false;
  for (int operand = 0; operand < PC_SUM_OPERANDS; operand++) {
    (is_float ? measure_reals : measure_integers)(&operands[operand]);
    is_finite &= !operands[operand].has_nonfinite;
  }
  pc_sums sums = describe(nest, is_float ? PC_REALS : PC_INTEGERS, operands);
  // No partial sum, in any order, is larger.
  int64_t terms = count_terms(&sums);
  double size = (double)terms * operands[PC_LEFT].largest * operands[PC_RIGHT].largest +
                operands[PC_SUM].largest;
  if (!is_float) {
    if (size < 0x1p52 && pc_sums_suit_blas(&sums))
      return sum_integers_by_blas(&sums, operands, exec->diag);
    pc_sum_by_loops(&sums);
    return PC_OK;
  }
  double grain = operands[PC_LEFT].grain * operands[PC_RIGHT].grain;
  if (!is_finite || !pc_every_order_is_exact(dtype, size, fmin(grain, operands[PC_SUM].grain)))
    PC_TRY(pc_note_inexact_sum(exec, op, &must_push));
  if (!must_push)
    return sum_reals(&sums, operands, exec->diag);
  pc_sum_rule rule = pc_sum_rule_for(exec, dtype, terms, grain, size);
  return push_sums(&rule, nest, operands, exec->diag);
}

// An output is undefined if any of its terms is.
static pc_status spread_undefined(const pc_loop_nest *nest, widened *operands, pc_diag *diag) {
  if (operands[PC_LEFT].flags.storage || operands[PC_RIGHT].flags.storage) {
    for (int operand = 0; operand < PC_SUM_OPERANDS; operand++)
      PC_TRY(create_flags(&operands[operand], diag));
    pc_sums sums = describe(nest, PC_UNDEFINEDNESS, operands);
    pc_sum_by_loops(&sums);
  }
  const uint64_t *flags = operands[PC_SUM].flags.view.data;
  for (int64_t i = 0; flags && i < operands[PC_SUM].flags.view.shape[0]; i++)
    if (flags[i])
      PC_TRY(pc_tensor_set(nest->tensors[PC_SUM], i, (pc_scalar){.is_undefined = true}, diag));
  return PC_OK;
}

static pc_status contract(const pc_exec *exec, const pc_op *op, const pc_loop_nest *nest,
                          widened *operands) {
  pc_loop_nest dense = *nest;
  for (int i = 0; i < PC_SUM_OPERANDS; i++) {
    if (!pc_view_is_dense(&nest->tensors[i]->view)) {
      PC_TRY(pc_tensor_clone(nest->tensors[i], &operands[i].dense, exec->diag));
      dense.tensors[i] = &operands[i].dense;
    }
    PC_TRY(widen(dense.tensors[i], i == PC_SUM ? NULL : nest->structured->casts[i], &operands[i],
                 exec->diag));
  }
  PC_TRY(add_products(exec, op, &dense, operands));
  convert(&dense.tensors[PC_SUM]->view, &operands[PC_SUM].values, narrow_range);
  PC_TRY(spread_undefined(&dense, operands, exec->diag));
  return operands[PC_SUM].dense.storage
             ? pc_tensor_copy(nest->tensors[PC_SUM], dense.tensors[PC_SUM], NULL, exec->diag)
             : PC_OK;
}

pc_status pc_contract(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest) {
  widened operands[PC_SUM_OPERANDS] = {0};
  pc_status status = contract(exec, op, nest, operands);
  for (int i = 0; i < PC_SUM_OPERANDS; i++) {
    pc_tensor_release(&operands[i].dense);
    pc_tensor_release(&operands[i].values);
    pc_tensor_release(&operands[i].flags);
    pc_tensor_release(&operands[i].starts);
    pc_tensor_release(&operands[i].sizes);
  }
  return status;
}
