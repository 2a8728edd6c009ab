// The math dialect on single elements.
#ifndef PADCHECK_INTERP_OPS_MATH_MATH_H
#define PADCHECK_INTERP_OPS_MATH_MATH_H

#include "interp/ops/arith.h"

// For an op with PC_MATH, on defined operands.
uint64_t pc_math_apply(const pc_arith *arith, uint64_t left, uint64_t right);

#endif
