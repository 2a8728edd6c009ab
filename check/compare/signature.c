#include "check/compare/signature.h"

#include "interp/exec/run.h"
#include "interp/ir/ir.h"

// Which of `function`'s arguments is argument `index` of `other`; or -1.
static int counterpart(const pc_function *function, const pc_function *other, int index) {
  const pc_values *arguments = &function->body->arguments;
  int binding = other->body->arguments.items[index]->binding;
  for (int i = 0; i < arguments->count; i++)
    if (arguments->items[i]->binding == binding && (binding || i == index))
      return i;
  return -1;
}

static bool is_memref(const pc_function *function, int index) {
  return function->body->arguments.items[index]->type->kind == PC_MEMREF;
}

static pc_status map_inputs(const pc_function *original, const pc_function *subject,
                            const pc_tensors *inputs, pc_tensors *mapped, pc_diag *diag) {
  if (subject->result_types.count != original->result_types.count)
    return PC_FAIL(diag, PC_INVALID, "the functions have %d and %d results",
                   original->result_types.count, subject->result_types.count);
  for (int i = 0; i < inputs->count; i++)
    if (!original->body->arguments.items[i]->binding && counterpart(subject, original, i) < 0)
      return PC_FAIL(diag, PC_INVALID, "the second function lacks argument %d", i);
  PC_TRY(pc_tensors_grow(mapped, pc_function_input_count(subject), diag));
  for (int i = 0; i < mapped->count; i++) {
    int source = counterpart(original, subject, i);
    if (source < 0)
      return PC_FAIL(diag, PC_INVALID, "the first function lacks argument %d of the second", i);
    mapped->items[i] = pc_tensor_share(&inputs->items[source]);
  }
  return PC_OK;
}

static void map_outputs(const pc_function *original, const pc_function *subject,
                        const pc_tensors *inputs, const pc_tensors *produced, pc_tensor *outputs) {
  int count = 0;
  for (; count < original->result_types.count; count++)
    outputs[count] = pc_tensor_share(&produced->items[count]);
  for (int i = 0; i < inputs->count; i++) {
    if (!is_memref(original, i))
      continue;
    int argument = counterpart(subject, original, i), output = original->result_types.count;
    for (int earlier = 0; earlier < argument; earlier++)
      output += is_memref(subject, earlier);
    bool can_change = argument >= 0 && is_memref(subject, argument);
    outputs[count++] = pc_tensor_share(can_change ? &produced->items[output] : &inputs->items[i]);
  }
}

pc_status pc_run_in_place_of(const pc_function *subject, const pc_backend *backend,
                             const pc_request *request, pc_response *response, pc_diag *diag) {
  const pc_function *original = request->function;
  // The interpreter refuses nothing: what it does not support is a gap in the verdict.
  response->outcome = PC_UNREADABLE;
  if (!subject || subject == original)
    return pc_run(original, backend, request->inputs, request->input_count, response->outputs,
                  &response->report, diag);
  pc_tensors inputs = {request->input_count, (pc_tensor *)request->inputs};
  pc_tensors mapped = {0}, produced = {0};
  pc_status status = map_inputs(original, subject, &inputs, &mapped, diag);
  if (status == PC_OK)
    status = pc_run_into(subject, backend, &mapped, &produced, &response->report, diag);
  if (status == PC_OK)
    map_outputs(original, subject, &inputs, &produced, response->outputs);
  pc_tensors_release(&mapped);
  pc_tensors_release(&produced);
  return status;
}
