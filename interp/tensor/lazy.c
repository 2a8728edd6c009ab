#include "interp/tensor/lazy.h"

#include "interp/base/checked.h"

#include <stdlib.h>

// A part is still in the cache when the system copies it.
enum { PART_BYTES = 250 << 10 };

bool pc_lazy_tensor_write(const pc_lazy_tensor *lazy, FILE *stream) {
  const pc_view *whole = &lazy->like;
  pc_view part = *whole;
  int64_t parts[PC_MAX_RANK] = {0}, room = PART_BYTES / (int64_t)pc_dtype_size(whole->dtype);
  int64_t tile[PC_MAX_RANK] = {0}, index[PC_MAX_RANK] = {0}, start[PC_MAX_RANK];
  for (int d = whole->rank - 1; d >= 0; d--) {
    tile[d] = pc_clamp(room, 1, whole->shape[d]);
    parts[d] = pc_ceil_div(whole->shape[d], tile[d]);
    room /= whole->shape[d];
  }
  part.data = aligned_alloc(PC_CACHE_LINE, PART_BYTES);
  bool is_written = part.data;
  for (bool remains = true; is_written && remains;
       remains = pc_next_position(index, parts, whole->rank)) {
    for (int d = 0; d < whole->rank; d++) {
      start[d] = index[d] * tile[d];
      part.shape[d] = pc_min(tile[d], whole->shape[d] - start[d]);
    }
    pc_view_set_dense_strides(&part);
    lazy->make(lazy, start, &part);
    is_written =
        fwrite(part.data, (size_t)pc_view_count(&part) * pc_dtype_size(part.dtype), 1, stream) == 1;
  }
  free(part.data);
  return is_written;
}

void pc_lazy_tensor_free(pc_lazy_tensor *lazy) {
  if (lazy)
    pc_tensor_drop(&lazy->source);
  free(lazy);
}
