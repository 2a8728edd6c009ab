// The steps by which a padded convolution becomes masked vector code, as rewrites of a function.
#ifndef PADCHECK_GPU_LOWER_PASSES_H
#define PADCHECK_GPU_LOWER_PASSES_H

#include "interp/ir/ir.h"

typedef enum pc_pass {
  PC_PASS_FOLD_PADS,
  PC_PASS_TILE,
  PC_PASS_DECOMPOSE_IM2COL,
  PC_PASS_VECTORIZE_IM2COL,
  PC_PASS_VECTORIZE_PAD,
  PC_PASS_PAD_BORDERS,
  PC_PASS_PAD_TO_INTRINSICS,
  PC_PASS_CONV_TO_IM2COL,
  PC_PASS_COUNT,
} pc_pass;

// "fold-pads"
const char *pc_pass_name(pc_pass pass);
// Whether the op, of a finished function, is of the kind that the pass rewrites.
bool pc_pass_matches(pc_pass pass, const pc_op *op);

// Hears, with the op's place, why an op of the kind that a pass rewrites was left alone.
typedef void pc_remark_sink(void *context, const pc_diag *remark);

// Applies "NAME" or "NAME=ARGS" to a finished function, and leaves it finished. `*applied` gets the
// number of ops rewritten. `remark` may be null. A bad `spec` is PC_INVALID and changes nothing;
// after any other failure the function is unusable.
pc_status pc_apply_pass(pc_function *function, const char *spec, pc_remark_sink *remark,
                        void *context, int *applied, pc_diag *diag);

#endif
