#include "check/compare/judge.h"

#include "check/compare/tolerance.h"
#include "interp/exec/run.h"
#include "interp/ir/ir.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *pc_failure_name(pc_failure failure) {
  static const char *const names[] = {
      "none",         "wrong value",    "wrong shape", "new undefined behaviour",
      "kernel fault", "invalid output", "crash",       "hang"};
  return names[failure];
}

static pc_status run_reference(const pc_function *function, const pc_tensors *inputs,
                               const pc_tensor *candidates, pc_reference *reference,
                               pc_diag *diag) {
  reference->function = function;
  reference->inputs = inputs;
  PC_TRY(pc_tensors_grow(&reference->outputs, pc_function_output_count(function), diag));
  pc_sum_bounds bounds = {0};
  pc_status status = pc_run_with(function, NULL, inputs->items, inputs->count,
                                 &(pc_run_options){.candidates = candidates, .bounds = &bounds},
                                 reference->outputs.items, &reference->report, diag);
  if (!bounds.op_count && !bounds.has_ordered_sums && !reference->report.computed_nans)
    return status;
  reference->tolerance = calloc(1, sizeof *reference->tolerance);
  if (!reference->tolerance) {
    free(bounds.ops);
    return PC_OUT_OF_MEMORY(diag);
  }
  reference->tolerance->bounds = bounds;
  return status;
}

pc_status pc_run_reference(const pc_function *function, const pc_tensors *inputs,
                           pc_reference *reference, pc_diag *diag) {
  return run_reference(function, inputs, NULL, reference, diag);
}

void pc_reference_release(pc_reference *reference) {
  pc_tensors_release(&reference->outputs);
  pc_tensors_release(&reference->candidate);
  pc_tolerance_free(reference->tolerance);
  reference->tolerance = NULL;
}

typedef enum agreement { AGREES, WITHIN_BOUND, UNJUDGED, MISMATCH } agreement;

static agreement judge_element(const pc_reference *reference, int output, int64_t index,
                               pc_scalar want, pc_scalar actual) {
  if (want.is_undefined || actual.is_undefined)
    return want.is_undefined ? AGREES : MISMATCH;
  if (actual.bits == want.bits)
    return AGREES;
  pc_dtype dtype = reference->outputs.items[output].view.dtype;
  pc_allowed allowed = pc_allowed_for(reference, output, index);
  if (allowed.kind == PC_SAME_BITS)
    return MISMATCH;
  if (pc_is_nan(dtype, want.bits) && pc_is_nan(dtype, actual.bits))
    return AGREES;
  if (allowed.kind == PC_UNBOUNDED || allowed.kind == PC_NOT_FOLLOWED)
    return UNJUDGED;
  double value = pc_float_decode(dtype, actual.bits);
  if (value >= pc_float_decode(dtype, allowed.low) && value <= pc_float_decode(dtype, allowed.high))
    return allowed.kind == PC_IN_RANGE ? WITHIN_BOUND : UNJUDGED;
  return MISMATCH;
}

bool pc_element_agrees(const pc_reference *reference, int output, int64_t index, pc_scalar actual) {
  pc_scalar want = pc_tensor_get(&reference->outputs.items[output], index);
  return judge_element(reference, output, index, want, actual) != MISMATCH;
}

typedef struct element_text {
  char text[sizeof(pc_scalar_text) + 24];
} element_text;

static element_text format_element(pc_dtype dtype, pc_scalar element) {
  element_text out = {"an undefined value"};
  if (!element.is_undefined)
    snprintf(out.text, sizeof out.text, "%s (0x%0*" PRIx64 ")",
             pc_scalar_format(dtype, element.bits).text, 2 * (int)pc_dtype_size(dtype),
             element.bits);
  return out;
}

// "output 0 at [1, 2] should be 3 (0x40400000), but is 4 (0x40800000)"
static void describe(const pc_reference *reference, int output, int64_t index, pc_scalar actual,
                     int64_t *position, pc_diag *text) {
  const pc_tensor *expected = &reference->outputs.items[output];
  const pc_view *view = &expected->view;
  pc_allowed allowed = pc_allowed_for(reference, output, index);
  char range[2 * sizeof(pc_scalar_text) + 48] = "";
  if (allowed.kind == PC_IN_RANGE || allowed.kind == PC_TOO_WIDE)
    snprintf(range, sizeof range, ", or by another order of its sum %s to %s",
             pc_scalar_format(view->dtype, allowed.low).text,
             pc_scalar_format(view->dtype, allowed.high).text);
  pc_position_at(index, view->shape, view->rank, position);
  pc_diag_set(text, "output %d at %s should be %s%s, but is %s", output,
              pc_format_list(position, view->rank).text,
              format_element(view->dtype, pc_tensor_get(expected, index)).text, range,
              format_element(view->dtype, actual).text);
}

