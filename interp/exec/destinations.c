// Running into the caller's memory.
#include "interp/exec/exec.h"

#include <inttypes.h>
#include <stdlib.h>

// By their spans, so views that interleave count as overlapping.
static bool overlap(const pc_view *a, const pc_view *b) {
  uintptr_t a_start = (uintptr_t)a->data, b_start = (uintptr_t)b->data;
  size_t a_bytes = (size_t)pc_view_span(a) * pc_dtype_size(a->dtype),
         b_bytes = (size_t)pc_view_span(b) * pc_dtype_size(b->dtype);
  return a_bytes && b_bytes && a_start < b_start + b_bytes && b_start < a_start + a_bytes;
}

static pc_status check_destination(const pc_view *outputs, int index, const pc_tensor *inputs,
                                   int input_count, pc_diag *diag) {
  const pc_view *view = &outputs[index];
  PC_TRY(pc_check_callers_view(view, diag));
  if (!pc_view_is_dense(view) && !pc_view_elements_are_distinct(view))
    return PC_FAIL(diag, PC_INVALID, "with the strides %s, its elements overlap",
                   pc_format_list(view->strides, view->rank).text);
  // A malformed input is left for the run to report.
  for (int i = 0; i < input_count; i++)
    if (pc_check_callers_view(&inputs[i].view, diag) == PC_OK && overlap(view, &inputs[i].view))
      return PC_FAIL(diag, PC_INVALID, "it overlaps input %d", i);
  for (int i = 0; i < index; i++)
    if (overlap(view, &outputs[i]))
      return PC_FAIL(diag, PC_INVALID, "it overlaps output %d", i);
  return PC_OK;
}

static pc_status deliver(const pc_tensor *result, const pc_view *destination, pc_diag *diag) {
  if (result->view.dtype != destination->dtype || !pc_view_same_shape(&result->view, destination))
    return PC_FAIL(diag, PC_INVALID, "it is %s, but the view for it is %s",
                   pc_view_format_type(&result->view).text, pc_view_format_type(destination).text);
  int64_t first[PC_MAX_RANK], undefined = pc_tensor_count_undefined(result, first);
  if (undefined > 0)
    return PC_FAIL(diag, PC_UNDEFINED, "%" PRId64 " elements are undefined, the first at %s",
                   undefined, pc_format_list(first, destination->rank).text);
  if (result->view.data != destination->data)
    pc_view_copy(destination, &result->view, NULL);
  return PC_OK;
}

static pc_status blame_output(pc_status status, int index, pc_diag *diag) {
  if (status != PC_OK)
    pc_diag_prefix(diag, "output %d", index);
  return status;
}

pc_status pc_run_to(const pc_function *function, const pc_backend *backend, const pc_tensor *inputs,
                    int input_count, const pc_view *outputs, int output_count,
                    pc_run_report *report, pc_diag *diag) {
  if (output_count != pc_function_output_count(function))
    return PC_FAIL(diag, PC_INVALID, "@%s has %d outputs, but %d views are given", function->name,
                   pc_function_output_count(function), output_count);
  for (int i = 0; i < output_count; i++)
    PC_TRY(blame_output(check_destination(outputs, i, inputs, input_count, diag), i, diag));
  pc_tensor *results = malloc(((size_t)output_count + 1) * sizeof *results);
  if (!results)
    return PC_OUT_OF_MEMORY(diag);
  pc_status status = pc_run_with(function, backend, inputs, input_count,
                                 &(pc_run_options){.destinations = outputs}, results, report, diag);
  for (int i = 0; i < output_count; i++) {
    if (status == PC_OK)
      status = blame_output(deliver(&results[i], &outputs[i], diag), i, diag);
    pc_tensor_drop(&results[i]);
  }
  free(results);
  return status;
}
