// The tables of the convolution and of its transpose.
#include "check/problem/conv/operands.h"
#include "interp/exec/rounding/bound.h"

static uint64_t unused(const pc_problem *problem) {
  return (problem->direction == PC_FORWARD ? 0 : PC_PARAM(BIAS) | PC_PARAM(RELU)) |
         (problem->direction == PC_FORWARD && problem->dtype == PC_I8
              ? 0
              : PC_PARAM(IMAGE_ZERO_POINT) | PC_PARAM(FILTER_ZERO_POINT));
}

static pc_status infer(pc_problem *problem, pc_diag *diag) {
  pc_dtype sums = pc_accumulator_of(problem->dtype);
  if (problem->output_dtype != sums &&
      !(sums == PC_F32 && (problem->output_dtype == PC_F16 || problem->output_dtype == PC_BF16)))
    return PC_FAIL(diag, PC_INVALID, "a convolution of %s gives %s%s, not %s",
                   pc_dtype_name(problem->dtype), sums == PC_F32 ? "f16, bf16 or " : "",
                   pc_dtype_name(sums), pc_dtype_name(problem->output_dtype));
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t padding = problem->padding[axis] + problem->padding_high[axis],
            span = pc_window_span(problem, axis), stride = problem->stride[axis];
    problem->out_size[axis] =
        problem->op == PC_CONV
            ? pc_floor_div(problem->size[axis] + padding - span, stride) + 1
            : (problem->size[axis] - 1) * stride - padding + span + problem->output_padding[axis];
  }
  return PC_OK;
}

pc_conv_signature pc_conv_signature_of(const pc_problem *problem) {
  static const pc_conv_signature signatures[] = {
      {2, {PC_TENSOR_IMAGE, PC_TENSOR_FILTER, PC_TENSOR_OUTPUT}, {"image", "filter", "output"}},
      {2, {PC_TENSOR_OUTPUT, PC_TENSOR_FILTER, PC_TENSOR_IMAGE}, {"d_output", "filter", "d_image"}},
      {2, {PC_TENSOR_OUTPUT, PC_TENSOR_IMAGE, PC_TENSOR_FILTER}, {"d_output", "image", "d_filter"}},
      {1, {PC_TENSOR_OUTPUT, PC_TENSOR_BIAS}, {"d_output", "d_bias"}}};
  return problem->bias ? (pc_conv_signature){3,
                                             {PC_TENSOR_IMAGE, PC_TENSOR_FILTER, PC_TENSOR_BIAS,
                                              PC_TENSOR_OUTPUT},
                                             {"image", "filter", "bias", "output"}}
                       : signatures[problem->direction];
}

static pc_problem_tensors list_tensors(const pc_problem *problem) {
  bool is_transposed = problem->op == PC_CONV_TRANSPOSE;
  const pc_problem_tensor all[] = {
      pc_spatial_tensor(problem, NULL, problem->dtype, problem->layout, problem->batch,
                        problem->in_channels, problem->size),
      pc_spatial_tensor(problem, NULL, problem->dtype, problem->filter_layout,
                        is_transposed ? problem->in_channels : problem->out_channels,
                        is_transposed ? problem->filters_per_group : problem->channels_per_group,
                        problem->window),
      pc_spatial_tensor(problem, NULL, problem->dtype, problem->output_layout, problem->batch,
                        problem->out_channels, problem->out_size),
      {NULL, NULL, problem->output_dtype, 1, {problem->out_channels}}};
  pc_conv_signature signature = pc_conv_signature_of(problem);
  pc_problem_tensors tensors = {.input_count = signature.input_count};
  for (int i = 0; i <= signature.input_count; i++) {
    tensors.items[i] = all[signature.tensors[i]];
    tensors.items[i].name = signature.names[i];
  }
  tensors.items[signature.input_count].dtype = problem->output_dtype;
  return tensors;
}

static int64_t count_terms(const pc_problem *problem) {
  bool is_over_image = problem->direction == PC_BACKWARD_WEIGHTS && problem->op != PC_CONV;
  switch (problem->direction) {
  case PC_FORWARD:
    return problem->depth;
  case PC_BACKWARD_DATA:
    return problem->depth / problem->channels_per_group * problem->filters_per_group;
  default:
    return is_over_image ? problem->batch * pc_shape_count(problem->size, PC_MAX_SPATIAL)
                         : problem->positions;
  }
}