static void say_why_unjudged(const pc_reference *reference, int output, int64_t index,
                             pc_scalar actual, pc_diag *reason) {
  pc_diag place;
  describe(reference, output, index, actual, (int64_t[PC_MAX_RANK]){0}, &place);
  const pc_sum_bounds *bounds = reference->tolerance ? &reference->tolerance->bounds : NULL;
  if (pc_allowed_for(reference, output, index).kind == PC_NOT_FOLLOWED)
    pc_diag_set(reason,
                "%.400s. It depends on a floating-point sum that rounds, through ops that padcheck "
                "cannot carry an error bound through",
                place.message);
  else if (bounds && bounds->doubtful_terms)
    pc_diag_set(reason,
                "%.400s. On this data a sum of %" PRId64 " products in %s can round or overflow "
                "so far, in some order, that any answer would pass",
                place.message, (int64_t)bounds->doubtful_terms,
                pc_dtype_name(bounds->doubtful_dtype));
  else
    pc_diag_set(reason, "%.400s. Within the error bound of its sum it may be any number, or NaN",
                place.message);
}

// `reason` is about the first element that cannot be judged.
static pc_status compare_range(const pc_reference *reference, int output, const pc_tensor *actual,
                               int64_t begin, int64_t end, pc_verdict *verdict, pc_diag *reason) {
  const pc_tensor *expected = &reference->outputs.items[output];
  for (int64_t i = begin; i < end; i++) {
    pc_scalar want = pc_tensor_get(expected, i), got = pc_tensor_get(actual, i);
    verdict->elements += !want.is_undefined;
    if (want.is_undefined || (!got.is_undefined && got.bits == want.bits))
      continue;
    if (reference->tolerance)
      PC_TRY(pc_prepare_tolerance(reference, reason));
    agreement result = judge_element(reference, output, i, want, got);
    verdict->within_bound += result == WITHIN_BOUND;
    if (result == UNJUDGED && verdict->unjudged++ == 0)
      say_why_unjudged(reference, output, i, got, reason);
    if (result == MISMATCH && verdict->mismatches++ == 0) {
      verdict->failure = PC_WRONG_VALUE;
      verdict->output = output;
      verdict->rank = expected->view.rank;
      describe(reference, output, i, got, verdict->first, &verdict->detail);
    }
  }
  return PC_OK;
}

// Stretches with the same bytes are skipped, so a few wrong elements cost little.
static pc_status compare_elements(const pc_reference *reference, int output,
                                  const pc_tensor *actual, pc_verdict *verdict, pc_diag *reason) {
  enum { STRETCH = 4096 };
  const pc_tensor *expected = &reference->outputs.items[output];
  int64_t count = pc_tensor_count(expected), size = (int64_t)pc_dtype_size(expected->view.dtype);
  const char *want = expected->view.data, *got = actual->view.data;
  if (pc_tensor_may_be_undefined(expected) || pc_tensor_count_undefined(actual, NULL))
    return compare_range(reference, output, actual, 0, count, verdict, reason);
  for (int64_t begin = 0, end; begin < count; begin = end) {
    end = want == got ? count : pc_min(begin + STRETCH, count);
    if (want == got ||
        !memcmp(want + begin * size, got + begin * size, (size_t)((end - begin) * size)))
      verdict->elements += end - begin;
    else
      PC_TRY(compare_range(reference, output, actual, begin, end, verdict, reason));
  }
  return PC_OK;
}

static pc_status compare(const pc_reference *reference, const pc_tensors *actual,
                         pc_verdict *verdict, pc_diag *diag) {
  const pc_tensors *expected = &reference->outputs;
  if (actual->count != expected->count)
    return PC_FAIL(diag, PC_INVALID, "the reference has %d outputs, but the other side %d",
                   expected->count, actual->count);
  for (int i = 0; i < expected->count; i++) {
    const pc_view *want = &expected->items[i].view, *got = &actual->items[i].view;
    if (want->dtype != got->dtype || !pc_view_same_shape(want, got)) {
      verdict->failure = PC_WRONG_SHAPE;
      verdict->output = i;
      return PC_FAIL(&verdict->detail, PC_OK, "output %d should be %s, but is %s", i,
                     pc_view_format_type(want).text, pc_view_format_type(got).text);
    }
  }
  for (int i = 0; i < expected->count; i++)
    PC_TRY(compare_elements(reference, i, &actual->items[i], verdict, diag));
  static const char advice[] = "Give small integers, or only the inputs' shapes";
  if (reference->is_probe && !verdict->mismatches)
    verdict->elements -= verdict->unjudged;
  else if (!verdict->mismatches && verdict->unjudged) {
    pc_diag reason = *diag;
    return PC_FAIL(diag, PC_UNSUPPORTED,
                   "cannot judge %" PRId64 " of %" PRId64 " elements: %.700s. %s",
                   verdict->unjudged, verdict->elements, reason.message, advice);
  }
  if (!verdict->mismatches)
    return PC_OK;
  if (verdict->report.inexact_sums && reference->tolerance &&
      reference->tolerance->bounds.has_ordered_sums)
    return PC_FAIL(diag, PC_UNSUPPORTED,
                   "cannot judge: %.400s; but on these inputs a floating-point sum rounds, and the "
                   "reference has a reduction for which padcheck knows no error bound. %s",
                   verdict->detail.message, advice);
  pc_diag_prefix(&verdict->detail, "%" PRId64 " of %" PRId64 " elements differ",
                 verdict->mismatches, verdict->elements);
  return PC_OK;
}

