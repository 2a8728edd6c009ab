// A convolution of any kind and direction, written from its formula.
#ifndef PADCHECK_TESTS_PROBLEMS_NAIVE_H
#define PADCHECK_TESTS_PROBLEMS_NAIVE_H

#include "check/problem/operator.h"

void convolve_naively(const pc_problem_desc *op);

#endif
