#include "check/explain/graph.h"

#include "interp/exec/memref.h"

// An op adds its own node, and at most one for each of three operands.
enum { MOST_NODES_AN_OP = 4 };

void pc_require(pc_arena *arena, pc_status status) {
  if (status != PC_OK)
    pc_arena_give_up(arena, status);
}

pc_node *pc_graph_add(pc_graph *graph, pc_node_kind kind, const pc_op *op, const pc_view *type) {
  pc_node *node = PC_NEW(graph->arena, pc_node, 1);
  *node = (pc_node){kind, op, *type, .input = -1, .cost = 1};
  node->type.data = NULL;
  pc_view_set_dense_strides(&node->type);
  return graph->nodes[graph->count++] = node;
}

const pc_node *pc_graph_node_of(pc_graph *graph, const pc_value *value) {
  if (graph->by_slot[value->slot])
    return graph->by_slot[value->slot];
  const pc_tensor *tensor = &pc_cell_of(&graph->exec, value)->tensor;
  pc_node *node = pc_graph_add(graph, PC_NODE_DATA, value->op, &tensor->view);
  if (value->type->kind == PC_MEMREF)
    pc_require(graph->arena, pc_tensor_clone(tensor, &node->held, graph->exec.diag));
  else
    node->held = pc_tensor_share(tensor);
  return graph->by_slot[value->slot] = node;
}

void pc_graph_run(pc_graph *graph, const pc_op *op, const pc_backend *backend) {
  graph->exec.backend = backend;
  pc_require(graph->arena,
             pc_run_block(&graph->exec, &(pc_block){.first = (pc_op *)op, .last = op->next}));
}

static void bind_input(pc_graph *graph, const pc_value *argument, const pc_tensors *inputs,
                       int index) {
  const pc_tensor *input = &inputs->items[index];
  pc_cell *cell = pc_cell_of(&graph->exec, argument);
  pc_diag *diag = graph->exec.diag;
  if (argument->type->kind == PC_SCALAR) {
    cell->scalar = pc_tensor_get(input, 0);
    return;
  }
  if (argument->type->kind == PC_MEMREF && !argument->binding) {
    pc_require(graph->arena,
               pc_memref_allocate(argument->type, input->view.shape, &cell->tensor, diag));
    pc_require(graph->arena, pc_tensor_copy(&cell->tensor, input, NULL, diag));
  } else if (argument->type->kind == PC_MEMREF || !pc_view_is_dense(&input->view) ||
             pc_tensor_may_be_undefined(input)) {
    pc_require(graph->arena, pc_tensor_clone(input, &cell->tensor, diag));
  } else {
    cell->tensor.view = input->view;
    pc_view_set_dense_strides(&cell->tensor.view);
  }
  pc_node *node = pc_graph_add(graph, PC_NODE_DATA, NULL, &input->view);
  // Borrowed, since threads may share an input.
  node->held =
      pc_tensor_may_be_undefined(input) ? pc_tensor_share(input) : (pc_tensor){.view = input->view};
  node->input = index;
  graph->by_slot[argument->slot] = node;
}

// Marks what the op, and those inside it, use. True if any of that is a memref.
static bool mark_operands(const pc_op *op, bool *is_needed) {
  bool has_memref = false;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
    for (int i = 0; i < op->operands[group].count; i++) {
      is_needed[op->operands[group].items[i]->slot] = true;
      has_memref |= op->operands[group].items[i]->type->kind == PC_MEMREF;
    }
  }
  for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++)
    PC_FOR_EACH_OP (inner, op->regions[r])
      has_memref |= mark_operands(inner, is_needed);
  return has_memref;
}

static bool is_transfer(pc_node_kind kind) { return kind == PC_NODE_READ || kind == PC_NODE_WRITE; }

static bool only_asks_a_size(const pc_op *op) {
  return op->kind == PC_OP_DIM || op->kind == PC_OP_MEMREF_DIM;
}

// Finds the values whose elements some op that is run will read. Gives the last op that is
// followed.
static const pc_op *plan_walk(const pc_block *body, bool *is_needed) {
  const pc_op *last = NULL;
  for (const pc_op *op = body->last->previous; op; op = op->previous) {
    pc_node_kind kind = pc_node_kind_of(op);
    last = last || kind == PC_NODE_DATA ? last : op;
    if (last && !only_asks_a_size(op) &&
        (kind == PC_NODE_DATA || is_transfer(kind) || is_needed[pc_result(op)->slot]))
      mark_operands(op, is_needed);
  }
  return last;
}