pc_status pc_judge_outputs(const pc_reference *reference, const pc_tensors *actual,
                           pc_verdict *verdict, pc_diag *diag) {
  *verdict = (pc_verdict){0};
  return compare(reference, actual, verdict, diag);
}

static pc_status make_dense(const pc_tensors *tensors, pc_tensors *dense, pc_diag *diag) {
  PC_TRY(pc_tensors_grow(dense, tensors->count, diag));
  for (int i = 0; i < tensors->count; i++) {
    const pc_tensor *tensor = &tensors->items[i];
    if (pc_view_is_dense(&tensor->view) && !pc_tensor_may_be_undefined(tensor))
      dense->items[i].view = tensor->view;
    else
      PC_TRY(pc_tensor_clone(tensor, &dense->items[i], diag));
  }
  return PC_OK;
}

pc_status pc_judge_candidate(const pc_function *function, const pc_tensors *inputs,
                             const pc_tensors *actual, pc_reference *reference, pc_verdict *verdict,
                             pc_diag *diag) {
  *verdict = (pc_verdict){0};
  if (actual->count != pc_function_output_count(function))
    return PC_FAIL(diag, PC_INVALID, "@%s has %d outputs, but %d results are given", function->name,
                   pc_function_output_count(function), actual->count);
  PC_TRY(make_dense(actual, &reference->candidate, diag));
  PC_TRY(run_reference(function, inputs, reference->candidate.items, reference, diag));
  PC_TRY(compare(reference, &reference->candidate, verdict, diag));
  if (!verdict->failure && verdict->elements == 0)
    return PC_FAIL(diag, PC_INVALID, "nothing was compared: no output has a defined element");
  return PC_OK;
}

static pc_failure failure_of(pc_status status, const pc_response *response) {
  switch (status) {
  case PC_WRONG:
    return response->is_invalid ? PC_INVALID_OUTPUT : PC_KERNEL_FAULT;
  case PC_UNDEFINED:
    return PC_NEW_UNDEFINED_BEHAVIOUR;
  case PC_CRASHED:
    return PC_CRASH;
  case PC_HUNG:
    return PC_HANG;
  default:
    return PC_NO_FAILURE;
  }
}

pc_status pc_judge_status(pc_status status, const pc_response *response, pc_verdict *verdict,
                          pc_diag *diag) {
  verdict->failure = failure_of(status, response);
  if (verdict->failure) {
    verdict->detail = *diag;
    return PC_OK;
  }
  if (status == PC_UNSUPPORTED)
    verdict->outcome = response->outcome;
  if (status == PC_LIMIT)
    pc_diag_prefix(diag, "nothing is judged, since only the reference ran to its end");
  return status;
}

// A user's callback may give any view.
static pc_status accept_output(pc_response *response, int index, pc_diag *diag) {
  pc_tensor *output = &response->outputs[index], dense;
  if (pc_check_callers_view(&output->view, diag) != PC_OK) {
    pc_diag_prefix(diag, "output %d", index);
    response->is_invalid = true;
    return PC_WRONG;
  }
  if (pc_view_is_dense(&output->view))
    return PC_OK;
  PC_TRY(pc_tensor_clone(output, &dense, diag));
  pc_tensor_release(output);
  *output = dense;
  return PC_OK;
}

static pc_status run_subject(const pc_reference *reference, const pc_subject *subject,
                             pc_response *response, pc_diag *diag) {
  pc_tensors blanks = {0};
  PC_TRY(pc_tensors_grow(&blanks, reference->outputs.count, diag));
  for (int i = 0; i < blanks.count; i++) {
    blanks.items[i].view = reference->outputs.items[i].view;
    blanks.items[i].view.data = NULL;
  }
  *response = (pc_response){blanks.items, blanks.count, .outcome = PC_REFUSED};
  pc_request request = {reference->function, reference->inputs->items, reference->inputs->count,
                        reference->text, reference->placement};
  pc_diag_set(diag, "the subject gave no reason");
  PC_TRY(subject->run(subject, &request, response, diag));
  for (int i = 0; i < response->output_count; i++)
    PC_TRY(accept_output(response, i, diag));
  return PC_OK;
}

pc_status pc_judge(const pc_reference *reference, const pc_subject *subject, pc_response *response,
                   pc_verdict *verdict, pc_diag *diag) {
  pc_response given = {0};
  pc_status status = run_subject(reference, subject, &given, diag);
  *verdict = (pc_verdict){.report = given.report};
  status = status == PC_OK
               ? compare(reference, &(pc_tensors){given.output_count, given.outputs}, verdict, diag)
               : pc_judge_status(status, &given, verdict, diag);
  if (response)
    *response = given;
  else
    pc_response_release(&given);
  return status;
}

void pc_add_run_report(pc_run_report *total, const pc_run_report *run) {
  if (!total->declined_ops)
    memcpy(total->declined_reason, run->declined_reason, sizeof run->declined_reason);
  total->backend_ops += run->backend_ops;
  total->declined_ops += run->declined_ops;
}
