// Contractions. The data is measured first. That says whether the order of a sum can matter, and
// how narrow the arithmetic may be and still give the bits of the sum in f64, rounded once.
#include "interp/fast/contraction.h"
#include "interp/exec/fusion_plan.h"
#include "interp/fast/convert.h"
#include "interp/ops/arith.h"

#include "interp/ops/loop_nest.h"
#include "interp/ops/pad.h"
#include "interp/ops/plain.h"

#include <math.h>
#include <stdlib.h>

typedef struct contraction {
  pc_exec *exec;
  const pc_op *op;
  pc_loop_nest nest;        // Its tensors can be read as they are, and measured.
  pc_tensor copies[PC_SUM]; // Of the operands that could not.
  bool has_undefined_terms;
  pc_contraction sums;
  pc_sum_rule rule;
  int64_t terms;                   // Of one sum.
  double size;                     // No partial sum of finite terms, in any order, is larger.
  double quantum, product_quantum; // The finite terms are multiples of it; and the products.
  bool is_exact;
  int padded; // Which input is still to be padded, as `pad` says; or -1.
  pc_pad_desc pad;
  bool has_candidate;  // Whether the result holds a candidate that is still to be confirmed.
  pc_kept_terms *kept; // If this is the contraction that they are for.
} contraction;

static bool is_splat(const pc_view *view) {
  for (int d = 0; d < view->rank; d++)
    if (view->strides[d])
      return false;
  return true;
}

// A dense copy, cast, with zeros under its undefined elements.
static pc_status copy_operand(const pc_tensor *tensor, const pc_op *cast, pc_tensor *copy,
                              pc_diag *diag) {
  if (pc_cast_keeps_values(cast) && !pc_tensor_may_be_undefined(tensor))
    return pc_tensor_clone(tensor, copy, diag);
  pc_arith arith =
      pc_cast_keeps_values(cast) ? (pc_arith){.to = tensor->view.dtype} : pc_arith_of(cast);
  PC_TRY(pc_tensor_create(arith.to, tensor->view.rank, tensor->view.shape, copy, diag));
  int64_t index = 0;
  PC_FOR_EACH_POSITION (position, &tensor->view) {
    pc_scalar element = pc_tensor_get(tensor, pc_view_offset(&tensor->view, position));
    if (!pc_cast_keeps_values(cast))
      pc_arith_apply(&arith, element, element, &element);
    element.bits = element.is_undefined ? 0 : element.bits;
    PC_TRY(pc_tensor_set(copy, index++, element, diag));
  }
  return PC_OK;
}

static pc_emulation emulation_of(const contraction *job) {
  const pc_sum_bounds *bounds = job->exec->options->bounds;
  bool is_float = pc_dtype_is_float(job->nest.tensors[PC_START]->view.dtype);
  return bounds && is_float ? bounds->emulation : PC_AS_WRITTEN;
}

static void emulate(contraction *job, int input) {
  const pc_view *view = &job->copies[input].view;
  size_t size = pc_dtype_size(view->dtype);
  for (int64_t i = 0, count = pc_view_count(view); i < count; i++) {
    double factor = pc_float_decode(view->dtype, pc_load_bits(view->data, size, i));
    pc_store_bits(view->data, size, i,
                  pc_float_encode(view->dtype, pc_emulate(emulation_of(job), view->dtype, factor)));
  }
  if (input == job->padded)
    job->pad.source = *view;
}

// `written` is the storage that the sums go to, if that is known.
static pc_status prepare_operands(contraction *job, const struct pc_storage *written) {
  const pc_tensor **tensors = job->nest.tensors;
  for (int i = 0; i < PC_SUM; i++) {
    const pc_view *view = &tensors[i]->view;
    const pc_op *cast = i == PC_START ? NULL : job->nest.structured->casts[i];
    bool emulates = i != PC_START && emulation_of(job);
    if (emulates || !pc_cast_keeps_values(cast) || pc_tensor_count_undefined(tensors[i], NULL) ||
        !(pc_view_is_dense(view) || is_splat(view)) ||
        (i != PC_START && written && tensors[i]->storage == written)) {
      PC_TRY(copy_operand(tensors[i], cast, &job->copies[i], job->exec->diag));
      tensors[i] = &job->copies[i];
      job->has_undefined_terms |= pc_tensor_may_be_undefined(tensors[i]);
    }
    if (emulates)
      emulate(job, i);
  }
  return PC_OK;
}

