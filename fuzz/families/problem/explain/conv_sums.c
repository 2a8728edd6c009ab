// Working out a mutated convolution: one element term by term, or all of them as a GEMM.
#include "check/compare/tolerance.h"
#include "fuzz/families/problem/explain/conv.h"
#include "interp/base/parallel.h"
#include "interp/fast/vectorized.h"

#include <float.h>
#include <math.h>

enum { CHUNK = 256, LANES = 8, ROWS = 8, FEWEST_TERMS_CACHED = 1 << 12 };

bool pc_gather_products(const pc_conv_problem_node *conv, const int64_t *position, int64_t first,
                        int64_t count, double *products) {
  bool is_known = pc_gather_factors(conv, PC_ROW_FACTOR, position, first, count, products);
  for (int64_t done = 0; done < count; done += CHUNK) {
    double weights[CHUNK];
    int64_t length = pc_min(CHUNK, count - done);
    is_known &= pc_gather_factors(conv, PC_COLUMN_FACTOR, position, first + done, length, weights);
    for (int64_t i = 0; i < length; i++)
      products[done + i] *= weights[i];
  }
  return is_known;
}

// A sure bound would let wrong causes fit.
double pc_conv_slack(const pc_conv_problem_node *conv, double sum, double squares) {
  double terms = (double)pc_term_count(conv);
  pc_dtype dtype = conv->base.problem.dtype;
  return !pc_dtype_is_float(dtype)
             ? 0
             : (3 * sqrt(terms + 1) + terms / 8) * (sqrt(squares) + fabs(sum)) *
                   (dtype == PC_F64 ? 0x1p-52 : 0x1p-24);
}

static double relu(double value) { return value < 0 ? 0 : value; }

// To the result's type, by way of the accumulator's.
static uint64_t encode(const pc_conv_problem_node *conv, double value) {
  pc_dtype dtype = conv->base.node.type.dtype;
  if (!pc_dtype_is_float(dtype))
    return pc_truncate(dtype, (uint64_t)(int64_t)(conv->passes_f32 ? (float)value : value));
  value = dtype == PC_F64 ? value : (float)value;
  if (conv->rounding != PC_TIES_TO_EVEN) {
    // A subnormal result has fewer bits.
    int lost = (int)pc_max(ilogb(pc_smallest_normal(dtype)) - (int64_t)ilogb(value), 0);
    int bits = pc_dtype_precision(dtype) - lost;
    value = bits > 0                           ? pc_cut_to_bits(value, bits, conv->rounding)
            : conv->rounding == PC_TOWARD_ZERO ? copysign(0, value)
                                               : value;
  }
  return pc_float_encode(dtype, isnan(value) ? NAN : value);
}

static double rounded(const pc_conv_problem_node *conv, double value) {
  return pc_number_of(conv->base.node.type.dtype, encode(conv, value));
}

static int64_t bias_index(const pc_conv_problem_node *conv, const int64_t *position) {
  return conv->base.problem.bias
             ? pc_mistaken_index(&conv->bias_mistake, position[1], conv->base.node.type.shape[1])
             : 0;
}

double pc_conv_biased(const pc_conv_problem_node *conv, const int64_t *position, double sum) {
  sum += conv->start;
  sum = conv->has_early_relu ? relu(sum) : sum;
  sum = conv->rounds_before_bias ? rounded(conv, sum) : sum;
  int64_t index = bias_index(conv, position);
  if (!conv->base.problem.bias || index < 0 || conv->bias_weight == 0)
    return sum;
  const pc_view *bias = &conv->base.inputs[2]->held.view;
  return sum + conv->bias_weight * pc_number_of(bias->dtype, pc_view_load(bias, &index));
}

static uint64_t finish(const pc_conv_problem_node *conv, const int64_t *position, double sum) {
  double value = pc_conv_biased(conv, position, sum);
  return encode(conv, (conv->base.problem.relu ? relu(value) : value) + conv->added_last);
}

