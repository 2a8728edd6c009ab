// Making the node of one op. The interpreter reads the attributes, and hands them to a backend that
// notes them and declines.
#include "check/explain/graph.h"
#include "interp/ops/pad.h"

#include <math.h>

static bool is_cast(const pc_op *op) {
  return op->kind >= PC_OP_EXTSI && op->kind <= PC_OP_BITCAST;
}

static bool is_static(const pc_type *type) { return !pc_count_dynamic(type->shape, type->rank); }

// A structured op that gives each output element one input element, cast or not, or one scalar.
static pc_node_kind kind_of_copy(const pc_op *op) {
  const pc_structured *loops = op->structured;
  const pc_block *body = op->regions[0];
  int dims[PC_MAX_MAP_SIZE];
  if (loops->input_count != 1 || loops->operand_count != 2 || !body ||
      !pc_map_as_dims(loops->maps[0], dims) || !pc_map_as_dims(loops->maps[1], dims) ||
      loops->maps[1]->result_count != loops->loop_count)
    return PC_NODE_DATA;
  for (int d = 0; d < loops->loop_count; d++)
    if (dims[d] < 0)
      return PC_NODE_DATA;
  const pc_value *yielded = pc_operand(body->last, 0);
  bool casts =
      body->first->next == body->last && yielded->op == body->first && is_cast(yielded->op);
  if ((!casts && body->first != body->last) ||
      (casts ? pc_operand(yielded->op, 0) : yielded) != body->arguments.items[0])
    return PC_NODE_DATA;
  pc_type_kind source = loops->operands[0]->type->kind;
  return source == PC_TENSOR             ? PC_NODE_VIEW
         : source == PC_SCALAR && !casts ? PC_NODE_FILL
                                         : PC_NODE_DATA;
}

static pc_node_kind kind_of_structured(const pc_op *op) {
  pc_conv_form form;
  if (!pc_match_conv(op->structured, &form))
    return kind_of_copy(op);
  return op->structured->operands[0]->type->kind == PC_TENSOR &&
                 op->structured->operands[1]->type->kind == PC_TENSOR
             ? PC_NODE_CONV
             : PC_NODE_DATA;
}

pc_node_kind pc_node_kind_of(const pc_op *op) {
  const pc_op *inner = op->kind == PC_OP_MASK ? op->regions[0]->first : op;
  if (inner->kind == PC_OP_TRANSFER_READ || inner->kind == PC_OP_TRANSFER_WRITE)
    return pc_transfer_parts_of(inner).memory->type->holds_vectors ? PC_NODE_DATA
           : inner->kind == PC_OP_TRANSFER_READ                    ? PC_NODE_READ
                                                                   : PC_NODE_WRITE;
  const pc_type *type = op->results.count == 1 ? pc_result(op)->type : NULL;
  if (!type || (type->kind != PC_TENSOR && type->kind != PC_VECTOR))
    return PC_NODE_DATA;
  switch (op->kind) {
  case PC_OP_PAD:
    return pc_pad_is_uniform(op) ? PC_NODE_PAD : PC_NODE_DATA;
  case PC_OP_IM2COL:
    return pc_operand_type(op, PC_IM2COL_INPUT)->kind == PC_TENSOR ? PC_NODE_IM2COL : PC_NODE_DATA;
  case PC_OP_COLLAPSE_SHAPE:
  case PC_OP_EXPAND_SHAPE:
  case PC_OP_SHAPE_CAST:
    return is_static(type) ? PC_NODE_VIEW : PC_NODE_DATA;
  case PC_OP_EXTRACT_SLICE:
    return type->rank == pc_operand_type(op, 0)->rank ? PC_NODE_VIEW : PC_NODE_DATA;
  default:
    if (op->kind == PC_OP_TENSOR_CAST || is_cast(op))
      return PC_NODE_VIEW;
    return op->structured && type->kind == PC_TENSOR ? kind_of_structured(op) : PC_NODE_DATA;
  }
}

static pc_status note_im2col(void *node, const pc_im2col_desc *op, pc_diag *diag) {
  ((pc_node *)node)->im2col = *op;
  return PC_FAIL(diag, PC_UNSUPPORTED, "only noted");
}

static pc_status note_transfer(void *state, const pc_transfer_desc *op, pc_diag *diag) {
  pc_node *node = state;
  node->transfer = *op;
  if (op->has_mask)
    PC_TRY(pc_tensor_clone(&(pc_tensor){.view = op->mask}, &node->held, diag));
  node->transfer.mask = node->held.view;
  return PC_FAIL(diag, PC_UNSUPPORTED, "only noted");
}

