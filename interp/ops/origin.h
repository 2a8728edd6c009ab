// The plain definitions of the ops that move data: where one result element comes from. They read
// like docs/semantics.md, and tests hold the fast evaluators to them.
#ifndef PADCHECK_INTERP_OPS_ORIGIN_H
#define PADCHECK_INTERP_OPS_ORIGIN_H

#include "padcheck/backend.h"

typedef enum pc_origin_kind {
  PC_FROM_SOURCE,
  PC_INPUT_PADDING, // For a transfer: past the end of a dim that may be out of bounds.
  PC_OUTPUT_PADDING,
  PC_MASKED_OFF,
  PC_BAD_INDEX,      // Undefined behaviour: an index outside output_sizes.
  PC_BAD_COORDINATE, // Undefined behaviour: a coordinate outside the source and its padding.
} pc_origin_kind;

typedef struct pc_origin {
  pc_origin_kind kind;
  int dim;       // The result dim for output padding and a bad index, else the source dim at fault.
  int64_t index; // The bad index.
  // In the source without its padding. Not set for output padding or a bad index.
  int64_t coordinate[PC_MAX_RANK];
} pc_origin;

// Attributes are within PC_INDEX_LIMIT. A coordinate too large to hold is given as INT64_MAX.
pc_origin pc_im2col_origin(const pc_im2col_desc *op, const int64_t *position);
pc_origin pc_pad_origin(const pc_pad_desc *op, const int64_t *position);
// The element that a lane reads, or writes.
pc_origin pc_transfer_origin(const pc_transfer_desc *op, const int64_t *lane);

#endif
