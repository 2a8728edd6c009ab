#include "fuzz/runner/solve.h"

#include "check/explain/node.h"
#include "check/problem/space.h"
#include "interp/exec/descriptor.h"

pc_status pc_require_space(const pc_backend *backend, pc_diag *diag) {
  if (!backend->solve || backend->space)
    return PC_OK;
  return PC_FAIL(diag, PC_INVALID,
                 "%s has `solve`, so it needs a `space` that says which problems it takes, such as "
                 "\"conv2d dtype=f16\"",
                 backend->name ? backend->name : "the backend");
}

// Poison is nearly 0 as a float, so it would hide a kernel that adds to its output. A modest number
// lets a report name that mistake, and only a NaN shows a product with 0. A kernel may get just one
// run, so they take turns from size to size, and the smallest problem starts with the number.
static uint64_t choose_old_byte(const pc_problem *problem, pc_dtype dtype, int run) {
  int64_t turn = run + problem->batch - 1;
  for (int axis = 0; axis < problem->spatial_dims; axis++)
    turn += problem->size[axis] - 1;
  if (problem->op == PC_MAX_POOL)
    return PC_HUGE_BYTE;
  return turn % 2 == 0 ? PC_MODEST_BYTE : pc_dtype_is_float(dtype) ? PC_NAN_BYTE : PC_POISON_BYTE;
}

void pc_dirty_output(const pc_problem *problem, const pc_view *output, int run) {
  uint64_t byte = choose_old_byte(problem, output->dtype, run);
  uint64_t bits = 0x0101010101010101 * byte;
  pc_view splat = pc_view_splat(output, &bits);
  pc_view_copy(output, &splat, NULL);
}

// The layout is part of the problem, so an input with other strides is copied into `held`.
static pc_status bind_input(const pc_problem_tensor *tensor, const pc_tensor *given,
                            pc_tensor *held, pc_view *view, pc_diag *diag) {
  pc_view wanted = pc_in_memory_order(tensor, view);
  if (given->view.dtype != wanted.dtype || !pc_view_same_shape(&given->view, &wanted))
    return PC_FAIL(diag, PC_INVALID, "the %s is a %s, not a %s", tensor->name,
                   pc_view_format_type(&given->view).text, pc_view_format_type(&wanted).text);
  if (!pc_view_is_dense(&given->view)) {
    PC_TRY(pc_tensor_clone(given, held, diag));
    given = held;
  }
  view->data = given->view.data;
  return PC_OK;
}

static pc_status describe(const pc_problem *problem, const pc_request *request, pc_tensor *held,
                          pc_tensor *output, pc_problem_desc *desc, pc_diag *diag) {
  pc_problem_tensors tensors = pc_operators[problem->op]->list_tensors(problem);
  *desc = pc_describe_problem(problem);
  if (request->input_count != desc->input_count)
    return PC_FAIL(diag, PC_INVALID, "the problem takes %d inputs, not %d", desc->input_count,
                   request->input_count);
  for (int i = 0; i < desc->input_count; i++)
    PC_TRY(bind_input(&tensors.items[i], &request->inputs[i], &held[i], &desc->inputs[i], diag));
  pc_view like = pc_in_memory_order(&tensors.items[desc->input_count], &desc->output);
  PC_TRY(pc_tensor_create_like(&like, output, diag));
  pc_dirty_output(problem, &output->view, 0);
  desc->output.data = output->view.data;
  return PC_OK;
}

pc_status pc_solve_problem(const pc_backend *backend, const pc_problem *problem,
                           const pc_request *request, pc_response *response, pc_diag *diag) {
  PC_TRY(pc_require_space(backend, diag));
  response->outcome = PC_REFUSED;
  PC_TRY(pc_require_in_space(backend->space, problem, diag));
  pc_tensor held[PC_MAX_PROBLEM_INPUTS] = {0};
  pc_problem_desc desc;
  pc_status status = describe(problem, request, held, response->outputs, &desc, diag);
  if (status == PC_OK) {
    status = backend->solve(backend->state, &desc, diag);
    response->report.backend_ops = status != PC_UNSUPPORTED;
  }
  if (status == PC_LIMIT)
    response->outcome = PC_UNREADABLE;
  for (int i = 0; i < PC_MAX_PROBLEM_INPUTS; i++)
    pc_tensor_release(&held[i]);
  return status;
}
