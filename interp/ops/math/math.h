// The math dialect on single elements.
#ifndef PADCHECK_INTERP_OPS_MATH_MATH_H
#define PADCHECK_INTERP_OPS_MATH_MATH_H

#include "interp/ir/ir.h"

// For an op with PC_MATH, on defined operands. `right_type` matters only to math.fpowi.
uint64_t pc_math_apply(pc_op_kind kind, pc_dtype dtype, uint64_t left, pc_dtype right_type,
                       uint64_t right);

#endif
