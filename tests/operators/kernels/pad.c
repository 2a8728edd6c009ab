#include "tests/operators/kernels/kernels.h"

#include <stdlib.h>

// For a coordinate outside the image.
static int64_t source_of(pc_pad_mode mode, variant kind, int64_t coordinate, int64_t size) {
  if (mode == PC_PAD_CIRCULAR)
    return kind == pad_wraps_by_remainder ? labs(coordinate % size) : (coordinate + size) % size;
  if (mode != PC_PAD_REFLECT)
    return coordinate < 0 ? 0 : size - 1;
  if (kind == pad_is_symmetric)
    return coordinate < 0 ? -1 - coordinate : 2 * size - 1 - coordinate;
  return coordinate < 0 ? -coordinate : 2 * size - 2 - coordinate;
}

static uint64_t element_at(const pc_problem_desc *desc, variant kind, place where) {
  const pc_problem *problem = &desc->problem;
  int outside = 0;
  for (int axis = 0; axis < problem->spatial_dims; axis++) {
    int64_t *at = &where.at[axis];
    *at -= problem->padding[axis];
    if (*at < 0 || *at >= problem->size[axis]) {
      *at = source_of(problem->mode, kind, *at, problem->size[axis]);
      outside++;
    }
  }
  if (problem->mode == PC_PAD_CONSTANT ? outside > 0 : kind == pad_leaves_corners && outside > 1)
    return pc_scalar_from_int(problem->dtype, kind == pad_ignores_value ? 0 : problem->pad_value);
  uint64_t bits = read_bits(desc->inputs, &where);
  // A conversion sets the quiet bit of a NaN.
  if (kind == pad_goes_through_f64 && pc_is_nan(problem->dtype, bits))
    bits |= PC_BIT(pc_dtype_precision(problem->dtype) - 2);
  return bits;
}

void naive_pad(const pc_problem_desc *desc, variant kind) {
  place out = {0};
  do
    write_bits(&desc->output, &out, element_at(desc, kind, out));
  while (next_place(&out, &desc->problem, desc->problem.out_size));
}
