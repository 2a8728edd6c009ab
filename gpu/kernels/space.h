// The masked addressing that every kernel uses: a box of positions, and for each position where it
// reads, where it writes and whether it reads at all.
//
// All of these are sums of one term for each axis. So a kernel splits the axes into rows and
// columns, works out each row and column of its tile once, and then only adds. Sums wrap: a term
// may be huge or negative, but the total is exact for every position that is read.
#ifndef PADCHECK_GPU_KERNELS_SPACE_H
#define PADCHECK_GPU_KERNELS_SPACE_H

#include "gpu/kernels/divide.h"
#include "padcheck/types.h"

#define GPU_MAX_AXES 12
#define GPU_MAX_DIGITS (3 * PC_MAX_RANK)
#define GPU_NO_BOUND (-1)

// The guard word holds every padding test of a position at once. Its lowest two bits count the
// terms that lie in output padding. Above them, each padded side of a source dim has a field that
// is linear in the coordinate and whose top bit is set just when the coordinate is outside.
#define GPU_GUARD_PADDED 1U
#define GPU_GUARD_PADDED_BITS 2

// What a unit step adds to the source's side of a place.
typedef struct gpu_digit {
  gpu_divider size; // Unused in the last digit of an axis, which takes all that is left.
  uint64_t source, guard;
  uint64_t coordinate; // Added to the coordinate of `bound`.
  int32_t bound;
} gpu_digit;

// Position p has the index first + p, which splits into digits, least significant first.
typedef struct gpu_axis {
  gpu_divider extent;
  int64_t first;
  int64_t live_begin, live_end; // Other positions are output padding.
  uint64_t target, extra;       // What a unit step adds to these tensors' offsets.
  int32_t first_digit, digit_count;
} gpu_axis;

// A source dim whose tests do not fit in the guard word keeps its whole coordinate.
typedef struct gpu_bound {
  uint64_t origin, extent;
} gpu_bound;

// Byte offsets into the three tensors, and the guard word.
typedef struct gpu_place {
  uint64_t source, guard, target, extra;
} gpu_place;

typedef struct gpu_space {
  gpu_place origin;
  uint64_t guard_mask; // A position is read if its guard word has none of these bits.
  int32_t axis_count, digit_count, bound_count, guard_bits;
  gpu_bound bounds[PC_MAX_RANK];
  gpu_axis axes[GPU_MAX_AXES];
  gpu_digit digits[GPU_MAX_DIGITS];
} gpu_space;

// Some neighbouring axes, numbered as one with the first axis fastest, and cut into tiles.
typedef struct gpu_side {
  uint64_t count;
  int32_t axis_begin, axis_end;
  uint32_t tile;
} gpu_side;

// An entry of the address table has a slot in each plane.
// The last plane repeats for each bound.
enum { GPU_PLANE_SOURCE_GUARD, GPU_PLANE_TARGET_EXTRA, GPU_PLANE_COORDINATE };

GPU_FUNCTION gpu_place gpu_nowhere(void) {
  gpu_place zero = {0, 0, 0, 0};
  return zero;
}

GPU_FUNCTION gpu_place gpu_add_places(gpu_place a, gpu_place b) {
  gpu_place sum = {a.source + b.source, a.guard + b.guard, a.target + b.target, a.extra + b.extra};
  return sum;
}

GPU_FUNCTION gpu_place gpu_advance(gpu_place from, gpu_place step, uint64_t count) {
  gpu_place move = {step.source * count, step.guard * count, step.target * count,
                    step.extra * count};
  return gpu_add_places(from, move);
}

// The terms that the axes [begin, end) give for their `index`, and that of one bound's coordinate.
GPU_FUNCTION gpu_place gpu_locate(const gpu_space *space, int32_t begin, int32_t end,
                                  uint64_t index, int32_t bound, uint64_t *coordinate) {
  gpu_place place = {0, 0, 0, 0};
  GPU_NO_UNROLL
  for (int32_t a = begin; a < end; a++) {
    const gpu_axis *axis = &space->axes[a];
    gpu_division position = {0, index};
    if (a + 1 < end)
      position = gpu_divide(index, &axis->extent);
    index = position.quotient;
    if ((int64_t)position.remainder < axis->live_begin ||
        (int64_t)position.remainder >= axis->live_end)
      place.guard |= GPU_GUARD_PADDED;
    place.target += position.remainder * axis->target;
    place.extra += position.remainder * axis->extra;

    uint64_t rest = (uint64_t)axis->first + position.remainder;
    GPU_NO_UNROLL
    for (int32_t d = 0; d < axis->digit_count; d++) {
      const gpu_digit *digit = &space->digits[axis->first_digit + d];
      gpu_division value = {0, rest};
      if (d + 1 < axis->digit_count)
        value = gpu_divide(rest, &digit->size);
      rest = value.quotient;
      place.source += value.remainder * digit->source;
      place.guard += value.remainder * digit->guard;
      if (digit->bound == bound)
        *coordinate += value.remainder * digit->coordinate;
    }
  }
  return place;
}

#endif
