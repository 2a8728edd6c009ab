// Small random problems, and judging the naive loops on them.
#ifndef PADCHECK_TESTS_OPERATORS_PROBLEMS_H
#define PADCHECK_TESTS_OPERATORS_PROBLEMS_H

#include "check/compare/judge.h"
#include "check/explain/explain.h"
#include "check/problem/operator.h"
#include "tests/operators/kernels/kernels.h"
#include "tests/support/programs.h"

// Of any type, layout and number of dims, and with paddings that frameworks refuse too.
pc_problem draw_problem(pc_random *random, pc_operator op);
// The text becomes the test's subject.
pc_problem parse_problem(const char *text);

// The problem's one input, in the order of its layout.
pc_tensors fill_input(const pc_problem *problem, pc_fill_style style, unsigned math, uint64_t seed);
// There must be a verdict. `causes` may be null.
pc_verdict judge_naive_loops(const pc_problem *problem, const pc_tensors *inputs, variant kind,
                             unsigned math, pc_causes *causes);

#endif
