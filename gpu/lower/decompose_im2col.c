// decompose-im2col: the result is filled with the pad value, and then each run that comes from the
// input is copied over it.
#include "gpu/lower/im2col_walk.h"
#include "gpu/lower/rewrites.h"

// The run's lanes in a tensor where they start at `start` and walk `dim`.
static pc_slice_bounds box_of_lanes(const pc_vector_run *run, const pc_index_expr *start, int rank,
                                    int dim) {
  pc_slice_bounds box = {0};
  for (int d = 0; d < rank; d++) {
    box.offsets[d] = d == dim ? pc_add(start[d], run->first) : start[d];
    box.sizes[d] = d == dim ? pc_subtract(run->end, run->first) : pc_constant_expr(1);
  }
  return box;
}

static pc_value *copy_run(pc_rewriter *rewriter, const pc_vector_run *run, pc_value *input,
                          pc_value *result) {
  pc_slice_bounds from = box_of_lanes(run, run->coordinate, input->type->rank, run->input_dim);
  pc_slice_bounds to = box_of_lanes(run, run->position, result->type->rank, run->result_dim);
  pc_index_expr length = pc_subtract(run->end, run->first);
  const pc_type *type =
      pc_tensor_type_for(rewriter, input->type->dtype, &length, run->result_dim != PC_NO_DIM);
  pc_value *source = pc_emit_extract(rewriter, input, &from, type);
  pc_value *target = pc_emit_extract(rewriter, result, &to, type);
  return pc_emit_insert(rewriter, pc_emit_overwrite(rewriter, source, target), result, &to);
}

pc_value *pc_decompose_im2col(pc_rewriter *rewriter, pc_op *op, const pc_pass_options *options) {
  (void)options;
  pc_walk walk = pc_plan_walk(rewriter, op);
  pc_value *result = walk.im2col.output;
  if (pc_im2col_may_pad(rewriter, &walk.im2col))
    result = pc_emit_overwrite(rewriter, walk.im2col.pad_value, result);
  if (!pc_open_branch(rewriter, &walk.has_live_position, result))
    return result;

  pc_vector_run run = pc_open_runs(rewriter, &walk, PC_RUNS_FOR_SLICES, &result);
  if (pc_margins_may_pad(rewriter, &walk.im2col.input_pads))
    pc_require_less(rewriter, &run.reads_input, run.first, run.end);
  if (pc_open_branch(rewriter, &run.reads_input, result))
    result = copy_run(rewriter, &run, walk.im2col.input, result);
  return pc_close_scopes(rewriter, 0, result);
}
