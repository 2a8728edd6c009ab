#include "interp/ops/offload.h"

pc_status pc_decline(const pc_exec *exec, const pc_op *op, const char *reason) {
  pc_run_report *report = exec->report;
  if (exec->backend && report->declined_ops++ == 0)
    snprintf(report->declined_reason, sizeof report->declined_reason, "%s: %.200s",
             pc_op_name(op->kind), reason);
  return PC_OK;
}

pc_status pc_count_offload(const pc_exec *exec, const pc_op *op, pc_status answer, bool *ran) {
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

void pc_poison_for_backend(const pc_exec *exec, const pc_tensor *result) {
  if (exec->backend)
    memset(result->view.data, PC_POISON_BYTE,
           (size_t)pc_tensor_count(result) * pc_dtype_size(result->view.dtype));
}
