// Tensors whose elements lie in the memory of the library's caller.
#ifndef PADCHECK_INTERP_TENSOR_LENDING_H
#define PADCHECK_INTERP_TENSOR_LENDING_H

#include "interp/tensor/tensor.h"

// A new tensor on a dense view, which has to outlive it. Unlike one that borrows, it has storage,
// so it can be updated in place and have undefined elements.
pc_status pc_tensor_create_on(const pc_view *memory, bool is_undefined, pc_tensor *tensor,
                              pc_diag *diag);
bool pc_tensor_is_lent(const pc_tensor *tensor);

#endif
