// Contractions. The data is measured first. That says whether the order of a sum can matter, and
// how narrow the arithmetic may be and still give the bits of the sum in f64, rounded once.
#include "interp/ops/arith.h"
#include "interp/ops/around_sums.h"
#include "interp/ops/convert.h"
#include "interp/ops/loop_nest.h"
#include "interp/ops/sums.h"

#include <math.h>

typedef struct contraction {
  pc_exec *exec;
  const pc_op *op;
  pc_loop_nest nest;        // Its tensors can be read as they are, and measured.
  pc_tensor copies[PC_SUM]; // Of the operands that could not.
  bool has_undefined_terms;
  pc_sums sums;
  int64_t terms;               // Of one sum.
  double size;                 // No partial sum of finite terms, in any order, is larger.
  double grain, product_grain; // The finite terms are multiples of it; and the products.
  bool is_exact;
} contraction;

static bool is_splat(const pc_view *view) {
  for (int d = 0; d < view->rank; d++)
    if (view->strides[d])
      return false;
  return true;
}

// These two casts change no value, so reading an element does their work.
static bool keeps_values(const pc_op *cast) {
  return !cast || cast->kind == PC_OP_EXTSI ||
         (cast->kind == PC_OP_EXTF && pc_dtype_size(pc_result(cast)->type->dtype) > 2);
}

// A dense copy, cast, with zeros under its undefined elements.
static pc_status copy_operand(const pc_tensor *tensor, const pc_op *cast, pc_tensor *copy,
                              pc_diag *diag) {
  if (keeps_values(cast) && !pc_tensor_may_be_undefined(tensor))
    return pc_tensor_clone(tensor, copy, diag);
  pc_arith arith = keeps_values(cast) ? (pc_arith){.to = tensor->view.dtype} : pc_arith_of(cast);
  PC_TRY(pc_tensor_create(arith.to, tensor->view.rank, tensor->view.shape, copy, diag));
  int64_t index = 0;
  PC_FOR_EACH_POSITION (position, &tensor->view) {
    pc_scalar element = pc_tensor_get(tensor, pc_view_offset(&tensor->view, position));
    if (!keeps_values(cast))
      pc_arith_apply(&arith, element, element, &element);
    element.bits = element.is_undefined ? 0 : element.bits;
    PC_TRY(pc_tensor_set(copy, index++, element, diag));
  }
  return PC_OK;
}

// `written` is the storage that the sums go to, if that is known.
static pc_status prepare_operands(contraction *job, const struct pc_storage *written) {
  const pc_tensor **tensors = job->nest.tensors;
  for (int i = 0; i < PC_SUM; i++) {
    const pc_view *view = &tensors[i]->view;
    const pc_op *cast = i == PC_START ? NULL : job->nest.structured->casts[i];
    if (!keeps_values(cast) || pc_tensor_count_undefined(tensors[i], NULL) ||
        !(pc_view_is_dense(view) || is_splat(view)) ||
        (i != PC_START && written && tensors[i]->storage == written)) {
      PC_TRY(copy_operand(tensors[i], cast, &job->copies[i], job->exec->diag));
      tensors[i] = &job->copies[i];
      job->has_undefined_terms |= pc_tensor_may_be_undefined(tensors[i]);
    }
  }
  return PC_OK;
}

// Makes `view` an operand of the sums, under the op's map for it.
static void bind(const contraction *job, int operand, const pc_view *view, pc_sums *sums) {
  pc_linear offset;
  pc_linear_offset(&job->nest, (int)pc_min(operand, PC_START), view, &offset);
  sums->data[operand] = (char *)view->data + offset.constant * (int64_t)pc_dtype_size(view->dtype);
  sums->dtypes[operand] = view->dtype;
  sums->loop_count = 0;
  for (int i = 0; i < job->nest.structured->loop_count; i++) {
    if (job->nest.counts[i] > 1) {
      sums->loops[sums->loop_count].count = job->nest.counts[i];
      sums->loops[sums->loop_count++].steps[operand] = offset.factors[i];
    }
  }
}

// How many sums there are; the output may have more elements.
static int64_t count_sums(const pc_loop_nest *nest) {
  int dims[PC_MAX_MAP_SIZE];
  const pc_map *map = nest->structured->maps[PC_START];
  pc_map_as_dims(map, dims);
  int64_t count = 1;
  for (int d = 0; d < map->result_count; d++)
    count *= dims[d] < 0 ? 1 : nest->counts[dims[d]];
  return count;
}

