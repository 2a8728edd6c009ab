// Positions in a view, and copies between views.
#ifndef PADCHECK_INTERP_TENSOR_VIEW_H
#define PADCHECK_INTERP_TENSOR_VIEW_H

#include "interp/tensor/scalar.h"

enum { PC_CACHE_LINE = 64 };

// The product of the extents, which the caller has checked.
static inline int64_t pc_shape_count(const int64_t *shape, int rank) {
  int64_t count = 1;
  for (int d = 0; d < rank; d++)
    count *= shape[d];
  return count;
}

static inline int64_t pc_view_count(const pc_view *view) {
  return pc_shape_count(view->shape, view->rank);
}

static inline int64_t pc_view_offset(const pc_view *view, const int64_t *position) {
  int64_t offset = 0;
  for (int d = 0; d < view->rank; d++)
    offset += position[d] * view->strides[d];
  return offset;
}

static inline uint64_t pc_view_load(const pc_view *view, const int64_t *position) {
  return pc_load_bits(view->data, pc_dtype_size(view->dtype), pc_view_offset(view, position));
}

// Steps row-major. False, with the position back at zero, after the last one.
static inline bool pc_next_position(int64_t *position, const int64_t *shape, int rank) {
  for (int d = rank - 1; d >= 0; d--) {
    if (++position[d] < shape[d])
      return true;
    position[d] = 0;
  }
  return false;
}

// Splits a row-major index over a shape that has no empty dim.
static inline void pc_position_at(int64_t index, const int64_t *shape, int rank,
                                  int64_t *position) {
  for (int d = rank - 1; d >= 0; d--) {
    position[d] = index % shape[d];
    index /= shape[d];
  }
}

// Declares `position` and runs the statement for each one in the view, row-major.
#define PC_FOR_EACH_POSITION(position, view)                                                       \
  for (int64_t position[PC_MAX_RANK] = {0}, position##_remains = pc_view_count(view) > 0;          \
       position##_remains;                                                                         \
       position##_remains = pc_next_position(position, (view)->shape, (view)->rank))

void pc_view_set_dense_strides(pc_view *view);
bool pc_view_is_dense(const pc_view *view);
// Whether each stride steps over all that the smaller ones reach.
bool pc_view_elements_are_distinct(const pc_view *view);
bool pc_view_same_shape(const pc_view *a, const pc_view *b);
bool pc_view_contains(const pc_view *view, const int64_t *position);
// Elements from the first to the last, gaps included.
int64_t pc_view_span(const pc_view *view);
// Keeps `count` positions of one dim, from `start` in steps of `step`. They must lie inside.
void pc_view_narrow(pc_view *view, int dim, int64_t start, int64_t count, int64_t step);
// Dim d of the result is dim order[d] of `view`.
pc_view pc_view_permuted(const pc_view *view, const int *order);

// `count` elements of `size` bytes; a source step of 0 repeats one. Steps count elements.
void pc_copy_run(void *target, int64_t target_step, const void *source, int64_t source_step,
                 int64_t count, size_t size);
// memcpy() for a target that will have left the caches before it is read.
void pc_copy_past_caches(char *target, const char *source, size_t bytes);

// The views have one shape and do not overlap. With a `mask`, only where it is set.
void pc_view_copy(const pc_view *target, const pc_view *source, const pc_view *mask);
// A view of `like`'s shape and type in which every element is `*bits`.
pc_view pc_view_splat(const pc_view *like, const uint64_t *bits);

typedef struct pc_shape_text {
  char text[PC_MAX_RANK * 21 + 16];
} pc_shape_text;
// "2x3xf32"
pc_shape_text pc_view_format_type(const pc_view *view);

#endif
