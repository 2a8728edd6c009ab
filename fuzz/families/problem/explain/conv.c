#include "fuzz/families/problem/explain/conv.h"

#include <inttypes.h>

// Where the row's and the column's factor are among the inputs.
static const int inputs_of[2][PC_DIRECTION_COUNT][2] = {
    [PC_CONV] = {{0, 1}, {0, 1}, {1, 0}, {0, 0}},
    [PC_CONV_TRANSPOSE] = {{0, 1}, {0, 1}, {0, 1}, {0, 0}}};

static pc_conv_result result_of(const pc_problem *problem) {
  if (problem->direction >= PC_BACKWARD_WEIGHTS)
    return problem->direction == PC_BACKWARD_WEIGHTS ? PC_GIVES_FILTER : PC_GIVES_BIAS;
  return (problem->direction == PC_FORWARD) == (problem->op == PC_CONV) ? PC_GIVES_NARROW
                                                                        : PC_GIVES_WIDE;
}

static const char *noun_of(char letter, bool is_plural) {
  static const char *const nouns[][2] = {
      {"image", "images"}, {"channel", "channels"}, {"filter", "filters"}};
  return nouns[letter == 'N' ? 0 : letter == 'C' ? 1 : 2][is_plural];
}

static void name_tensors(pc_conv_problem_node *conv) {
  const pc_problem *problem = &conv->base.problem;
  pc_node *const *inputs = conv->base.inputs, *result = &conv->base.node;
  pc_node *const by_direction[][4] = {{inputs[0], inputs[1], result, inputs[2]},
                                      {result, inputs[1], inputs[0]},
                                      {inputs[1], result, inputs[0]},
                                      {NULL, NULL, inputs[0], result}};
  // Of the image, the filter, the output and the bias.
  const char *const leading[] = {"NC", problem->op == PC_CONV ? "KC" : "CK", "NK", "K"};
  for (int i = 0; i < PC_COUNT_OF(leading); i++)
    if (by_direction[problem->direction][i])
      pc_name_dims(by_direction[problem->direction][i], leading[i], i == 1 ? "TRS" : "DHW");
}

static void name_axes(pc_conv_problem_node *conv) {
  pc_node *node = &conv->base.node;
  char letter = node->letters.by_dim[conv->column_dim];
  node->gemm[PC_GEMM_COLUMNS] = (pc_gemm_axis){
      noun_of(letter, false), noun_of(letter, true), {letter}, conv->columns_per_group, "group"};
  bool sums_positions = conv->gives >= PC_GIVES_FILTER;
  conv->step_noun = sums_positions ? "position" : "tap";
  conv->outer_noun = noun_of(node->source->letters.by_dim[!sums_positions], false);
  if (!sums_positions)
    return;
  // The rows of a filter are taken in the order in which they lie in memory.
  pc_gemm_axis *rows = &node->gemm[PC_GEMM_ROWS];
  *rows = conv->gives == PC_GIVES_BIAS ? (pc_gemm_axis){0}
                                       : (pc_gemm_axis){.one = "weight", .many = "weights"};
  const char *logical = "NC", *spatial = &"DHW"[PC_MAX_SPATIAL - conv->base.problem.spatial_dims];
  char *next = rows->letters;
  for (const char *in = conv->base.problem.filter_layout; rows->one && *in; in++)
    if (*in != logical[0])
      *next++ = node->letters.by_dim[*in == logical[1] ? 1 : 2 + strchr(spatial, *in) - spatial];
}

static void measure_sums(pc_conv_problem_node *conv) {
  const pc_problem *problem = &conv->base.problem;
  const pc_view *row = &conv->factors[PC_ROW_FACTOR].view,
                *column = &conv->factors[PC_COLUMN_FACTOR].view;
  conv->column_dim = conv->gives < PC_GIVES_FILTER;
  conv->columns_per_group = conv->base.node.type.shape[conv->column_dim] / problem->groups;
  conv->channels_per_group = row->shape[1] / problem->groups;
  conv->outer_count = conv->column_dim ? conv->channels_per_group : problem->batch;
  conv->step_count = pc_shape_count(column->shape + 2, problem->spatial_dims);
  memcpy(conv->steps, column->shape + 2, sizeof conv->steps);
}

static pc_node *build_problem(pc_graph *graph) {
  const pc_problem *problem = &graph->problem;
  const int *inputs = inputs_of[problem->op][problem->direction];
  pc_conv_problem_node *conv =
      pc_add_problem_node(graph, &pc_conv_problem_nodes, inputs[PC_ROW_FACTOR]);
  pc_node *node = &conv->base.node;
  conv->gives = result_of(problem);
  const int64_t zero_points[] = {problem->image_zero_point, problem->filter_zero_point};
  for (int i = 0; i < 2; i++) {
    const pc_node *input = conv->base.inputs[inputs[i]];
    conv->factors[i] =
        (pc_conv_factor){input, input->held.view, .zero_point = (double)zero_points[i]};
  }
  conv->pad_value = (double)problem->image_zero_point;
  conv->bias_weight = 1;
  conv->search = pc_new_term_search(graph->arena);
  measure_sums(conv);
  name_tensors(conv);
  name_axes(conv);
  node->cost = 1 + 2 * (double)pc_term_count(conv);
  if (conv->gives == PC_GIVES_BIAS) {
    node->fixed_dims = ~0U;
    return node;
  }
  node->features = PC_HAS_WINDOWS | PC_CHECKS_BOUNDS | PC_PADS_LOW | PC_PADS_HIGH;
  node->has_padding = true;
  for (int d = 2; d < node->type.rank; d++)
    node->has_border |=
        conv->gives == PC_GIVES_WIDE ? node->windows[d].taps > 1 : node->low[d] || node->high[d];
  return node;
}

// The sides are those on which some term lies outside the source.
static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  const pc_conv_problem_node *conv = (const pc_conv_problem_node *)node;
  for (int d = 2; node->has_border && d < node->type.rank; d++) {
    // The ends of the window; or of those of its taps that meet a stride.
    for (int end = 0; end < 2; end++) {
      int64_t at = 0, count = conv->steps[d - 2], i = 0;
      while (i < count && !pc_conv_coordinate(conv, d, position[d], end ? count - 1 - i : i, &at))
        i++;
      if (i < count && (uint64_t)at >= (uint64_t)node->source->type.shape[d])
        step->sides |= at < 0 ? PC_LOW_SIDE(d) : PC_HIGH_SIDE(d);
    }
  }
  step->region = step->sides ? PC_REGION_BORDER : PC_REGION_INTERIOR;
}

static const char *say_formula(pc_analysis *analysis, const pc_node *node) {
  const pc_conv_problem_node *conv = (const pc_conv_problem_node *)node;
  const pc_problem *problem = &conv->base.problem;
  return pc_say(analysis, "%sa sum over %s and %s%s", problem->relu ? "the ReLU of " : "",
                pc_say_count(analysis, conv->outer_count, conv->outer_noun),
                pc_say_count(analysis, conv->step_count, conv->step_noun),
                problem->bias ? ", with the bias" : "");
}

const pc_node_class pc_conv_problem_nodes = {
    .size = sizeof(pc_conv_problem_node),
    .step_back = step_back,
    .build_problem = build_problem,
    .predict = pc_predict_conv,
    .cache = pc_cache_conv,
    .say_formula = say_formula,
    .mutations = pc_conv_problem_mutations,
};