static void measure(contraction *job) {
  pc_sums *sums = &job->sums;
  pc_measure of[PC_SUM];
  bool fit_floats = true;
  for (int i = 0; i < PC_SUM; i++) {
    const pc_view *view = &job->nest.tensors[i]->view;
    bind(job, i, view, sums);
    of[i] = pc_measure_elements(view->data, view->dtype, is_splat(view) ? 1 : pc_view_count(view));
    sums->has_nonfinite |= of[i].has_nonfinite;
    fit_floats &= view->dtype != PC_F64;
  }
  pc_dtype dtype = sums->accumulator = sums->dtypes[PC_START];
  sums->has_negative_zero_start = of[PC_START].has_negative_zero;
  sums->starts_at_zero =
      of[PC_START].largest == 0 && !of[PC_START].has_nonfinite && !of[PC_START].has_negative_zero;

  job->terms =
      pc_shape_count(job->nest.counts, job->nest.structured->loop_count) / count_sums(&job->nest);
  job->size =
      (double)job->terms * of[PC_LEFT].largest * of[PC_RIGHT].largest + of[PC_START].largest;
  job->product_grain = of[PC_LEFT].grain * of[PC_RIGHT].grain;
  job->grain = fmin(job->product_grain, of[PC_START].grain);
  bool is_float = pc_dtype_is_float(dtype);
  job->is_exact =
      !is_float || (!sums->has_nonfinite && pc_every_order_is_exact(dtype, job->size, job->grain));
  sums->algebra =
      fit_floats && !sums->has_nonfinite && pc_every_order_is_exact(PC_F32, job->size, job->grain)
          ? PC_FLOATS
      : is_float || job->size < 0x1p52 ? PC_DOUBLES
                                       : PC_WRAPPING;
}

// Gives the op its result. `*is_done` says that it is a claim, which holds the sums already.
static pc_status place_result(contraction *job, bool may_be_undefined, pc_tensor **result,
                              bool *is_done) {
  const pc_exec *exec = job->exec;
  const pc_value *start = job->nest.structured->operands[PC_START];
  const pc_tensor *old = &pc_cell_of(exec, start)->tensor;
  const int64_t count = pc_tensor_count(old), *shape = old->view.shape;
  if (count == count_sums(&job->nest)) {
    const pc_value *given = pc_value_to_give(exec, job->op, count);
    *result = pc_vacate(exec, pc_result(job->op));
    **result = (pc_tensor){0};
    pc_view memory;
    if (!may_be_undefined && pc_callers_memory(exec, given, shape, &memory)) {
      bind(job, PC_SUM, &memory, &job->sums);
      if (!exec->options->claims)
        (*result)->view = memory;
      else if (job->is_exact)
        PC_TRY(pc_confirm_sums(&job->sums, &memory, job->size, job->grain, *result, exec->diag));
      *is_done = exec->options->claims && (*result)->view.data;
      if ((*result)->view.data)
        return PC_OK;
    }
    if (given != pc_result(job->op) || !old->storage || !pc_op_consumes(job->op, start) ||
        !pc_view_is_dense(&old->view))
      return pc_tensor_create(given->type->dtype, old->view.rank, shape, *result, exec->diag);
  }
  bool is_read = job->nest.tensors[PC_START] == old;
  PC_TRY(pc_take_destination(exec, job->op, start, pc_result(job->op), result));
  if (is_read) {
    job->nest.tensors[PC_START] = *result;
    bind(job, PC_START, &(*result)->view, &job->sums);
  }
  return PC_OK;
}

// A sum is undefined if any of its terms is.
static pc_status spread_undefined(const contraction *job, const pc_tensor *result) {
  pc_sums flags = {PC_UNDEFINEDNESS, .accumulator = PC_I1};
  for (int i = 0; i < PC_SUM_OPERANDS; i++) {
    pc_view view = pc_tensor_undefined_view(i == PC_SUM ? result : job->nest.tensors[i]);
    bind(job, i, &view, &flags);
  }
  return pc_sum(&flags, job->exec->diag);
}

static pc_status contract(contraction *job, pc_tensor *result) {
  pc_diag *diag = job->exec->diag;
  pc_sums *sums = &job->sums;
  PC_TRY(prepare_operands(job, result ? result->storage : NULL));
  measure(job);
  bool must_push = false, is_done = false;
  if (!job->is_exact)
    PC_TRY(pc_note_inexact_sum(job->exec, job->op, &must_push));
  pc_sum_rule rule;
  if (must_push) {
    rule = pc_sum_rule_for(job->exec, sums->accumulator, job->terms, job->product_grain, job->size);
    sums->rule = &rule;
    sums->algebra = PC_DOUBLES;
  }
  bool has_flags = job->has_undefined_terms || (must_push && pc_sum_rule_marks(&rule));
  if (!result)
    PC_TRY(place_result(job, has_flags, &result, &is_done));
  if (is_done)
    return PC_OK;
  if (has_flags) {
    PC_TRY(pc_tensor_track_undefined(result, diag));
    // The map of an output has no offset.
    sums->flags = must_push ? pc_tensor_undefined_view(result).data : NULL;
  }
  if (job->has_undefined_terms)
    PC_TRY(spread_undefined(job, result));
  bind(job, PC_SUM, &result->view, sums);
  return pc_sum(sums, diag);
}

static pc_status run(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest, pc_tensor *result) {
  contraction job = {exec, op, .nest = *nest};
  pc_status status = contract(&job, result);
  for (int i = 0; i < PC_SUM; i++)
    pc_tensor_release(&job.copies[i]);
  return status;
}

pc_status pc_contract(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest) {
  pc_tensor output = *nest->tensors[PC_START];
  return run(exec, op, nest, &output);
}

pc_status pc_contract_to_result(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest) {
  return op->results.count ? run(exec, op, nest, NULL) : pc_contract(exec, op, nest);
}
