// Which outputs of a function some of its ops can reach, and how. It looks at the text alone.
#ifndef PADCHECK_FUZZ_REACH_H
#define PADCHECK_FUZZ_REACH_H

#include "interp/ir/ir.h"

// How the elements of a value follow the results of those ops. Each level includes the ones before.
typedef enum pc_reach {
  PC_UNREACHED,
  PC_RISING,  // None falls when a result rises.
  PC_ONE_WAY, // Each either rises with all the results, or falls with all.
  PC_TANGLED,
} pc_reach;

// Fills one entry for each output of `function`.
pc_status pc_find_reach(const pc_function *function, const pc_op *const *sources, int source_count,
                        pc_reach *outputs, pc_diag *diag);

#endif
