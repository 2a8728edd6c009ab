#include "check/compare/judge.h"

#include "check/compare/outputs.h"
#include "check/compare/tolerance.h"
#include "interp/exec/run.h"
#include "interp/ir/ir.h"

#include <stdlib.h>

const char *pc_failure_name(pc_failure failure) {
  static const char *const names[] = {
      "none",         "wrong value",    "wrong shape", "new undefined behaviour",
      "kernel fault", "invalid output", "crash",       "hang"};
  return names[failure];
}

// Judging only ever changes the cache, so a reference is as good as constant.
static pc_status allow_math(const pc_reference *reference, unsigned math, pc_diag *diag) {
  pc_tolerance **tolerance = &((pc_reference *)reference)->tolerance;
  if (!*tolerance && !(*tolerance = calloc(1, sizeof **tolerance)))
    return PC_OUT_OF_MEMORY(diag);
  if ((*tolerance)->bounds.math != math)
    pc_reset_tolerance(*tolerance, math);
  return PC_OK;
}

static bool are_identical(const pc_tensor *a, const pc_tensor *b) {
  bool are_same = pc_view_same_shape(&a->view, &b->view);
  for (int64_t i = 0, count = pc_tensor_count(a); are_same && i < count; i++) {
    pc_scalar left = pc_tensor_get(a, i), right = pc_tensor_get(b, i);
    are_same = left.is_undefined || (!right.is_undefined && left.bits == right.bits);
  }
  return are_same;
}

// A pass may rely on an outer bound, so nothing fixes what comes of a broken one. That is harmless
// if the outputs stay the same when it gives another coordinate.
static pc_status check_broken_bounds(const pc_reference *reference, pc_diag *diag) {
  const pc_tensors *inputs = reference->inputs;
  pc_tensors outputs = {0};
  PC_TRY(pc_tensors_grow(&outputs, reference->outputs.count, diag));
  pc_status status =
      pc_run_with(reference->function, NULL, inputs->items, inputs->count,
                  &(pc_run_options){.wraps_outer_bounds = true}, outputs.items, NULL, diag);
  for (int i = 0; status == PC_OK && i < outputs.count; i++)
    if (!are_identical(&reference->outputs.items[i], &outputs.items[i]))
      status = PC_UNDEFINED;
  pc_tensors_release(&outputs);
  if (status != PC_UNDEFINED)
    return status;
  return PC_FAIL(diag, PC_UNDEFINED,
                 "undefined behaviour: the outputs depend on a coordinate that is past the outer "
                 "bound of an affine.delinearize_index or affine.linearize_index");
}

// The run is also the tolerance's survey, unless declared math calls for one of its own.
static pc_status run_reference(const pc_function *function, const pc_tensors *inputs,
                               const pc_tensor *candidates, pc_reference *reference,
                               pc_diag *diag) {
  reference->function = function;
  reference->inputs = inputs;
  PC_TRY(pc_tensors_grow(&reference->outputs, pc_function_output_count(function), diag));
  PC_TRY(allow_math(reference, 0, diag));
  pc_tolerance *tolerance = reference->tolerance;
  PC_TRY(pc_run_with(function, NULL, inputs->items, inputs->count,
                     &(pc_run_options){.candidates = candidates, .bounds = &tolerance->bounds},
                     reference->outputs.items, &reference->report, diag));
  tolerance->computes_nans = reference->report.computed_nans;
  tolerance->ready = PC_SURVEY;
  return reference->report.broken_bounds ? check_broken_bounds(reference, diag) : PC_OK;
}

pc_status pc_run_reference(const pc_function *function, const pc_tensors *inputs,
                           pc_reference *reference, pc_diag *diag) {
  return run_reference(function, inputs, NULL, reference, diag);
}

void pc_reference_release(pc_reference *reference) {
  pc_tensors_release(&reference->outputs);
  pc_tensors_release(&reference->candidate);
  if (reference->tolerance)
    pc_reset_tolerance(reference->tolerance, 0);
  free(reference->tolerance);
  reference->tolerance = NULL;
}

bool pc_reference_is_exact(const pc_reference *reference) {
  return !reference->tolerance->bounds.inexact.count && !reference->tolerance->computes_nans;
}

static pc_status compare(const pc_reference *reference, unsigned math, const pc_tensors *actual,
                         pc_verdict *verdict, pc_diag *diag) {
  verdict->math = math |= reference->math;
  PC_TRY(allow_math(reference, math, diag));
  // Whoever writes a loop of additions as one contraction has asked for no order.
  if (verdict->report.inexact_sums) {
    PC_TRY(pc_prepare_tolerance(reference, PC_SURVEY, diag));
    if (!reference->tolerance->bounds.has_sums)
      PC_TRY(allow_math(reference, math | PC_MATH_FMA | PC_MATH_REASSOC, diag));
  }
  return pc_compare_outputs(reference, actual, verdict, diag);
}

pc_status pc_judge_outputs(const pc_reference *reference, const pc_tensors *actual,
                           pc_verdict *verdict, pc_diag *diag) {
  *verdict = (pc_verdict){0};
  return compare(reference, 0, actual, verdict, diag);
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
  PC_TRY(compare(reference, 0, &reference->candidate, verdict, diag));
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

static pc_status judge_run(const pc_reference *reference, const pc_subject *subject,
                           pc_response *response, pc_verdict *verdict, pc_diag *diag) {
  pc_status status = run_subject(reference, subject, response, diag);
  *verdict = (pc_verdict){.report = response->report};
  pc_tensors outputs = {response->output_count, response->outputs};
  return status == PC_OK ? compare(reference, subject->math, &outputs, verdict, diag)
                         : pc_judge_status(status, response, verdict, diag);
}

static pc_status judge_second_run(const pc_reference *reference, const pc_subject *subject,
                                  pc_response *response, pc_verdict *verdict, pc_diag *diag) {
  pc_response_release(response);
  subject->second_run->ops = 0;
  subject->second_run->is_wanted = true;
  pc_status status = judge_run(reference, subject, response, verdict, diag);
  subject->second_run->is_wanted = false;
  if (verdict->failure)
    pc_diag_prefix(&verdict->detail, "in the second of two runs");
  return status;
}

pc_status pc_judge(const pc_reference *reference, const pc_subject *subject, pc_response *response,
                   pc_verdict *verdict, pc_diag *diag) {
  pc_second_run *second = subject->second_run;
  if (second)
    second->ops = second->op = 0;
  pc_response given = {0};
  pc_status status = judge_run(reference, subject, &given, verdict, diag);
  if (second && second->op && status == PC_OK && !verdict->failure)
    status = judge_second_run(reference, subject, &given, verdict, diag);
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
