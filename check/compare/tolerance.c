// Where only monotone ops follow them, a run with all loose results low and one with all high
// enclose every other. Past other ops, runs that push each either way at random show what is
// likely, though not what is possible. Runs that make them undefined show the elements they reach.
#include "check/compare/tolerance.h"

#include "check/support/random.h"
#include "interp/fast/convert.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES = 14 };

void pc_reset_tolerance(pc_tolerance *tolerance, unsigned math) {
  for (int mode = 0; mode < PC_BOUND_MODES; mode++)
    pc_tensors_release(&tolerance->runs[mode]);
  pc_tensors_release(&tolerance->marked_nans);
  pc_sum_bounds_release(&tolerance->bounds);
  free(tolerance->trends);
  free(tolerance->scales);
  *tolerance = (pc_tolerance){.bounds.math = math};
}

static pc_status rerun(const pc_reference *reference, const pc_run_options *options,
                       pc_tensors *outputs, pc_diag *diag) {
  pc_run_report report;
  pc_tensors_release(outputs);
  PC_TRY(pc_tensors_grow(outputs, reference->outputs.count, diag));
  pc_status status = pc_run_with(reference->function, NULL, reference->inputs->items,
                                 reference->inputs->count, options, outputs->items, &report, diag);
  reference->tolerance->computes_nans |= report.computed_nans > 0;
  for (int i = 0; status == PC_OK && i < outputs->count; i++)
    if (!pc_view_same_shape(&outputs->items[i].view, &reference->outputs.items[i].view))
      status = PC_UNDEFINED;
  if (status != PC_OK)
    pc_tensors_release(outputs);
  // What was changed then steers the program, and nothing is known of any element.
  return status == PC_UNDEFINED ? PC_OK : status;
}

static pc_status rerun_in(const pc_reference *reference, pc_bound_mode mode, pc_diag *diag) {
  pc_tolerance *tolerance = reference->tolerance;
  tolerance->bounds.mode = mode;
  tolerance->bounds.kept.is_due = true;
  return rerun(reference, &(pc_run_options){.bounds = &tolerance->bounds}, &tolerance->runs[mode],
               diag);
}

// Undefined if the run did not end.
static pc_scalar element_of(const pc_tensors *run, int output, int64_t index) {
  return run->count ? pc_tensor_get(&run->items[output], index) : (pc_scalar){.is_undefined = true};
}

static bool has_trend(const pc_reference *reference, pc_monotonicity least, pc_monotonicity most) {
  for (int i = 0; i < reference->outputs.count; i++)
    if (reference->tolerance->trends[i] >= least && reference->tolerance->trends[i] <= most)
      return true;
  return false;
}

// Makes the two likely runs of an output the least and the most of themselves and the sample.
static pc_status take_in_sample(const pc_tolerance *tolerance, int output, pc_diag *diag) {
  const pc_tensor *low = &tolerance->runs[PC_LIKELY_LOW].items[output],
                  *high = &tolerance->runs[PC_LIKELY_HIGH].items[output];
  pc_dtype dtype = low->view.dtype;
  for (int64_t i = 0, count = pc_tensor_count(low); i < count; i++) {
    pc_scalar least = pc_tensor_get(low, i), most = least;
    const pc_scalar others[] = {pc_tensor_get(high, i),
                                element_of(&tolerance->runs[PC_SAMPLED], output, i)};
    for (int k = 0; k < PC_COUNT_OF(others) && !least.is_undefined; k++) {
      double value = pc_number_of(dtype, others[k].bits);
      least = value < pc_number_of(dtype, least.bits) ? others[k] : least;
      most = value > pc_number_of(dtype, most.bits) ? others[k] : most;
      least.is_undefined = others[k].is_undefined || isnan(value);
    }
    PC_TRY(pc_tensor_set(low, i, least, diag));
    PC_TRY(pc_tensor_set(high, i, most, diag));
  }
  return PC_OK;
}

