// The tensors of a convolution, and the MLIR that readies them for its sums.
#ifndef PADCHECK_CHECK_PROBLEM_CONV_OPERANDS_H
#define PADCHECK_CHECK_PROBLEM_CONV_OPERANDS_H

#include "check/problem/mlir.h"

typedef enum pc_conv_tensor {
  PC_TENSOR_IMAGE = PC_OF_IMAGE,
  PC_TENSOR_FILTER = PC_OF_WINDOW,
  PC_TENSOR_OUTPUT = PC_OF_OUTPUT,
  PC_TENSOR_BIAS,
  PC_CONV_TENSORS
} pc_conv_tensor;

// The inputs, and then the result.
typedef struct pc_conv_signature {
  int input_count;
  pc_conv_tensor tensors[PC_MAX_PROBLEM_INPUTS + 1];
  const char *names[PC_MAX_PROBLEM_INPUTS + 1];
} pc_conv_signature;

pc_conv_signature pc_conv_signature_of(const pc_problem *problem);
// The operator's write_body.
void pc_write_conv(const pc_problem *problem, FILE *stream);

// Of one spatial axis.
typedef struct pc_conv_extents {
  int64_t extents[PC_CONV_TENSORS];
  int64_t stride, dilation, pad, pad_high;
} pc_conv_extents;

typedef struct pc_conv_writer {
  const pc_problem *problem;
  FILE *stream;
  // The windows lie in `wide`, and `narrow` has a position for each. Transposing swaps the two.
  pc_conv_tensor wide, narrow;
  const char *layouts[PC_CONV_TENSORS];
  pc_conv_extents axes[sizeof PC_AXIS_LETTERS - 1];
} pc_conv_writer;

// Null unless the dim is spatial.
const pc_conv_extents *pc_axis_named(const pc_conv_writer *out, char dim);
// As the function takes or returns it; or with `has_groups`, with a dim for them.
pc_named pc_conv_operand(const pc_conv_writer *out, pc_conv_tensor tensor, const char *stem,
                         bool has_groups);

// Each of these writes ops and gives their result, or its operand if there is nothing to do.
pc_named pc_split_groups(const pc_conv_writer *out, pc_named whole);
pc_named pc_join_groups(const pc_conv_writer *out, pc_named split);
pc_named pc_pad_wide_side(const pc_conv_writer *out, pc_named source);
// Spreads and pads it so that window i ends on the position whose first tap is element i of the
// wide side. Where the padding is longer than a window, this crops.
pc_named pc_pad_narrow_side(const pc_conv_writer *out, pc_named narrow);

#endif
