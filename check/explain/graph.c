#include "check/explain/graph.h"

#include "check/problem/program.h"

// An op adds its own node, and at most one for each of three operands.
enum { MOST_NODES_AN_OP = 4 };

void pc_require(pc_arena *arena, pc_status status) {
  if (status != PC_OK)
    pc_arena_give_up(arena, status);
}

static pc_prediction predict_data(const pc_node *node, const int64_t *position) {
  return (pc_prediction){
      .value = pc_tensor_get(&node->held, pc_view_offset(&node->held.view, position))};
}

static const pc_node_class data_nodes = {sizeof(pc_node), .predict = predict_data};

void *pc_graph_add(pc_graph *graph, const pc_node_class *class, const pc_op *op,
                   const pc_view *type, const pc_node *source) {
  pc_node *node = pc_arena_allocate(graph->arena, 1, class->size);
  *node = (pc_node){class, op, op ? pc_op_name(op->kind) : NULL, .type = *type, .source = source};
  node->input = -1;
  node->cost = source ? source->cost : 1;
  node->type.data = NULL;
  pc_view_set_dense_strides(&node->type);
  return graph->nodes[graph->count++] = node;
}

const pc_node *pc_graph_node_of(pc_graph *graph, const pc_value *value) {
  if (graph->by_slot[value->slot])
    return graph->by_slot[value->slot];
  const pc_tensor *tensor = &pc_cell_of(graph->exec, value)->tensor;
  pc_node *node = pc_graph_add(graph, &data_nodes, value->op, &tensor->view, NULL);
  if (value->type->kind == PC_MEMREF)
    pc_require(graph->arena, pc_tensor_clone(tensor, &node->held, graph->exec->diag));
  else
    node->held = pc_tensor_share(tensor);
  return graph->by_slot[value->slot] = node;
}

const pc_description *pc_graph_describe(pc_graph *graph, const pc_op *op) {
  pc_tensor_release(&graph->description.held);
  pc_require(graph->arena, pc_describe_op(graph->exec, op, &graph->description));
  return &graph->description;
}

// Null if the op is not followed.
static const pc_node_class *class_of(const pc_graph *graph, const pc_op *op) {
  for (int i = 0; graph->classes(i); i++)
    if (graph->classes(i)->matches(op))
      return graph->classes(i);
  return pc_view_nodes.matches(op)   ? &pc_view_nodes
         : pc_fill_nodes.matches(op) ? &pc_fill_nodes
                                     : NULL;
}

// Marks the values whose elements the op, or one inside it, reads; or with `only_inside`, those of
// the inner ones alone. True if any is a memref.
static bool mark_operands(const pc_op *op, bool only_inside, bool *is_needed) {
  if (op->kind == PC_OP_DIM || op->kind == PC_OP_MEMREF_DIM)
    return false;
  bool has_memref = false;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS && !only_inside; group++) {
    for (int i = 0; i < op->operands[group].count; i++) {
      is_needed[op->operands[group].items[i]->slot] = true;
      has_memref |= op->operands[group].items[i]->type->kind == PC_MEMREF;
    }
  }
  PC_FOR_EACH_BLOCK (nested, op)
    PC_FOR_EACH_OP (inner, nested)
      has_memref |= mark_operands(inner, false, is_needed);
  return has_memref;
}

// A tensor that is followed may be large, and is made only if an op that runs will read it.
static bool must_run(const pc_graph *graph, const pc_op *op, const bool *is_needed) {
  return !class_of(graph, op) || !op->results.count || pc_result(op)->type->kind != PC_TENSOR ||
         is_needed[pc_result(op)->slot];
}

// Finds the values that some op that runs will read. Gives the last op that is followed.
static const pc_op *plan_walk(const pc_graph *graph, const pc_block *body, bool *is_needed) {
  const pc_op *last = NULL;
  for (const pc_op *op = body->last->previous; op; op = op->previous) {
    last = last || !class_of(graph, op) ? last : op;
    if (last)
      mark_operands(op, !must_run(graph, op, is_needed), is_needed);
  }
  return last;
}

// Memrefs alias. So after a write, only the node of the memref written is known to be up to date,
// and those of memrefs in other buffers. A null `written` stands for any buffer.
static void forget_memrefs(pc_graph *graph, const pc_values *values, const pc_value *written) {
  for (int i = 0; i < values->count; i++) {
    const pc_value *value = values->items[i];
    if (value->type->kind == PC_MEMREF && value != written &&
        (!written || pc_cell_of(graph->exec, value)->tensor.storage ==
                         pc_cell_of(graph->exec, written)->tensor.storage))
      graph->by_slot[value->slot] = NULL;
  }
}

