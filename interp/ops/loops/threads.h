// The threads of an scf.forall on tensors, taking turns on one frame. A thread runs alone until it
// reaches an op that needs the others, and keeps what it will need after that op.
#ifndef PADCHECK_INTERP_OPS_LOOPS_THREADS_H
#define PADCHECK_INTERP_OPS_LOOPS_THREADS_H

#include "interp/exec/exec.h"

// The values that outlive a turn.
typedef struct pc_kept_values {
  int count;
  const pc_value **values;
  int *places; // By slot: the value's number among them, or -1.
} pc_kept_values;

typedef struct pc_threads {
  pc_exec *exec;
  const pc_kept_values *kept;
  int count;
  pc_cell *cells; // The kept values of each thread.
} pc_threads;

// Whatever their status, each of these two is followed by its release.
pc_status pc_find_kept_values(const pc_exec *exec, const pc_op *forall, pc_kept_values *kept);
void pc_kept_values_release(pc_kept_values *kept);
// Each of the parent's threads becomes `each` threads, which start with its values. A parent
// without cells is one thread that has no values yet.
pc_status pc_threads_fork(const pc_threads *parent, int each, pc_threads *threads);
void pc_threads_release(pc_threads *threads);

// Moves a thread's kept values into the frame, and back.
void pc_begin_turn(const pc_threads *threads, int thread);
void pc_end_turn(const pc_threads *threads, int thread);
// Between turns: the thread's own cell, or the frame's for a value from outside the forall.
pc_cell *pc_thread_cell(const pc_threads *threads, int thread, const pc_value *value);

#endif