static pc_backend noting_backend(pc_node *node) {
  return (pc_backend){PC_BACKEND_VERSION,
                      "explain",
                      .state = node,
                      .im2col = note_im2col,
                      .transfer_read = note_transfer,
                      .transfer_write = note_transfer};
}

static pc_view static_type(const pc_type *type) {
  pc_view view = {.dtype = type->dtype, .rank = type->rank};
  memcpy(view.shape, type->shape, sizeof view.shape);
  return view;
}

static pc_node *add_transfer(pc_graph *graph, pc_node_kind kind, const pc_op *outer) {
  const pc_op *op = outer->kind == PC_OP_MASK ? outer->regions[0]->first : outer;
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  const pc_node *memory = pc_graph_node_of(graph, parts.memory), *source = memory, *under = NULL;
  if (kind == PC_NODE_WRITE) {
    source = pc_graph_node_of(graph, parts.vector);
    under = memory;
  } else if (outer != op && pc_operand(outer, 1)) {
    under = pc_graph_node_of(graph, pc_operand(outer, 1));
  }
  pc_view type = kind == PC_NODE_WRITE ? memory->type : static_type(parts.vector->type);
  pc_node *node = pc_graph_add(graph, kind, op, &type);
  node->source = source;
  node->under = under;
  node->has_padding = kind == PC_NODE_READ;
  if (node->has_padding)
    node->padding = pc_cell_of(&graph->exec, parts.padding)->scalar;
  pc_backend backend = noting_backend(node);
  pc_graph_run(graph, outer, &backend);
  return node;
}

static pc_node *add_pad(pc_graph *graph, const pc_op *op) {
  const pc_node *source = pc_graph_node_of(graph, pc_operand(op, 0));
  pc_pad_desc desc = {.source = source->type, .result = source->type};
  pc_require(graph->arena, pc_pad_amounts(&graph->exec, op, &desc));
  bool pads = false;
  for (int d = 0; d < desc.source.rank; d++) {
    desc.result.shape[d] += desc.low[d] + desc.high[d];
    pads |= desc.low[d] > 0 || desc.high[d] > 0;
  }
  pc_node *node = pc_graph_add(graph, PC_NODE_PAD, op, &desc.result);
  node->source = source;
  node->pad = desc;
  node->has_padding = pads && pc_view_count(&desc.result) > 0;
  if (node->has_padding)
    pc_require(graph->arena, pc_run_element_region(&graph->exec, op->regions[0], desc.result.shape,
                                                   &node->padding));
  return node;
}

// The op is run on an empty `outs`, which costs nothing.
static pc_node *add_im2col(pc_graph *graph, const pc_op *op) {
  pc_exec *exec = &graph->exec;
  const pc_node *source = pc_graph_node_of(graph, pc_operand(op, PC_IM2COL_INPUT));
  pc_node *node =
      pc_graph_add(graph, PC_NODE_IM2COL, op, &pc_tensor_operand(exec, op, PC_IM2COL_OUTPUT)->view);
  node->source = source;
  node->has_padding = pc_operand(op, PC_IM2COL_PAD_VALUE) != NULL;
  if (node->has_padding)
    node->padding = pc_scalar_operand(exec, op, PC_IM2COL_PAD_VALUE);

  pc_value outs = *pc_operand(op, PC_IM2COL_OUTPUT);
  outs.slot = exec->function->slot_count;
  pc_op copy = *op;
  copy.operands[PC_IM2COL_OUTPUT].items = (pc_value *[]){&outs};
  copy.dying = copy.consumed = (pc_values){0};
  pc_cell_of(exec, &outs)->tensor.view = node->type;
  memset(pc_cell_of(exec, &outs)->tensor.view.shape, 0, sizeof node->type.shape);
  pc_backend backend = noting_backend(node);
  pc_graph_run(graph, &copy, &backend);
  node->im2col.output = node->type;
  return node;
}

static pc_node *add_conv(pc_graph *graph, const pc_op *op) {
  pc_value *const *operands = op->structured->operands;
  pc_conv_form form;
  pc_match_conv(op->structured, &form);
  const pc_node *image = pc_graph_node_of(graph, operands[form.image]),
                *filter = pc_graph_node_of(graph, operands[form.filter]),
                *outs = pc_graph_node_of(graph, operands[2]);
  pc_node *node = pc_graph_add(graph, PC_NODE_CONV, op, &outs->type);
  node->source = image;
  node->filter = filter;
  node->under = outs;
  node->conv = form;
  return node;
}