static pc_prediction predict_from(const pc_conv_problem_node *conv, const int64_t *position,
                                  double sum, double squares) {
  pc_dtype dtype = conv->base.node.type.dtype;
  pc_prediction result = {{finish(conv, position, sum), false}, bias_index(conv, position) < 0, 0};
  // A 16-bit result seldom depends on the order, and one that does is worked out again.
  if (!pc_dtype_is_float(dtype) || (conv->base.node.held.storage && pc_dtype_bits(dtype) == 16))
    return result;
  double value = pc_float_decode(dtype, result.value.bits),
         slack = pc_conv_slack(conv, fabs(sum) + fabs(pc_conv_biased(conv, position, 0)), squares);
  // Never 0, which would ask for the sign of a zero and the bits of a NaN.
  result.tolerance = DBL_MIN;
  for (int side = -1; side <= 1; side += 2)
    result.tolerance =
        fmax(result.tolerance,
             fabs(pc_float_decode(dtype, finish(conv, position, sum + side * slack)) - value));
  return result;
}

static double end_chunk(const pc_conv_problem_node *conv, double before, double chunk) {
  switch (conv->chunk_end) {
  case PC_ROUNDS_SUM:
    return rounded(conv, before + chunk);
  case PC_ROUNDS_CHUNK:
    return before + rounded(conv, chunk);
  case PC_CLAMPS_SUM:
    return relu(before + chunk);
  default:
    return before + relu(chunk);
  }
}

static pc_prediction sum_in_chunks(const pc_conv_problem_node *conv, const int64_t *position) {
  double products[PC_MOST_CHUNKED_TERMS], sum = 0, chunk = 0;
  int64_t terms = pc_term_count(conv);
  pc_gather_products(conv, position, 0, terms, products);
  // A chunk of channels has all of their taps.
  int64_t length = conv->chunk * (conv->chunk_order == PC_BY_OUTER ? conv->step_count : 1);
  for (int64_t i = 0; i < terms; i++) {
    chunk += products[conv->chunk_order == PC_OUTER_FASTEST
                          ? i
                          : i % conv->step_count * conv->outer_count + i / conv->step_count];
    if ((i + 1) % length == 0 || i + 1 == terms) {
      sum = end_chunk(conv, sum, chunk);
      chunk = 0;
    }
  }
  return predict_from(conv, position, sum, 0);
}

pc_prediction pc_predict_conv(const pc_node *node, const int64_t *position) {
  const pc_conv_problem_node *conv = (const pc_conv_problem_node *)node;
  if (node->held.storage)
    return predict_from(conv, position,
                        ((double *)node->held.view.data)[pc_view_offset(&node->type, position)], 0);
  if (conv->chunk_end != PC_GOES_ON)
    return sum_in_chunks(conv, position);
  double products[CHUNK], sum = 0, squares = 0;
  bool is_known = true;
  for (int64_t first = 0, terms = pc_term_count(conv); first < terms; first += CHUNK) {
    int64_t count = pc_min(CHUNK, terms - first);
    is_known &= pc_gather_products(conv, position, first, count, products);
    for (int64_t i = 0; i < count; i++) {
      sum += products[i];
      squares += products[i] * products[i];
    }
  }
  pc_prediction result = predict_from(conv, position, sum, squares);
  result.is_guess |= !is_known;
  return result;
}

// ---- All sums at once

typedef struct gemm {
  const pc_conv_problem_node *conv;
  pc_axis rows;
  int64_t depth;   // The terms, and zeros up to a multiple of LANES.
  double *weights; // Each column's factors.
  double *sums;
} gemm;

typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double))));

FOR_EACH_ISA static void multiply(const double *rows, const double *weights, int64_t count,
                                  double *sums) {
  lanes totals[ROWS] = {0};
  for (int64_t i = 0; i < count; i += LANES)
#pragma GCC unroll 8
    for (int64_t row = 0; row < ROWS; row++)
      totals[row] += *(const lanes *)&rows[row * CHUNK + i] * *(const lanes *)&weights[i];
  for (int row = 0; row < ROWS; row++) {
    sums[row] = 0;
    for (int lane = 0; lane < LANES; lane++)
      sums[row] += totals[row][lane];
  }
}

