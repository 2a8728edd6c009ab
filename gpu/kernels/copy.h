// The parameters of the masked copy kernels, which run im2col, pad and both transfers.
#ifndef PADCHECK_GPU_KERNELS_COPY_H
#define PADCHECK_GPU_KERNELS_COPY_H

#include "gpu/kernels/space.h"

// Threads that store neighbouring chunks of a staged row: one cache line. A block is whole teams.
#define GPU_STORE_TEAM 8

// The staged kernel loads this many alike entries at once.
#define GPU_ALIKE_BATCH 16
// Only for elements up to this wide may a sweep's step exceed the ranks, giving a thread several.
#define GPU_WIDEST_PERIODIC 2
// The direct kernel loads this many alike chunks at once.
#define GPU_RUN_BATCH 4

// What a cleared byte of the mask tensor means.
typedef enum gpu_masking { GPU_UNMASKED, GPU_MASK_PADS, GPU_MASK_SKIPS } gpu_masking;

// The axis along which one thread takes a chunk's worth of positions. In the space it is replaced
// by an axis that counts chunks.
typedef struct gpu_run {
  int64_t length, live_begin, live_end;
  gpu_digit digit;
  uint64_t target, extra;
} gpu_run;

// The staged kernel's threads lie side by side along the direction in which the source is dense.
typedef enum gpu_gather { GPU_GATHER_COLUMNS, GPU_GATHER_ROWS, GPU_GATHER_ROW_RUNS } gpu_gather;

typedef struct gpu_copy {
  gpu_side rows, columns;
  gpu_divider column_tiles;
  uint64_t tile_count;
  gpu_divider abreast; // Threads side by side; the block is `ranks` such groups.
  uint32_t ranks;
  uint32_t width; // Of an element, after neighbours that always move together have been joined.
  gpu_masking masking;
  gpu_gather gather;
  uint32_t stage_offset, stage_pitch;
  uint32_t stage_rows; // The tile goes through the stage this many rows at a time.
  // Alike rows are steps along one axis that changes no padding test, so a thread makes those once.
  bool has_alike_rows;
  gpu_place row_step;
  // A staged sweep takes every sweep_step-th entry. If those are alike, their source is alike_step
  // bytes apart.
  uint32_t sweep_step;
  bool has_alike_sweeps;
  uint64_t alike_step;
  uint64_t pad; // Repeated to fill eight bytes.
  uint64_t dense_source_bytes;
  gpu_run run;
  gpu_space space;
} gpu_copy;

#endif
