#ifndef PADCHECK_FUZZ_EXPLAIN_DOUBTS_H
#define PADCHECK_FUZZ_EXPLAIN_DOUBTS_H

#include "fuzz/explain/changes.h"
#include "fuzz/explain/graph.h"

// Whether the op, as it is written, is unfit to show this change. `dim` is below 0 for all dims.
bool pc_is_doubtful(const pc_graph *graph, const pc_change *change, const pc_node *node, int dim);

#endif
