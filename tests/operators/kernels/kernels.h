// Pooling, col2im and pad as naive loops, which share nothing with the reference's MLIR. They can
// be given one of the variants in variants.def.
#ifndef PADCHECK_TESTS_OPERATORS_KERNELS_KERNELS_H
#define PADCHECK_TESTS_OPERATORS_KERNELS_KERNELS_H

#include "interp/base/checked.h"
#include "interp/tensor/scalar.h"
#include "padcheck/problem.h"
#include "padcheck/traits.h"

typedef enum variant {
  plain_loops,
#define RIGHT(name, ...) name,
#define FAULT RIGHT
#include "tests/operators/kernels/variants.def"
#undef RIGHT
#undef FAULT
  VARIANT_COUNT
} variant;

static const struct variant_row {
  const char *name, *space, *cause;
} variants[VARIANT_COUNT] = {
    {.name = "plain_loops"},
#define RIGHT(name, space) {#name, space, NULL},
#define FAULT(name, space, cause) {#name, space, cause},
#include "tests/operators/kernels/variants.def"
#undef RIGHT
#undef FAULT
};

void naive_pool(const pc_problem_desc *desc, variant kind);
void naive_col2im(const pc_problem_desc *desc, variant kind);
void naive_pad(const pc_problem_desc *desc, variant kind);

static inline void naive_solve(const pc_problem_desc *desc, variant kind) {
  pc_operator op = desc->problem.op;
  (op == PC_PAD ? naive_pad : op == PC_COL2IM ? naive_col2im : naive_pool)(desc, kind);
}

// A batch, a channel and three spatial coordinates, of which those past the problem's own are 0.
typedef struct place {
  int64_t n, c, at[PC_MAX_SPATIAL];
} place;

// Counts up like an odometer. False after the last position.
static inline bool advance(int64_t *at, const int64_t *extents) {
  for (int axis = PC_MAX_SPATIAL - 1; axis >= 0; axis--) {
    if (++at[axis] < extents[axis])
      return true;
    at[axis] = 0;
  }
  return false;
}

static inline bool next_place(place *where, const pc_problem *problem, const int64_t *extents) {
  if (advance(where->at, extents) || ++where->c < problem->in_channels)
    return true;
  where->c = 0;
  return ++where->n < problem->batch;
}

static inline int64_t offset_of(const pc_view *view, const place *where) {
  int64_t offset = where->n * view->strides[0] + where->c * view->strides[1];
  for (int d = 2; d < view->rank; d++)
    offset += where->at[d - 2] * view->strides[d];
  return offset;
}

static inline uint64_t read_bits(const pc_view *view, const place *where) {
  return pc_load_bits(view->data, pc_dtype_size(view->dtype), offset_of(view, where));
}

static inline void write_bits(const pc_view *view, const place *where, uint64_t bits) {
  pc_store_bits(view->data, pc_dtype_size(view->dtype), offset_of(view, where), bits);
}

static inline double read_float(const pc_view *view, const place *where) {
  return pc_float_decode(view->dtype, read_bits(view, where));
}

static inline double rounded(pc_dtype dtype, double value) {
  return pc_float_decode(dtype, pc_float_encode(dtype, value));
}

// Moves each coordinate to the nearest one in the image, and says how many had to move.
static inline int clamp_to_image(place *where, const pc_problem *problem) {
  int moved = 0;
  for (int axis = 0; axis < PC_MAX_SPATIAL; axis++) {
    moved += where->at[axis] < 0 || where->at[axis] >= problem->size[axis];
    where->at[axis] = pc_clamp(where->at[axis], 0, problem->size[axis] - 1);
  }
  return moved;
}

#endif
