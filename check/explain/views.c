// The nodes of ops that belong to no family: fills, reshapes, transposes, slices and casts.
#include "check/explain/graph.h"
#include "interp/ir/structured.h"
#include "interp/ops/arith.h"

#include <math.h>

typedef struct view_node {
  pc_node node;
  int64_t offset, steps[PC_MAX_RANK]; // To the source's row-major index.
  bool casts;
  pc_arith cast;
} view_node;

static bool is_cast(const pc_op *op) { return pc_op_is(op->kind, PC_CAST); }

static bool is_static(const pc_type *type) { return !pc_count_dynamic(type->shape, type->rank); }

// Whether a structured op gives each output element one input element, cast or not, or one scalar.
static bool is_copy(const pc_op *op) {
  const pc_structured *loops = op->structured;
  const pc_block *body = op->regions[0];
  int dims[PC_MAX_MAP_SIZE];
  if (!loops || op->results.count != 1 || loops->input_count != 1 || loops->operand_count != 2 ||
      !body || !pc_map_as_dims(loops->maps[0], dims) || !pc_map_as_dims(loops->maps[1], dims) ||
      loops->maps[1]->result_count != loops->loop_count)
    return false;
  for (int d = 0; d < loops->loop_count; d++)
    if (dims[d] < 0)
      return false;
  const pc_value *yielded = pc_operand(body->last, 0);
  bool casts =
      body->first->next == body->last && yielded->op == body->first && is_cast(yielded->op);
  return (casts || body->first == body->last) &&
         (casts ? pc_operand(yielded->op, 0) : yielded) == body->arguments.items[0];
}

static bool is_fill(const pc_op *op) {
  return is_copy(op) && op->structured->operands[0]->type->kind == PC_SCALAR &&
         op->regions[0]->first == op->regions[0]->last;
}

static bool is_view(const pc_op *op) {
  const pc_type *type = op->results.count == 1 ? pc_result(op)->type : NULL;
  if (!type || (type->kind != PC_TENSOR && type->kind != PC_VECTOR))
    return false;
  if (op->kind == PC_OP_COLLAPSE_SHAPE || op->kind == PC_OP_EXPAND_SHAPE ||
      op->kind == PC_OP_SHAPE_CAST)
    return is_static(type);
  if (op->kind == PC_OP_EXTRACT_SLICE)
    return type->rank == pc_operand_type(op, 0)->rank;
  return op->kind == PC_OP_TENSOR_CAST || is_cast(op) ||
         (is_copy(op) && op->structured->operands[0]->type->kind == PC_TENSOR);
}

static view_node *add_view(pc_graph *graph, const pc_op *op, const pc_node *source,
                           const pc_view *type, const pc_op *cast) {
  view_node *view = pc_graph_add(graph, &pc_view_nodes, op, type, source);
  view->node.type.dtype = pc_result(op)->type->dtype;
  view->node.keeps_positions = pc_view_same_shape(type, &source->type);
  memcpy(view->steps, view->node.type.strides, sizeof view->steps);
  view->casts = cast != NULL;
  if (cast)
    view->cast = pc_arith_of(cast);
  return view;
}

static pc_node *add_copy(pc_graph *graph, const pc_op *op) {
  const pc_structured *loops = op->structured;
  const pc_node *source = pc_graph_node_of(graph, loops->operands[0]);
  const pc_block *body = op->regions[0];
  view_node *view =
      add_view(graph, op, source, &pc_cell_of(graph->exec, loops->operands[1])->tensor.view,
               body->first != body->last ? body->first : NULL);
  int from[PC_MAX_MAP_SIZE], to[PC_MAX_MAP_SIZE];
  pc_map_as_dims(loops->maps[0], from);
  pc_map_as_dims(loops->maps[1], to);
  for (int d = 0; d < view->node.type.rank; d++) {
    view->steps[d] = 0;
    for (int s = 0; s < source->type.rank; s++)
      view->steps[d] += from[s] == to[d] ? source->type.strides[s] : 0;
    view->node.keeps_positions &= view->steps[d] == view->node.type.strides[d];
  }
  return &view->node;
}

static pc_node *add_slice(pc_graph *graph, const pc_op *op) {
  const pc_node *source = pc_graph_node_of(graph, pc_operand(op, 0));
  pc_view type = source->type;
  int64_t offsets[PC_MAX_RANK] = {0}, steps[PC_MAX_RANK] = {0};
  pc_require(graph->arena, pc_read_mixed(graph->exec, op, 1, offsets));
  pc_require(graph->arena, pc_read_mixed(graph->exec, op, 2, type.shape));
  pc_require(graph->arena, pc_read_mixed(graph->exec, op, 3, steps));
  view_node *view = add_view(graph, op, source, &type, NULL);
  view->node.keeps_positions = false;
  for (int d = 0; d < type.rank && pc_view_count(&type) > 0; d++) {
    view->offset += offsets[d] * source->type.strides[d];
    view->steps[d] = type.shape[d] > 1 ? steps[d] * source->type.strides[d] : 0;
  }
  return &view->node;
}

static pc_node *add_any_view(pc_graph *graph, const pc_op *op) {
  if (op->structured)
    return add_copy(graph, op);
  if (op->kind == PC_OP_EXTRACT_SLICE)
    return add_slice(graph, op);
  const pc_node *source = pc_graph_node_of(graph, pc_operand(op, 0));
  pc_view type = is_static(pc_result(op)->type) ? pc_type_view(pc_result(op)->type) : source->type;
  return &add_view(graph, op, source, &type, is_cast(op) ? op : NULL)->node;
}

static pc_node *add_fill(pc_graph *graph, const pc_op *op) {
  pc_value *const *operands = op->structured->operands;
  pc_node *node = pc_graph_add(graph, &pc_fill_nodes, op,
                               &pc_cell_of(graph->exec, operands[1])->tensor.view, NULL);
  node->padding = pc_cell_of(graph->exec, operands[0])->scalar;
  return node;
}

static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  const view_node *view = (const view_node *)node;
  const pc_view *source = &node->source->type;
  int64_t index = view->offset;
  step->next.node = node->source;
  for (int d = 0; d < node->type.rank; d++) {
    index += position[d] * view->steps[d];
    step->next.position[d] = position[d];
  }
  if (!node->keeps_positions)
    pc_position_at(index, source->shape, source->rank, step->next.position);
}

static pc_prediction predict(const pc_node *node, const int64_t *position) {
  const view_node *view = (const view_node *)node;
  pc_trace_step step;
  step_back(node, position, &step);
  pc_prediction element = pc_predict(node->source, step.next.position);
  if (!view->casts)
    return element;
  pc_dtype dtype = view->cast.to;
  pc_arith_apply(&view->cast, element.value, element.value, &element.value);
  if (element.tolerance > 0 && pc_dtype_is_float(dtype))
    element.tolerance +=
        ldexp(fabs(pc_float_decode(dtype, element.value.bits)), 1 - pc_dtype_precision(dtype));
  return element;
}

const pc_node_class pc_fill_nodes = {sizeof(pc_node), is_fill, .build = add_fill};
const pc_node_class pc_view_nodes = {sizeof(view_node), is_view, add_any_view, step_back,
                                     .predict = predict};
