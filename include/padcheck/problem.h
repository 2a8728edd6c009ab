// A problem is an op as a framework has it: a convolution with its padding, bias and direction, a
// pooling, a col2im or a pad. A space is the set of problems that a kernel takes. Both have a text
// form, which docs/problems.md describes:
//
//   conv2d dtype=bf16 batch=2 in_channels=64 out_channels=96 size=14x14 window=3x3 padding=1
//   conv2d dtype=f16,bf16 in_channels=64n window=3 stride=1..2; max_pool2d
#ifndef PADCHECK_PROBLEM_H
#define PADCHECK_PROBLEM_H

#include "padcheck/types.h"

PC_BEGIN_API

#define PC_MAX_SPATIAL 3
#define PC_MAX_PROBLEM_INPUTS 3

typedef enum pc_operator {
  PC_CONV,
  PC_CONV_TRANSPOSE,
  PC_MAX_POOL,
  PC_AVG_POOL,
  PC_COL2IM,
  PC_PAD,
  PC_OPERATOR_COUNT
} pc_operator;

// The inputs and the output of a convolution in each direction.
typedef enum pc_direction {
  PC_FORWARD,          // image, filter and perhaps bias -> output
  PC_BACKWARD_DATA,    // d_output, filter -> d_image
  PC_BACKWARD_WEIGHTS, // d_output, image -> d_filter
  PC_BACKWARD_BIAS,    // d_output -> d_bias
  PC_DIRECTION_COUNT
} pc_direction;

typedef enum pc_pad_mode {
  PC_PAD_CONSTANT,
  PC_PAD_REFLECT,
  PC_PAD_REPLICATE,
  PC_PAD_CIRCULAR
} pc_pad_mode;

// The order of a tensor's dims in memory, outermost first: "NHWC", "NCW", "NDHWC". A filter's N is
// its first logical dim, and its C the second.
typedef char pc_dim_order[8];

// The words have PyTorch's meaning. Names are those of the forward direction in every direction.
// A field that an operator lacks has its plainest value: 1 for a size or a step, else 0; but
// `out_channels` and the output's type and layout are then the image's. Lists are plainest past
// `spatial_dims`.
typedef struct pc_problem {
  pc_operator op;
  int spatial_dims; // 1, 2 or 3.
  pc_direction direction;
  // Sums are made in f32 (f64 for f64, i32 for integers), and rounded once to `output_dtype`.
  pc_dtype dtype, output_dtype;
  pc_dim_order layout, filter_layout, output_layout;

  int64_t batch, in_channels, out_channels, groups; // The channels are those of all groups.
  int64_t size[PC_MAX_SPATIAL];                     // Of the image.
  int64_t window[PC_MAX_SPATIAL], stride[PC_MAX_SPATIAL], dilation[PC_MAX_SPATIAL];
  int64_t padding[PC_MAX_SPATIAL], padding_high[PC_MAX_SPATIAL];
  int64_t output_padding[PC_MAX_SPATIAL]; // Of a transposed convolution.

  bool bias, relu; // In this order, before the rounding. The bias has the output's type.
  // An integer convolution multiplies (image - image_zero_point) by (filter - filter_zero_point).
  // Its padding holds the image's zero point, and so adds nothing.
  int64_t image_zero_point, filter_zero_point;
  bool ceil_mode, count_include_pad;
  pc_pad_mode mode;
  int64_t pad_value;

  // These follow from the rest.
  int64_t out_size[PC_MAX_SPATIAL];
  int64_t channels_per_group, filters_per_group;
  int64_t positions; // batch * out_size: the rows of an implicit GEMM.
  int64_t depth;     // channels_per_group * window: the length of its sums.
} pc_problem;

// A problem with its tensors. Whatever the layout, a view's dims are in the logical order: N, C,
// then the spatial ones; the layout lies in its strides. A filter is
// [out_channels, channels_per_group, window...], or of a transposed convolution
// [in_channels, filters_per_group, window...]. Every element of `output` must be overwritten.
typedef struct pc_problem_desc {
  pc_problem problem;
  int input_count;
  pc_view inputs[PC_MAX_PROBLEM_INPUTS], output;
} pc_problem_desc;

// Reads the text of one problem.
pc_status pc_problem_parse(const char *text, pc_problem *problem, pc_diag *diag);
// Checks the fields, and sets those that follow from the rest.
pc_status pc_problem_finish(pc_problem *problem, pc_diag *diag);

// All that follows takes a problem that is finished.

typedef struct pc_problem_text {
  char text[640];
} pc_problem_text;

// As pc_problem_parse() reads it. Parameters that have their plainest value are left out.
pc_problem_text pc_format_problem(const pc_problem *problem);
// Empty if MIOpenDriver has no line for it.
pc_problem_text pc_format_driver_line(const pc_problem *problem);
// Every parameter that its operator has, and the shapes of its tensors. Null if there is no memory;
// else the caller frees it with free().
char *pc_problem_json(const pc_problem *problem);

// Dense views of its tensors, without data.
pc_problem_desc pc_describe_problem(const pc_problem *problem);
// "image"; with the input count for `index`, the output's name.
const char *pc_operand_name(const pc_problem *problem, int index);

// A program whose one function computes the problem. Its arguments and its result have their dims
// in the order of their layouts. The caller frees it with pc_program_free().
struct pc_program;
pc_status pc_problem_program(const pc_problem *problem, struct pc_program **program, pc_diag *diag);

PC_END_API

#endif
