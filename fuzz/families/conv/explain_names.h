// A linalg convolution in a kernel author's words.
#ifndef PADCHECK_FUZZ_FAMILIES_CONV_EXPLAIN_NAMES_H
#define PADCHECK_FUZZ_FAMILIES_CONV_EXPLAIN_NAMES_H

#include "check/explain/graph.h"
#include "interp/ir/structured.h"

// Gives letters to the dims of the node, and of a pad that is its source, unless two would have the
// same.
void pc_name_conv_dims(const pc_conv_form *form, pc_node *node);
// Sets all but the output's type, and leaves aside what the sums are added to. False if the
// operands are not the function's inputs, or the op is no problem.
bool pc_put_conv_as_problem(const pc_conv_form *form, const pc_node *node, const pc_node *filter,
                            pc_problem *problem);

#endif
