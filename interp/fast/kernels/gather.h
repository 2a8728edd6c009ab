// What the kernels of im2col and pad are given (interp/fast/gather.h). Steps count elements.
#ifndef PADCHECK_INTERP_FAST_KERNELS_GATHER_H
#define PADCHECK_INTERP_FAST_KERNELS_GATHER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// The memory of one gather. A kernel stores into the target, or else compares with it.
typedef struct pc_gather_operands {
  char *target;
  const char *source;
  int64_t size;
  uint64_t padding[8]; // The element, over and over.
  int64_t prefetch_distance;
  bool compares, streams;
  atomic_bool differs;
} pc_gather_operands;

typedef struct pc_loop {
  int64_t count, target_step, source_step;
} pc_loop;

// Planes of rows of one run: `length` adjacent result elements. They are padding, and then all that
// concerns the source is 0; or else source elements that lie `step` apart, which is 1 or 2.
typedef struct pc_runs {
  bool is_padding;
  int64_t target, source; // Where the first run starts.
  int64_t length, step;
  pc_loop rows, planes;
} pc_runs;

// In a shuffle, for a byte that stays as it is.
enum { PC_KEEP = 0x80 };

// How to make a *tile*, a stretch of the result that recurs with other source elements. Each of its
// vectors starts as padding, and then takes bytes from some windows on the source, with a shuffle
// for each. The last vector may overlap the one before.
typedef struct pc_shuffles {
  int64_t bytes;          // Of the tile; at least a vector.
  uint8_t *window_counts; // For each vector.
  int32_t *windows;       // Where each starts, in bytes.
  uint8_t *picks;         // For each window a vector of places in it, or of PC_KEEP.
} pc_shuffles;

// A row of tiles.
typedef struct pc_tile_row {
  const pc_shuffles *shuffles;
  int64_t target, source;
  pc_loop row;
} pc_tile_row;

#endif
