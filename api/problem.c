#include "check/compare/tolerance.h"
#include "check/problem/operator.h"
#include "check/problem/space.h"
#include "padcheck/check.h"

#include <math.h>
#include <stdlib.h>

static bool have_same_type(const pc_view *a, const pc_view *b) {
  return a->dtype == b->dtype && pc_view_same_shape(a, b);
}

pc_status pc_copy_elements(const pc_view *target, const pc_view *source, pc_diag *diag) {
  if (!have_same_type(target, source))
    return PC_FAIL(diag, PC_INVALID, "cannot copy a %s to a %s", pc_view_format_type(source).text,
                   pc_view_format_type(target).text);
  // Rows are long runs when the dims are in the target's memory order.
  int order[PC_MAX_RANK] = {0};
  for (int d = 0; d < target->rank; d++) {
    int place = d;
    for (; place > 0 && target->strides[order[place - 1]] < target->strides[d]; place--)
      order[place] = order[place - 1];
    order[place] = d;
  }
  pc_view to = pc_view_permuted(target, order), from = pc_view_permuted(source, order);
  pc_view_copy(&to, &from, NULL);
  return PC_OK;
}

pc_status pc_check_space(const char *text, pc_diag *diag) {
  pc_space *space;
  PC_TRY(pc_parse_space(text, &space, diag));
  free(space);
  return PC_OK;
}

// A problem as a call of its function. Free the program whatever the status.
typedef struct call {
  pc_program *program;
  const pc_function *function;
  pc_problem problem;
  pc_problem_tensors tensors; // They point into the problem.
  pc_tensor inputs[PC_MAX_PROBLEM_INPUTS];
} call;

static pc_status require_type(const char *name, const pc_view *given, const pc_view *wanted,
                              pc_status otherwise, pc_diag *diag) {
  return have_same_type(given, wanted)
             ? PC_OK
             : PC_FAIL(diag, otherwise, "the %s should be a %s, but is a %s", name,
                       pc_view_format_type(wanted).text, pc_view_format_type(given).text);
}

static pc_status prepare_call(const pc_problem_desc *op, call *made, pc_diag *diag) {
  *made = (call){.problem = op->problem};
  pc_problem *problem = &made->problem;
  PC_TRY(pc_problem_finish(problem, diag));
  made->tensors = pc_operators[problem->op]->list_tensors(problem);
  pc_problem_desc wanted = pc_describe_problem(problem);
  if (op->input_count != wanted.input_count)
    return PC_FAIL(diag, PC_INVALID, "the problem has %d inputs, not %d", wanted.input_count,
                   op->input_count);
  for (int i = 0; i < op->input_count; i++) {
    const pc_problem_tensor *tensor = &made->tensors.items[i];
    PC_TRY(require_type(tensor->name, &op->inputs[i], &wanted.inputs[i], PC_INVALID, diag));
    made->inputs[i].view = pc_in_memory_order(tensor, &op->inputs[i]);
  }
  PC_TRY(pc_problem_program(problem, &made->program, diag));
  return pc_program_function(made->program, NULL, &made->function, diag);
}

pc_status pc_check_problem(const pc_problem_desc *op, const pc_check_options *options,
                           pc_report *report, pc_diag *diag) {
  *report = (pc_report){0};
  call made;
  pc_status status = prepare_call(op, &made, diag);
  const pc_problem_tensor *output = &made.tensors.items[made.tensors.input_count];
  if (status == PC_OK) {
    pc_view wanted = {NULL, output->dtype, output->rank, {0}, {0}};
    memcpy(wanted.shape, output->shape, (size_t)output->rank * sizeof *wanted.shape);
    status = require_type(output->name, &op->output, &wanted, PC_WRONG, diag);
  }
  if (status == PC_OK)
    status = pc_check_and_explain(made.function, made.inputs, op->input_count,
                                  &(pc_tensor){.view = pc_in_memory_order(output, &op->output)}, 1,
                                  options, report, diag);
  pc_program_free(made.program);
  return status;
}

static void find_range(const pc_reference *reference, int64_t index, double *low, double *high) {
  const pc_tensor *right = reference->outputs.items;
  pc_dtype dtype = right->view.dtype;
  pc_allowed likely = pc_likely_range(reference, 0, index);
  *low = *high = pc_number_of(dtype, pc_tensor_get(right, index).bits);
  if (likely.kind == PC_IN_RANGE && !isnan(*low)) {
    *low = pc_number_of(dtype, likely.low);
    *high = pc_number_of(dtype, likely.high);
  }
  if (*low != *high || pc_sign_is_free(reference, 0, index)) {
    *low = *low == 0 ? -0.0 : *low;
    *high = *high == 0 ? 0.0 : *high;
  }
}

static pc_status find_ranges(const pc_reference *reference, pc_tensor *ranges, pc_diag *diag) {
  const pc_view *right = &reference->outputs.items->view;
  PC_TRY(pc_prepare_tolerance(reference, PC_LIKELY_RANGES, diag));
  PC_TRY(pc_prepare_tolerance(reference, PC_FREE_ZEROS, diag));
  for (int i = 0; i < 2; i++)
    PC_TRY(pc_tensor_create(PC_F64, right->rank, right->shape, &ranges[i], diag));
  double *low = ranges[0].view.data, *high = ranges[1].view.data;
  for (int64_t index = 0; index < pc_view_count(right); index++)
    find_range(reference, index, &low[index], &high[index]);
  return PC_OK;
}

pc_status pc_run_problem(const pc_problem_desc *op, unsigned math, pc_tensor *result,
                         pc_tensor *ranges, pc_diag *diag) {
  call made;
  pc_reference reference = {.math = math};
  pc_tensors inputs = {op->input_count, made.inputs};
  pc_tensor found[3] = {0};
  pc_status status = prepare_call(op, &made, diag);
  if (status == PC_OK)
    status = pc_run_reference(made.function, &inputs, &reference, diag);
  if (status == PC_OK)
    status = pc_tensor_clone(reference.outputs.items, &found[0], diag);
  if (status == PC_OK && ranges)
    status = find_ranges(&reference, found + 1, diag);
  for (int i = 0; i < (ranges ? 3 : 1); i++) {
    if (status == PC_OK)
      found[i].view = pc_in_logical_order(&made.tensors.items[op->input_count], &found[i].view);
    else
      pc_tensor_release(&found[i]);
    *(i == 0 ? result : &ranges[i - 1]) = found[i];
  }
  pc_reference_release(&reference);
  pc_program_free(made.program);
  return status;
}
