// The order of commands: timepoints, execution regions, and races between commands.
#include "interp/host/host.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct addition {
  pc_host *host;
  const pc_event *event;
  const pc_byte_access *access;
} addition;

static void append(void *context) {
  const addition *added = context;
  pc_host *host = added->host;
  if (host->event_count == 0)
    PC_APPEND(&host->arena, host->events, host->event_count, (pc_event){0});
  if (added->event)
    PC_APPEND(&host->arena, host->events, host->event_count, *added->event);
  if (added->access)
    PC_APPEND(&host->arena, host->accesses, host->access_count, *added->access);
}

static pc_status add_event(const pc_exec *exec, pc_host *host, int first, int second, int *event) {
  PC_TRY(pc_arena_guard(&host->arena, append, &(addition){host, &(pc_event){{first, second}}, NULL},
                        exec->diag));
  *event = host->event_count - 1;
  return PC_OK;
}

static pc_status add_access(const pc_exec *exec, pc_host *host, const pc_byte_access *access) {
  PC_TRY(pc_arena_guard(&host->arena, append, &(addition){host, NULL, access}, exec->diag));
  pc_tensor_share(&access->bytes);
  return PC_OK;
}

// Moves `*event` on to after the timepoints.
static pc_status join(const pc_exec *exec, pc_host *host, const pc_values *timepoints, int *event) {
  for (int i = 0; i < timepoints->count; i++) {
    pc_scalar timepoint = pc_cell_of(exec, timepoints->items[i])->scalar;
    if (timepoint.is_undefined || timepoint.bits >= (uint64_t)pc_max(host->event_count, 1))
      return PC_UNDEFINED_BEHAVIOUR(exec, "no op has made this timepoint");
    PC_TRY(add_event(exec, host, *event, (int)timepoint.bits, event));
  }
  return PC_OK;
}

pc_status pc_submit(const pc_exec *exec, const pc_values *awaited) {
  pc_host *host;
  PC_TRY(pc_host_of(exec, &host));
  host->cursor = host->awaited;
  return join(exec, host, awaited, &host->cursor);
}

pc_status pc_begin_command(const pc_exec *exec) {
  pc_host *host;
  PC_TRY(pc_host_of(exec, &host));
  return add_event(exec, host, host->cursor, 0, &host->cursor);
}

pc_status pc_begin_host_access(const pc_exec *exec) {
  pc_host *host;
  PC_TRY(pc_host_of(exec, &host));
  PC_TRY(add_event(exec, host, host->awaited, 0, &host->awaited));
  host->cursor = host->awaited;
  return PC_OK;
}

pc_status pc_give_timepoint(const pc_exec *exec, const pc_op *op) {
  pc_host *host;
  PC_TRY(pc_host_of(exec, &host));
  pc_set_index(exec, op->results.items[op->results.count - 1], host->cursor);
  return PC_OK;
}

static pc_status report_race(const pc_exec *exec, const pc_byte_access *access,
                             const pc_byte_access *earlier) {
  int64_t byte = pc_max(pc_byte_offset(&access->bytes), pc_byte_offset(&earlier->bytes));
  pc_diag place = {0};
  if (earlier->op->location != PC_NO_LOCATION)
    pc_diag_locate(&place, &exec->function->program->source, earlier->op->location);
  if (earlier->event == PC_CALLER)
    return PC_UNDEFINED_BEHAVIOUR(
        exec, "this writes byte %" PRId64 " of a buffer that line %d has exported", byte,
        place.line);
  return PC_UNDEFINED_BEHAVIOUR(exec,
                                "a race: this %s byte %" PRId64 " of a resource, which the %s on "
                                "line %d %s, and nothing orders the two",
                                access->is_write ? "writes" : "reads", byte,
                                pc_op_name(earlier->op->kind), place.line,
                                earlier->is_write ? "writes" : "reads");
}

