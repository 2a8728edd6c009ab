#include "fuzz/families/problem/explain/problem_node.h"

#include "check/problem/text.h"
#include "fuzz/families/family.h"

static const pc_node_class *const operators[PC_OPERATOR_COUNT] = {
    [PC_CONV] = &pc_conv_problem_nodes,     [PC_CONV_TRANSPOSE] = &pc_conv_problem_nodes,
    [PC_MAX_POOL] = &pc_pool_problem_nodes, [PC_AVG_POOL] = &pc_pool_problem_nodes,
    [PC_COL2IM] = &pc_col2im_problem_nodes, [PC_PAD] = &pc_pad_problem_nodes,
};

void pc_name_dims(pc_node *node, const char *leading, const char *spatial) {
  int rank = node->type.rank;
  snprintf(node->letters.by_dim, sizeof node->letters.by_dim, "%.*s%s", (int)pc_min(rank, 2),
           leading, spatial + pc_min(PC_MAX_SPATIAL + 2 - rank, PC_MAX_SPATIAL));
  memcpy(node->letters.logical, node->letters.by_dim, sizeof node->letters.logical);
}

static void put_in_logical_order(const pc_problem_tensor *tensor, pc_node *input) {
  input->name = tensor->name;
  input->type = pc_in_logical_order(tensor, &input->type);
  input->held.view = pc_in_logical_order(tensor, &input->held.view);
  pc_name_dims(input, "NC", "DHW");
}

void *pc_add_problem_node(pc_graph *graph, const pc_node_class *class, int source) {
  const pc_problem *problem = &graph->problem;
  pc_problem_tensors tensors = pc_operators[problem->op]->list_tensors(problem);
  const pc_problem_tensor *output = &tensors.items[tensors.input_count];
  pc_view type = {.dtype = output->dtype, .rank = output->rank};
  memcpy(type.shape, output->shape, sizeof output->shape);
  pc_problem_node *op = pc_graph_add(graph, class, NULL, &type, graph->inputs[source]);
  op->problem = *problem;
  for (int i = 0; i < tensors.input_count; i++)
    put_in_logical_order(&tensors.items[i], op->inputs[i] = graph->inputs[i]);

  pc_node *node = &op->node;
  pc_value_text name = pc_format_operator(problem->op, problem->spatial_dims);
  node->name = pc_arena_string(graph->arena, name.text, strlen(name.text));
  node->op_name = pc_operators[problem->op]->name;
  pc_name_dims(node, "NC", "DHW");
  const char *letters = pc_logical_letters(problem->spatial_dims);
  snprintf(node->source_letters, sizeof node->source_letters, "%s", letters);
  node->gemm[PC_GEMM_COLUMNS] = (pc_gemm_axis){"channel", "channels", "C", 0, NULL};
  node->gemm[PC_GEMM_ROWS] = (pc_gemm_axis){"position", "positions", "N", 1, "image"};
  node->low = op->low;
  node->high = op->high;
  node->fixed_dims = ~0U;
  for (int axis = 0, d = 2; axis < problem->spatial_dims; axis++, d++) {
    node->fixed_dims &= ~(1U << d);
    node->is_spatial[d] = true;
    node->windows[d] =
        (pc_window){&op->problem.stride[axis], &op->problem.dilation[axis], problem->window[axis]};
    op->low[d] = problem->padding[axis];
    op->high[d] = problem->padding_high[axis];
    node->gemm[PC_GEMM_ROWS].letters[1 + axis] = letters[d];
    node->gemm[PC_GEMM_ROWS].period *= type.shape[d];
  }
  return op;
}

static pc_node *build_problem(pc_graph *graph) {
  return pc_add_result_node(graph, operators[graph->problem.op]->build_problem(graph));
}

static bool matches(const pc_op *op) {
  (void)op;
  return false;
}

const pc_node_class pc_problem_nodes = {.matches = matches, .build_problem = build_problem};
