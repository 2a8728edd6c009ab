// The fast form of im2col and pad: a dense result described as runs of source elements or padding.
#ifndef PADCHECK_INTERP_FAST_GATHER_H
#define PADCHECK_INTERP_FAST_GATHER_H

#include "interp/base/checked.h"
#include "interp/tensor/view.h"

enum { PC_MAX_DELINEARIZED = 2 * PC_MAX_RANK };
// A larger result is walked in blocks of up to this size, in order.
enum { PC_BLOCK_BYTES = 128 << 10 };

// One part of a result dim's index, as in affine.delinearize_index. It moves along one source dim.
typedef struct pc_delinearized_index {
  int64_t size, step;
  int source_dim;
} pc_delinearized_index;

typedef struct pc_gather_dim {
  int64_t begin, end; // Positions outside this range are output padding.
  int64_t offset;     // Added to a position to give the index.
  int first_index, index_count;
} pc_gather_dim;

// Every index is below the product of its parts' sizes, and every coordinate within PC_INDEX_LIMIT
// of the source. At most two delinearized indices move along one source dim. No step is negative.
typedef struct pc_gather {
  int rank;
  int64_t shape[PC_MAX_RANK];
  pc_gather_dim dims[PC_MAX_RANK];
  pc_delinearized_index indices[PC_MAX_DELINEARIZED];
  int64_t origin[PC_MAX_RANK]; // The source coordinate when every delinearized index is 0.
} pc_gather;

// The gather that gives a box of this one's result.
pc_gather pc_gather_part(const pc_gather *gather, const int64_t *start, const int64_t *shape);

// Writes the dense `target`.
void pc_gather_write(const pc_gather *gather, const pc_view *target, const pc_view *source,
                     uint64_t padding);
// Whether the dense `candidate` holds just what would be written.
bool pc_gather_matches(const pc_gather *gather, const pc_view *candidate, const pc_view *source,
                       uint64_t padding);

#endif