static pc_node *add_view(pc_graph *graph, const pc_op *op, const pc_node *source,
                         const pc_view *type, const pc_op *cast) {
  pc_node *node = pc_graph_add(graph, PC_NODE_VIEW, op, type);
  node->type.dtype = pc_result(op)->type->dtype;
  node->source = source;
  node->view.moves = !pc_view_same_shape(type, &source->type);
  memcpy(node->view.steps, node->type.strides, sizeof node->view.steps);
  node->view.casts = cast != NULL;
  if (cast)
    node->view.cast = pc_arith_of(cast);
  return node;
}

static pc_node *add_copy(pc_graph *graph, const pc_op *op) {
  const pc_structured *loops = op->structured;
  const pc_node *source = pc_graph_node_of(graph, loops->operands[0]);
  const pc_block *body = op->regions[0];
  pc_node *node =
      add_view(graph, op, source, &pc_cell_of(&graph->exec, loops->operands[1])->tensor.view,
               body->first != body->last ? body->first : NULL);
  int from[PC_MAX_MAP_SIZE], to[PC_MAX_MAP_SIZE];
  pc_map_as_dims(loops->maps[0], from);
  pc_map_as_dims(loops->maps[1], to);
  for (int d = 0; d < node->type.rank; d++) {
    node->view.steps[d] = 0;
    for (int s = 0; s < source->type.rank; s++)
      node->view.steps[d] += from[s] == to[d] ? source->type.strides[s] : 0;
    node->view.moves |= node->view.steps[d] != node->type.strides[d];
  }
  return node;
}

static pc_node *add_slice(pc_graph *graph, const pc_op *op) {
  const pc_node *source = pc_graph_node_of(graph, pc_operand(op, 0));
  pc_view type = source->type;
  int64_t offsets[PC_MAX_RANK] = {0}, steps[PC_MAX_RANK] = {0};
  pc_require(graph->arena, pc_read_list(&graph->exec, op, 1, "static_offsets", offsets));
  pc_require(graph->arena, pc_read_list(&graph->exec, op, 2, "static_sizes", type.shape));
  pc_require(graph->arena, pc_read_list(&graph->exec, op, 3, "static_strides", steps));
  pc_node *node = add_view(graph, op, source, &type, NULL);
  node->view.moves = true;
  for (int d = 0; d < type.rank && pc_view_count(&type) > 0; d++) {
    node->view.offset += offsets[d] * source->type.strides[d];
    node->view.steps[d] = type.shape[d] > 1 ? steps[d] * source->type.strides[d] : 0;
  }
  return node;
}

static pc_node *add_any_view(pc_graph *graph, const pc_op *op) {
  if (op->structured)
    return add_copy(graph, op);
  if (op->kind == PC_OP_EXTRACT_SLICE)
    return add_slice(graph, op);
  const pc_node *source = pc_graph_node_of(graph, pc_operand(op, 0));
  pc_view type = is_static(pc_result(op)->type) ? static_type(pc_result(op)->type) : source->type;
  return add_view(graph, op, source, &type, is_cast(op) ? op : NULL);
}

static pc_node *add_fill(pc_graph *graph, const pc_op *op) {
  pc_value *const *operands = op->structured->operands;
  pc_node *node =
      pc_graph_add(graph, PC_NODE_FILL, op, &pc_cell_of(&graph->exec, operands[1])->tensor.view);
  node->padding = pc_cell_of(&graph->exec, operands[0])->scalar;
  return node;
}

pc_node *pc_graph_add_op(pc_graph *graph, const pc_op *op) {
  pc_node_kind kind = pc_node_kind_of(op);
  pc_node *node = kind == PC_NODE_FILL     ? add_fill(graph, op)
                  : kind == PC_NODE_VIEW   ? add_any_view(graph, op)
                  : kind == PC_NODE_PAD    ? add_pad(graph, op)
                  : kind == PC_NODE_IM2COL ? add_im2col(graph, op)
                  : kind == PC_NODE_CONV   ? add_conv(graph, op)
                                           : add_transfer(graph, kind, op);
  node->cost = fmax(node->source ? node->source->cost : 1, node->under ? node->under->cost : 1);
  if (kind == PC_NODE_CONV)
    node->cost += (double)pc_conv_term_count(node) * (node->source->cost + node->filter->cost);
  return node;
}
