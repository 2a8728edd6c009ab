// Buffers with a layout.
#ifndef PADCHECK_OPS_MEMREF_H
#define PADCHECK_OPS_MEMREF_H

#include "interp/ops/exec.h"

// Undefined elements, laid out with the type's static strides; dynamic ones are taken as tight.
pc_status pc_memref_allocate(const pc_type *type, const int64_t *shape, pc_tensor *memref,
                             pc_diag *diag);

#endif
