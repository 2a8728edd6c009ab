#include "tests/faults/kernels/kernels.h"

#include <math.h>
#include <stdio.h>

enum { BATCH, GROUP, CHANNEL, DEPTH, HEIGHT, WIDTH, TILE = 4 };

typedef struct sum {
  pc_conv_desc op;
  int64_t taps, channels;
  bool is_unchecked[PC_CONV_SPATIAL], rounds_pixels, takes_window_as_square;
  bool cuts_to_tf32, cuts_filter, flushes, multiplies_by_mask;
  pc_dtype partial_dtype;
} sum;

// Floats are summed in a double, and integers wrap.
typedef struct total {
  double real;
  uint64_t integer;
} total;

static total decode(pc_dtype dtype, uint64_t bits) {
  int unused = 64 - 8 * (int)pc_dtype_size(dtype);
  return pc_dtype_is_float(dtype)
             ? (total){.real = pc_float_decode(dtype, bits)}
             : (total){.integer = (uint64_t)((int64_t)(bits << unused) >> unused)};
}

static double rounded(pc_dtype dtype, double value) {
  return pc_float_decode(dtype, pc_float_encode(dtype, value));
}

static sum plan(pc_conv_desc op) {
  const int64_t *window = op.filter.shape;
  if (op.strides[1] != op.strides[2] && op.output.shape[HEIGHT] > 1 && STRIKES(strides_swapped)) {
    int64_t stride = op.strides[1];
    op.strides[1] = op.strides[2];
    op.strides[2] = stride;
  }
  if (op.dilations[0] > 1 && STRIKES(depth_not_dilated))
    op.dilations[0] = 1;
  if (op.pad_bits && STRIKES(pads_with_zero))
    op.pad_bits = 0;
  sum job = {op, pc_shape_count(window + DEPTH, PC_CONV_SPATIAL), .channels = window[CHANNEL]};
  for (int i = 0; i < PC_CONV_SPATIAL; i++)
    job.is_unchecked[i] = op.input.shape[DEPTH + i] == 1 && op.pad_low[i] > 1 &&
                          op.strides[i] > 1 && STRIKES(unit_image_in_wide_padding);
  if (job.taps == 1 && job.channels > 1 && job.channels < TILE && STRIKES(sum_shorter_than_a_tile))
    job.channels = 0;
  if (job.taps > MOST_THREADS && STRIKES(taps_in_one_block))
    job.taps = MOST_THREADS;
  job.rounds_pixels = op.input.strides[CHANNEL] == 1 && job.channels > TILE &&
                      job.channels % TILE == 2 && STRIKES(even_channels_as_fours);
  job.takes_window_as_square =
      window[HEIGHT] > 1 && window[HEIGHT] < window[WIDTH] && STRIKES(square_windows_only);
  job.cuts_to_tf32 = op.input.dtype == PC_F32 && STRIKES(factors_in_tf32);
  job.cuts_filter = op.filter.dtype == PC_F32 && STRIKES(filter_in_bf16);
  bool is_narrow = op.input.dtype == PC_F16 || op.input.dtype == PC_BF16;
  job.partial_dtype = is_narrow && STRIKES(taps_summed_in_16_bits) ? op.input.dtype : PC_F64;
  job.flushes = pc_dtype_is_float(op.input.dtype) && STRIKES(subnormals_flushed);
  job.multiplies_by_mask = pc_dtype_is_float(op.input.dtype) && !op.pad_bits &&
                           pc_view_count(&op.input) > 0 && STRIKES(padding_by_multiply);
  return job;
}

static total factor_of(const sum *job, pc_dtype dtype, uint64_t bits) {
  total factor = decode(dtype, job->cuts_to_tf32 ? bits >> 13 << 13 : bits);
  if (job->flushes && fabs(factor.real) < pc_smallest_normal(dtype))
    factor.real = 0;
  return factor;
}

static total add_tap(const sum *job, const int64_t *position, int64_t tap, total so_far) {
  const pc_conv_desc *op = &job->op;
  int64_t in_image[PC_MAX_RANK] = {position[BATCH], position[GROUP]};
  int64_t in_filter[PC_MAX_RANK] = {position[GROUP], position[CHANNEL]};
  pc_position_at(tap, op->filter.shape + DEPTH, PC_CONV_SPATIAL, in_filter + DEPTH);
  bool is_inside = true;
  for (int i = 0, d = DEPTH; i < PC_CONV_SPATIAL; i++, d++) {
    if (!job->is_unchecked[i])
      in_image[d] = position[d] * op->strides[i] + in_filter[d] * op->dilations[i] - op->pad_low[i];
    is_inside &= in_image[d] >= 0 && in_image[d] < op->input.shape[d];
    if (job->multiplies_by_mask)
      in_image[d] = in_image[d] < 0                    ? 0
                    : in_image[d] < op->input.shape[d] ? in_image[d]
                                                       : op->input.shape[d] - 1;
  }
  if (job->takes_window_as_square)
    pc_position_at(in_filter[HEIGHT] * op->filter.shape[HEIGHT] + in_filter[WIDTH],
                   op->filter.shape + HEIGHT, 2, in_filter + HEIGHT);
  int64_t pixel = pc_view_offset(&op->input, in_image);
  int64_t weights = pc_view_offset(&op->filter, in_filter);
  pixel -= job->rounds_pixels ? pixel % TILE : 0;
  for (int64_t c = 0; c < job->channels; c++) {
    total x = factor_of(job, op->input.dtype,
                        is_inside || job->multiplies_by_mask
                            ? load(&op->input, pixel + c * op->input.strides[CHANNEL])
                            : op->pad_bits);
    total w = factor_of(job, op->filter.dtype,
                        load(&op->filter, weights + c * op->filter.strides[CHANNEL]));
    x.real *= job->multiplies_by_mask ? is_inside : 1;
    so_far.real += x.real * (job->cuts_filter ? rounded(PC_BF16, w.real) : w.real);
    so_far.integer += x.integer * w.integer;
  }
  so_far.real = rounded(job->partial_dtype, so_far.real);
  return so_far;
}

pc_status plain_conv(void *state, const pc_conv_desc *op, pc_diag *diag) {
  (void)state;
  if (op->output.shape[BATCH] > MOST_BLOCKS && STRIKES(batch_as_grid_z)) {
    snprintf(diag->message, sizeof diag->message, "the launch failed: the grid's Z is too large");
    return PC_WRONG;
  }
  sum job = plan(*op);
  pc_dtype dtype = op->output.dtype;
  bool clears = op->filter.shape[CHANNEL] == 0 && STRIKES(empty_sum_clears);
  PC_FOR_EACH_POSITION (position, &op->output) {
    total result = decode(dtype, clears ? 0 : pc_view_load(&op->output, position));
    for (int64_t tap = 0; tap < job.taps; tap++)
      result = add_tap(&job, position, tap, result);
    store(&op->output, pc_view_offset(&op->output, position),
          pc_dtype_is_float(dtype) ? pc_float_encode(dtype, result.real) : result.integer);
  }
  return PC_OK;
}
