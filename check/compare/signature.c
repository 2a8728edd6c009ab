// Running a function whose signature a compiler has changed as if it were the original.
#include "check/compare/subject.h"
#include "interp/base/checked.h"
#include "interp/exec/run.h"
#include "interp/ir/structured.h"

int pc_counterpart(const pc_function *function, const pc_function *other, int index) {
  const pc_values *arguments = &function->body->arguments;
  int binding = other->body->arguments.items[index]->binding;
  for (int i = 0; i < arguments->count; i++)
    if (arguments->items[i]->binding == binding && (binding || i == index))
      return i;
  return -1;
}

static pc_status map_inputs(const pc_function *original, const pc_function *subject,
                            const pc_tensors *inputs, pc_tensors *mapped, pc_diag *diag) {
  if (subject->result_types.count != original->result_types.count)
    return PC_FAIL(diag, PC_INVALID, "the functions have %d and %d results",
                   original->result_types.count, subject->result_types.count);
  for (int i = 0; i < inputs->count; i++)
    if (!original->body->arguments.items[i]->binding && pc_counterpart(subject, original, i) < 0)
      return PC_FAIL(diag, PC_INVALID, "the second function lacks argument %d", i);
  PC_TRY(pc_tensors_grow(mapped, pc_function_input_count(subject), diag));
  for (int i = 0; i < mapped->count; i++) {
    int source = pc_counterpart(original, subject, i);
    if (source < 0)
      return PC_FAIL(diag, PC_INVALID, "the first function lacks argument %d of the second", i);
    mapped->items[i] = pc_tensor_share(&inputs->items[source]);
  }
  return PC_OK;
}

// Which output holds the final contents of that argument; or -1.
static int output_of(const pc_function *function, int argument) {
  for (int i = function->result_types.count; argument >= 0 && i < function->outputs.count; i++)
    if (function->outputs.items[i] == function->body->arguments.items[argument])
      return i;
  return -1;
}

static void map_outputs(const pc_function *original, const pc_function *subject,
                        const pc_tensors *inputs, const pc_tensors *produced, pc_tensor *outputs) {
  for (int i = 0; i < original->result_types.count; i++)
    outputs[i] = pc_tensor_share(&produced->items[i]);
  for (int i = 0; i < inputs->count; i++) {
    int wanted = output_of(original, i),
        given = output_of(subject, pc_counterpart(subject, original, i));
    if (wanted >= 0)
      outputs[wanted] = pc_tensor_share(given >= 0 ? &produced->items[given] : &inputs->items[i]);
  }
}

// Of the widest float results: of its ops with a reduction, or else of any that round.
static int widest_precision(const pc_function *function) {
  const pc_program *program = function->program;
  int widest[2] = {0};
  bool has_calls = false;
  for (int i = -1; i < 0 || (has_calls && i < program->function_count); i++) {
    const pc_block *body = i < 0 ? function->body : program->functions[i]->body;
    for (const pc_op *op = body ? body->first : NULL; op; op = pc_walk_on(op, body)) {
      const pc_structured *loops = op->structured;
      bool reduces = loops && memchr(loops->is_reduction, true, (size_t)loops->loop_count);
      has_calls |= op->callee != NULL;
      if (!reduces && !pc_op_is(op->kind, PC_ROUNDS))
        continue;
      pc_dtype dtype =
          (reduces && !op->results.count ? loops->operands[loops->input_count] : pc_result(op))
              ->type->dtype;
      if (pc_dtype_is_float(dtype))
        widest[reduces] = (int)pc_max(widest[reduces], pc_dtype_precision(dtype));
    }
  }
  return widest[1] ? widest[1] : widest[0];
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
    status = pc_tensors_grow(&produced, pc_function_output_count(subject), diag);
  if (status == PC_OK)
    status = pc_run_with(subject, backend, mapped.items, mapped.count,
                         &(pc_run_options){.expected_precision = widest_precision(original)},
                         produced.items, &response->report, diag);
  if (status == PC_OK)
    map_outputs(original, subject, &inputs, &produced, response->outputs);
  pc_tensors_release(&mapped);
  pc_tensors_release(&produced);
  return status;
}
