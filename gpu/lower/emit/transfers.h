// Masked transfers that touch a box of lanes.
#ifndef PADCHECK_GPU_LOWER_EMIT_TRANSFERS_H
#define PADCHECK_GPU_LOWER_EMIT_TRANSFERS_H

#include "gpu/lower/emit/index.h"

typedef struct pc_masked_transfer {
  pc_value *tensor;
  const pc_index_expr *start; // Where lane 0 lies, which is outside the tensor if that lane is off.
  const pc_type *vector;
  int first_dim; // Vector dim j walks this tensor dim plus j.
  // The active lanes of each vector dim. These may lie outside the vector.
  pc_index_expr first[PC_MAX_RANK], end[PC_MAX_RANK];
} pc_masked_transfer;

pc_value *pc_emit_masked_read(pc_rewriter *rewriter, const pc_masked_transfer *transfer,
                              pc_value *padding);
pc_value *pc_emit_masked_write(pc_rewriter *rewriter, const pc_masked_transfer *transfer,
                               pc_value *vector);

#endif
