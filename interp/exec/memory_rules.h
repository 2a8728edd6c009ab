// Rules on buffers that no single op can check: what may be written, how long a buffer lives, and
// what the iterations of a parallel loop may share.
#ifndef PADCHECK_INTERP_EXEC_MEMORY_RULES_H
#define PADCHECK_INTERP_EXEC_MEMORY_RULES_H

#include "interp/exec/exec.h"

// Gives the buffer's state, for a caller that will restrict writes to it.
pc_status pc_guard_buffer(pc_exec *exec, const pc_tensor *buffer, pc_buffer_state **state);
// After an op: the verdict on the accesses that it reported.
pc_status pc_check_accesses(const pc_exec *exec, const pc_op *op);
// Keeps the failure of an access by `op`, whose message is in `exec->state->diag`.
void pc_fail_access(const pc_exec *exec, const pc_op *op, pc_status status);

// ---- Buffers that change when a block ends

typedef struct pc_scoped_buffer pc_scoped_buffer;

// A memref.alloca's buffer, which is freed at the end of the innermost allocation scope.
pc_status pc_put_on_stack(const pc_exec *exec, const pc_tensor *buffer);
// Makes a buffer read-only until then.
pc_status pc_freeze_in_scope(pc_exec *exec, const pc_tensor *buffer, const char *reason);
// If `block` is an allocation scope, ends it. `outer` is what `exec->state->scoped` was at its
// start.
void pc_leave_block(pc_exec *exec, const pc_block *block, const pc_scoped_buffer *outer);

// ---- Races (races.c)

typedef struct pc_parallel_loop {
  pc_run_context *state; // Null if the loop is not checked.
  struct pc_parallel_loop *outer;
  const pc_op *op;
  int64_t first, current; // Iterations, as the run counts them.
  bool checked_accesses;  // Before this loop.
} pc_parallel_loop;

// Starts checking the loop's iterations against each other, if they can write to a memref.
void pc_open_parallel_loop(pc_exec *exec, const pc_op *op, pc_parallel_loop *loop);
void pc_next_parallel_iteration(pc_parallel_loop *loop);
// Does nothing to a loop that is zeroed.
void pc_close_parallel_loop(const pc_parallel_loop *loop);
void pc_check_for_race(const pc_exec *exec, const pc_access *access);
// Judges the writes of `op` to elements that other iterations have used.
void pc_settle_contested_writes(const pc_exec *exec, const pc_op *op);
void pc_release_contested_writes(pc_run_context *state);

void pc_release_run_context(pc_run_context *state);

#endif
