// Explaining a tensor.pad. All of its mutations are shared ones.
#include "check/explain/graph.h"
#include "fuzz/families/family.h"
#include "interp/ops/origin.h"
#include "interp/ops/pad.h"

typedef struct pad_node {
  pc_node node;
  pc_pad_desc desc;
} pad_node;

static bool matches(const pc_op *op) { return op->kind == PC_OP_PAD && pc_pad_is_uniform(op); }

static pc_node *build(pc_graph *graph, const pc_op *op) {
  const pc_description *described = pc_graph_describe(graph, op);
  const pc_node *source = pc_graph_node_of(graph, pc_operand(op, 0));
  pad_node *pad = pc_graph_add(graph, &pc_pad_nodes, op, &described->descriptor.pad.result, source);
  pc_node *node = &pad->node;
  pad->desc = described->descriptor.pad;
  node->features = PC_CHECKS_BOUNDS | PC_PADS_HIGH | PC_PADS_LOW;
  node->low = pad->desc.low;
  node->high = pad->desc.high;
  node->padding = described->padding;
  for (int d = 0; d < node->type.rank; d++) {
    node->has_padding |= (node->low[d] > 0 || node->high[d] > 0) && pc_view_count(&node->type) > 0;
    node->may_overflow |= node->low[d] != (int32_t)node->low[d];
    node->roles[d] = source->roles[d];
    node->is_spatial[d] = node->roles[d] ? source->is_spatial[d] : node->low[d] || node->high[d];
  }
  return node;
}

static bool locate(const pc_node *node, const int64_t *position, int64_t *coordinate) {
  pc_origin origin = pc_pad_origin(&((const pad_node *)node)->desc, position);
  memcpy(coordinate, origin.coordinate, sizeof origin.coordinate);
  return true;
}

static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  locate(node, position, step->next.position);
  pc_enter_source(node, true, step);
}

const pc_node_class pc_pad_nodes = {
    .size = sizeof(pad_node),
    .matches = matches,
    .build = build,
    .step_back = step_back,
    .locate = locate,
    .only_pads = true,
    .padding_id = "padding",
    .padding_words = "padding of",
};
