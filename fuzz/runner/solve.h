// Handing a problem's function to a backend whole, through its `solve` entry point.
#ifndef PADCHECK_FUZZ_RUNNER_SOLVE_H
#define PADCHECK_FUZZ_RUNNER_SOLVE_H

#include "padcheck/subject.h"

// An error if it has `solve` but no space.
pc_status pc_require_space(const pc_backend *backend, pc_diag *diag);

// Runs the problem, whose function has been given these inputs, and answers as a subject does.
pc_status pc_solve_problem(const pc_backend *backend, const pc_problem *problem,
                           const pc_request *request, pc_response *response, pc_diag *diag);

// Fills the output with what it holds before the kernel's first or second run (0 or 1).
void pc_dirty_output(const pc_problem *problem, const pc_view *output, int run);

#endif
