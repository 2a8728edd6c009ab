// The arith ops on single elements.
#ifndef PADCHECK_INTERP_OPS_ARITH_H
#define PADCHECK_INTERP_OPS_ARITH_H

#include "interp/exec/exec.h"

// All that an arith op is, apart from its operands.
typedef struct pc_arith {
  pc_op_kind kind;
  pc_dtype from, to;
  int predicate;  // Or for math.fpowi, the type of the exponent.
  unsigned flags; // Of pc_op_flag.
} pc_arith;

pc_arith pc_arith_of(const pc_op *op);

// `right` is ignored by ops of one operand. Returns null, or what makes it undefined behaviour.
const char *pc_arith_apply(const pc_arith *arith, pc_scalar left, pc_scalar right,
                           pc_scalar *result);

// x[0] * x[1] + x[2], rounded once.
static inline uint64_t pc_fused_multiply_add(pc_dtype dtype, const double *x) {
  return pc_float_encode(dtype, dtype == PC_F32
                                    ? __builtin_fmaf((float)x[0], (float)x[1], (float)x[2])
                                    : __builtin_fma(x[0], x[1], x[2]));
}

// Whether ops of this kind are defined by pc_arith_apply().
bool pc_is_arith(pc_op_kind kind);

// pc_arith_apply() on arrays of defined elements. False, with `results` unusable, if one of them is
// undefined or a NaN, or has undefined behaviour.
typedef bool pc_arith_loop(const pc_arith *arith, const uint64_t *left, const uint64_t *right,
                           uint64_t *results, int count);
pc_arith_loop *pc_arith_loop_for(const pc_arith *arith);

// pc_arith_apply() as a run does it: with bounds, and with NaNs counted (elementwise.c).
pc_status pc_apply_to_element(const pc_exec *exec, const pc_op *op, const pc_arith *arith,
                              pc_scalar left, pc_scalar right, pc_scalar *result);

// The same for up to PC_BULK adjacent, defined elements of the op's own types (bulk/arith.c).
// False, with `results` unusable, if they have to go one by one.
enum { PC_BULK = 1024 };
bool pc_try_in_bulk(const pc_exec *exec, const pc_op *op, const void *left, const void *right,
                    void *results, int count);
void pc_select_in_bulk(size_t size, const uint8_t *conditions, const void *yes, const void *no,
                       void *results, int64_t count);

// A result with the shape of the operands. Undefined behaviour if they differ in shape.
pc_status pc_create_elementwise_result(const pc_exec *exec, const pc_op *op, pc_tensor **result);

// The fast way for an op of which pc_is_whole_cast() holds, once its shapes have been checked.
// Leaves
// `*is_done` alone if the op has to go element by element (elementwise.c).
pc_status pc_try_casting(const pc_exec *exec, const pc_op *op, bool *is_done);

#endif
