// The main loop. A block of i8 products is short enough to be exact in f32, so one microkernel
// serves every type.
#include "tests/faults/tiled/numbers.h"

#include <string.h>

typedef float floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t integers __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint32_t words __attribute__((vector_size(16), aligned(4), may_alias));

static void microkernel(const launch *run, const float *image, const float *panel, int64_t depth,
                        word *sums) {
  floats block[MICRO_ROWS][2] = {0};
  for (int64_t k = 0; k < depth; k++) {
    const floats *filters = (const floats *)(panel + k * MICRO_COLUMNS);
#pragma GCC unroll 4
    for (int i = 0; i < MICRO_ROWS; i++) {
      float value = image[i * run->tile_depth + k];
      block[i][0] += value * filters[0];
      block[i][1] += value * filters[1];
    }
  }
#pragma GCC unroll 8
  for (int64_t i = 0; i < (int64_t)MICRO_ROWS * 2; i++) {
    word *to = sums + i / 2 * run->tile_columns + i % 2 * 4;
    if (run->is_integer)
      *(words *)to += (words) __builtin_convertvector(block[i / 2][i % 2], integers);
    else
      *(floats *)to += block[i / 2][i % 2];
  }
}

// As vpmaddubsw does it: the image is made unsigned, and pairs of products are summed in 16 bits.
static void saturating_microkernel(const launch *run, const float *image, const float *panel,
                                   int64_t depth, word *sums) {
  for (int64_t i = 0; i < MICRO_ROWS; i++) {
    for (int64_t j = 0; j < MICRO_COLUMNS; j++) {
      for (int64_t k = 0; k < depth; k += 2) {
        const float *a = image + i * run->tile_depth + k, *b = panel + k * MICRO_COLUMNS + j;
        float pair = (a[0] + 128) * b[0] + (a[1] + 128) * b[MICRO_COLUMNS];
        pair = fmaxf(INT16_MIN, fminf(pair, INT16_MAX)) - 128 * (b[0] + b[MICRO_COLUMNS]);
        sums[i * run->tile_columns + j].bits += (uint32_t)lrintf(pair);
      }
    }
  }
}

static void multiply_block(const launch *run, const tile *part, int64_t first, int64_t depth) {
  tiled_kernel *kernel = run->kernel;
  for (int64_t j = 0; j < part->columns; j += MICRO_COLUMNS) {
    const float *panel = (const float *)kernel->filter.data +
                         (part->first_column + j) * run->padded_depth + first * MICRO_COLUMNS;
    for (int64_t i = 0; i < part->rows; i += MICRO_ROWS) {
      const float *image = kernel->image + i * run->tile_depth;
      word *sums = kernel->sums + i * run->tile_columns + j;
      if (run->is_integer && has(run, SATURATED_PAIRS))
        saturating_microkernel(run, image, panel, depth, sums);
      else
        microkernel(run, image, panel, depth, sums);
    }
  }
}

static void clear_tile(const launch *run, const tile *part) {
  tiled_kernel *kernel = run->kernel;
  int64_t count = part->rows * run->tile_columns;
  if (has(run, STALE_WIDE_TILE))
    count = least(count, (int64_t)128 * 128);
  memset(kernel->sums, 0, (size_t)count * sizeof(word));
  if (!has(run, STALE_ROW_SUMS) || part->first_row + part->first_column == 0)
    memset(kernel->row_sums, 0, sizeof kernel->row_sums);
  if (has(run, STALE_PADDING))
    memset(kernel->image, 0, (size_t)(part->rows * run->tile_depth) * sizeof(float));
}

void multiply_tile(const launch *run, const tile *part, int64_t split) {
  tiled_kernel *kernel = run->kernel;
  const tiled_conv *conv = run->conv;
  if (has(run, STALE_VOID_TILE) && part->is_void)
    return;
  clear_tile(run, part);

  int64_t blocks = divide_up(run->depth, run->tile_depth);
  int64_t share = has(run, SPLIT_REMAINDER) ? blocks / run->splits : divide_up(blocks, run->splits);
  int64_t begin = split * share, count = least(share, blocks - begin);
  if (has(run, ODD_BLOCK) && count > 2)
    count -= count % 2;
  int64_t lag = has(run, SPLIT_START) ? begin * run->tile_depth % conv->channels : 0;

  for (int64_t block = 0; block < count; block++) {
    int64_t first = (begin + block) * run->tile_depth;
    int64_t depth = least(run->tile_depth, run->depth - first);
    if (has(run, NARROW_ACCUMULATOR) && pc_dtype_size(conv->image.dtype) == 2)
      for (int64_t i = 0; i < part->rows * run->tile_columns; i++)
        kernel->sums[i].real = rounded_to(conv->image.dtype, kernel->sums[i].real);
    pack_image(run, part, first - lag, depth);
    multiply_block(run, part, first, round_up(depth, DEPTH_STEP));
  }

  if (conv->filter_zero_point != 0)
    for (int64_t i = 0; i < part->rows; i++)
      for (int64_t j = 0; j < part->columns; j++)
        kernel->sums[i * run->tile_columns + j].bits -=
            (uint32_t)conv->filter_zero_point * kernel->row_sums[i];
}