// The first access that conflicts with this one and is not known to come before it, or null.
static const pc_byte_access *find_race(const pc_host *host, const pc_byte_access *access,
                                       bool *is_before) {
  is_before[access->event] = true;
  for (int event = access->event; event > 0; event--)
    if (is_before[event])
      is_before[host->events[event].parents[0]] = is_before[host->events[event].parents[1]] = true;
  for (int i = 0; i < host->access_count; i++) {
    const pc_byte_access *earlier = &host->accesses[i];
    if ((access->is_write || earlier->is_write) &&
        (earlier->event == PC_CALLER || !is_before[earlier->event]) &&
        pc_bytes_overlap(&access->bytes, &earlier->bytes))
      return earlier;
  }
  return NULL;
}

pc_status pc_note_access(const pc_exec *exec, const pc_op *op, const pc_tensor *bytes,
                         bool is_write) {
  pc_host *host;
  PC_TRY(pc_host_of(exec, &host));
  PC_TRY(pc_spend(exec->steps, (host->event_count + host->access_count) / PC_ELEMENTS_A_STEP,
                  exec->diag));
  bool *is_before = calloc((size_t)host->event_count + 1, sizeof *is_before);
  if (!is_before)
    return PC_OUT_OF_MEMORY(exec->diag);
  pc_byte_access access = {*bytes, is_write, host->cursor, op};
  const pc_byte_access *earlier = find_race(host, &access, is_before);
  free(is_before);
  return earlier ? report_race(exec, &access, earlier) : add_access(exec, host, &access);
}

pc_status pc_lend_to_caller(const pc_exec *exec, const pc_op *op, const pc_tensor *bytes) {
  pc_host *host;
  PC_TRY(pc_host_of(exec, &host));
  return add_access(exec, host, &(pc_byte_access){*bytes, false, PC_CALLER, op});
}

pc_status pc_eval_join(pc_exec *exec, const pc_op *op) {
  pc_host *host;
  int event = 0;
  PC_TRY(pc_host_of(exec, &host));
  PC_TRY(join(exec, host, &op->operands[0], &event));
  pc_set_index(exec, pc_result(op), event);
  return PC_OK;
}

pc_status pc_eval_await(pc_exec *exec, const pc_op *op) {
  pc_host *host;
  PC_TRY(pc_host_of(exec, &host));
  for (int i = 0; i < op->results.count; i++)
    pc_take(exec, op, op->operands[1].items[i], pc_cell_of(exec, op->results.items[i]));
  return join(exec, host, &op->operands[0], &host->awaited);
}

// The ops of stream.async make new values, so only those of stream.cmd can race.
pc_status pc_eval_execute(pc_exec *exec, const pc_op *op) {
  const pc_block *body = op->regions[0];
  bool has_timepoint = op->kind != PC_OP_ASYNC_CONCURRENT;
  if (has_timepoint)
    PC_TRY(pc_submit(exec, &op->operands[0]));
  for (int i = 0; i < body->arguments.count; i++)
    pc_take(exec, op, op->operands[1].items[i], pc_cell_of(exec, body->arguments.items[i]));
  PC_TRY(pc_run_block(exec, body));
  pc_yield(exec, body, &(pc_values){op->host->results.count, op->results.items});
  return has_timepoint ? pc_give_timepoint(exec, op) : PC_OK;
}

pc_status pc_eval_serial(pc_exec *exec, const pc_op *op) {
  return pc_run_block(exec, op->regions[0]);
}

pc_status pc_eval_concurrent(pc_exec *exec, const pc_op *op) {
  pc_host *host;
  PC_TRY(pc_host_of(exec, &host));
  int start = host->cursor, end = start;
  for (const pc_op *command = op->regions[0]->first; command->next; command = command->next) {
    host->cursor = start;
    PC_TRY(pc_run_op(exec, command));
    PC_TRY(add_event(exec, host, end, host->cursor, &end));
  }
  host->cursor = end;
  return PC_OK;
}
