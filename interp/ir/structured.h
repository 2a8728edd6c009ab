// linalg.generic and the named ops in one form: loops, a map for each operand, and a body.
#ifndef PADCHECK_INTERP_IR_STRUCTURED_H
#define PADCHECK_INTERP_IR_STRUCTURED_H

#include "interp/ir/build.h"
#include "interp/ir/op_table.h"

#define PC_MAX_STRUCTURED_OPERANDS 16

// The vector contractions and reductions have this form too, with the result as the last operand.
typedef struct pc_structured {
  int loop_count;
  bool is_reduction[PC_MAX_MAP_SIZE];
  int input_count, operand_count; // Inputs, then outputs.
  pc_value *operands[PC_MAX_STRUCTURED_OPERANDS];
  const pc_map *maps[PC_MAX_STRUCTURED_OPERANDS];
  // Whether the body is `output += cast(input 0) * cast(input 1)`. A null cast is none.
  bool is_multiply_add;
  const pc_op *casts[2];
} pc_structured;

// Each loop's trip count, from the first operand dim that it alone indexes. `shapes` has one entry
// an operand, and may hold PC_DYNAMIC. An error if the shapes do not fit the maps.
pc_status pc_structured_trip_counts(const pc_structured *structured, const int64_t *const *shapes,
                                    int64_t *counts, pc_diag *diag);

// A named op's row in named_ops.def, or null.
const char *pc_named_op_layout(pc_op_kind kind);
const char *pc_named_op_function(pc_op_kind kind);
// The arith op that converts between two different element types.
pc_op_kind pc_cast_between(pc_dtype from, pc_dtype to, bool is_unsigned);

// For a layout with loop letters, as in named_ops.def. Windows count in the image's order.
int pc_layout_window_count(const char *layout);
void pc_derive_layout_maps(pc_arena *arena, const char *layout, const int64_t *strides,
                           const int64_t *dilations, pc_structured *structured);
// A new argument of the builder's block, cast to `to`.
pc_value *pc_add_cast_argument(pc_builder *body, pc_dtype from, pc_dtype to, bool is_unsigned);
// Gives an op a body that copies its one input, or adds the product of its first two, after casts.
// A third and a fourth are their zero points.
void pc_build_named_body(pc_arena *arena, pc_op *op, bool is_unsigned);

// A linalg.generic with the maps and iterators of `loops`, and no body yet. The last operand is its
// output, a tensor.
pc_value *pc_build_generic(pc_builder *builder, const pc_structured *loops,
                           pc_value *const *operands, int count);
// The same on three tensors, with a matmul's body.
pc_value *pc_build_generic_contraction(pc_builder *builder, const pc_structured *loops,
                                       pc_value *const *operands);

// ---- Convolutions and contractions, whatever their spelling

enum { PC_CONV_IMAGE, PC_CONV_FILTER, PC_CONV_OUTPUT };

typedef enum pc_conv_role {
  PC_ROLE_BATCH,   // image and output: a GEMM's M
  PC_ROLE_GROUP,   // all three: a GEMM's batch
  PC_ROLE_FEATURE, // filter and output: N
  PC_ROLE_CHANNEL, // image and filter: K
  PC_ROLE_SPATIAL, // the image is at output * stride + window * dilation
} pc_conv_role;

typedef struct pc_conv_axis {
  pc_conv_role role;
  int dims[3]; // In the image, filter and output; or -1.
  int64_t stride, dilation;
} pc_conv_axis;

typedef struct pc_conv_form {
  int image, filter; // Which input each is.
  int axis_count;
  pc_conv_axis axes[2 * PC_MAX_RANK]; // In the image's dim order, then the features.
} pc_conv_form;

// Whether the op is a multiply-add in which every operand dim belongs to one such axis.
bool pc_match_conv(const pc_structured *structured, pc_conv_form *form);

#endif
