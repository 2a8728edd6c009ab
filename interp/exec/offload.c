#include "interp/exec/exec.h"
#include "interp/exec/traits.h"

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

static pc_status check_support(const pc_backend *backend, pc_descriptor *descriptor,
                               pc_diag *diag) {
  if (!(pc_entries_of(backend) >> descriptor->entry & 1))
    return PC_FAIL(diag, PC_UNSUPPORTED, "the backend has no %s kernel",
                   pc_entry_name(descriptor->entry));
  const pc_support *support = &backend->support;
  pc_dtype dtype = pc_descriptor_views(descriptor).views[1]->dtype;
  if (support->dtypes && !(support->dtypes & PC_BIT(dtype)))
    return PC_FAIL(diag, PC_UNSUPPORTED, "the backend does not take %s", pc_dtype_name(dtype));
  uint64_t lacking = support->lacks ? pc_traits_of(descriptor) & support->lacks : 0;
  if (lacking)
    return PC_FAIL(diag, PC_UNSUPPORTED, "the backend does not take %s",
                   pc_trait_description((pc_trait)__builtin_ctzll(lacking)));
  return PC_OK;
}

pc_status pc_offload(const pc_exec *exec, const pc_op *op, pc_descriptor *descriptor, bool *ran) {
  if (!pc_takes_plain_views(exec->backend))
    return PC_FAIL(exec->diag, PC_INVALID,
                   "a backend that over-reads or wants device memory needs copies of its operands: "
                   "run it through pc_backend_subject()");
  pc_status answer = check_support(exec->backend, descriptor, exec->diag);
  if (answer == PC_OK)
    answer = pc_call_backend(exec->backend, descriptor, exec->diag);
  *ran = answer != PC_UNSUPPORTED;
  if (!*ran)
    return pc_decline(exec, op, exec->diag->message);
  exec->report->backend_ops++;
  if (answer != PC_OK) {
    exec->diag->line = 0;
    pc_diag_prefix(exec->diag, "on %s", exec->backend->name);
  }
  return answer;
}

void pc_poison_for_backend(const pc_tensor *result) {
  memset(result->view.data, PC_POISON_BYTE,
         (size_t)pc_tensor_count(result) * pc_dtype_size(result->view.dtype));
}
