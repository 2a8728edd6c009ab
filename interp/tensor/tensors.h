// A list of tensors that it owns: a function's inputs or outputs.
#ifndef PADCHECK_INTERP_TENSOR_TENSORS_H
#define PADCHECK_INTERP_TENSOR_TENSORS_H

#include "interp/tensor/tensor.h"

typedef struct pc_tensors {
  int count;
  pc_tensor *items;
} pc_tensors;

// Appends zeroed tensors until there are `count`.
pc_status pc_tensors_grow(pc_tensors *tensors, int count, pc_diag *diag);
void pc_tensors_release(pc_tensors *tensors);

// Their elements, all told.
int64_t pc_tensors_count(const pc_tensors *tensors);

#endif
