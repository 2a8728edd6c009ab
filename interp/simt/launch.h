// Running a function once for each thread of a grid. docs/threads.md gives the rules.
#ifndef PADCHECK_INTERP_SIMT_LAUNCH_H
#define PADCHECK_INTERP_SIMT_LAUNCH_H

#include "interp/exec/exec.h"

// Asks which thread stored to one byte of an argument last.
typedef struct pc_watch {
  const void *byte;
  // The answer. These are left alone if no thread did, so one watch can follow many launches.
  const pc_function *function;
  const pc_op *store;
  int64_t workgroup[3], thread[3];
} pc_watch;

// `arguments` has a cell for each of the function's. Memrefs are changed in place, and may share
// storage. A binding is any dense tensor, taken as bytes; its elements are no wider than those
// that the function sees in it. `caller` gives the options, report, steps and diagnostic. `watch`
// may be null.
//
// Zeros in `grid` are filled from `function->grid`. Without counts, the function's
// workgroup_count_hint or its foralls give them, and a function that never asks for a thread runs
// on one. A race, a stray access or a barrier that some threads miss is PC_UNDEFINED.
pc_status pc_launch(const pc_exec *caller, const pc_function *function, const pc_launch_grid *grid,
                    const pc_cell *arguments, pc_watch *watch);

#endif
