// The first run finds the access that holds the element, and the second watches it.
#include "interp/host/host.h"

typedef struct pc_trace {
  const pc_op *export;
  int64_t index;
  int access;     // Among the run's; or -1.
  int64_t offset; // In that access's bytes.
  pc_writer *writer;
  pc_watch watch;
} pc_trace;

void pc_trace_export(const pc_exec *exec, const pc_op *op, const pc_tensor *bytes, size_t size) {
  const pc_host *host = exec->state->host;
  pc_trace *trace = host->trace;
  if (!trace || trace->export != op || trace->access >= 0)
    return;
  pc_tensor byte = *bytes;
  byte.view.data = (char *)bytes->view.data + trace->index * (int64_t)size;
  byte.view.shape[0] = 1;
  for (int i = host->access_count - 1; i >= 0; i--) {
    const pc_byte_access *access = &host->accesses[i];
    if (!access->is_write || !pc_bytes_overlap(&access->bytes, &byte))
      continue;
    trace->offset = pc_byte_offset(&byte) - pc_byte_offset(&access->bytes);
    if (access->op->kind != PC_OP_CMD_COPY) {
      trace->access = i;
      trace->writer->command = access->op;
      return;
    }
    // A copy notes its source just before its target.
    byte.storage = access[-1].bytes.storage;
    byte.view.data = (char *)access[-1].bytes.view.data + trace->offset;
  }
}

pc_watch *pc_trace_watch(const pc_exec *exec) {
  const pc_host *host = exec->state->host;
  pc_trace *trace = host ? host->trace : NULL;
  if (!trace || trace->access < 0 || trace->access >= host->access_count ||
      host->accesses[trace->access].event != host->cursor)
    return NULL;
  trace->writer->is_launched = true;
  trace->watch.byte = (char *)host->accesses[trace->access].bytes.view.data + trace->offset;
  return &trace->watch;
}

static pc_status run(const pc_function *entry, const pc_tensors *inputs, pc_trace *trace,
                     pc_diag *diag) {
  pc_stepper stepper;
  pc_host *host;
  pc_status status = pc_stepper_open(&stepper, entry, inputs, diag);
  if (status == PC_OK)
    status = pc_host_of(&stepper.exec, &host);
  if (status == PC_OK) {
    host->trace = trace;
    status = pc_run_block(&stepper.exec, entry->body);
  }
  pc_stepper_close(&stepper);
  return status;
}

pc_status pc_find_writer(const pc_function *entry, const pc_tensors *inputs, int output,
                         int64_t index, pc_writer *writer, pc_diag *diag) {
  *writer = (pc_writer){0};
  pc_trace trace = {pc_defined_by(entry->outputs.items[output], PC_OP_STREAM_EXPORT), index, -1,
                    .writer = writer};
  if (trace.export)
    PC_TRY(run(entry, inputs, &trace, diag));
  if (!writer->command || writer->command->kind != PC_OP_CMD_DISPATCH)
    return PC_OK;
  writer->dispatch = pc_op_attr(writer->command, "name")->text;
  PC_TRY(run(entry, inputs, &trace, diag));
  writer->store = trace.watch.store;
  memcpy(writer->workgroup, trace.watch.workgroup, sizeof writer->workgroup);
  memcpy(writer->thread, trace.watch.thread, sizeof writer->thread);
  return PC_OK;
}
