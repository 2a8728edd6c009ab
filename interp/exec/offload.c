#include "interp/exec/offload.h"

pc_status pc_decline(const pc_exec *exec, const pc_op *op, const char *reason) {
  pc_run_report *report = exec->report;
  // A pad often only stands before the op that matters.
  const char *pad = pc_op_name(PC_OP_PAD);
  if (exec->backend &&
      (report->declined_ops++ == 0 ||
       (op->kind != PC_OP_PAD && strncmp(report->declined_reason, pad, strlen(pad)) == 0)))
    snprintf(report->declined_reason, sizeof report->declined_reason, "%s: %.200s",
             pc_op_name(op->kind), reason);
  return PC_OK;
}

static pc_status count_answer(const pc_exec *exec, const pc_op *op, pc_status answer, bool *ran) {
  if (answer == PC_UNSUPPORTED)
    return pc_decline(exec, op, exec->diag->message);
  *ran = true;
  exec->report->backend_ops++;
  if (answer != PC_OK) {
    exec->diag->line = 0;
    pc_diag_prefix(exec->diag, "on %s", exec->backend->name);
  }
  return answer;
}

static pc_status check_support(const pc_support *support, pc_dtype dtype, uint64_t traits,
                               pc_diag *diag) {
  if (support->dtypes && !(support->dtypes & PC_BIT(dtype)))
    return PC_FAIL(diag, PC_UNSUPPORTED, "the backend does not take %s", pc_dtype_name(dtype));
  if (traits & support->lacks)
    return PC_FAIL(diag, PC_UNSUPPORTED, "the backend does not take %s",
                   pc_trait_description((pc_trait)__builtin_ctzll(traits & support->lacks)));
  return PC_OK;
}

#define ENTRY(name, letter, descriptor, input, target)                                             \
  pc_status pc_offer_##name(const pc_exec *exec, const pc_op *op, const descriptor *desc,          \
                            bool *ran) {                                                           \
    const pc_backend *backend = exec->backend;                                                     \
    if (!backend->name)                                                                            \
      return pc_decline(exec, op, "the backend has no " #name " kernel");                          \
    pc_status answer =                                                                             \
        check_support(&backend->support, desc->input.dtype,                                        \
                      backend->support.lacks ? pc_traits_of_##name(desc) : 0, exec->diag);         \
    if (answer == PC_OK)                                                                           \
      answer = backend->name(backend->state, desc, exec->diag);                                    \
    return count_answer(exec, op, answer, ran);                                                    \
  }
PC_ENTRIES(ENTRY)

void pc_poison_for_backend(const pc_exec *exec, const pc_tensor *result) {
  if (exec->backend)
    memset(result->view.data, PC_POISON_BYTE,
           (size_t)pc_tensor_count(result) * pc_dtype_size(result->view.dtype));
}
