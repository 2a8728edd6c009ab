// A block's address table: one entry in shared memory for each row and column of its tile.
#ifndef PADCHECK_GPU_KERNELS_TABLE_H
#define PADCHECK_GPU_KERNELS_TABLE_H

#include "gpu/kernels/space.h"
#include "gpu/kernels/thread.h"

typedef struct gpu_table {
  gpu_thread *thread;
  const gpu_space *space;
  uint32_t entries;
} gpu_table;

// Sets an entry to `origin` plus the terms of the side's `index`.
GPU_FUNCTION void gpu_table_fill(gpu_table table, uint32_t entry, const gpu_side *side,
                                 uint64_t index, gpu_place origin) {
  const gpu_space *space = GPU_AFRESH(table.space);
  gpu_place place;
  int32_t bound = 0;
  GPU_NO_UNROLL
  do {
    gpu_pair coordinate = {0, 0};
    place = gpu_locate(space, side->axis_begin, side->axis_end, index, bound, &coordinate.first);
    if (bound < space->bound_count)
      gpu_table_store(table.thread,
                      (uint32_t)(GPU_PLANE_COORDINATE + bound) * table.entries + entry, coordinate);
  } while (++bound < space->bound_count);
  place = gpu_add_places(place, origin);
  gpu_pair reading = {place.source, place.guard}, writing = {place.target, place.extra};
  gpu_table_store(table.thread, GPU_PLANE_SOURCE_GUARD * table.entries + entry, reading);
  gpu_table_store(table.thread, GPU_PLANE_TARGET_EXTRA * table.entries + entry, writing);
}

GPU_FUNCTION gpu_pair gpu_table_plane(gpu_table table, uint32_t plane, uint32_t entry) {
  return gpu_table_load(table.thread, plane * table.entries + entry);
}

GPU_FUNCTION gpu_place gpu_table_place(gpu_table table, uint32_t entry) {
  gpu_pair reading = gpu_table_plane(table, GPU_PLANE_SOURCE_GUARD, entry);
  gpu_pair writing = gpu_table_plane(table, GPU_PLANE_TARGET_EXTRA, entry);
  gpu_place place = {reading.first, reading.second, writing.first, writing.second};
  return place;
}

// Whether the sum of two entries, moved by `steps` of `digit`, is within the space's bounds.
GPU_FUNCTION bool gpu_within_bounds(gpu_table table, uint32_t one, uint32_t other,
                                    const gpu_digit *digit, uint64_t steps) {
  bool within = true;
  GPU_NO_UNROLL
  for (int32_t bound = 0; bound < table.space->bound_count; bound++) {
    uint32_t plane = (uint32_t)(GPU_PLANE_COORDINATE + bound);
    uint64_t coordinate = table.space->bounds[bound].origin +
                          gpu_table_plane(table, plane, one).first +
                          gpu_table_plane(table, plane, other).first;
    if (digit->bound == bound)
      coordinate += steps * digit->coordinate;
    within &= coordinate < table.space->bounds[bound].extent;
  }
  return within;
}

// Whether the sum of two entries, whose guard word is `guard`, is an element of the source.
GPU_FUNCTION bool gpu_is_inside(gpu_table table, uint32_t one, uint32_t other, uint64_t guard) {
  return (guard & table.space->guard_mask) == 0 &&
         gpu_within_bounds(table, one, other, table.space->digits, 0);
}

// The same for each of `lanes`. Lane i is `first_lane + i` steps of `digit` past the sum of the
// entries, and `guard` is the guard word of lane 0.
GPU_FUNCTION uint32_t gpu_inside_lanes(gpu_table table, uint32_t one, uint32_t other,
                                       uint64_t guard, const gpu_digit *digit, uint64_t first_lane,
                                       uint32_t lanes, uint32_t count) {
  uint64_t mask = table.space->guard_mask;
  uint32_t inside = 0;
  if (digit->guard == 0) {
    inside = (guard & mask) == 0 ? lanes : 0;
  } else {
    GPU_UNROLL
    for (uint32_t lane = 0; lane < count; lane++, guard += digit->guard)
      inside |= (guard & mask) == 0 ? 1U << lane : 0;
    inside &= lanes;
  }
  if (table.space->bound_count != 0) {
    GPU_NO_UNROLL
    for (uint32_t lane = 0; inside >> lane != 0; lane++)
      if (!gpu_within_bounds(table, one, other, digit, first_lane + lane))
        inside &= ~(1U << lane);
  }
  return inside;
}

#endif
