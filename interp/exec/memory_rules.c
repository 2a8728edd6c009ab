#include "interp/exec/memory_rules.h"

#include "interp/exec/speculation.h"

#include <stdlib.h>

struct pc_scoped_buffer {
  pc_scoped_buffer *outer;
  pc_tensor buffer;
  bool is_frozen; // Or else it is on the stack.
};

pc_status pc_guard_buffer(pc_exec *exec, const pc_tensor *buffer, pc_buffer_state **state) {
  exec->inspects_ops = exec->state->checks_accesses = true;
  for (pc_parallel_loop *loop = exec->state->parallel; loop; loop = loop->outer)
    loop->checked_accesses = true;
  return pc_buffer_state_for(buffer, state, exec->diag);
}

void pc_fail_access(const pc_exec *exec, const pc_op *op, pc_status status) {
  exec->state->status = status;
  pc_diag_blame(&exec->state->diag, exec->function->program, op);
}

static bool touches_anything(const pc_access *access) {
  PC_FOR_EACH_POSITION (position, &access->elements->view)
    if (!access->mask || pc_view_load(access->mask, position))
      return true;
  return false;
}

static pc_status check_write(pc_buffer_state *state, pc_diag *diag) {
  if (state->read_only)
    return PC_FAIL(diag, PC_UNDEFINED, "undefined behaviour: this writes to %s", state->read_only);
  if (state->is_global)
    return PC_FAIL(diag, PC_UNSUPPORTED,
                   "a write to a global is not supported, since it outlasts the call");
  // Whether the tensor shares this memory is for bufferization to decide.
  if (state->tensor.storage) {
    PC_TRY(pc_tensor_fill(&state->tensor, (pc_scalar){.is_undefined = true}, diag));
    pc_tensor_release(&state->tensor);
  }
  return PC_OK;
}

void pc_report_access(const pc_exec *exec, const pc_access *access) {
  PC_NOTIFY(exec, access, access);
  pc_run_context *run = exec->state;
  if (!run->checks_accesses || run->status != PC_OK || access->operand->type->kind != PC_MEMREF)
    return;
  pc_buffer_state *state = pc_buffer_state_of(access->elements);
  pc_status status = state && access->is_write && touches_anything(access)
                         ? check_write(state, &run->diag)
                         : PC_OK;
  if (status != PC_OK)
    pc_fail_access(exec, access->op, status);
  else if (run->parallel)
    pc_check_for_race(exec, access);
}

pc_status pc_check_accesses(const pc_exec *exec, const pc_op *op) {
  if (exec->state->contested_count)
    pc_settle_contested_writes(exec, op);
  if (exec->state->status != PC_OK)
    *exec->diag = exec->state->diag;
  return exec->state->status;
}

static pc_status add_to_scope(const pc_exec *exec, const pc_tensor *buffer, bool is_frozen) {
  pc_scoped_buffer *scoped = malloc(sizeof *scoped);
  if (!scoped)
    return PC_OUT_OF_MEMORY(exec->diag);
  *scoped = (pc_scoped_buffer){exec->state->scoped, pc_tensor_share(buffer), is_frozen};
  exec->state->scoped = scoped;
  return PC_OK;
}

pc_status pc_put_on_stack(const pc_exec *exec, const pc_tensor *buffer) {
  pc_buffer_state *state;
  PC_TRY(pc_buffer_state_for(buffer, &state, exec->diag));
  state->is_on_stack = true;
  return add_to_scope(exec, buffer, false);
}

pc_status pc_freeze_in_scope(pc_exec *exec, const pc_tensor *buffer, const char *reason) {
  pc_buffer_state *state;
  PC_TRY(pc_guard_buffer(exec, buffer, &state));
  if (state->read_only)
    return PC_OK;
  state->read_only = reason;
  return add_to_scope(exec, buffer, true);
}

static void drop_innermost(pc_run_context *state) {
  pc_scoped_buffer *scoped = state->scoped;
  state->scoped = scoped->outer;
  pc_tensor_drop(&scoped->buffer);
  free(scoped);
}

// The ops that have MLIR's AutomaticAllocationScope trait are the function and its loops.
void pc_leave_block(pc_exec *exec, const pc_block *block, const pc_scoped_buffer *outer) {
  if (block->parent && !pc_op_is(block->parent->kind, PC_LOOP))
    return;
  while (exec->state->scoped != outer) {
    const pc_tensor *buffer = &exec->state->scoped->buffer;
    if (exec->state->scoped->is_frozen) {
      pc_buffer_state_of(buffer)->read_only = NULL;
    } else if (pc_tensor_is_shared(buffer)) {
      pc_tensor_retire(buffer);
      exec->inspects_ops = true;
    }
    drop_innermost(exec->state);
  }
}

void pc_release_run_context(pc_run_context *state) {
  if (state->host)
    state->close_host(state->host);
  state->host = NULL;
  while (state->scoped)
    drop_innermost(state);
  pc_release_contested_writes(state);
  pc_release_faults(state);
}
