// Shape rules that verifiers, evaluators and rewrites share.
#ifndef PADCHECK_INTERP_IR_SHAPES_H
#define PADCHECK_INTERP_IR_SHAPES_H

#include "interp/ir/ir.h"

// Whether `slice`'s shape is `sizes` less some static 1s. If so its dim i is entry kept[i].
static inline bool pc_match_slice_shape(const pc_attr *sizes, const pc_type *slice, int *kept) {
  int found = 0;
  for (int d = 0; d < sizes->count; d++) {
    if (found < slice->rank && slice->shape[found] == sizes->ints[d])
      kept[found++] = d;
    else if (sizes->ints[d] != 1)
      return false;
  }
  return found == slice->rank;
}

// Whether `count` positions from `offset` in steps of `stride` all lie in [0, extent).
static inline bool pc_slice_fits(int64_t offset, int64_t count, int64_t stride, int64_t extent) {
  __int128 last = offset + (__int128)(count - 1) * stride;
  return offset >= 0 && offset < extent && last >= 0 && last < extent;
}

#endif
