// Buffers with a layout.
#ifndef PADCHECK_INTERP_EXEC_MEMREF_H
#define PADCHECK_INTERP_EXEC_MEMREF_H

#include "interp/exec/exec.h"

// Undefined elements, laid out with the type's static strides; dynamic ones are taken as tight.
pc_status pc_memref_allocate(const pc_type *type, const int64_t *shape, pc_tensor *memref,
                             pc_diag *diag);

// Undefined behaviour if the view lacks a stride that the type promises.
pc_status pc_check_strides(const pc_exec *exec, const pc_type *type, const pc_view *view);
// Makes `result` a view with this layout, `offset` elements into the buffer under `memref`.
pc_status pc_view_buffer(const pc_exec *exec, const pc_tensor *memref, int64_t offset,
                         const pc_view *layout, const pc_value *result);

#endif
