#include "fuzz/judge.h"

#include "fuzz/explain/explain.h"
#include "fuzz/signature.h"
#include "interp/ir/ir.h"
#include "interp/ops/run.h"

#include <inttypes.h>
#include <stdio.h>

const char *pc_failure_name(pc_failure failure) {
  static const char *const names[] = {
      "none",         "wrong value",    "wrong shape", "new undefined behaviour",
      "kernel fault", "invalid output", "crash",       "hang"};
  return names[failure];
}

static pc_status run_reference(const pc_function *function, const pc_tensors *inputs,
                               const pc_tensor *claims, pc_reference *reference, pc_diag *diag) {
  reference->function = function;
  reference->inputs = inputs;
  PC_TRY(pc_tensors_grow(&reference->outputs, pc_function_output_count(function), diag));
  return pc_run_with(function, NULL, inputs->items, inputs->count,
                     &(pc_run_options){.claims = claims}, reference->outputs.items,
                     &reference->report, diag);
}

pc_status pc_run_reference(const pc_function *function, const pc_tensors *inputs,
                           pc_reference *reference, pc_diag *diag) {
  return run_reference(function, inputs, NULL, reference, diag);
}

void pc_reference_release(pc_reference *reference) { pc_tensors_release(&reference->outputs); }

bool pc_element_agrees(const pc_reference *reference, int output, int64_t index, pc_scalar actual) {
  const pc_tensor *expected = &reference->outputs.items[output];
  pc_scalar want = pc_tensor_get(expected, index);
  if (want.is_undefined || actual.is_undefined)
    return want.is_undefined;
  return actual.bits == want.bits ||
         (reference->report.computed_nans && pc_is_nan(expected->view.dtype, want.bits) &&
          pc_is_nan(expected->view.dtype, actual.bits));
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

static void note_first(int output, const pc_view *view, int64_t index, pc_scalar expected,
                       pc_scalar actual, pc_verdict *verdict) {
  verdict->failure = PC_WRONG_VALUE;
  verdict->output = output;
  verdict->rank = view->rank;
  pc_position_at(index, view->shape, view->rank, verdict->first);
  pc_diag_set(&verdict->detail, "output %d at %s should be %s, but is %s", output,
              pc_format_list(verdict->first, view->rank).text,
              format_element(view->dtype, expected).text, format_element(view->dtype, actual).text);
}

static void compare_elements(const pc_reference *reference, int output, const pc_tensor *actual,
                             pc_verdict *verdict) {
  const pc_tensor *expected = &reference->outputs.items[output];
  int64_t count = pc_tensor_count(expected);
  if (!pc_tensor_may_be_undefined(expected) && !pc_tensor_count_undefined(actual, NULL) &&
      (expected->view.data == actual->view.data ||
       !memcmp(expected->view.data, actual->view.data,
               (size_t)count * pc_dtype_size(expected->view.dtype)))) {
    verdict->elements += count;
    return;
  }
  for (int64_t i = 0; i < count; i++) {
    pc_scalar want = pc_tensor_get(expected, i), got = pc_tensor_get(actual, i);
    if (want.is_undefined)
      continue;
    verdict->elements++;
    if (!pc_element_agrees(reference, output, i, got) && verdict->mismatches++ == 0)
      note_first(output, &expected->view, i, want, got, verdict);
  }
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
    compare_elements(reference, i, &actual->items[i], verdict);
  if (!verdict->mismatches)
    return PC_OK;
  if (reference->report.inexact_sums || verdict->report.inexact_sums)
    return PC_FAIL(
        diag, PC_UNSUPPORTED,
        "cannot judge: %.300s; but on these inputs a floating-point sum rounds, so its order may "
        "be the cause. Give small integers, or only the inputs' shapes",
        verdict->detail.message);
  pc_diag_prefix(&verdict->detail, "%" PRId64 " of %" PRId64 " elements differ",
                 verdict->mismatches, verdict->elements);
  return reference->explanation
             ? pc_explain(reference, actual, verdict, reference->explanation, diag)
             : PC_OK;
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

pc_status pc_judge_claim(const pc_function *function, const pc_tensors *inputs,
                         const pc_tensors *actual, pc_reference *reference, pc_verdict *verdict,
                         pc_diag *diag) {
  *verdict = (pc_verdict){0};
  if (actual->count != pc_function_output_count(function))
    return PC_FAIL(diag, PC_INVALID, "@%s has %d outputs, but %d results are given", function->name,
                   pc_function_output_count(function), actual->count);
  pc_tensors dense = {0};
  pc_status status = make_dense(actual, &dense, diag);
  if (status == PC_OK)
    status = run_reference(function, inputs, dense.items, reference, diag);
  if (status == PC_OK)
    status = compare(reference, &dense, verdict, diag);
  pc_tensors_release(&dense);
  if (status == PC_OK && !verdict->failure && verdict->elements == 0)
    return PC_FAIL(diag, PC_INVALID, "nothing was compared: no output has a defined element");
  return status;
}

pc_status pc_judge(const pc_reference *reference, const pc_function *subject,
                   const pc_backend *backend, pc_verdict *verdict, pc_diag *diag) {
  *verdict = (pc_verdict){0};
  pc_tensors actual;
  pc_status status = pc_run_in_place_of(reference->function, subject, backend, reference->inputs,
                                        &actual, &verdict->report, diag);
  if (status == PC_OK) {
    status = compare(reference, &actual, verdict, diag);
  } else if (status == PC_WRONG || status == PC_UNDEFINED) {
    verdict->failure = status == PC_WRONG ? PC_KERNEL_FAULT : PC_NEW_UNDEFINED_BEHAVIOUR;
    verdict->detail = *diag;
    status = PC_OK;
  }
  pc_tensors_release(&actual);
  return status;
}
