// tile: an im2col becomes loops around smaller ones. Each reads the whole input at its own offsets.
#include "gpu/lower/im2col_op.h"
#include "gpu/lower/rewrites.h"

// Opens the loop over dim `a`, and narrows the tile and the op to one turn of it.
static void split_dim(pc_rewriter *rewriter, pc_im2col *im2col, pc_slice_bounds *tile, int a,
                      int64_t step, pc_value **result) {
  const pc_index_expr zero = {0};
  pc_index_expr extent = tile->sizes[a];
  pc_index_expr start = pc_begin_for(rewriter, zero, extent, step, result);
  pc_index_expr size = pc_emit_min(
      rewriter, (pc_index_expr[]){pc_constant_expr(step), pc_subtract(extent, start)}, 2);
  tile->offsets[a] = start;
  tile->sizes[a] = size;
  im2col->offsets[a] = pc_add(im2col->offsets[a], start);

  // Output pads count from the tile's own edges.
  pc_index_expr *low = &im2col->output_pads.low[a], *high = &im2col->output_pads.high[a];
  pc_index_expr after = pc_subtract(extent, pc_add(start, size));
  *low = pc_emit_clamp(rewriter, pc_subtract(*low, start), zero, size);
  *high = pc_may_be_positive(rewriter, *high)
              ? pc_emit_clamp(rewriter, pc_subtract(*high, after), zero, size)
              : zero;
}

pc_value *pc_tile_im2col(pc_rewriter *rewriter, pc_op *op, const pc_pass_options *options) {
  pc_im2col im2col = pc_read_im2col(rewriter, op);
  pc_value *result = im2col.output;
  int rank = result->type->rank;
  if (options->count > rank)
    pc_refuse(rewriter, "there are %d tile sizes, but the result has rank %d", options->count,
              rank);

  pc_slice_bounds tile = pc_emit_whole(rewriter, result);
  for (int a = 0; a < options->count; a++) {
    int64_t step = options->sizes[a];
    if (step > 0 && !pc_proves_at_most(rewriter, tile.sizes[a], pc_constant_expr(step)))
      split_dim(rewriter, &im2col, &tile, a, step, &result);
  }
  if (rewriter->depth == 0)
    pc_refuse(rewriter, "one tile already covers the result");

  const pc_type *type = pc_tensor_type_for(rewriter, result->type->dtype, tile.sizes, rank);
  im2col.output = pc_emit_extract(rewriter, result, &tile, type);
  pc_value *filled = pc_emit_im2col(rewriter, &im2col);
  return pc_close_scopes(rewriter, 0, pc_emit_insert(rewriter, filled, result, &tile));
}
