// The ops around a large contraction: the pad of its image, the fill that gives its start, and the
// cast of its result. Where it is their only link, it does their work, and the tensors between are
// never made.
#ifndef PADCHECK_INTERP_OPS_FUSION_H
#define PADCHECK_INTERP_OPS_FUSION_H

#include "interp/exec/exec.h"

enum { PC_SLAB_BYTES = 2 << 20 }; // How much of an image is padded at a time.

// These take a structured op whose shapes have been checked, or an arith op. They leave `*is_done`
// alone if it is not theirs.

// A linalg.fill of a contraction's start gives one element, with strides of 0.
pc_status pc_try_deferring_fill(const pc_exec *exec, const pc_op *op, bool *is_done);
// extf or truncf of a whole tensor between f32 and a 16-bit type, bare or as a linalg op's body.
pc_status pc_try_casting(const pc_exec *exec, const pc_op *op, bool *is_done);

// A large image that a convolution can pad for itself, a few of its batch at a time, is left as it
// is: the result has the padded `shape`, but the source's data and strides. Dim 0 is the batch, in
// the convolution's output too. False if the pad has to be made.
bool pc_try_deferring_pad(const pc_exec *exec, const pc_op *op, const pc_pad_desc *desc,
                          const int64_t *shape, pc_scalar padding);
// For an operand: whether it is such a pad. If so, `desc` gets all but its result.
pc_status pc_find_deferred_pad(const pc_exec *exec, const pc_value *value, bool *is_deferred,
                               pc_pad_desc *desc);
// Whether a multiply-add's cast, which may be null, changes no value, so that reading does its
// work.
bool pc_cast_keeps_values(const pc_op *cast);

// The value whose elements `contraction`, with `count` of them, is to give as its result: that
// result, or what such a truncf makes of it.
const pc_value *pc_value_to_give(const pc_exec *exec, const pc_op *contraction, int64_t count);

#endif
