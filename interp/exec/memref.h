// Buffers with a layout.
#ifndef PADCHECK_INTERP_EXEC_MEMREF_H
#define PADCHECK_INTERP_EXEC_MEMREF_H

#include "interp/exec/exec.h"

// Undefined elements, laid out with the type's static strides; dynamic ones are taken as tight.
pc_status pc_memref_allocate(const pc_type *type, const int64_t *shape, pc_tensor *memref,
                             pc_diag *diag);

// The offset in its descriptor.
int64_t pc_memref_offset(const pc_cell *memref);
// Undefined behaviour if the memref lacks a stride or the offset that the type promises.
pc_status pc_check_layout(const pc_exec *exec, const pc_type *type, const pc_cell *memref);
// Undefined behaviour unless the element at `offset` from the memref's first has the op's
// `alignment`. Every buffer is taken to start at an address that has any alignment.
pc_status pc_check_alignment(const pc_exec *exec, const pc_op *op, const pc_tensor *memref,
                             uint64_t offset);
// Makes `result` a view with this layout, `offset` elements from the base of `memref`.
pc_status pc_view_buffer(const pc_exec *exec, const pc_value *memref, int64_t offset,
                         const pc_view *layout, const pc_value *result);

bool pc_has_memref_operand(const pc_op *op);

#endif