// Of its finite elements.
static double root_mean_square(const pc_tensor *tensor) {
  enum { STRETCH = 1024 };
  const pc_view *view = &tensor->view;
  bool may_be_undefined = pc_tensor_may_be_undefined(tensor);
  double values[STRETCH];
  long double squares = 0;
  int64_t finite = 0;
  for (int64_t first = 0, count = pc_view_count(view); first < count; first += STRETCH) {
    int64_t length = pc_min(STRETCH, count - first);
    pc_convert(values, PC_F64, (char *)view->data + (size_t)first * pc_dtype_size(view->dtype),
               view->dtype, length);
    for (int64_t i = 0; may_be_undefined && i < length; i++)
      values[i] = pc_tensor_get(tensor, first + i).is_undefined ? NAN : values[i];
    // Only the squares of an f64 need more than a double.
    double small_squares = 0;
    for (int64_t i = 0; i < length; i++) {
      double size = fabs(values[i]);
      finite += size < INFINITY;
      if ((size == 0) | ((size > 0x1p-400) & (size < 0x1p400)))
        small_squares += size * size;
      else if (size < INFINITY)
        squares += (long double)size * size;
    }
    squares += small_squares;
  }
  return finite ? (double)sqrtl(squares / (long double)finite) : 0;
}

static pc_status find_likely_ranges(const pc_reference *reference, pc_diag *diag) {
  pc_tolerance *tolerance = reference->tolerance;
  if (!has_trend(reference, PC_INCREASING, PC_NOT_MONOTONE))
    return PC_OK;
  free(tolerance->scales);
  if (!(tolerance->scales = calloc((size_t)reference->outputs.count, sizeof(double))))
    return PC_OUT_OF_MEMORY(diag);
  for (int i = 0; i < reference->outputs.count; i++)
    tolerance->scales[i] = root_mean_square(&reference->outputs.items[i]);
  PC_TRY(rerun_in(reference, PC_LIKELY_LOW, diag));
  PC_TRY(rerun_in(reference, PC_LIKELY_HIGH, diag));
  bool samples = has_trend(reference, PC_NOT_MONOTONE, PC_NOT_MONOTONE) &&
                 tolerance->runs[PC_LIKELY_LOW].count && tolerance->runs[PC_LIKELY_HIGH].count;
  for (uint64_t sample = 1; samples && sample <= SAMPLES; sample++) {
    tolerance->bounds.seed = pc_mix(sample);
    PC_TRY(rerun_in(reference, PC_SAMPLED, diag));
    for (int i = 0; i < reference->outputs.count; i++)
      if (tolerance->trends[i] == PC_NOT_MONOTONE)
        PC_TRY(take_in_sample(tolerance, i, diag));
  }
  pc_tensors_release(&tolerance->runs[PC_SAMPLED]);
  return PC_OK;
}

static pc_status find_worst_ranges(const pc_reference *reference, pc_diag *diag) {
  pc_tolerance *tolerance = reference->tolerance;
  if (tolerance->computes_nans)
    PC_TRY(rerun(reference, &(pc_run_options){.marks_nans = true}, &tolerance->marked_nans, diag));
  if (has_trend(reference, PC_INCREASING, PC_MONOTONE)) {
    PC_TRY(rerun_in(reference, PC_LOWEST, diag));
    PC_TRY(rerun_in(reference, PC_HIGHEST, diag));
  }
  if (has_trend(reference, PC_NOT_MONOTONE, PC_NOT_MONOTONE) || tolerance->bounds.has_nans)
    PC_TRY(rerun_in(reference, PC_MARK_INEXACT, diag));
  return PC_OK;
}

pc_status pc_prepare_tolerance(const pc_reference *reference, pc_tolerance_part part,
                               pc_diag *diag) {
  pc_tolerance *tolerance = reference->tolerance;
  if (tolerance->ready & part && tolerance->trends)
    return PC_OK;
  if (!(tolerance->ready & PC_SURVEY)) {
    PC_TRY(rerun_in(reference, PC_NEAREST, diag));
    pc_tensors_release(&tolerance->runs[PC_NEAREST]);
    tolerance->ready |= PC_SURVEY;
  }
  if (!tolerance->trends) {
    pc_monotonicity *trends = calloc((size_t)reference->outputs.count + 1, sizeof *trends);
    pc_status status = !trends ? PC_OUT_OF_MEMORY(diag)
                               : pc_find_monotonicity(reference->function,
                                                      &tolerance->bounds.inexact, trends, diag);
    if (status != PC_OK) {
      free(trends);
      return status;
    }
    tolerance->trends = trends;
  }
  if (part == PC_LIKELY_RANGES)
    PC_TRY(find_likely_ranges(reference, diag));
  else if (part == PC_WORST_RANGES)
    PC_TRY(find_worst_ranges(reference, diag));
  else if (part == PC_FREE_ZEROS && tolerance->bounds.has_free_zeros)
    PC_TRY(rerun_in(reference, PC_MARK_ZEROS, diag));
  tolerance->ready |= part;
  return PC_OK;
}

