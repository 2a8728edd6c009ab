// Fusion around large ops: the pad of a convolution's image, the fill that gives a contraction's
// start, the truncf of its result, and a tensor.empty that only gives a shape. The value
// between the two ops is never made. Its cell stays empty, and they use a handover in its place.
#ifndef PADCHECK_INTERP_EXEC_FUSION_PLAN_H
#define PADCHECK_INTERP_EXEC_FUSION_PLAN_H

#include "interp/exec/exec.h"

enum { PC_SLAB_BYTES = 2 << 20 }; // How much of an image is padded at a time.
enum { PC_ELEMENTS_WORTH_FUSING = 1 << 10, PC_BYTES_WORTH_PADDING_LATER = 32 << 10 };

// Before a function runs, gives a handover to each value that one of its top-level ops need not
// make.
pc_status pc_plan_fusion(const pc_exec *frame, bool only_empties);

// For an op whose data allows it to fuse: the handover to fill in for a result with the shape and
// type of `like`, or null if the op has to make that result.
pc_handover *pc_begin_handover(const pc_exec *exec, const pc_op *op, const pc_view *like);

// Whether a multiply-add's cast, which may be null, changes no value, so that reading does its
// work.
bool pc_cast_keeps_values(const pc_op *cast);
// extf or truncf of a whole tensor between f32 and a 16-bit type, bare or as a linalg op's body.
bool pc_is_whole_cast(const pc_op *op);

#endif
