#include "gpu/lower/im2col_walk.h"

enum { WIDEST_VECTOR = 32, WIDEST_SLICE = 4096 };

typedef struct run_shape {
  int result_dim, input_dim;
  int64_t width;
  bool wraps; // The dim's last index may start again, so runs must keep to a grid of their width.
} run_shape;

static bool is_contiguous(const pc_type *input, int dim) {
  for (int d = dim + 1; d < input->rank; d++)
    if (input->shape[d] != 1)
      return false;
  return true;
}

// Whether the delinearized index may go back to 0 between two live positions of its dim.
static bool may_wrap(const pc_walk *walk, int a, int index) {
  const pc_walk_dim *dim = &walk->dims[a];
  bool is_outermost = true;
  for (int i = dim->first_index; i < index; i++)
    is_outermost &= pc_is(walk->basis[i], 1);
  pc_index_expr size = walk->basis[index], offset = walk->im2col.offsets[a];
  if (is_outermost || !pc_is_constant(size))
    return !is_outermost;
  int64_t first = pc_bounds_of(pc_add(offset, dim->live_begin)).least;
  int64_t last = pc_bounds_of(pc_shift(pc_add(offset, dim->live_end), -1)).most;
  return pc_floor_div(first, size.constant) != pc_floor_div(last, size.constant);
}

// The width is at most 1 if result dim `a` has no runs.
static run_shape runs_along(const pc_walk *walk, int a, pc_run_use use) {
  const pc_walk_dim *dim = &walk->dims[a];
  int index = dim->first_index + dim->index_count - 1;
  while (index >= dim->first_index && pc_is(walk->basis[index], 1))
    index--;
  if (index < dim->first_index || walk->indices[index].step != 1)
    return (run_shape){0};
  run_shape shape = {a, walk->indices[index].input_dim, 0, may_wrap(walk, a, index)};
  pc_index_expr size = walk->basis[index];
  if ((use == PC_RUNS_FOR_VECTORS && !is_contiguous(walk->im2col.input->type, shape.input_dim)) ||
      (shape.wraps && !pc_is_constant(size)))
    return shape;
  shape.width = pc_min(pc_bounds_of(dim->extent).most,
                       use == PC_RUNS_FOR_VECTORS ? WIDEST_VECTOR : WIDEST_SLICE);
  if (shape.wraps)
    shape.width = pc_min(shape.width, size.constant);
  while (shape.wraps && shape.width > 1 && size.constant % shape.width != 0)
    shape.width--;
  return shape;
}

static run_shape widest_runs(const pc_walk *walk, pc_run_use use) {
  run_shape best = {PC_NO_DIM, PC_NO_DIM, 1, false};
  for (int a = walk->rank - 1; a >= 0; a--) {
    run_shape shape = runs_along(walk, a, use);
    if (shape.width > best.width)
      best = shape;
  }
  if (use == PC_RUNS_FOR_SLICES && best.result_dim != PC_NO_DIM && !best.wraps)
    best.width = 0;
  return best;
}

static pc_index_expr open_dim(pc_rewriter *rewriter, const pc_walk *walk, int a,
                              const run_shape *shape, pc_run_use use, pc_value **result) {
  const pc_walk_dim *dim = &walk->dims[a];
  pc_index_expr lower = use == PC_RUNS_FOR_SLICES ? dim->live_begin : (pc_index_expr){0};
  pc_index_expr upper = use == PC_RUNS_FOR_SLICES ? dim->live_end : dim->extent;
  if (a != shape->result_dim)
    return pc_begin_for(rewriter, lower, upper, 1, result);
  if (shape->wraps) {
    pc_index_expr past_grid =
        pc_emit_mod(rewriter, pc_add(walk->im2col.offsets[a], lower), shape->width);
    lower = pc_subtract(lower, past_grid);
  }
  return shape->width ? pc_begin_for(rewriter, lower, upper, shape->width, result) : lower;
}