static void gather_weights(const void *context, int64_t begin, int64_t end) {
  const gemm *job = context;
  int64_t position[PC_MAX_RANK] = {0}, terms = pc_term_count(job->conv);
  for (int64_t column = begin; column < end; column++) {
    double *weights = job->weights + column * job->depth;
    position[job->conv->column_dim] = column;
    pc_gather_factors(job->conv, PC_COLUMN_FACTOR, position, 0, terms, weights);
    memset(weights + terms, 0, (size_t)(job->depth - terms) * sizeof *weights);
  }
}

// Up to ROWS rows, in the columns of one group.
static void sum_tile(const gemm *job, int64_t first_row, int64_t group) {
  const pc_conv_problem_node *conv = job->conv;
  const pc_view *type = &conv->base.node.type;
  int64_t positions[ROWS][PC_MAX_RANK] = {0}, offsets[ROWS];
  int64_t height = pc_min(ROWS, job->rows.extent - first_row), width = conv->columns_per_group;
  for (int64_t row = 0; row < height; row++) {
    pc_move_along(type, &job->rows, first_row + row, positions[row]);
    positions[row][conv->column_dim] = group * width;
    offsets[row] = pc_view_offset(type, positions[row]);
  }
  double rows[ROWS * CHUNK], sums[ROWS];
  for (int64_t first = 0; first < job->depth; first += CHUNK) {
    int64_t length = pc_min(CHUNK, job->depth - first);
    for (int64_t row = 0; row < ROWS; row++) {
      int64_t count = row < height ? pc_min(CHUNK, pc_term_count(conv) - first) : 0;
      pc_gather_factors(conv, PC_ROW_FACTOR, positions[row], first, count, rows + row * CHUNK);
      memset(rows + row * CHUNK + count, 0, (size_t)(length - count) * sizeof *rows);
    }
    for (int64_t column = 0; column < width; column++) {
      multiply(rows, job->weights + (group * width + column) * job->depth + first, length, sums);
      for (int64_t row = 0; row < height; row++) {
        double *sum = &job->sums[offsets[row] + column * type->strides[conv->column_dim]];
        *sum = first ? *sum + sums[row] : sums[row];
      }
    }
  }
}

static void sum_tiles(const void *context, int64_t begin, int64_t end) {
  const gemm *job = context;
  int64_t per_group = pc_ceil_div(job->rows.extent, ROWS);
  for (int64_t tile = begin; tile < end; tile++)
    sum_tile(job, tile % per_group * ROWS, tile / per_group);
}

// It holds the bare sums, in f64. Guesses count as what they guess.
pc_status pc_cache_conv(pc_arena *arena, pc_node *node, pc_diag *diag) {
  (void)arena;
  const pc_conv_problem_node *conv = (const pc_conv_problem_node *)node;
  double work = node->cost * (double)pc_view_count(&node->type);
  if (work < FEWEST_TERMS_CACHED || conv->chunk_end != PC_GOES_ON)
    return PC_OK;
  gemm job = {conv, pc_axis_of_gemm(node, PC_GEMM_ROWS),
              .depth = pc_ceil_div(pc_term_count(conv), LANES) * LANES};
  int64_t columns = node->type.shape[conv->column_dim];
  PC_SCOPED pc_tensor weights = {0};
  PC_TRY(pc_tensor_create(PC_F64, 2, (int64_t[]){columns, job.depth}, &weights, diag));
  PC_TRY(pc_tensor_create(PC_F64, node->type.rank, node->type.shape, &node->held, diag));
  job.weights = weights.view.data;
  job.sums = node->held.view.data;
  pc_parallel_for(columns, 16 * columns * job.depth, gather_weights, &job);
  pc_parallel_for(conv->base.problem.groups * pc_ceil_div(job.rows.extent, ROWS),
                  (int64_t)fmin(work, 0x1p40), sum_tiles, &job);
  return PC_OK;
}
