// The ops before and after a large contraction: the fill that gives its start, and the cast of its
// result. Where it is their only link, it does their work, and the tensors between are never made.
#ifndef PADCHECK_OPS_AROUND_SUMS_H
#define PADCHECK_OPS_AROUND_SUMS_H

#include "interp/ops/exec.h"

// Whether `op` is the last to use `value`, and uses it once.
bool pc_op_consumes(const pc_op *op, const pc_value *value);

// These take a structured op whose shapes have been checked, or an arith op. They leave `*is_done`
// alone if it is not theirs.

// A linalg.fill of a contraction's start gives one element, with strides of 0.
pc_status pc_try_deferring_fill(const pc_exec *exec, const pc_op *op, bool *is_done);
// extf or truncf of a whole tensor between f32 and a 16-bit type, bare or as a linalg op's body.
pc_status pc_try_casting(const pc_exec *exec, const pc_op *op, bool *is_done);

// The value whose elements `contraction`, with `count` of them, is to give as its result: that
// result, or what such a truncf makes of it.
const pc_value *pc_value_to_give(const pc_exec *exec, const pc_op *contraction, int64_t count);

#endif
