// Building common ops. Everything here runs under the arena's guard.
#ifndef PADCHECK_INTERP_IR_BUILD_H
#define PADCHECK_INTERP_IR_BUILD_H

#include "interp/ir/edit.h"

// New ops go into `block`, before `before` or else at its end.
typedef struct pc_builder {
  pc_arena *arena;
  pc_block *block;
  pc_op *before;
  size_t location;
} pc_builder;

pc_builder pc_builder_before(pc_arena *arena, pc_op *op);
pc_builder pc_builder_at_end(pc_arena *arena, pc_block *block);

// An index that is an SSA value or, where that is null, a constant.
typedef struct pc_index {
  pc_value *value;
  int64_t constant;
} pc_index;

#define PC_MAX_INDICES (2 * PC_MAX_RANK)

// A list such as [0, %i, 4]: an attribute with PC_DYNAMIC gaps, and an operand group to fill them.
typedef struct pc_indices {
  int count;
  pc_index items[PC_MAX_INDICES];
} pc_indices;

static inline pc_index pc_static_index(int64_t constant) { return (pc_index){NULL, constant}; }
static inline pc_index pc_dynamic_index(pc_value *value) { return (pc_index){value, PC_DYNAMIC}; }

// Of a verified op. A nested list comes end to end.
pc_indices pc_op_indices(const pc_op *op, int group, const char *name);
void pc_op_set_indices(pc_arena *arena, pc_op *op, int group, const char *name,
                       const pc_indices *indices);
// The same as a list of `list_count` lists, whose lengths are `lengths`.
void pc_op_set_nested_indices(pc_arena *arena, pc_op *op, int group, const char *name,
                              const pc_indices *indices, const int *lengths, int list_count);

// An op with nothing in it yet, inserted.
pc_op *pc_build(pc_builder *builder, pc_op_kind kind);
// An op with one operand in each of its first `count` groups, and one result.
pc_value *pc_build_value(pc_builder *builder, pc_op_kind kind, const pc_type *result, int count,
                         pc_value *const *operands);
pc_value *pc_build_unary(pc_builder *builder, pc_op_kind kind, const pc_type *result,
                         pc_value *operand);
// The result has the operands' type.
pc_value *pc_build_binary(pc_builder *builder, pc_op_kind kind, pc_value *left, pc_value *right);
void pc_build_terminator(pc_builder *builder, pc_op_kind kind, pc_value *const *values, int count);

// A copy with the same operands.
pc_op *pc_copy_op(pc_builder *builder, const pc_op *op);
// Copies a block's ops but the last, with `arguments` for its own, and returns what it yields.
pc_value *pc_inline_block(pc_builder *builder, const pc_block *block, pc_value *const *arguments);

// From a scalar or dense attribute.
pc_value *pc_build_constant(pc_builder *builder, const pc_attr *value);
pc_value *pc_build_empty(pc_builder *builder, pc_dtype dtype, const pc_indices *shape);
// Result extents are static wherever the source's and both amounts are.
pc_value *pc_build_pad(pc_builder *builder, pc_value *source, const pc_indices *low,
                       const pc_indices *high, pc_value *padding);

typedef struct pc_transfer_operands {
  pc_value *memory;
  pc_indices indices;
  int memory_dim[PC_MAX_RANK]; // For each vector dim, or PC_BROADCAST.
  bool in_bounds[PC_MAX_RANK];
  pc_value *mask;      // May be null.
  bool mask_is_region; // Wraps the op in vector.mask.
  pc_value *passthru;  // May be null; for a read whose mask is a region.
} pc_transfer_operands;

pc_value *pc_build_transfer_read(pc_builder *builder, const pc_transfer_operands *spec,
                                 const pc_type *vector_type, pc_value *padding);
// Null when writing to a memref.
pc_value *pc_build_transfer_write(pc_builder *builder, const pc_transfer_operands *spec,
                                  pc_value *vector);
// The type of the mask that a transfer of this vector takes.
const pc_type *pc_transfer_mask_type(pc_arena *arena, const pc_type *vector, const int *memory_dim);

#endif
