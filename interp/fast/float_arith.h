// Arithmetic on large f32 tensors, where each result has one right value.
#ifndef PADCHECK_INTERP_FAST_FLOAT_ARITH_H
#define PADCHECK_INTERP_FAST_FLOAT_ARITH_H

#include "interp/exec/exec.h"

// For an elementwise op of two operands, and its fresh result. False if the op has to go element by
// element.
bool pc_try_float_arith(const pc_exec *exec, const pc_op *op, const pc_tensor *result);

#endif
