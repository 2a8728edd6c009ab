// Chooses the tiles, and walks their grid as a GPU's persistent workers would.
#include "tests/faults/tiled/launch.h"

#include <stdlib.h>
#include <string.h>

enum {
  WORKERS = 16,
  BAND_ROWS = 8, // The grid is walked in bands of so many rows, column by column, for locality.
  MAX_SPLITS = 8,
};

tiled_kernel *tiled_create(tiled_fault fault) {
  tiled_kernel *kernel = calloc(1, sizeof *kernel);
  if (kernel)
    kernel->fault = fault;
  return kernel;
}

void tiled_destroy(tiled_kernel *kernel) {
  if (!kernel)
    return;
  free(kernel->taps.data);
  free(kernel->filter.data);
  free(kernel->partials.data);
  free(kernel);
}

// New memory is zero, as fresh pages are. Memory that is large enough keeps its contents.
static bool reserve(buffer *memory, int64_t count, size_t item_size) {
  size_t size = (size_t)count * item_size;
  if (size <= memory->size)
    return true;
  void *data = calloc(size, 1);
  if (!data)
    return false;
  free(memory->data);
  *memory = (buffer){data, size};
  return true;
}

static launch plan(tiled_kernel *kernel, const tiled_conv *conv) {
  launch run = {.kernel = kernel,
                .conv = conv,
                .is_integer = conv->image.dtype == PC_I8,
                .rows = conv->batch * conv->out_size[0] * conv->out_size[1],
                .columns = least(conv->filters, FILTER_BLOCK),
                .depth = conv->channels * conv->window[0] * conv->window[1],
                .tile_depth = MAX_TILE_DEPTH / (int64_t)pc_dtype_size(conv->image.dtype)};
  run.padded_depth = round_up(run.depth, DEPTH_STEP);
  run.tile_rows = run.rows <= 32 ? 32 : run.rows <= 256 ? 64 : 128;
  run.tile_columns = run.columns <= 32   ? 32
                     : run.columns <= 64 ? 64
                     : run.columns < 512 ? 128
                                         : 256;
  run.grid_rows = divide_up(run.rows, run.tile_rows);
  run.grid_columns = divide_up(run.columns, run.tile_columns);
  // A deep sum is split where the tiles alone would leave workers idle.
  bool is_split = run.depth >= 1024 && run.grid_rows * run.grid_columns < WORKERS;
  run.splits = is_split ? least(run.depth / 256, MAX_SPLITS) : 1;
  return run;
}

static word *partial_sums(const launch *run, int64_t split, int64_t row, int64_t column) {
  int64_t pitch = run->grid_rows * (has(run, SPLIT_PITCH) ? 1 : run->grid_columns);
  int64_t slot = split * pitch + column * run->grid_rows + row;
  return (word *)run->kernel->partials.data + slot * run->tile_rows * run->tile_columns;
}

static void put_aside(const launch *run, const tile *part, int64_t split, word *partial) {
  int64_t blocks = divide_up(run->depth, run->tile_depth);
  if (has(run, STALE_EMPTY_SPLIT) && split * divide_up(blocks, run->splits) >= blocks)
    return;
  finish_split(run, part, split);
  const word *sums = run->kernel->sums;
  for (int64_t i = 0; i < part->rows * run->tile_columns; i++)
    partial[i] = has(run, STALE_PARTIALS) ? add(run, partial[i], sums[i]) : sums[i];
}

static void reduce_splits(const launch *run) {
  word *sums = run->kernel->sums;
  for (int64_t id = 0; id < run->grid_rows * run->grid_columns; id++) {
    int64_t row = id / run->grid_columns, column = id % run->grid_columns;
    tile part = place_tile(run, row, column);
    if (has(run, SPLIT_TILE_ORDER)) {
      row = id % run->grid_rows;
      column = id / run->grid_rows;
    }
    int64_t count = part.rows * run->tile_columns;
    memcpy(sums, partial_sums(run, 0, row, column), (size_t)count * sizeof *sums);
    for (int64_t split = 1; split < run->splits; split++) {
      const word *partial = partial_sums(run, split, row, column);
      for (int64_t i = 0; i < count; i++)
        sums[i] = add(run, sums[i], partial[i]);
    }
    store_tile(run, &part);
  }
}

static void run_tile(const launch *run, int64_t id, int64_t split) {
  int64_t band_size = BAND_ROWS * (has(run, SWIZZLE_WIDTH) ? run->grid_rows : run->grid_columns);
  int64_t top = id / band_size * BAND_ROWS;
  int64_t height = least(BAND_ROWS, run->grid_rows - (has(run, SWIZZLE_LAST_BAND) ? 0 : top));
  if (height <= 0)
    return;
  int64_t row = top + id % band_size % height, column = id % band_size / height;
  if (row >= run->grid_rows || column >= run->grid_columns)
    return;

  tile part = place_tile(run, row, column);
  multiply_tile(run, &part, split);
  if (run->splits == 1)
    store_tile(run, &part);
  else
    put_aside(run, &part, split, partial_sums(run, split, row, column));
}

static void run_grid(launch *run) {
  run->grid_columns = has(run, RAGGED_FILTER_TILE) ? most(1, run->columns / run->tile_columns)
                                                   : divide_up(run->columns, run->tile_columns);
  int64_t tiles = run->grid_rows * run->grid_columns;
  int64_t waves = has(run, LAST_WAVE) ? most(1, tiles / WORKERS) : divide_up(tiles, WORKERS);
  for (int64_t split = 0; split < run->splits; split++)
    for (int64_t id = 0; id < least(tiles, waves * WORKERS); id++)
      run_tile(run, id, split);
  if (run->splits > 1)
    reduce_splits(run);
}

bool tiled_convolve(tiled_kernel *kernel, const tiled_conv *conv) {
  launch run = plan(kernel, conv);
  int64_t slots = run.splits > 1 ? run.splits * run.grid_rows * run.grid_columns : 0;
  if (!reserve(&kernel->taps, run.depth, sizeof(tap)))
    return false;
  list_taps(&run);
  if (!reserve(&kernel->partials, slots * run.tile_rows * run.tile_columns, sizeof(word)) ||
      !reserve(&kernel->filter, round_up(run.columns, MICRO_COLUMNS) * run.padded_depth,
               sizeof(float)))
    return false;

  for (run.group = 0; run.group < conv->groups; run.group++) {
    for (run.first_filter = 0; run.first_filter < conv->filters; run.first_filter += FILTER_BLOCK) {
      run.columns = least(conv->filters - run.first_filter, FILTER_BLOCK);
      pack_filters(&run);
      stage_bias(&run);
      run_grid(&run);
    }
  }
  return true;
}