static void forget_aliases(pc_graph *graph, const pc_value *written) {
  const pc_block *body = graph->exec->function->body;
  forget_memrefs(graph, &body->arguments, written);
  PC_FOR_EACH_OP (op, body)
    forget_memrefs(graph, &op->results, written);
}

static void walk(pc_graph *graph, const pc_op *last, const bool *is_needed) {
  const pc_function *function = graph->exec->function;
  bool *scratch = PC_NEW(graph->arena, bool, function->slot_count + 1), is_running = true;
  for (const pc_op *op = function->body->first; op != function->body->last; op = op->next) {
    is_running &= graph->count + MOST_NODES_AN_OP <= PC_MAX_NODES;
    const pc_node_class *class = is_running ? class_of(graph, op) : NULL;
    const pc_node *node = class ? class->build(graph, op) : NULL;
    if (node ? node->written != NULL : mark_operands(op, false, scratch))
      forget_aliases(graph, node ? node->written : NULL);
    if (node)
      graph->by_slot[(node->written ? node->written : pc_result(op))->slot] = node;
    is_running &= op != last;
    if (node && !must_run(graph, op, is_needed))
      pc_vacate(graph->exec, pc_result(op))->view = node->type;
    else if (is_running)
      pc_require(graph->arena, pc_run_op(graph->exec, op));
  }
}

static void add_inputs(pc_graph *graph, const pc_values *arguments, const pc_tensors *inputs) {
  graph->inputs = PC_NEW(graph->arena, pc_node *, arguments->count + 1);
  for (int i = 0; i < arguments->count; i++) {
    const pc_tensor *input = &inputs->items[i];
    if (arguments->items[i]->type->kind == PC_SCALAR)
      continue;
    pc_node *node = pc_graph_add(graph, &data_nodes, NULL, &input->view, NULL);
    // Borrowed, since threads may share an input.
    node->held = pc_tensor_may_be_undefined(input) ? pc_tensor_share(input)
                                                   : (pc_tensor){.view = input->view};
    node->input = i;
    graph->by_slot[arguments->items[i]->slot] = graph->inputs[i] = node;
  }
}

// Null unless the function is a problem whose inputs are all defined.
static const pc_node_class *class_for_problem(pc_graph *graph, const pc_function *function,
                                              const pc_tensors *inputs) {
  graph->has_problem = pc_find_problem(function, &graph->problem);
  for (int i = 0; graph->has_problem && i < inputs->count; i++)
    if (pc_tensor_count_undefined(&inputs->items[i], NULL))
      return NULL;
  for (int i = 0; graph->has_problem && graph->classes(i); i++)
    if (graph->classes(i)->build_problem)
      return graph->classes(i);
  return NULL;
}

static void put_as_problem(pc_graph *graph) {
  const pc_node *node = graph->roots[0];
  while (node && node->keeps_positions)
    node = node->source;
  if (!node || !node->class->put_as_problem || !node->class->put_as_problem(node, &graph->problem))
    return;
  graph->problem.output_dtype = graph->roots[0]->type.dtype;
  graph->has_problem = pc_problem_finish(&graph->problem, &(pc_diag){0}) == PC_OK;
}

void pc_graph_build(pc_graph *graph, const pc_function *function, const pc_tensors *inputs) {
  const pc_values *arguments = &function->body->arguments;
  graph->roots = PC_NEW(graph->arena, const pc_node *, function->outputs.count + 1);
  bool *is_needed = PC_NEW(graph->arena, bool, function->slot_count + 1);
  const pc_node_class *problems = class_for_problem(graph, function, inputs);
  const pc_op *last = plan_walk(graph, function->body, is_needed);
  if ((!last && !problems) || arguments->count > PC_MAX_NODES)
    return;
  graph->by_slot = PC_NEW(graph->arena, const pc_node *, function->slot_count + 1);
  add_inputs(graph, arguments, inputs);
  if (problems)
    graph->roots[0] = problems->build_problem(graph);
  graph->is_problem = graph->roots[0] != NULL;
  if (graph->is_problem || !last)
    return;
  graph->exec = &graph->stepper.exec;
  pc_require(graph->arena,
             pc_stepper_open(&graph->stepper, function, inputs, pc_arena_diag(graph->arena)));
  walk(graph, last, is_needed);
  pc_stepper_close(&graph->stepper);
  for (int i = 0; i < function->outputs.count; i++)
    graph->roots[i] = graph->by_slot[function->outputs.items[i]->slot];
  if (!graph->has_problem && function->outputs.count == 1)
    put_as_problem(graph);
}

void pc_graph_release(pc_graph *graph) {
  pc_stepper_close(&graph->stepper);
  pc_tensor_release(&graph->description.held);
  for (int i = 0; i < graph->count; i++)
    pc_tensor_release(&graph->nodes[i]->held);
}
