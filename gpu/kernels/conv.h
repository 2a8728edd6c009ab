// The parameters of the convolution kernels. For each group the op is a matrix product: its rows
// are output positions, its columns are filters, and its depth runs over channels and taps.
#ifndef PADCHECK_GPU_KERNELS_CONV_H
#define PADCHECK_GPU_KERNELS_CONV_H

#include "gpu/kernels/space.h"

// In the order of the kernel list.
typedef enum gpu_number { GPU_F32, GPU_F16, GPU_BF16, GPU_I8 } gpu_number;

// Each row and column of a tile is staged this many bytes of depth at a time, and this many such
// steps are in shared memory at once.
#define GPU_STEP_BYTES 64
#define GPU_STEPS_STAGED 3

// A warp's share of the tile is square: one patch in the small kernels, several in the large ones.
#define GPU_PATCH 16
#define GPU_LARGE_PATCHES 4

// With wgmma a block is one warpgroup, whose tile has this many rows, and as many columns or half.
#define GPU_WARPGROUP 128U
#define GPU_WGMMA_TILE 128U

// How an operand reaches the stage: as whole chunks, or element by element with neighbouring
// threads on neighbouring depths or lines (rows or columns), whichever is denser in memory.
typedef enum gpu_feed { GPU_FEED_CHUNKS, GPU_FEED_ALONG_DEPTH, GPU_FEED_ALONG_LINES } gpu_feed;

typedef struct gpu_conv {
  gpu_side rows;
  gpu_side depth;       // Its tile is the number of table entries.
  uint32_t depth_shift; // An entry stands for 2^depth_shift elements.
  uint32_t columns_tile;
  uint32_t warp_columns_shift;  // Log2 of the warps side by side.
  uint32_t lines_at_once_shift; // Log2 of the lines that a block stages at once.
  uint64_t columns;
  gpu_place column_step, group_step;
  gpu_divider column_tiles, row_tiles;
  uint64_t tile_count;
  gpu_feed input_feed, filter_feed;
  bool is_streamed; // Both operands come as chunks, and any padding is zero.
  uint32_t first_column_slot;
  uint32_t stage_offset, step_bytes, last_stage; // The ring of staged steps.
  bool has_target_chunks;                        // A row of the target is made of aligned chunks.
  uint64_t pad;
  gpu_space space;
} gpu_conv;

#endif
