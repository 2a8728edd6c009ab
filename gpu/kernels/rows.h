// The parameters of the im2col kernels that take whole rows of the input through shared memory.
//
// A block writes one contiguous tile of the target. Its input tile is the box of the padded input
// that those windows cover.
#ifndef PADCHECK_GPU_KERNELS_ROWS_H
#define PADCHECK_GPU_KERNELS_ROWS_H

#include "gpu/kernels/space.h"

#define GPU_TILE_AXES 6

// An axis of the target's tile, and the bytes that a step along it moves in the input tile.
typedef struct gpu_tile_axis {
  uint32_t extent, step;
  uint32_t magic; // 2^32 / extent, rounded up; 0 in the last axis and in unused ones.
} gpu_tile_axis;

typedef struct gpu_rows {
  // The input tile is `plane_count` planes of units. In the space, `target` is a stage offset and
  // `extra` is where a block's tile starts in the target.
  gpu_side plane, blocks;
  gpu_divider plane_units;
  gpu_place plane_step;
  uint32_t plane_count, ranks; // Threads load this many planes side by side.
  uint32_t unit;               // The bytes of one load.
  // The target's tile is slices that all gather the same pattern, each from its own origin.
  // The stage has a word for each origin, and then the input tile.
  uint32_t slice_count, slice_chunks;
  uint32_t first_element; // Its stage offset.
  gpu_tile_axis axes[GPU_TILE_AXES];
  uint64_t pad;
  gpu_space space;
} gpu_rows;

// How far past the tile's first element its `index`-th lies in the input tile. Both `index` and the
// extents are at most 2^16, which keeps the divisions exact.
GPU_FUNCTION uint32_t gpu_gathered_offset(const gpu_rows *plan, uint32_t index) {
  uint32_t offset = 0;
  GPU_UNROLL
  for (uint32_t a = 0; a < GPU_TILE_AXES; a++) {
    uint32_t rest = (uint32_t)((uint64_t)index * plan->axes[a].magic >> 32);
    offset += (index - rest * plan->axes[a].extent) * plan->axes[a].step;
    index = rest;
  }
  return offset;
}

#endif
