// The arith ops on single elements.
#ifndef PADCHECK_INTERP_OPS_ARITH_H
#define PADCHECK_INTERP_OPS_ARITH_H

#include "interp/ir/ir.h"
#include "interp/tensor/tensor.h"

// All that an arith op is, apart from its operands.
typedef struct pc_arith {
  pc_op_kind kind;
  pc_dtype from, to;
  int predicate;
  unsigned flags; // Of pc_op_flag.
} pc_arith;

pc_arith pc_arith_of(const pc_op *op);

// `right` is ignored by ops of one operand. Returns null, or what makes it undefined behaviour.
const char *pc_arith_apply(const pc_arith *arith, pc_scalar left, pc_scalar right,
                           pc_scalar *result);

#endif