// From the run in mode `low` to the next.
static pc_allowed between_runs(const pc_reference *reference, pc_bound_mode low, int output,
                               int64_t index) {
  const pc_tensor *expected = &reference->outputs.items[output];
  uint64_t want = pc_tensor_get(expected, index).bits;
  pc_scalar first = element_of(&reference->tolerance->runs[low], output, index),
            second = element_of(&reference->tolerance->runs[low + 1], output, index);
  pc_dtype dtype = expected->view.dtype;
  if (first.is_undefined || second.is_undefined)
    return (pc_allowed){.kind = PC_UNBOUNDED};
  double a = pc_number_of(dtype, first.bits), b = pc_number_of(dtype, second.bits);
  if ((first.bits == want && second.bits == want) ||
      (isnan(a) && isnan(b) && pc_is_nan(dtype, want)))
    return (pc_allowed){PC_SAME_BITS, want, want};
  // A NaN at an end, or both infinities, can hide a NaN between.
  if (isunordered(a, b) || (isinf(a) && a == -b))
    return (pc_allowed){.kind = PC_UNBOUNDED};
  return (pc_allowed){PC_IN_RANGE, a <= b ? first.bits : second.bits,
                      a <= b ? second.bits : first.bits};
}

pc_allowed pc_likely_range(const pc_reference *reference, int output, int64_t index) {
  const pc_tolerance *tolerance = reference->tolerance;
  pc_allowed none = {.kind = PC_SAME_BITS};
  if (!(tolerance->ready & PC_LIKELY_RANGES) || tolerance->trends[output] == PC_INDEPENDENT)
    return none;
  pc_allowed allowed = between_runs(reference, PC_LIKELY_LOW, output, index);
  return allowed.kind == PC_IN_RANGE ? allowed : none;
}

pc_allowed pc_worst_range(const pc_reference *reference, int output, int64_t index) {
  const pc_tensor *expected = &reference->outputs.items[output];
  pc_dtype dtype = expected->view.dtype;
  uint64_t want = pc_tensor_get(expected, index).bits;
  pc_allowed same = {PC_SAME_BITS, want, want}, any_nan = {PC_ANY_NAN, want, want};
  const pc_tolerance *tolerance = reference->tolerance;
  if (!(tolerance->ready & PC_WORST_RANGES))
    return same;

  pc_monotonicity trend = tolerance->trends[output];
  bool is_nan = pc_is_nan(dtype, want);
  bool is_marked = (trend == PC_NOT_MONOTONE || (trend && is_nan && tolerance->bounds.has_nans)) &&
                   element_of(&tolerance->runs[PC_MARK_INEXACT], output, index).is_undefined;
  pc_allowed allowed = trend == PC_INDEPENDENT ? same
                       : trend != PC_NOT_MONOTONE
                           ? between_runs(reference, PC_LOWEST, output, index)
                       : is_marked ? (pc_allowed){.kind = PC_NOT_FOLLOWED}
                                   : same;
  if (allowed.kind != PC_SAME_BITS || !is_nan)
    return allowed;
  bool is_computed =
      tolerance->computes_nans && element_of(&tolerance->marked_nans, output, index).is_undefined;
  return is_marked || is_computed ? any_nan : same;
}

bool pc_sign_is_free(const pc_reference *reference, int output, int64_t index) {
  const pc_tolerance *tolerance = reference->tolerance;
  return tolerance->ready & PC_FREE_ZEROS && tolerance->bounds.has_free_zeros &&
         element_of(&tolerance->runs[PC_MARK_ZEROS], output, index).is_undefined;
}

pc_allowed pc_allowed_for(const pc_reference *reference, int output, int64_t index) {
  // Without memory for the runs, only the same bits are known to be right.
  (void)pc_prepare_tolerance(reference, PC_WORST_RANGES, &(pc_diag){0});
  return pc_worst_range(reference, output, index);
}
