// Storing a problem's result in its layout, and the mistakes that any operator can make in that.
#include "check/problem/operator.h"
#include "fuzz/families/problem/explain/problem_node.h"

typedef struct result_node {
  pc_node node;
  int order[PC_MAX_RANK]; // The logical dim at each place in memory.
  pc_axis axes[2];        // The rows and columns, over the logical dims.

  // Set by mutations.
  bool is_filled;
  uint64_t fill;
  bool has_other_layout;
  pc_view stored; // Where each element of the operator goes.
  bool is_moved[2];
  pc_index_mistake moves[2];
} result_node;

// False if the position then lies outside.
static bool move(const result_node *result, int which, int64_t *position) {
  const pc_axis *axis = &result->axes[which];
  int64_t index =
      pc_mistaken_index(&result->moves[which], pc_index_along(axis, position), axis->extent);
  pc_move_along(&result->node.source->type, axis, index, position);
  return index >= 0;
}

static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  const result_node *result = (const result_node *)node;
  int64_t *at = step->next.position;
  step->next.node = node->source;
  for (int d = 0; d < node->type.rank; d++)
    at[result->order[d]] = position[d];
  for (int d = 0; result->has_other_layout && d < node->type.rank; d++)
    at[d] =
        pc_view_offset(&node->type, position) / result->stored.strides[d] % result->stored.shape[d];
  for (int which = 0; which < 2; which++)
    if (result->is_moved[which] && !move(result, which, at))
      *step = (pc_trace_step){.region = PC_REGION_STRAY};
}

static pc_prediction predict(const pc_node *node, const int64_t *position) {
  const result_node *result = (const result_node *)node;
  if (result->is_filled)
    return (pc_prediction){.value.bits = result->fill};
  pc_trace_step step = {0};
  step_back(node, position, &step);
  return step.next.node ? pc_predict(step.next.node, step.next.position)
                        : (pc_prediction){.is_guess = true};
}

// ---- Mutations

static result_node *edited(const pc_edit *edit) { return (result_node *)edit->node; }

static bool fill(const pc_edit *edit) {
  edited(edit)->fill = pc_repeat_byte(edit->node->type.dtype, edit->amount);
  return edited(edit)->is_filled = true;
}

static bool leave_unwritten(const pc_edit *edit) {
  return fill(edit) && pc_word_edit(edit, "the result is not written%s",
                                    pc_absorbs_sums(edit)
                                        ? " (or what it held, which is huge or NaN, goes into it)"
                                        : "");
}

static bool store_in_other_layout(const pc_edit *edit) {
  return edited(edit)->has_other_layout =
             pc_mistake_layout(edit, "the result is stored", edit->node, &edited(edit)->stored);
}

static bool take_from_elsewhere(const pc_edit *edit) {
  result_node *result = edited(edit);
  int which = edit->amount;
  return result->is_moved[which] =
             edit->node->gemm[which].one &&
             pc_mistake_index(edit, "result", &edit->node->gemm[which], result->axes[which].extent,
                              &result->moves[which]);
}

static const pc_mutation mutations[] = {
    PC_MUTATION("not_written", POISON, pc_absorbs_sums, 0, WHOLE_OP, leave_unwritten,
                PC_POISON_BYTE, ""),
    PC_OTHER_FORM(0, WHOLE_OP, leave_unwritten, PC_MODEST_BYTE, ""),
    PC_OTHER_FORM(0, WHOLE_OP, leave_unwritten, PC_HUGE_BYTE, ""),
    PC_OTHER_FORM(0, WHOLE_OP, leave_unwritten, PC_NAN_BYTE, ""),
    PC_MUTATION("left_at_zero", BLANKS, NULL, 0, WHOLE_OP, fill, 0,
                "the result is set to 0, or is not written in zeroed memory"),
    PC_SEARCH("result_layout", store_in_other_layout, 0, PC_LAYOUT_MISTAKES),
    PC_SEARCH("taken_from_elsewhere", take_from_elsewhere, PC_GEMM_COLUMNS, PC_INDEX_MISTAKES),
    PC_SEARCH(NULL, take_from_elsewhere, PC_GEMM_ROWS, PC_INDEX_MISTAKES),
    {0},
};

static const pc_node_class result_nodes = {
    .size = sizeof(result_node),
    .step_back = step_back,
    .predict = predict,
    .mutations = mutations,
};

pc_node *pc_add_result_node(pc_graph *graph, const pc_node *op) {
  pc_problem_tensors tensors = pc_operators[graph->problem.op]->list_tensors(&graph->problem);
  const pc_problem_tensor *output = &tensors.items[tensors.input_count];
  pc_view type = pc_in_memory_order(output, &op->type);
  result_node *result = pc_graph_add(graph, &result_nodes, NULL, &type, op);
  pc_node *node = &result->node;
  node->name = output->name;
  node->op_name = op->op_name;
  node->letters = op->letters;
  pc_memory_order(output, result->order);
  for (int d = 0; d < type.rank; d++) {
    node->letters.by_dim[d] = op->letters.by_dim[result->order[d]];
    node->is_spatial[d] = op->is_spatial[result->order[d]];
  }
  result->stored = pc_in_logical_order(output, &node->type);
  for (int which = 0; which < 2; which++) {
    node->gemm[which] = op->gemm[which];
    result->axes[which] = pc_axis_of_gemm(op, which);
  }
  return node;
}
