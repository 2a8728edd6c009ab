// What the parts of the kernel share. The GEMM's rows are output positions, its columns are
// filters, and its depth runs over the taps, with the channels innermost.
#ifndef PADCHECK_TESTS_FAULTS_TILED_LAUNCH_H
#define PADCHECK_TESTS_FAULTS_TILED_LAUNCH_H

#include "tests/faults/tiled/tiled.h"

enum {
  MICRO_ROWS = 4,
  MICRO_COLUMNS = 8,
  DEPTH_STEP = 32, // A block's depth is rounded up to this, with zeros.
  MAX_TILE_ROWS = 128,
  MAX_TILE_COLUMNS = 256,
  MAX_TILE_DEPTH = 128,
  FILTER_BLOCK = 512, // So many filters are packed at a time.
};

// A sum: an integer for i8 operands, which may wrap, else a float.
typedef union word {
  float real;
  uint32_t bits;
} word;

typedef struct buffer {
  void *data;
  size_t size;
} buffer;

// Where one step of the depth lies, from the corner of its window.
typedef struct tap {
  int64_t offset, y, x;
} tap;

// One row of a tile: the corner of its window, and its place in the output.
typedef struct position {
  int64_t offset, y, x, output;
} position;

typedef struct taps_key {
  int64_t channels, window[2], dilation[2], strides[3];
} taps_key;

typedef struct filter_key {
  int64_t address, dtype, filters, channels, window[2];
} filter_key;

struct tiled_kernel {
  tiled_fault fault;
  buffer taps, filter, partials;
  taps_key taps_key;
  filter_key filter_key;
  position positions[MAX_TILE_ROWS];
  float image[MAX_TILE_ROWS * MAX_TILE_DEPTH];
  word sums[MAX_TILE_ROWS * MAX_TILE_COLUMNS];
  word bias[FILTER_BLOCK];
  uint32_t row_sums[MAX_TILE_ROWS], column_sums[FILTER_BLOCK]; // For the zero points.
};

// The work on one block of one group's filters.
typedef struct launch {
  tiled_kernel *kernel;
  const tiled_conv *conv;
  bool is_integer;
  int64_t rows, depth, padded_depth;
  int64_t tile_rows, tile_columns, tile_depth, splits;
  int64_t group, first_filter, columns;
  int64_t grid_rows, grid_columns;
} launch;

typedef struct tile {
  int64_t first_row, first_column, rows, columns;
  bool is_interior; // No window of it touches the padding.
  bool is_void;     // No window of it touches the image.
} tile;

static inline bool has(const launch *run, tiled_fault fault) { return run->kernel->fault == fault; }
static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline int64_t round_up(int64_t a, int64_t b) { return divide_up(a, b) * b; }

static inline word add(const launch *run, word a, word b) {
  return run->is_integer ? (word){.bits = a.bits + b.bits} : (word){.real = a.real + b.real};
}

// pack.c
void list_taps(const launch *run);
void pack_filters(const launch *run);
// Fills the kernel's positions.
tile place_tile(const launch *run, int64_t grid_row, int64_t grid_column);
void pack_image(const launch *run, const tile *part, int64_t first, int64_t depth);

// multiply.c: leaves the tile's sums over one split of the depth in the kernel's sums.
void multiply_tile(const launch *run, const tile *part, int64_t split);

// epilogue.c
void stage_bias(const launch *run);
// Readies the kernel's sums to be put aside as one split's.
void finish_split(const launch *run, const tile *part, int64_t split);
void store_tile(const launch *run, const tile *part);

#endif
