// The arith ops on single elements.
#ifndef PADCHECK_INTERP_OPS_ARITH_H
#define PADCHECK_INTERP_OPS_ARITH_H

#include "interp/ir/ir.h"
#include "interp/tensor/tensor.h"

// An op with its attributes read, so that applying it many times is cheap.
typedef struct pc_arith {
  pc_op_kind kind;
  pc_dtype from, to;
  int predicate;
  bool no_signed_wrap, no_unsigned_wrap, is_exact, is_non_negative;
} pc_arith;

pc_arith pc_arith_of(const pc_op *op);

// `right` is ignored by ops of one operand. Returns null, or what makes it undefined behaviour.
const char *pc_arith_apply(const pc_arith *arith, pc_scalar left, pc_scalar right,
                           pc_scalar *result);

#endif