// Adds dim `a`'s share to the coordinate. Only live positions have indices that can be split and
// scaled safely, so the nearest one stands in for any other.
static void add_coordinates(pc_rewriter *rewriter, const pc_walk *walk, int a, pc_vector_run *run) {
  const pc_walk_dim *dim = &walk->dims[a];
  pc_index_expr live =
      pc_emit_clamp(rewriter, run->position[a], dim->live_begin, pc_shift(dim->live_end, -1));
  pc_index_expr values[PC_MAX_INDICES];
  pc_emit_delinearize(rewriter, pc_add(walk->im2col.offsets[a], live),
                      walk->basis + dim->first_index, dim->index_count, values);
  for (int i = 0; i < dim->index_count; i++) {
    pc_walk_index index = walk->indices[dim->first_index + i];
    // An offset and a position may cancel, so they are added before they are scaled.
    pc_index_expr value = index.step > 1 ? pc_emit_term(rewriter, values[i]) : values[i];
    run->coordinate[index.input_dim] =
        pc_add_scaled(run->coordinate[index.input_dim], index.step, value);
  }
  if (a == run->result_dim) {
    pc_index_expr *along = &run->coordinate[run->input_dim];
    *along = pc_add(*along, pc_subtract(run->position[a], live));
  }
}

// What the lanes must satisfy: they start at the largest of `firsts`, and end at the least of
// `ends`. There is room for the width, the output padding and the input padding.
typedef struct lane_limits {
  pc_index_expr firsts[3], ends[3];
  int first_count, end_count;
} lane_limits;

static void limit_by_output(pc_rewriter *rewriter, const pc_walk *walk, pc_vector_run *run,
                            lane_limits *limits) {
  for (int a = 0; a < walk->rank; a++) {
    const pc_walk_dim *dim = &walk->dims[a];
    if (a == run->result_dim) {
      limits->firsts[limits->first_count++] = pc_subtract(dim->live_begin, run->position[a]);
      limits->ends[limits->end_count++] = pc_subtract(dim->live_end, run->position[a]);
    } else {
      pc_require_at_most(rewriter, &run->reads_input, dim->live_begin, run->position[a]);
      pc_require_less(rewriter, &run->reads_input, run->position[a], dim->live_end);
    }
  }
}

// A side with no padding needs no test: to leave the input there is undefined behaviour.
static void limit_by_input(pc_rewriter *rewriter, const pc_im2col *im2col,
                           const pc_slice_bounds *input, pc_vector_run *run, lane_limits *limits) {
  for (int d = 0; d < im2col->input->type->rank; d++) {
    bool pads_low = pc_may_be_positive(rewriter, im2col->input_pads.low[d]);
    bool pads_high = pc_may_be_positive(rewriter, im2col->input_pads.high[d]);
    pc_index_expr at = run->coordinate[d] = pc_emit_term(rewriter, run->coordinate[d]);
    if (pads_low && d == run->input_dim)
      limits->firsts[limits->first_count++] = pc_negate(at);
    else if (pads_low)
      pc_require_at_most(rewriter, &run->reads_input, (pc_index_expr){0}, at);
    if (pads_high && d == run->input_dim)
      limits->ends[limits->end_count++] = pc_subtract(input->sizes[d], at);
    else if (pads_high)
      pc_require_less(rewriter, &run->reads_input, at, input->sizes[d]);
  }
}

pc_vector_run pc_open_runs(pc_rewriter *rewriter, const pc_walk *walk, pc_run_use use,
                           pc_value **result) {
  const pc_im2col *im2col = &walk->im2col;
  pc_slice_bounds input = pc_emit_whole(rewriter, im2col->input);
  run_shape shape = widest_runs(walk, use);
  pc_vector_run run = {
      .result_dim = shape.result_dim, .input_dim = shape.input_dim, .width = shape.width};
  for (int d = 0; d < im2col->input->type->rank; d++)
    run.coordinate[d] = pc_negate(im2col->input_pads.low[d]);
  for (int a = 0; a < walk->rank; a++) {
    run.position[a] = open_dim(rewriter, walk, a, &shape, use, result);
    add_coordinates(rewriter, walk, a, &run);
  }

  lane_limits limits = {
      .ends = {pc_constant_expr(run.width)}, .first_count = 1, .end_count = run.width > 0};
  limit_by_output(rewriter, walk, &run, &limits);
  limit_by_input(rewriter, im2col, &input, &run, &limits);
  run.first = pc_emit_max(rewriter, limits.firsts, limits.first_count);
  run.end = pc_emit_min(rewriter, limits.ends, limits.end_count);
  return run;
}
