#include "check/diff/sweep_gaps.h"

#include "interp/exec/exec.h"

#include <inttypes.h>

// Only these can leave a view without leaving its buffer.
static bool may_write_gaps(const pc_program *program) {
  for (int i = 0; i < program->function_count; i++) {
    if (program->functions[i]->refusal)
      continue;
    PC_WALK (op, program->functions[i]->body)
      if (op->kind == PC_OP_REINTERPRET_CAST || op->kind == PC_OP_SCATTER)
        return true;
  }
  return false;
}

static int64_t count_unwritten(const pc_tensor *memref) {
  pc_tensor buffer = pc_tensor_buffer(memref, &(int64_t){0});
  return pc_tensor_count_undefined(&buffer, NULL) - pc_tensor_count_undefined(memref, NULL);
}

// Gaps start undefined, so those that are defined after a run were written.
static pc_status count_written(const pc_function *function, const pc_tensors *inputs, int argument,
                               int64_t *count, pc_diag *diag) {
  const pc_value *value = function->body->arguments.items[argument];
  *count = 0;
  if (value->type->kind != PC_MEMREF)
    return PC_OK;
  pc_stepper stepper;
  PC_SCOPED pc_tensor memref = {0};
  pc_status status = pc_stepper_open(&stepper, function, inputs, diag);
  if (status == PC_OK) {
    memref = pc_tensor_share(&pc_cell_of(&stepper.exec, value)->tensor);
    *count = count_unwritten(&memref);
    status = *count > 0 ? pc_run_block(&stepper.exec, function->body) : PC_OK;
  }
  if (status == PC_OK)
    *count -= count_unwritten(&memref);
  pc_stepper_close(&stepper);
  return status;
}

pc_status pc_judge_gaps(const pc_reference *reference, const pc_function *other,
                        pc_verdict *verdict, pc_diag *diag) {
  const pc_tensors *inputs = reference->inputs;
  if (other->needs_launch || reference->function->needs_launch ||
      pc_function_input_count(other) != inputs->count)
    return PC_OK;
  for (int i = 0; i < inputs->count; i++) {
    if (!pc_tensor_layout(&inputs->items[i]) || !may_write_gaps(other->program))
      continue;
    int64_t written, allowed = 0;
    PC_TRY(count_written(other, inputs, i, &written, diag));
    if (written > 0)
      PC_TRY(count_written(reference->function, inputs, i, &allowed, diag));
    if (written > allowed) {
      verdict->failure = PC_NEW_UNDEFINED_BEHAVIOUR;
      return PC_FAIL(&verdict->detail, PC_OK,
                     "it writes %" PRId64
                     " elements of the buffer of argument %d that lie outside the argument",
                     written - allowed, i);
    }
  }
  return PC_OK;
}