// As PyTorch and ONNX have it.
static bool is_usual(const pc_problem *problem) {
  for (int axis = 0; axis < problem->spatial_dims; axis++)
    if (problem->output_padding[axis] >= problem->stride[axis])
      return false;
  return true;
}

// A kernel may skip the zeros of the padding and those between strides, or multiply them. So what
// meets them must be finite. That leaves only the tensor that the windows lie in.
static int finite_turn(const pc_problem *problem, int turn) {
  bool has_zeros = problem->direction != PC_FORWARD || problem->op == PC_CONV_TRANSPOSE;
  for (int axis = 0; axis < problem->spatial_dims; axis++)
    has_zeros |= problem->padding[axis] || problem->padding_high[axis];
  return turn == 2 || !has_zeros
             ? turn
             : problem->direction == PC_BACKWARD_WEIGHTS && problem->op == PC_CONV;
}

static void fit_data(const pc_problem *problem, int turn, unsigned math, pc_filler *filler) {
  turn %= pc_conv_signature_of(problem).input_count;
  // The bf16 dot products of x86 and Arm take subnormals as 0, whatever a kernel asks for.
  if (filler->style == PC_FILL_SUBNORMAL && problem->dtype == PC_BF16)
    filler->style = PC_FILL_PRECISE;
  if (problem->dtype == PC_I8)
    pc_fit_filler_to_i8(filler, count_terms(problem), !problem->bias);
  filler->singled = PC_BIT(filler->style == PC_FILL_SPECIAL ? finite_turn(problem, turn) : turn);
  if (!pc_dtype_is_float(problem->dtype))
    return;
  pc_dtype partial = pc_partial_sum_dtype(math, problem->dtype, pc_accumulator_of(problem->dtype));
  pc_fit_filler(filler, pc_min(count_terms(problem), INT32_MAX), 2, pc_dtype_precision(partial));
}

#define CONV_FIELDS(more)                                                                          \
  .parameters =                                                                                    \
      PC_COMMON_PARAMETERS | PC_FOLLOWERS | PC_PARAM(DIRECTION) | PC_PARAM(OUT_CHANNELS) |         \
      PC_PARAM(GROUPS) | PC_PARAM(WINDOW) | PC_PARAM(STRIDE) | PC_PARAM(DILATION) |                \
      PC_PARAM(BIAS) | PC_PARAM(RELU) | PC_PARAM(IMAGE_ZERO_POINT) | PC_PARAM(FILTER_ZERO_POINT) | \
      PC_PARAM(CHANNELS_PER_GROUP) | PC_PARAM(FILTERS_PER_GROUP) | PC_PARAM(DEPTH) | (more),       \
  .dtypes = PC_BIT(PC_I8) | PC_BIT(PC_F16) | PC_BIT(PC_BF16) | PC_BIT(PC_F32) | PC_BIT(PC_F64),    \
  .usual = "direction=forward dtype=f32 layout=channels_first,channels_last bias=false "           \
           "relu=false image_zero_point=0 filter_zero_point=0",                                    \
  .unused = unused, .infer = infer, .list_tensors = list_tensors, .write_body = pc_write_conv,     \
  .count_terms = count_terms, .is_usual = is_usual,                                                \
  .styles = {PC_FILL_SMALL,   PC_FILL_SMALL,   PC_FILL_SMALL,    PC_FILL_SMALL,                    \
             PC_FILL_SMALL,   PC_FILL_SMALL,   PC_FILL_PRECISE,  PC_FILL_PRECISE,                  \
             PC_FILL_SPECIAL, PC_FILL_SPECIAL, PC_FILL_NEGATIVE, PC_FILL_SUBNORMAL},               \
  .style_count = 12, .fit_data = fit_data

const pc_operator_table pc_conv_operator = {"conv", .slides = true, CONV_FIELDS(0)};
const pc_operator_table pc_conv_transpose_operator = {"conv_transpose",
                                                      CONV_FIELDS(PC_PARAM(OUTPUT_PADDING))};
