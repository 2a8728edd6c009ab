// It goes through every product of the forward convolution, and adds it where the direction says.
#include "tests/explain/faulty_conv.h"

#include "check/compare/tolerance.h"
#include "tests/support/check.h"

#include <math.h>

// Its windows lie in the wide tensor: the image, or the output if it is transposed.
enum { WIDE, FILTER, NARROW };

typedef struct kernel {
  conv_fault fault;
  const pc_problem *problem;
  const pc_view *views[3];
  int result; // Which of them it makes.
  pc_view sums;
} kernel;

static double load(const kernel *job, int tensor, const int64_t *at) {
  const pc_view *view = job->views[tensor];
  uint64_t bits = pc_view_load(view, at);
  if (job->fault == OPERANDS_AS_BF16 && view->dtype == PC_F32)
    bits &= 0xFFFF0000;
  return pc_number_of(view->dtype, bits);
}

// Of the narrow tensor's N and spatial dims.
static int64_t position_of(const pc_view *view, const int64_t *at) {
  int64_t position = at[0];
  for (int d = 2; d < view->rank; d++)
    position = position * view->shape[d] + at[d];
  return position;
}

static bool is_in_tail(int64_t index, int64_t extent, int64_t tile) {
  return extent > tile && index >= extent / tile * tile;
}

static double weight_of_term(const kernel *job, const int64_t *narrow, const int64_t *filter) {
  const pc_view *weights = job->views[FILTER], *positions = job->views[NARROW];
  int64_t channels = weights->shape[1],
          taps = pc_shape_count(weights->shape + 2, weights->rank - 2);
  int64_t tap = position_of(weights, filter) % taps, term = tap * channels + filter[1];
  switch (job->fault) {
  case CHANNEL_TAIL_DROPPED:
    return !is_in_tail(filter[1], channels, 16);
  case LAST_TAP_DROPPED:
    return tap < taps - 1;
  case SPLIT_CHUNK_TWICE:
    return 1 + (term / pc_ceil_div(taps * channels, 3) == 1);
  case POSITION_TAIL_DROPPED:
    return !is_in_tail(position_of(positions, narrow),
                       pc_view_count(positions) / positions->shape[1], 16);
  default:
    return 1;
  }
}

static void locate(const kernel *job, const int64_t *narrow, int64_t *filter, int64_t *wide) {
  const pc_problem *problem = job->problem;
  const pc_view *weights = job->views[FILTER];
  conv_fault fault = job->fault;
  int64_t group = narrow[1] / (weights->shape[0] / problem->groups);
  wide[0] = narrow[0];
  wide[1] = (fault == FIRST_GROUP_FOR_ALL ? 0 : group * weights->shape[1]) + filter[1];
  for (int axis = 0, d = 2; axis < problem->spatial_dims; axis++, d++) {
    int64_t stride =
        fault == STRIDE_IGNORED ? 1 : problem->stride[axis] + (fault == STRIDE_ONE_MORE);
    int64_t tap = fault == FILTER_FLIPPED ? weights->shape[d] - 1 - filter[d] : filter[d];
    wide[d] = narrow[d] * stride + tap * (fault == DILATION_IGNORED ? 1 : problem->dilation[axis]) -
              (fault == PADDING_IGNORED ? 0 : problem->padding[axis]) +
              (fault == OUTPUT_PADDING_LOW ? problem->output_padding[axis] : 0);
  }
  filter[0] = fault == FILTER_TAIL_FROM_FIRST_TILE && is_in_tail(narrow[1], weights->shape[0], 16)
                  ? narrow[1] % 16
                  : narrow[1];
  if (fault == FILTER_ROWS_AS_COLUMNS) {
    int64_t tap = filter[3] * weights->shape[2] + filter[2];
    filter[2] = tap / weights->shape[3];
    filter[3] = tap % weights->shape[3];
  }
}

