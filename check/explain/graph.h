// Building a function's graph of nodes for one set of inputs.
#ifndef PADCHECK_CHECK_EXPLAIN_GRAPH_H
#define PADCHECK_CHECK_EXPLAIN_GRAPH_H

#include "check/explain/explain.h"
#include "check/explain/node.h"
#include "interp/ops/describe.h"
#include "padcheck/problem.h"

#define PC_MAX_NODES 256

typedef struct pc_graph {
  pc_arena *arena;
  pc_node_classes *classes;
  int count;
  pc_node *nodes[PC_MAX_NODES]; // Each after those that it uses.
  const pc_node **roots;        // For each output. Null if it cannot be followed.
  // A function that is a problem is one op on its inputs, whose dims are in the logical order.
  bool is_problem;
  bool has_problem; // It is one, or can be put as one.
  pc_problem problem;
  pc_node **inputs; // Null if nothing is followed, and for a scalar.

  // While it is built.
  pc_stepper stepper;
  pc_exec *exec;              // The stepper's.
  pc_description description; // Of the op whose node is being built.
  const pc_node **by_slot;
} pc_graph;

// Only the ops outside any loop are followed, and are run only if need be. Gives up on the arena if
// it fails. `graph` starts with its arena and classes alone, and is to be released even then.
void pc_graph_build(pc_graph *graph, const pc_function *function, const pc_tensors *inputs);
void pc_graph_release(pc_graph *graph);

// Gives up on the arena, with its guard's diagnostic, unless the status is PC_OK.
void pc_require(pc_arena *arena, pc_status status);

// For a class's `build`. Gives the class's own struct. `op` and `source` may be null.
void *pc_graph_add(pc_graph *graph, const pc_node_class *class, const pc_op *op,
                   const pc_view *type, const pc_node *source);
// It lasts until the next call.
const pc_description *pc_graph_describe(pc_graph *graph, const pc_op *op);
// The node of a value as it is now.
const pc_node *pc_graph_node_of(pc_graph *graph, const pc_value *value)
    __attribute__((returns_nonnull));

#endif
