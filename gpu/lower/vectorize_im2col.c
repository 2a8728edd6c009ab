// vectorize-im2col: each run is one read and one write. The read's mask turns off both input and
// output padding, so those lanes take the pad value and touch no memory.
#include "gpu/lower/emit/transfers.h"
#include "gpu/lower/im2col_walk.h"
#include "gpu/lower/rewrites.h"

// A single element may walk any dim.
static int dim_or_last(int dim, const pc_value *tensor) {
  return dim == PC_NO_DIM ? tensor->type->rank - 1 : dim;
}

static pc_value *transfer_runs(pc_rewriter *rewriter, const pc_walk *walk) {
  pc_value *input = walk->im2col.input, *result = walk->im2col.output;
  pc_dtype dtype = input->type->dtype;
  pc_value *padding = walk->im2col.pad_value;
  if (!padding)
    padding = pc_emit(rewriter, PC_OP_POISON, pc_scalar_type(dtype), 0, NULL);
  int depth = rewriter->depth;
  pc_vector_run run = pc_open_runs(rewriter, walk, PC_RUNS_FOR_VECTORS, &result);
  const pc_type *type = pc_shaped_type(rewriter->arena, PC_VECTOR, dtype, 1, &run.width);

  pc_index_expr end = pc_emit_zero_unless(rewriter, &run.reads_input, run.end);
  pc_masked_transfer read = {input,       run.coordinate, type, dim_or_last(run.input_dim, input),
                             {run.first}, {end}};
  pc_value *vector = pc_emit_masked_read(rewriter, &read, padding);

  // The first and last runs may hang over the ends of the result.
  int a = dim_or_last(run.result_dim, result);
  pc_masked_transfer write = {
      .tensor = result, .start = run.position, .vector = type, .first_dim = a};
  write.first[0] = pc_negate(run.position[a]);
  write.end[0] = pc_subtract(walk->dims[a].extent, run.position[a]);
  return pc_close_scopes(rewriter, depth, pc_emit_masked_write(rewriter, &write, vector));
}

pc_value *pc_vectorize_im2col(pc_rewriter *rewriter, pc_op *op, const pc_pass_options *options) {
  (void)options;
  pc_walk walk = pc_plan_walk(rewriter, op);
  pc_value *result = walk.im2col.output;
  bool may_be_all_padding = pc_margins_may_pad(rewriter, &walk.im2col.output_pads);
  if (pc_open_branch(rewriter, &walk.has_live_position, result)) {
    pc_value *transferred = transfer_runs(rewriter, &walk);
    if (rewriter->depth == 0 || !may_be_all_padding)
      return pc_close_scopes(rewriter, 0, transferred);
    pc_open_else(rewriter, transferred);
  }
  if (may_be_all_padding)
    result = pc_emit_overwrite(rewriter, walk.im2col.pad_value, result);
  return pc_close_scopes(rewriter, 0, result);
}