// Memrefs alias. So after a write, only the node of the memref written is known to be up to date,
// and those of memrefs in other buffers. A null `written` stands for any buffer.
static void forget_memrefs(pc_graph *graph, const pc_values *values, const pc_value *written) {
  for (int i = 0; i < values->count; i++) {
    const pc_value *value = values->items[i];
    if (value->type->kind == PC_MEMREF && value != written &&
        (!written || pc_cell_of(&graph->exec, value)->tensor.storage ==
                         pc_cell_of(&graph->exec, written)->tensor.storage))
      graph->by_slot[value->slot] = NULL;
  }
}

static void forget_aliases(pc_graph *graph, const pc_value *written) {
  const pc_block *body = graph->exec.function->body;
  forget_memrefs(graph, &body->arguments, written);
  PC_FOR_EACH_OP (op, body)
    forget_memrefs(graph, &op->results, written);
}

static void visit(pc_graph *graph, const pc_op *op, const bool *is_needed) {
  pc_node_kind kind = pc_node_kind_of(op);
  const pc_value *target =
      op->results.count
          ? pc_result(op)
          : pc_transfer_parts_of(op->kind == PC_OP_MASK ? op->regions[0]->first : op).memory;
  if (!op->results.count) {
    pc_graph_node_of(graph, target);
    forget_aliases(graph, target);
  }
  const pc_node *node = pc_graph_add_op(graph, op);
  graph->by_slot[target->slot] = node;
  if (is_transfer(kind))
    return;
  if (is_needed[target->slot])
    pc_graph_run(graph, op, NULL);
  else
    pc_vacate(&graph->exec, target)->view = node->type;
}

static void walk(pc_graph *graph, const pc_op *last, const bool *is_needed) {
  const pc_function *function = graph->exec.function;
  bool *scratch = PC_NEW(graph->arena, bool, function->slot_count + 1), is_running = true;
  for (const pc_op *op = function->body->first; op != function->body->last; op = op->next) {
    is_running &= graph->count + MOST_NODES_AN_OP <= PC_MAX_NODES;
    if (is_running && pc_node_kind_of(op) != PC_NODE_DATA) {
      visit(graph, op, is_needed);
    } else {
      if (is_running)
        pc_graph_run(graph, op, NULL);
      if (!only_asks_a_size(op) && mark_operands(op, scratch))
        forget_aliases(graph, NULL);
    }
    is_running &= op != last;
  }
}

static void release_cells(pc_graph *graph) {
  for (int slot = 0; graph->exec.cells && slot < graph->exec.function->slot_count; slot++)
    pc_tensor_release(&graph->exec.cells[slot].tensor);
}

void pc_graph_build(pc_arena *arena, const pc_function *function, const pc_tensors *inputs,
                    pc_graph *graph) {
  const pc_values *arguments = &function->body->arguments,
                  *returned = &function->body->last->operands[0];
  graph->arena = arena;
  graph->roots = PC_NEW(arena, const pc_node *, pc_function_output_count(function) + 1);
  bool *is_needed = PC_NEW(arena, bool, function->slot_count + 1);
  const pc_op *last = plan_walk(function->body, is_needed);
  if (!last || arguments->count > PC_MAX_NODES)
    return;
  graph->by_slot = PC_NEW(arena, const pc_node *, function->slot_count + 1);
  graph->exec = (pc_exec){function,
                          PC_NEW(arena, pc_cell, function->slot_count + 1),
                          .options = PC_NEW(arena, pc_run_options, 1),
                          .report = PC_NEW(arena, pc_run_report, 1),
                          .steps = PC_NEW(arena, pc_steps, 1),
                          .diag = pc_arena_diag(arena)};
  for (int i = 0; i < arguments->count; i++)
    bind_input(graph, arguments->items[i], inputs, i);
  walk(graph, last, is_needed);
  release_cells(graph);

  int count = 0;
  for (int i = 0; i < returned->count; i++)
    graph->roots[count++] = graph->by_slot[returned->items[i]->slot];
  for (int i = 0; i < arguments->count; i++)
    if (arguments->items[i]->type->kind == PC_MEMREF)
      graph->roots[count++] = graph->by_slot[arguments->items[i]->slot];
}

void pc_graph_release(pc_graph *graph) {
  release_cells(graph);
  for (int i = 0; i < graph->count; i++)
    pc_tensor_release(&graph->nodes[i]->held);
}
