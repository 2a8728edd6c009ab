// The arith ops on arrays of f32, without branches.
#ifndef PADCHECK_INTERP_FAST_FLOAT_ARITH_H
#define PADCHECK_INTERP_FAST_FLOAT_ARITH_H

#include "interp/ir/ir.h"

// Returns how many results are NaN, or -1 if there is no loop for this kind of op.
int pc_float_arith(pc_op_kind kind, const float *left, const float *right, float *results,
                   int count);
// arith.cmpf
void pc_float_compare(int predicate, const float *left, const float *right, uint8_t *results,
                      int count);

#endif
