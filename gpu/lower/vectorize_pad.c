// vectorize-pad: a read masked to the source, and a write masked to the result. The two masks
// differ: under the read's, the padding would never be written.
#include "gpu/lower/emit/transfers.h"
#include "gpu/lower/pad_op.h"
#include "gpu/lower/rewrites.h"

#include <inttypes.h>

enum { MOST_LANES = 1 << 16 };

static const pc_type *vector_type(pc_rewriter *rewriter, const pc_type *result,
                                  const pc_pass_options *options) {
  if (options->count && options->count != result->rank)
    pc_refuse(rewriter, "there are %d vector sizes, but the result has rank %d", options->count,
              result->rank);
  int64_t shape[PC_MAX_RANK], lanes;
  for (int d = 0; d < result->rank; d++) {
    if (!options->count && result->shape[d] == PC_DYNAMIC)
      pc_refuse(rewriter, "dim %d is dynamic, so the vector sizes must be given", d);
    shape[d] = options->count ? options->sizes[d] : pc_max(result->shape[d], 1);
    if (shape[d] < result->shape[d])
      pc_refuse(rewriter, "the vector size %" PRId64 " is less than dim %d of %s", shape[d], d,
                pc_type_format(result).text);
  }
  if (!pc_checked_product(shape, result->rank, &lanes) || lanes > MOST_LANES)
    pc_refuse(rewriter, "the vector would have more than %d lanes", MOST_LANES);
  return pc_shaped_type(rewriter->arena, PC_VECTOR, result->dtype, result->rank, shape);
}

pc_value *pc_vectorize_pad(pc_rewriter *rewriter, pc_op *op, const pc_pass_options *options) {
  const pc_type *type = vector_type(rewriter, pc_result(op)->type, options);
  pc_pad pad = pc_read_pad(rewriter, op);
  pc_value *padding = pc_require_uniform_padding(rewriter, &pad);
  pc_value *result = pc_emit_empty(rewriter, pc_result(op)->type, pad.result_shape);

  pc_index_expr position[PC_MAX_RANK], coordinate[PC_MAX_RANK];
  pc_masked_transfer read = {.tensor = pad.source, .start = coordinate, .vector = type};
  pc_masked_transfer write = {.start = position, .vector = type};
  for (int d = 0; d < pad.rank; d++) {
    // Nothing promises that a dynamic extent fits the vector, so such a dim gets a loop.
    pc_index_expr extent = pad.result_shape[d];
    bool fits = pc_proves_at_most(rewriter, extent, pc_constant_expr(type->shape[d]));
    position[d] = fits
                      ? (pc_index_expr){0}
                      : pc_begin_for(rewriter, (pc_index_expr){0}, extent, type->shape[d], &result);
    coordinate[d] = pc_subtract(position[d], pad.amounts.low[d]);
    read.first[d] = pc_negate(coordinate[d]);
    read.end[d] = pc_subtract(pad.source_shape[d], coordinate[d]);
    write.end[d] = pc_subtract(extent, position[d]);
  }
  write.tensor = result;
  pc_value *vector = pc_emit_masked_read(rewriter, &read, padding);
  return pc_close_scopes(rewriter, 0, pc_emit_masked_write(rewriter, &write, vector));
}
