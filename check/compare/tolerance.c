// Where only monotone ops follow the sums, a run with all sums low and one with all high enclose
// every legal result. Other runs make sums undefined, which shows the very elements that they
// reach.
#include "check/compare/tolerance.h"

#include <math.h>
#include <stdlib.h>

static pc_status rerun(const pc_reference *reference, const pc_run_options *options,
                       pc_tensors *outputs, pc_diag *diag) {
  pc_tensors_release(outputs);
  PC_TRY(pc_tensors_grow(outputs, reference->outputs.count, diag));
  pc_status status = pc_run_with(reference->function, NULL, reference->inputs->items,
                                 reference->inputs->count, options, outputs->items, NULL, diag);
  if (status != PC_OK)
    pc_tensors_release(outputs);
  // What was changed then steers the program, and nothing is known of any element.
  return status == PC_UNDEFINED ? PC_OK : status;
}

static pc_status rerun_sums(const pc_reference *reference, pc_bound_mode mode, pc_diag *diag) {
  pc_tolerance *tolerance = reference->tolerance;
  tolerance->bounds.mode = mode;
  return rerun(reference, &(pc_run_options){.bounds = &tolerance->bounds}, &tolerance->runs[mode],
               diag);
}

pc_status pc_prepare_tolerance(const pc_reference *reference, pc_diag *diag) {
  pc_tolerance *tolerance = reference->tolerance;
  if (tolerance->is_ready)
    return PC_OK;
  int count = reference->outputs.count;
  free(tolerance->sums);
  tolerance->sums = calloc((size_t)count + 1, sizeof *tolerance->sums);
  if (!tolerance->sums)
    return PC_OUT_OF_MEMORY(diag);
  PC_TRY(pc_find_monotonicity(reference->function, tolerance->bounds.ops,
                              tolerance->bounds.op_count, tolerance->sums, diag));
  if (reference->report.computed_nans)
    PC_TRY(rerun(reference, &(pc_run_options){.marks_nans = true}, &tolerance->marked_nans, diag));

  bool has_level[PC_NOT_MONOTONE + 1] = {0};
  for (int i = 0; i < count; i++)
    has_level[tolerance->sums[i]] = true;
  if (has_level[PC_INCREASING] || has_level[PC_MONOTONE]) {
    PC_TRY(rerun_sums(reference, PC_LOWEST, diag));
    PC_TRY(rerun_sums(reference, PC_HIGHEST, diag));
    if (tolerance->bounds.doubtful_terms)
      PC_TRY(rerun_sums(reference, PC_MARK_DOUBTFUL, diag));
  }
  if (has_level[PC_NOT_MONOTONE] || tolerance->bounds.has_nans)
    PC_TRY(rerun_sums(reference, PC_MARK_INEXACT, diag));
  tolerance->is_ready = true;
  return PC_OK;
}

void pc_tolerance_free(pc_tolerance *tolerance) {
  if (!tolerance)
    return;
  for (int mode = 0; mode < PC_COUNT_OF(tolerance->runs); mode++)
    pc_tensors_release(&tolerance->runs[mode]);
  pc_tensors_release(&tolerance->marked_nans);
  free(tolerance->bounds.ops);
  free(tolerance->sums);
  free(tolerance);
}

// Undefined if the run did not end.
static pc_scalar element_of(const pc_tensors *run, int output, int64_t index) {
  return run->count ? pc_tensor_get(&run->items[output], index) : (pc_scalar){.is_undefined = true};
}

static pc_allowed between_runs(const pc_tolerance *tolerance, int output, int64_t index,
                               pc_dtype dtype, uint64_t want) {
  pc_scalar first = element_of(&tolerance->runs[PC_LOWEST], output, index),
            second = element_of(&tolerance->runs[PC_HIGHEST], output, index);
  if (first.is_undefined || second.is_undefined)
    return (pc_allowed){.kind = PC_UNBOUNDED};
  if (first.bits == want && second.bits == want)
    return (pc_allowed){PC_SAME_BITS, want, want};
  double a = pc_float_decode(dtype, first.bits), b = pc_float_decode(dtype, second.bits),
         middle = pc_float_decode(dtype, want);
  // A NaN at an end, or both infinities, can hide a NaN between.
  if (!((a <= middle && middle <= b) || (b <= middle && middle <= a)) || (isinf(a) && a == -b))
    return (pc_allowed){.kind = PC_UNBOUNDED};
  bool is_doubtful = tolerance->bounds.doubtful_terms &&
                     element_of(&tolerance->runs[PC_MARK_DOUBTFUL], output, index).is_undefined;
  return (pc_allowed){is_doubtful ? PC_TOO_WIDE : PC_IN_RANGE, a <= b ? first.bits : second.bits,
                      a <= b ? second.bits : first.bits};
}

pc_allowed pc_allowed_for(const pc_reference *reference, int output, int64_t index) {
  const pc_tensor *expected = &reference->outputs.items[output];
  pc_dtype dtype = expected->view.dtype;
  uint64_t want = pc_tensor_get(expected, index).bits;
  pc_allowed same = {PC_SAME_BITS, want, want}, any_nan = {PC_ANY_NAN, want, want};
  const pc_tolerance *tolerance = reference->tolerance;
  if (!tolerance ||
      (!tolerance->is_ready && pc_prepare_tolerance(reference, &(pc_diag){0}) != PC_OK))
    return same;

  pc_monotonicity trend = tolerance->sums[output];
  bool is_nan = pc_is_nan(dtype, want);
  bool is_marked = (trend == PC_NOT_MONOTONE || (trend && is_nan && tolerance->bounds.has_nans)) &&
                   element_of(&tolerance->runs[PC_MARK_INEXACT], output, index).is_undefined;
  pc_allowed allowed = trend == PC_INDEPENDENT ? same
                       : trend != PC_NOT_MONOTONE
                           ? between_runs(tolerance, output, index, dtype, want)
                       : is_marked ? (pc_allowed){.kind = PC_NOT_FOLLOWED}
                                   : same;
  if (allowed.kind != PC_SAME_BITS || !is_nan)
    return allowed;
  bool is_computed = reference->report.computed_nans &&
                     element_of(&tolerance->marked_nans, output, index).is_undefined;
  return is_marked || is_computed ? any_nan : same;
}
