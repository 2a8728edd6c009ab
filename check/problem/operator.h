// An operator is one table. Reading, drawing, shrinking and running problems know it only by that.
#ifndef PADCHECK_CHECK_PROBLEM_OPERATOR_H
#define PADCHECK_CHECK_PROBLEM_OPERATOR_H

#include "check/inputs/fill.h"
#include "check/problem/parameters.h"

#include <stdio.h>

typedef struct pc_problem_tensor {
  const char *name;
  const char *layout; // Null for a tensor that lies in its logical order.
  pc_dtype dtype;
  int rank;
  int64_t shape[2 + PC_MAX_SPATIAL]; // In the logical order.
} pc_problem_tensor;

// The inputs, and then the output.
typedef struct pc_problem_tensors {
  int input_count;
  pc_problem_tensor items[PC_MAX_PROBLEM_INPUTS + 1];
} pc_problem_tensors;

#define PC_FLOAT_DTYPES (PC_BIT(PC_F16) | PC_BIT(PC_BF16) | PC_BIT(PC_F32) | PC_BIT(PC_F64))
#define PC_INTEGER_DTYPES (PC_BIT(PC_I8) | PC_BIT(PC_I16) | PC_BIT(PC_I32) | PC_BIT(PC_I64))

// What every operator has.
#define PC_COMMON_PARAMETERS                                                                       \
  (PC_PARAM(DTYPE) | PC_PARAM(LAYOUT) | PC_PARAM(BATCH) | PC_PARAM(IN_CHANNELS) | PC_PARAM(SIZE) | \
   PC_PARAM(PADDING) | PC_PARAM(PADDING_HIGH) | PC_PARAM(OUT_SIZE) | PC_PARAM(POSITIONS))

typedef struct pc_operator_table {
  const char *name; // Without its "2d".
  uint64_t parameters;
  uint64_t dtypes; // A bit for each that its input may have.
  // Words of a space. Each holds unless the space names that parameter itself.
  const char *usual;
  bool slides; // Whether out_size counts the windows that fit in the padded size.

  // Those of its parameters that mean nothing beside the others, as a bias does in a gradient. They
  // keep their plainest value. It depends only on parameters that are no numbers. May be null.
  uint64_t (*unused)(const pc_problem *problem);
  // Sets out_size, or says why there is no such op. Each parameter is within its own range.
  pc_status (*infer)(pc_problem *problem, pc_diag *diag);
  pc_problem_tensors (*list_tensors)(const pc_problem *problem);
  // Writes the MLIR of the body, with its return. An argument has its tensor's name, and its dims
  // in the order of the layout; so has the result.
  void (*write_body)(const pc_problem *problem, FILE *stream);

  // How many elements of an input meet in one of the output.
  int64_t (*count_terms)(const pc_problem *problem);
  // Whether frameworks commonly take its padding and output padding. Problems for which this is
  // false are drawn only if the space gives numbers for those. May be null.
  bool (*is_usual)(const pc_problem *problem);
  // The styles of data, drawn evenly. The first is the plainest, which the shrinker tries first.
  pc_fill_style styles[12];
  int style_count;
  // Fits the filler, whose style is set, to the problem. `turn` is from 0 to 2 and chooses an input
  // to single out. `math` has the subject's pc_math bits.
  void (*fit_data)(const pc_problem *problem, int turn, unsigned math, pc_filler *filler);
} pc_operator_table;

extern const pc_operator_table pc_conv_operator, pc_conv_transpose_operator, pc_max_pool_operator,
    pc_avg_pool_operator, pc_col2im_operator, pc_pad_operator;
extern const pc_operator_table *const pc_operators[PC_OPERATOR_COUNT];

static inline bool pc_is_convolution(pc_operator op) { return op <= PC_CONV_TRANSPOSE; }

// Those that its operator has and uses.
uint64_t pc_parameters_in_use(const pc_problem *problem);
// [first, second, extents...]
pc_problem_tensor pc_spatial_tensor(const pc_problem *problem, const char *name, pc_dtype dtype,
                                    const char *layout, int64_t first, int64_t second,
                                    const int64_t *extents);
// For an operator that makes an output of the same type and layout from one image.
pc_problem_tensors pc_list_image_and_output(const pc_problem *problem);
// How many input positions a window spans.
static inline int64_t pc_window_span(const pc_problem *problem, int axis) {
  return (problem->window[axis] - 1) * problem->dilation[axis] + 1;
}
// How many windows fit in the padded size.
static inline int64_t pc_count_windows(const pc_problem *problem, int axis) {
  int64_t padded = problem->padding[axis] + problem->size[axis] + problem->padding_high[axis];
  return pc_floor_div(padded - pc_window_span(problem, axis), problem->stride[axis]) + 1;
}
// "H"
static inline char pc_axis_letter(const pc_problem *problem, int axis) {
  return pc_logical_letters(problem->spatial_dims)[2 + axis];
}

// Sets order[d] to the logical dim that lies at place d in memory.
void pc_memory_order(const pc_problem_tensor *tensor, int *order);
// From a view whose dims are in the order of the layout, as the problem's function has them, to the
// logical order; and back.
pc_view pc_in_logical_order(const pc_problem_tensor *tensor, const pc_view *view);
pc_view pc_in_memory_order(const pc_problem_tensor *tensor, const pc_view *view);

#endif
