// A problem is explained as one op on its tensors, whatever ops its program is made of. Each
// operator has a node class for that. The node's dims, and those of its inputs, are in the logical
// order: N, C, then the spatial ones. The node above it (result.c) has the layout.
#ifndef PADCHECK_FUZZ_FAMILIES_PROBLEM_EXPLAIN_PROBLEM_NODE_H
#define PADCHECK_FUZZ_FAMILIES_PROBLEM_EXPLAIN_PROBLEM_NODE_H

#include "check/explain/analysis.h"
#include "check/explain/mutations.h"

// The first member of an operator's struct.
typedef struct pc_problem_node {
  pc_node node;
  pc_problem problem;                          // Mutations edit its strides and dilations.
  int64_t low[PC_MAX_RANK], high[PC_MAX_RANK]; // And these, which are its padding by dim.
  pc_node *inputs[PC_MAX_PROBLEM_INPUTS];
} pc_problem_node;

// Each has a `build_problem`, and a line in problem_node.c.
extern const pc_node_class pc_conv_problem_nodes, pc_pool_problem_nodes, pc_col2im_problem_nodes,
    pc_pad_problem_nodes;

// For `build_problem`: adds the node, and gives the class's own struct. Input `source` is the one
// that is padded, or that the windows lie in. The node's windows and padding are set, and its dims
// are called N, C, D, H and W, with positions and channels as the rows and columns of its tiles.
// The class sets `features` to get the shared mutations.
void *pc_add_problem_node(pc_graph *graph, const pc_node_class *class, int source);
// Calls the first two dims, and then the spatial ones, by other letters: "KC" and "TRS". Of the
// spatial letters it takes as many from the end as it needs.
void pc_name_dims(pc_node *node, const char *leading, const char *spatial);

// ---- result.c

// Adds the node that stores the operator's result, and gives that.
pc_node *pc_add_result_node(pc_graph *graph, const pc_node *op);

// ---- mistakes.c

// Index i is mistaken for (i % modulus ^ toggle) + shift. A modulus of 0 is none.
typedef struct pc_index_mistake {
  int64_t modulus, toggle, shift;
} pc_index_mistake;

enum { PC_INDEX_MISTAKES = 4 + 4 * 9 };

// Sets the edit's variant, and words it as "filter i gets the `what` of filter i - 64". False if it
// does nothing along an axis of that extent.
bool pc_mistake_index(const pc_edit *edit, const char *what, const pc_gemm_axis *axis,
                      int64_t extent, pc_index_mistake *mistake);
// -1 if it lies outside.
int64_t pc_mistaken_index(const pc_index_mistake *mistake, int64_t index, int64_t extent);

enum { PC_LAYOUT_MISTAKES = 6 };

// Gives a view of the tensor the strides of the edit's variant, and words it as "`what` as NHWC".
// False if they are the same.
bool pc_mistake_layout(const pc_edit *edit, const char *what, const pc_node *tensor, pc_view *view);

// The ambiguity guard of a mutation whose amount is the byte that the result was filled with:
// whether that makes a number so large, or a NaN, that all arithmetic on it gives the same.
bool pc_absorbs_sums(const pc_edit *edit);

#endif