static void add_product(const kernel *job, const int64_t *narrow, const int64_t *tap) {
  int64_t at[3][PC_MAX_RANK];
  memcpy(at[NARROW], narrow, sizeof *at);
  memcpy(at[FILTER], tap, sizeof *at);
  locate(job, narrow, at[FILTER], at[WIDE]);
  const pc_problem *problem = job->problem;
  double zero = job->fault == IMAGE_ZERO_POINT_IGNORED ? 0 : (double)problem->image_zero_point;
  bool is_inside = pc_view_contains(job->views[WIDE], at[WIDE]);
  if (!is_inside && (job->fault != PADS_WITH_ZERO || job->result != NARROW))
    return;
  double product = weight_of_term(job, narrow, tap);
  for (int i = WIDE; i <= NARROW; i++)
    if (i != job->result)
      product *= (i == WIDE && !is_inside ? 0 : load(job, i, at[i])) -
                 (i == FILTER ? (double)problem->filter_zero_point : zero);
  ((double *)job->sums.data)[pc_view_offset(&job->sums, at[job->result])] += product;
}

static double finish(const kernel *job, const pc_problem_desc *desc, const int64_t *at) {
  conv_fault fault = job->fault;
  const double *sums = job->sums.data;
  int64_t offset = pc_view_offset(&job->sums, at),
          channel = fault == BIAS_BY_TILE ? at[1] % 8 : at[1];
  double value = sums[offset] + (fault == ODD_FILTERS_ONE_MORE && at[1] % 2) +
                 (fault == NEIGHBOURS_MIXED_IN && offset ? sums[offset - 1] : 0);
  if (fault == ACCUMULATES)
    value += pc_number_of(desc->output.dtype, pc_view_load(&desc->output, at));
  if (desc->problem.relu && fault == RELU_FIRST)
    value = fmax(value, 0);
  bool is_exception = at[0] == 1 && at[1] == 17 && at[2] == 3 && at[3] == 2;
  bool tail_lacks_bias = fault == FILTER_TAIL_WITHOUT_BIAS ||
                         (fault == FILTER_TAIL_WITHOUT_BIAS_BUT_ONCE && !is_exception);
  bool lacks_bias =
      fault == BIAS_MISSING || (tail_lacks_bias && is_in_tail(at[1], desc->output.shape[1], 16));
  if (desc->problem.bias && !lacks_bias)
    value += (1 + (fault == BIAS_TWICE)) *
             pc_number_of(desc->output.dtype, pc_view_load(&desc->inputs[2], &channel));
  return desc->problem.relu && fault != RELU_FIRST && fault != RELU_MISSING ? fmax(value, 0)
                                                                            : value;
}

static void store(const kernel *job, const pc_problem_desc *desc, const int64_t *at) {
  const pc_view *output = &desc->output;
  if ((job->fault == FILTER_TAIL_UNWRITTEN && is_in_tail(at[1], output->shape[1], 16)) ||
      (job->fault == POSITION_TAIL_UNWRITTEN &&
       is_in_tail(position_of(output, at), pc_view_count(output) / output->shape[1], 32)))
    return;
  double value = finish(job, desc, at);
  uint64_t bits = !pc_dtype_is_float(output->dtype) ? (uint64_t)(int64_t)value
                  : job->fault == TRUNCATES && output->dtype == PC_BF16
                      ? pc_float_encode(PC_F32, value) >> 16
                      : pc_float_encode(output->dtype, value);
  pc_store_bits(output->data, pc_dtype_size(output->dtype), pc_view_offset(output, at), bits);
}

void faulty_conv(conv_fault fault, const pc_problem_desc *desc) {
  const pc_problem *problem = &desc->problem;
  const pc_view *first = &desc->inputs[0], *second = &desc->inputs[1], *output = &desc->output;
  // The image, the filter and the output.
  const pc_view *by_direction[][3] = {
      {first, second, output}, {output, second, first}, {second, output, first}};
  kernel job = {fault, problem, .sums = *output};
  for (int i = WIDE; i <= NARROW; i++) {
    job.views[i] = by_direction[problem->direction][problem->op == PC_CONV ? i : NARROW - i];
    job.result = job.views[i] == output ? i : job.result;
  }
  pc_view_set_dense_strides(&job.sums);
  CHECK((job.sums.data = calloc((size_t)pc_view_count(output), sizeof(double))));
  pc_view taps = *job.views[FILTER];
  taps.shape[0] = 1;
  PC_FOR_EACH_POSITION (narrow, job.views[NARROW])
    PC_FOR_EACH_POSITION (tap, &taps)
      add_product(&job, narrow, tap);
  PC_FOR_EACH_POSITION (at, output)
    store(&job, desc, at);
  free(job.sums.data);
}
