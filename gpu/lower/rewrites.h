// The rewrite of one op by each pass. It returns the value that replaces the op's result.
#ifndef PADCHECK_GPU_LOWER_REWRITES_H
#define PADCHECK_GPU_LOWER_REWRITES_H

#include "gpu/lower/emit/rewriter.h"

typedef struct pc_pass_options {
  int count;
  int64_t sizes[PC_MAX_RANK];
  bool flatten;
} pc_pass_options;

typedef pc_value *pc_rewrite(pc_rewriter *rewriter, pc_op *op, const pc_pass_options *options);

pc_rewrite pc_fold_pad, pc_tile_im2col, pc_decompose_im2col, pc_vectorize_im2col, pc_vectorize_pad,
    pc_pad_borders, pc_pad_to_intrinsics, pc_conv_to_im2col;

// Whether the op is an im2col of a pad, or a pad of an im2col.
bool pc_is_foldable_pair(const pc_op *op);
// Whether the op is a linalg op that reduces two inputs into one output.
bool pc_is_contraction_like(const pc_op *op);
// The same, unless it is known to be a contraction with no sliding window.
bool pc_is_convolution_like(const pc_op *op);

#endif
