// Explaining col2im. Its windows lie in the result, and each element gathers what lands on it.
#include "check/problem/parameters.h"
#include "fuzz/families/problem/explain/problem_node.h"

#include <float.h>
#include <math.h>

typedef enum overlap { ADDS, KEEPS_LAST, KEEPS_FIRST, AVERAGES } overlap;
enum { CHANNELS_INSIDE = 1, TAPS_TRANSPOSED = 2, WINDOWS_TRANSPOSED = 4, WINDOWS_OUTSIDE = 8 };

// Mutations set all but the base.
typedef struct col2im_node {
  pc_problem_node base;
  overlap overlaps;
  int misreadings;
  bool truncates, keeps_remainders; // In dividing by the stride.
  double start;
} col2im_node;

// Along one axis, the window that has this tap at `coordinate`; or -1.
static int64_t window_at(const col2im_node *op, int axis, int64_t coordinate, int64_t tap) {
  const pc_problem *problem = &op->base.problem;
  int64_t first = coordinate + op->base.low[2 + axis] - tap * problem->dilation[axis],
          window = first / problem->stride[axis];
  if (first < 0)
    return op->truncates && window == 0 ? 0 : -1;
  return window < problem->out_size[axis] &&
                 (op->keeps_remainders || first % problem->stride[axis] == 0)
             ? window
             : -1;
}

static int64_t flatten(const int64_t *index, const int64_t *extents, int rank, bool is_transposed) {
  int64_t flat = 0;
  for (int i = 0; i < rank; i++) {
    int axis = is_transposed ? rank - 1 - i : i;
    flat = flat * extents[axis] + index[axis];
  }
  return flat;
}

// False if no window has that tap at the position.
static bool read_term(const col2im_node *op, const int64_t *position, const int64_t *tap,
                      double *term) {
  const pc_problem *problem = &op->base.problem;
  const pc_view *columns = &op->base.node.source->held.view;
  int axes = problem->spatial_dims;
  int64_t window[PC_MAX_SPATIAL] = {0};
  for (int axis = 0; axis < axes; axis++)
    if ((window[axis] = window_at(op, axis, position[2 + axis], tap[axis])) < 0)
      return false;
  int64_t row = flatten(tap, problem->window, axes, op->misreadings & TAPS_TRANSPOSED);
  row = op->misreadings & CHANNELS_INSIDE
            ? row * problem->in_channels + position[1]
            : position[1] * (problem->depth / problem->in_channels) + row;
  int64_t column = flatten(window, problem->out_size, axes, op->misreadings & WINDOWS_TRANSPOSED);
  int64_t flat = op->misreadings & WINDOWS_OUTSIDE ? column * problem->depth + row
                                                   : row * columns->shape[2] + column;
  const int64_t at[PC_MAX_RANK] = {position[0], flat / columns->shape[2], flat % columns->shape[2]};
  *term = pc_float_decode(columns->dtype, pc_view_load(columns, at));
  return true;
}

static pc_prediction predict(const pc_node *node, const int64_t *position) {
  const col2im_node *op = (const col2im_node *)node;
  const pc_problem *problem = &op->base.problem;
  int64_t tap[PC_MAX_SPATIAL] = {0};
  double sum = op->start, sizes = fabs(sum), count = 0, term;
  do {
    if (!read_term(op, position, tap, &term) || (op->overlaps == KEEPS_FIRST && count > 0))
      continue;
    sum = op->overlaps == KEEPS_LAST ? term : sum + term;
    sizes += fabs(term);
    count++;
  } while (pc_next_position(tap, problem->window, problem->spatial_dims));
  sum /= op->overlaps == AVERAGES ? fmax(count, 1) : 1;
  // Never 0, which would ask for the sign of a zero and the bits of a NaN.
  return (pc_prediction){.value.bits = pc_float_encode(problem->dtype, sum),
                         .tolerance =
                             DBL_MIN + ldexp(2 * sizes, -pc_dtype_precision(problem->dtype))};
}

