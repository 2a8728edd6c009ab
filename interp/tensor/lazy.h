// A tensor whose elements are made when they are wanted, so that it can be written to a file
// without ever being in memory whole.
#ifndef PADCHECK_INTERP_TENSOR_LAZY_H
#define PADCHECK_INTERP_TENSOR_LAZY_H

#include "interp/tensor/tensor.h"

#include <stdio.h>

// The start of a block from malloc(), whose rest is the maker's.
typedef struct pc_lazy_tensor {
  pc_view like; // Without data. It is not empty, and all its elements are defined.
  pc_tensor source;
  // Fills the dense `part`, a box of the tensor from position `start`.
  void (*make)(const struct pc_lazy_tensor *lazy, const int64_t *start, const pc_view *part);
} pc_lazy_tensor;

// Writes the elements, row-major. False, with errno set, if it cannot.
bool pc_lazy_tensor_write(const pc_lazy_tensor *lazy, FILE *stream);
void pc_lazy_tensor_free(pc_lazy_tensor *lazy);

#endif
