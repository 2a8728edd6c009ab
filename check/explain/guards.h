#ifndef PADCHECK_CHECK_EXPLAIN_GUARDS_H
#define PADCHECK_CHECK_EXPLAIN_GUARDS_H

#include "check/explain/graph.h"
#include "check/explain/mutations.h"

// Whether the op, as it is written, is unfit to show this change. `dim` is below 0 for all dims.
bool pc_is_ambiguous(const pc_graph *graph, const pc_mutation *change, const pc_node *node,
                     int dim);

#endif
