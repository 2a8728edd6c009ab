// Building a function's graph of nodes for one set of inputs.
#ifndef PADCHECK_CHECK_EXPLAIN_GRAPH_H
#define PADCHECK_CHECK_EXPLAIN_GRAPH_H

#include "check/explain/node.h"
#include "interp/exec/exec.h"
#include "interp/tensor/tensors.h"

#define PC_MAX_NODES 256

typedef struct pc_graph {
  int count;
  pc_node *nodes[PC_MAX_NODES]; // Each after those that it uses.
  const pc_node **roots;        // For each output. Null if it cannot be followed.

  // While it is built.
  pc_arena *arena;
  pc_exec exec;
  const pc_node **by_slot;
} pc_graph;

// Only the ops outside any loop are followed, and the large ones among them are not run. Gives up
// on the arena if it fails. `graph` starts zeroed, and is to be released even then.
void pc_graph_build(pc_arena *arena, const pc_function *function, const pc_tensors *inputs,
                    pc_graph *graph);
void pc_graph_release(pc_graph *graph);

// Gives up on the arena, with its guard's diagnostic, unless the status is PC_OK.
void pc_require(pc_arena *arena, pc_status status);

// ---- Between graph.c, which walks the function, and graph_ops.c, which reads one op

// The kind of node that an op makes; PC_NODE_DATA if it is not followed.
pc_node_kind pc_node_kind_of(const pc_op *op);
// Only a transfer is run by this.
pc_node *pc_graph_add_op(pc_graph *graph, const pc_op *op);
pc_node *pc_graph_add(pc_graph *graph, pc_node_kind kind, const pc_op *op, const pc_view *type);
// The node of a value as it is now.
const pc_node *pc_graph_node_of(pc_graph *graph, const pc_value *value);
void pc_graph_run(pc_graph *graph, const pc_op *op, const pc_backend *backend);

#endif
