// Making and changing IR. Everything here runs under the arena's guard. After a change, call
// pc_function_finish() before the function is printed or run.
#ifndef PADCHECK_INTERP_IR_EDIT_H
#define PADCHECK_INTERP_IR_EDIT_H

#include "interp/ir/ir.h"

// An empty program, to be freed by pc_program_free(). This alone needs no guard.
pc_status pc_program_create(pc_program **program, pc_diag *diag);
// With an empty body that has no arguments yet. `name` is not copied.
pc_function *pc_function_create(pc_program *program, const char *name);

void pc_values_append(pc_arena *arena, pc_values *values, pc_value *value);
// Replaces an attribute of that name; a null `attr` removes it. `name` is not copied.
void pc_attrs_set(pc_arena *arena, pc_attrs *attrs, const char *name, const pc_attr *attr);

// An op in no block yet.
pc_op *pc_op_create(pc_arena *arena, pc_op_kind kind, size_t location);
pc_value *pc_op_add_result(pc_arena *arena, pc_op *op, const pc_type *type);
pc_block *pc_op_add_region(pc_arena *arena, pc_op *op);
// Puts `block` after the last of a region, and returns it.
pc_block *pc_block_append(pc_block *last, pc_block *block);
pc_value *pc_block_add_argument(pc_arena *arena, pc_block *block, const pc_type *type);

// At the end if `before` is null.
void pc_block_insert(pc_block *block, pc_op *before, pc_op *op);
void pc_op_unlink(pc_op *op);
// In every op of the block, and inside them.
void pc_replace_uses(pc_block *block, const pc_value *old_value, pc_value *new_value);

// A deep copy of a function, in `program`; the copy needs finishing. It shares types and
// attributes with the original, whose program must outlive it.
pc_function *pc_function_clone(pc_program *program, const pc_function *function);

#endif