// Makes `view` an operand of the sums, under the op's map for it.
static void bind(const contraction *job, int operand, const pc_view *view, pc_contraction *sums) {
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

// The least integers that hold both factors, if sums of them in i32 are right; or 0.
static size_t count_integer_bytes(const contraction *job, const pc_measure *of) {
  const pc_contraction *sums = &job->sums;
  bool wraps = !pc_dtype_is_float(sums->accumulator) && pc_dtype_size(sums->accumulator) <= 4;
  if (sums->has_nonfinite || sums->has_negative_zero_start || of[PC_START].quantum < 1 ||
      !(wraps || job->size <= INT32_MAX))
    return 0;
  size_t bytes = 1;
  for (int i = 0; i < PC_START; i++) {
    pc_dtype dtype = job->nest.tensors[i]->view.dtype;
    if (of[i].quantum < 1 || (of[i].largest > INT16_MAX && dtype != PC_I16))
      return 0;
    bytes = of[i].largest > INT8_MAX && dtype != PC_I8 ? 2 : bytes;
  }
  return bytes;
}

static void measure(contraction *job) {
  pc_contraction *sums = &job->sums;
  pc_measure of[PC_SUM];
  bool fit_floats = true;
  for (int i = 0; i < PC_SUM; i++) {
    const pc_view *view = &job->nest.tensors[i]->view;
    of[i] = pc_measure_elements(view->data, view->dtype, is_splat(view) ? 1 : pc_view_count(view));
    if (i == job->padded)
      pc_merge_measures(&of[i], pc_measure_elements(&job->pad.pad_bits, view->dtype, 1));
    sums->has_nonfinite |= of[i].has_nonfinite;
    fit_floats &= view->dtype != PC_F64;
  }
  pc_dtype dtype = sums->accumulator = job->nest.tensors[PC_START]->view.dtype;
  sums->has_negative_zero_start = of[PC_START].has_negative_zero;
  sums->starts_at_zero =
      of[PC_START].largest == 0 && !of[PC_START].has_nonfinite && !of[PC_START].has_negative_zero;

  job->terms =
      pc_shape_count(job->nest.counts, job->nest.structured->loop_count) / count_sums(&job->nest);
  job->size =
      (double)job->terms * of[PC_LEFT].largest * of[PC_RIGHT].largest + of[PC_START].largest;
  job->product_quantum = of[PC_LEFT].quantum * of[PC_RIGHT].quantum;
  job->quantum = fmin(job->product_quantum, of[PC_START].quantum);
  bool is_float = pc_dtype_is_float(dtype);
  job->is_exact = !is_float ||
                  (!sums->has_nonfinite && pc_every_order_is_exact(dtype, job->size, job->quantum));
  sums->algebra =
      fit_floats && !sums->has_nonfinite && pc_every_order_is_exact(PC_F32, job->size, job->quantum)
          ? PC_FLOATS
      : is_float || job->size < 0x1p52 ? PC_DOUBLES
                                       : PC_WRAPPING;
  sums->integer_bytes = count_integer_bytes(job, of);
}

// Those that its multiply and its addition both have. An op without a body has none.
static unsigned shared_flags(const pc_op *op) {
  if (!op->regions[0])
    return 0;
  unsigned flags = PC_FLAGS_FASTMATH;
  PC_FOR_EACH_OP (inner, op->regions[0])
    flags &= pc_op_is(inner->kind, PC_ROUNDS) ? inner->flags : flags;
  return flags;
}

static void measure_factor(const contraction *job, int input, pc_factor *factor) {
  enum { CHUNK = 1024 };
  const pc_view *view = &job->nest.tensors[input]->view;
  double values[CHUNK];
  for (int64_t first = 0, count = is_splat(view) ? 1 : pc_view_count(view); first < count;
       first += CHUNK) {
    int64_t length = pc_min(CHUNK, count - first);
    pc_convert(values, PC_F64, (char *)view->data + (size_t)first * pc_dtype_size(view->dtype),
               view->dtype, length);
    pc_add_to_factor(factor, values, length);
  }
  if (input == job->padded)
    pc_add_to_factor(factor, &(double){pc_float_decode(view->dtype, job->pad.pad_bits)}, 1);
}

// Before the run counts this sum. A run that marks zeros may have marked some before it.
static pc_kept_terms *find_kept_terms(const contraction *job) {
  const pc_exec *exec = job->exec;
  pc_sum_bounds *bounds = exec->options->bounds;
  bool is_first = bounds->kept.op == job->op && !job->is_exact && bounds->kept.is_due;
  return is_first && bounds->mode != PC_NEAREST && bounds->mode != PC_MARK_ZEROS &&
                 job->op->results.count && !exec->options->plain
             ? &bounds->kept
             : NULL;
}

// For floats. Gives the sums a rule if this run is to push them.
static pc_status bound_sums(contraction *job) {
  pc_sum_bounds *bounds = job->exec->options->bounds;
  pc_contraction *sums = &job->sums;
  pc_sum_rule *rule = &job->rule;
  if (bounds) {
    int dims[PC_MAX_MAP_SIZE];
    *rule = (pc_sum_rule){bounds,
                          sums->accumulator,
                          shared_flags(job->op),
                          job->terms,
                          job->product_quantum,
                          job->size,
                          .has_nonfinite = sums->has_nonfinite,
                          .factor_count = 2};
    job->kept = find_kept_terms(job);
    // The reference's own run of exact sums must not pay for another look at the data.
    bool measures = bounds->math || bounds->mode != PC_NEAREST;
    for (int i = 0; i < PC_START; i++) {
      rule->has_windows |= !pc_map_as_dims(job->nest.structured->maps[i], dims);
      rule->factors[i].dtype = job->nest.tensors[i]->view.dtype;
      if (job->kept && job->kept->measures[PC_TOTALS])
        rule->factors[i] = job->kept->factors[i];
      else if (measures)
        measure_factor(job, i, &rule->factors[i]);
    }
    pc_note_sum_rule(rule);
    if (measures)
      pc_complete_sum_rule(rule);
    job->is_exact &= !bounds->emulation && !(measures && pc_math_loosens(rule));
  }
  bool must_push = false;
  PC_TRY(pc_note_sum(job->exec, job->op, job->is_exact, &must_push));
  sums->rule = must_push ? rule : NULL;
  sums->rounds_each_term = !job->is_exact && pc_dtype_precision(sums->accumulator) <
                                                 job->exec->options->expected_precision;
  if (must_push || sums->rounds_each_term) {
    sums->algebra = PC_DOUBLES;
    sums->integer_bytes = 0;
  }
  return PC_OK;
}

// Under `nnan` a NaN term makes its sum poison, and under `ninf` so does an infinite one.
static pc_status poison_nonfinite(const contraction *job, unsigned flags, const pc_tensor *result) {
  PC_FOR_EACH_POSITION (position, &result->view) {
    int64_t offset = pc_view_offset(&result->view, position);
    double sum = pc_float_decode(result->view.dtype, pc_tensor_get(result, offset).bits);
    if (isnan(sum) || (isinf(sum) && flags & PC_FLAG_NINF))
      PC_TRY(pc_tensor_set(result, offset, (pc_scalar){.is_undefined = true}, job->exec->diag));
  }
  return PC_OK;
}

// The result takes over the start's memory, or a copy of it.
static pc_status update_start(contraction *job, pc_tensor **result) {
  const pc_value *start = job->nest.structured->operands[PC_START];
  bool is_read = job->nest.tensors[PC_START] != &job->copies[PC_START];
  PC_TRY(pc_take_destination(job->exec, job->op, start, pc_result(job->op), result));
  if (is_read)
    job->nest.tensors[PC_START] = *result;
  return PC_OK;
}

// `value` is what the sums are to be: the op's result, or that of the truncf fused with it.
static bool borrow_callers_memory(contraction *job, const pc_value *value, const int64_t *shape,
                                  pc_tensor *result) {
  const pc_run_options *options = job->exec->options;
  if ((options->candidates && !job->is_exact) ||
      !pc_callers_memory(job->exec, value, shape, &result->view))
    return false;
  job->has_candidate = options->candidates;
  return true;
}

static pc_status place_result(contraction *job, bool may_be_undefined, pc_tensor **result) {
  const pc_exec *exec = job->exec;
  const pc_op *op = job->op;
  const pc_value *start = job->nest.structured->operands[PC_START];
  const pc_view *like = pc_view_of(exec, start);
  // Elements that no sum reaches keep the start's values.
  if (pc_view_count(like) != count_sums(&job->nest))
    return update_start(job, result);
  pc_handover *cast = pc_begin_handover(exec, op, like);
  const pc_value *value = pc_result(cast ? cast->user : op);
  *result = cast ? &cast->tensor : pc_vacate(exec, value);
  if (!may_be_undefined && borrow_callers_memory(job, value, like->shape, *result))
    return PC_OK;
  if (!cast && pc_cell_of(exec, start)->tensor.storage && pc_values_contain(&op->consumed, start))
    return update_start(job, result);
  return pc_tensor_create(value->type->dtype, like->rank, like->shape, *result, exec->diag);
}

// A sum is undefined if any of its terms is.
static pc_status spread_undefined(const contraction *job, const pc_tensor *result) {
  pc_contraction flags = {PC_UNDEFINEDNESS, .accumulator = PC_I1};
  for (int i = 0; i < PC_CONTRACTION_OPERANDS; i++) {
    pc_view view = pc_tensor_undefined_view(i == PC_SUM ? result : job->nest.tensors[i]);
    bind(job, i, &view, &flags);
  }
  return pc_run_contraction(&flags, job->exec->diag);
}

// What `view` has from `first` on in its dim 0, which may be absent if `first` is 0.
static pc_view slab_of(const pc_view *view, int64_t first) {
  pc_view slab = *view;
  slab.data = (char *)view->data +
              (first ? first * view->strides[0] * (int64_t)pc_dtype_size(view->dtype) : 0);
  return slab;
}

// By the Freivalds check, or else by comparing tile after tile. Either way a right candidate needs
// no second tensor.
static pc_status confirm_candidate(contraction *job, pc_tensor *result, bool *is_done) {
  pc_diag *diag = job->exec->diag;
  PC_TRY(pc_confirm_contraction(&job->sums, count_sums(&job->nest), job->size, job->quantum, result,
                                is_done, diag));
  if (*is_done || result->storage)
    return PC_OK;
  atomic_bool differs = false;
  job->sums.differs = &differs;
  pc_status status = pc_run_contraction(&job->sums, diag);
  job->sums.differs = NULL;
  *is_done = !differs;
  return status;
}

// Makes the sums that the loops cover, from position `first` of the output's dim 0. `image` stands
// for the input that has been padded.
static pc_status add_slab(contraction *job, int64_t first, const pc_view *image,
                          pc_tensor *result) {
  pc_diag *diag = job->exec->diag;
  pc_contraction *sums = &job->sums;
  for (int i = 0; i < PC_CONTRACTION_OPERANDS; i++) {
    const pc_view *whole = i == PC_SUM ? &result->view : &job->nest.tensors[i]->view;
    pc_view slab = i == job->padded ? *image : slab_of(whole, i < PC_START ? 0 : first);
    bind(job, i, &slab, sums);
  }
  if (job->has_candidate) {
    bool is_done = false;
    PC_TRY(confirm_candidate(job, result, &is_done));
    if (is_done)
      return PC_OK;
    // The candidate is worth keeping only if some of it has been confirmed.
    job->has_candidate = first > 0;
    PC_TRY((job->has_candidate ? pc_tensor_make_private : pc_tensor_recycle)(result, diag));
    sums->data[PC_SUM] = slab_of(&result->view, first).data;
  }
  if (sums->rule && pc_sum_rule_marks(sums->rule)) {
    pc_view flags = pc_tensor_undefined_view(result);
    sums->flags = slab_of(&flags, first).data;
  }
  for (int i = 0; job->kept && i < PC_MEASURES; i++)
    if (pc_wants_measure(sums->rule, i))
      sums->measures[i] = job->kept->measures[i] + (first ? first * result->view.strides[0] : 0);
  return pc_run_contraction(sums, diag);
}

static pc_status add_slabs(contraction *job, pc_tensor *result) {
  pc_view whole = job->pad.source, like = job->pad.result;
  int64_t batch = like.shape[0];
  int64_t bytes = pc_view_count(&like) / batch * (int64_t)pc_dtype_size(like.dtype);
  if (bytes * batch > 2 * (int64_t)PC_SLAB_BYTES)
    like.shape[0] = pc_clamp(PC_SLAB_BYTES / bytes, 1, batch);
  PC_SCOPED pc_tensor slab = {0};
  PC_TRY(pc_tensor_create_like(&like, &slab, job->exec->diag));
  int64_t *count = &job->nest.counts[job->nest.structured->maps[PC_START]->results[0]->value];
  pc_pending_pad pending = {.desc = job->pad};
  pc_pad_desc *pad = &pending.desc;
  pc_status status = PC_OK;
  job->sums.pads[job->padded] = &pending;
  for (int64_t first = 0; status == PC_OK && first < batch; first += *count) {
    pad->source = slab_of(&whole, first);
    pad->result = slab.view;
    pad->source.shape[0] = pad->result.shape[0] = *count = pc_min(like.shape[0], batch - first);
    pending.write = pc_pad_write;
    status = add_slab(job, first, &pad->result, result);
  }
  job->sums.pads[job->padded] = NULL;
  return status;
}

// Finds the measures that the run wants, or makes room for them.
static pc_status open_kept_terms(contraction *job, int64_t count) {
  enum { MOST_KEPT = 1 << 21 };
  pc_kept_terms *kept = job->kept;
  if (!kept || count > MOST_KEPT || job->rule.flushes || job->sums.rounds_each_term) {
    job->kept = NULL;
    return PC_OK;
  }
  job->sums.has_measures = true;
  memcpy(kept->factors, job->rule.factors, sizeof kept->factors);
  for (int i = 0; i < PC_MEASURES; i++) {
    if (kept->measures[i] || !pc_wants_measure(&job->rule, i))
      continue;
    job->sums.has_measures = false;
    if (!(kept->measures[i] = malloc((size_t)count * sizeof(double))))
      return PC_OUT_OF_MEMORY(job->exec->diag);
  }
  return PC_OK;
}

static pc_status add_quickly(contraction *job, bool has_flags, pc_tensor *result) {
  PC_TRY(open_kept_terms(job, pc_tensor_count(result)));
  if (has_flags)
    PC_TRY(pc_tensor_track_undefined(result, job->exec->diag));
  if (job->has_undefined_terms)
    PC_TRY(spread_undefined(job, result));
  return job->padded < 0 ? add_slab(job, 0, NULL, result) : add_slabs(job, result);
}

// With a null `result`, it is for place_result() to find.
static pc_status contract(contraction *job, pc_tensor *result) {
  pc_diag *diag = job->exec->diag;
  pc_contraction *sums = &job->sums;
  for (int i = 0; !result && i < PC_START; i++) {
    const pc_handover *pad = pc_handed_over(job->exec, job->nest.structured->operands[i]);
    if (pad) {
      job->padded = i;
      job->pad = pad->pad;
    }
  }
  PC_TRY(prepare_operands(job, result ? result->storage : NULL));
  measure(job);
  if (pc_dtype_is_float(sums->accumulator))
    PC_TRY(bound_sums(job));
  unsigned promises =
      sums->has_nonfinite ? shared_flags(job->op) & (PC_FLAG_NNAN | PC_FLAG_NINF) : 0;
  bool has_flags =
      job->has_undefined_terms || promises || (sums->rule && pc_sum_rule_marks(sums->rule));
  if (!result)
    PC_TRY(place_result(job, has_flags, &result));
  PC_TRY(job->exec->options->plain ? pc_contract_plainly(&job->nest, sums->rule, result, diag)
                                   : add_quickly(job, has_flags, result));
  return promises ? poison_nonfinite(job, promises, result) : PC_OK;
}

static pc_status run(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest, pc_tensor *output) {
  contraction job = {exec, op, .nest = *nest, .padded = -1};
  pc_status status = contract(&job, output);
  if (status != PC_OK && job.kept)
    job.kept->op = NULL;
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
