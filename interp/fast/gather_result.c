// A gather's result as a value: where it lies, and which of its elements are undefined.
#include "interp/fast/gather.h"

bool pc_gather_in_callers_memory(const pc_exec *exec, const pc_value *value,
                                 const pc_gather *gather, const pc_tensor *source,
                                 pc_scalar padding) {
  pc_view memory;
  if (exec->backend || padding.is_undefined || pc_tensor_may_be_undefined(source) ||
      !pc_callers_memory(exec, value, gather->shape, &memory))
    return false;
  if (!exec->options->candidates)
    pc_gather_write(gather, &memory, &source->view, padding.bits);
  else if (!pc_gather_matches(gather, &memory, &source->view, padding.bits))
    return false;
  *pc_vacate(exec, value) = (pc_tensor){.view = memory};
  return true;
}

pc_status pc_gather_undefined(const pc_gather *gather, const pc_tensor *target,
                              const pc_tensor *source, bool padding_is_undefined, pc_diag *diag) {
  if (!padding_is_undefined && !pc_tensor_may_be_undefined(source))
    return PC_OK;
  PC_TRY(pc_tensor_track_undefined(target, diag));
  pc_view target_flags = pc_tensor_undefined_view(target),
          source_flags = pc_tensor_undefined_view(source);
  pc_gather_write(gather, &target_flags, &source_flags, padding_is_undefined);
  return PC_OK;
}
