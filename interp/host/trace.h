// Finding the command, and the thread, that wrote one element of a compiled program's output.
#ifndef PADCHECK_INTERP_HOST_TRACE_H
#define PADCHECK_INTERP_HOST_TRACE_H

#include "interp/ir/ir.h"
#include "interp/tensor/tensors.h"

typedef struct pc_writer {
  const pc_op *command; // The last fill or dispatch that may have written it; null if unknown.
  const char *dispatch; // Its function, if it is a dispatch.
  bool is_launched;     // It ran on threads, so the rest is known.
  const pc_op *store;   // Null if no thread wrote the element.
  int64_t workgroup[3], thread[3];
} pc_writer;

// Runs `entry` twice. `index` counts the output's elements row-major. Copies are seen through.
pc_status pc_find_writer(const pc_function *entry, const pc_tensors *inputs, int output,
                         int64_t index, pc_writer *writer, pc_diag *diag);

#endif
