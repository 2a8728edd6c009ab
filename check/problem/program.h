// A problem as MLIR, which is how the interpreter gets to know its right result.
#ifndef PADCHECK_CHECK_PROBLEM_PROGRAM_H
#define PADCHECK_CHECK_PROBLEM_PROGRAM_H

#include "check/problem/operator.h"
#include "interp/ir/ir.h"
#include "interp/tensor/tensors.h"

// A function of that name, under a comment that gives the problem.
void pc_write_problem(const pc_problem *problem, const char *name, FILE *stream);
// Makes that function, "main", in an empty program. Runs under the arena's guard.
pc_function *pc_add_problem(pc_program *program, const pc_problem *problem);
// "tensor<2x9x9x3xf16>", in the order of the layout.
pc_problem_text pc_tensor_type_text(const pc_problem_tensor *tensor);

// Whether the function is a problem's. In a file, its comment says which; that counts only if the
// function is still the one that padcheck would write.
bool pc_find_problem(const pc_function *function, pc_problem *problem);

#endif