// What lands in the padding is dropped, so the image has no border.
static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  (void)node;
  (void)position;
  step->region = PC_REGION_INTERIOR;
}

// ---- Mutations

static col2im_node *edited(const pc_edit *edit) { return (col2im_node *)edit->node; }

static bool set_overlaps(const pc_edit *edit) {
  edited(edit)->overlaps = (overlap)edit->amount;
  return true;
}

static bool misread(const pc_edit *edit) {
  edited(edit)->misreadings = edit->amount;
  return true;
}

static bool truncate_start(const pc_edit *edit) { return edited(edit)->truncates = true; }
static bool keep_remainders(const pc_edit *edit) { return edited(edit)->keeps_remainders = true; }

static bool add_old_contents(const pc_edit *edit) {
  pc_dtype dtype = edit->node->type.dtype;
  edited(edit)->start = pc_float_decode(dtype, pc_repeat_byte(dtype, edit->amount));
  // Else the result looks unwritten, which has a row of its own.
  return !pc_absorbs_sums(edit);
}

#define WHOLE(id, ...) PC_MUTATION(id, VALUES, NULL, 0, WHOLE_OP, __VA_ARGS__)
#define OR(...) WHOLE(NULL, __VA_ARGS__)
#define NOT_ZEROED "the image is not set to 0 first, so the windows are added to what it held"

static const pc_mutation mutations[] = {
    WHOLE("overlaps_overwritten", set_overlaps, KEEPS_LAST,
          "where windows overlap, the last tap overwrites the others in place of adding to them"),
    OR(set_overlaps, KEEPS_FIRST,
       "where windows overlap, the last window overwrites the others in place of adding to them"),
    WHOLE("overlaps_averaged", set_overlaps, AVERAGES,
          "where windows overlap, they are averaged in place of added"),
    WHOLE("result_accumulated", add_old_contents, PC_POISON_BYTE, NOT_ZEROED),
    OR(add_old_contents, PC_MODEST_BYTE, NOT_ZEROED),
    WHOLE("input_layout", misread, CHANNELS_INSIDE,
          "the columns are read as [N, taps * C, windows], with the channel running fastest"),
    OR(misread, TAPS_TRANSPOSED, "the taps are read with the first axis running fastest"),
    OR(misread, WINDOWS_TRANSPOSED, "the windows are read with the first axis running fastest"),
    OR(misread, WINDOWS_OUTSIDE, "the columns are read as [N, windows, C * taps]"),
    OR(misread, WINDOWS_OUTSIDE | CHANNELS_INSIDE,
       "the columns are read as [N, windows, taps * C]"),
    WHOLE("stride_remainder_kept", keep_remainders, 0,
          "a tap that falls between two strides is taken from the window before it"),
    WHOLE("division_truncated", truncate_start, 0,
          "a negative start is divided by the stride toward 0, and so taken for the first window"),
    {0},
};

// ---- The class

static pc_node *build_problem(pc_graph *graph) {
  col2im_node *op = pc_add_problem_node(graph, &pc_col2im_problem_nodes, 0);
  const pc_problem *problem = &op->base.problem;
  pc_node *node = &op->base.node;
  pc_name_dims(op->base.inputs[0], "NK", "  L");
  node->cost = 2 + (double)pc_shape_count(problem->window, PC_MAX_SPATIAL);
  node->features = PC_HAS_WINDOWS | PC_PADS_LOW;
  return node;
}

static const char *say_formula(pc_analysis *analysis, const pc_node *node) {
  return pc_say(
      analysis, "a sum over the windows of %s that cover it",
      pc_format_parameter(&((const col2im_node *)node)->base.problem, PC_PARAM_WINDOW).text);
}

const pc_node_class pc_col2im_problem_nodes = {
    .size = sizeof(col2im_node),
    .step_back = step_back,
    .build_problem = build_problem,
    .predict = predict,
    .say_formula = say_formula,
    .mutations = mutations,
};
