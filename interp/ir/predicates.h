// The predicates of arith.cmpi and arith.cmpf, numbered as in MLIR.
#ifndef PADCHECK_INTERP_IR_PREDICATES_H
#define PADCHECK_INTERP_IR_PREDICATES_H

#include "interp/base/checked.h"
#include "interp/ir/ir.h"

enum { PC_EQ, PC_NE, PC_SLT, PC_SLE, PC_SGT, PC_SGE, PC_ULT, PC_ULE, PC_UGT, PC_UGE };

// Null if the op has no predicate of that number.
static inline const char *pc_predicate_name(pc_op_kind kind, int64_t predicate) {
  static const char *const integer[] = {"eq",  "ne",  "slt", "sle", "sgt",
                                        "sge", "ult", "ule", "ugt", "uge"};
  static const char *const real[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                     "ueq",   "ugt", "uge", "ult", "ule", "une", "uno", "true"};
  if (predicate < 0 || predicate >= (kind == PC_OP_CMPI ? PC_COUNT_OF(integer) : PC_COUNT_OF(real)))
    return NULL;
  return kind == PC_OP_CMPI ? integer[predicate] : real[predicate];
}

#endif
