// The buffers of a function's memref arguments.
#ifndef PADCHECK_INTERP_EXEC_ARGUMENTS_H
#define PADCHECK_INTERP_EXEC_ARGUMENTS_H

#include "interp/exec/exec.h"

// Gives each memref argument whose input has a pc_layout that layout, as far as its type leaves it
// open. The arguments have been bound; those that share a buffer are copied into it in order.
pc_status pc_lay_out_arguments(const pc_exec *exec, const pc_tensor *inputs);

#endif
