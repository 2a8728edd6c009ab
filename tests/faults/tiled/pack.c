// Gathers the operands into the workspace, as floats.
#include "tests/faults/tiled/numbers.h"

#include <string.h>

static void cut_to_tf32(const launch *run, float *values, int64_t count) {
  bool is_aligned = run->conv->channels % 32 == 0 && run->conv->filters % 32 == 0;
  if (has(run, TF32) || (has(run, TF32_WHEN_ALIGNED) && is_aligned))
    for (int64_t i = 0; i < count; i++)
      values[i] = (word){.bits = ((word){.real = values[i]}.bits + 0x1000) & ~0x1FFFU}.real;
}

void list_taps(const launch *run) {
  const tiled_conv *conv = run->conv;
  const tiled_tensor *image = &conv->image;
  taps_key key = {.channels = conv->channels,
                  .window = {conv->window[0], conv->window[1]},
                  .strides = {image->channel, image->row, image->column}};
  if (!has(run, CACHED_TAPS))
    memcpy(key.dilation, conv->dilation, sizeof key.dilation);
  if (memcmp(&key, &run->kernel->taps_key, sizeof key) == 0)
    return;
  run->kernel->taps_key = key;

  tap *next = run->kernel->taps.data;
  for (int64_t i = 0; i < conv->window[0] * conv->window[1]; i++) {
    int64_t y = i / conv->window[1] * conv->dilation[0];
    int64_t x = i % conv->window[1] * conv->dilation[1];
    for (int64_t c = 0; c < conv->channels; c++) {
      int64_t offset = c * image->channel + y * image->row + x * image->column;
      *next++ = (tap){has(run, SHORT_OFFSETS) ? (uint16_t)offset : offset, y, x};
    }
  }
}

static bool is_filter_packed(const launch *run) {
  const tiled_conv *conv = run->conv;
  filter_key key = {(intptr_t)conv->filter.data,
                    conv->filter.dtype,
                    conv->groups * conv->filters,
                    conv->channels,
                    {conv->window[0], conv->window[1]}};
  bool is_same = memcmp(&key, &run->kernel->filter_key, sizeof key) == 0;
  run->kernel->filter_key = key;
  return is_same && run->columns == key.filters;
}

// Into every MICRO_COLUMNS-th element of `to`. Gives the sum of an integer filter.
static uint32_t pack_filter(const launch *run, int64_t index, float *to) {
  const tiled_conv *conv = run->conv;
  const tiled_tensor filter = conv->filter;
  const tiled_fault fault = run->kernel->fault;
  int64_t start = run->group * filter.group + index * filter.outer;
  int64_t sum = 0;
  for (int64_t y = 0; y < conv->window[0]; y++) {
    for (int64_t x = 0; x < conv->window[1]; x++) {
      int64_t offset = start + y * filter.row + x * filter.column;
      for (int64_t c = 0; c < conv->channels; c++, to += MICRO_COLUMNS) {
        float value = load(&filter, offset + c * filter.channel, fault);
        *to =
            fault == FILTER_AS_BF16 && filter.dtype == PC_F16 ? rounded_to(PC_BF16, value) : value;
        if (filter.dtype == PC_I8)
          sum += (int64_t)value;
      }
    }
  }
  return (uint32_t)(fault == SHORT_FILTER_SUMS ? (int16_t)sum : sum);
}

// In panels of MICRO_COLUMNS filters.
void pack_filters(const launch *run) {
  if (has(run, CACHED_FILTER) && is_filter_packed(run))
    return;
  float *packed = run->kernel->filter.data;
  int64_t first = has(run, FILTER_BLOCK_START) ? 0 : run->first_filter;
  for (int64_t j = 0; j < run->columns; j++) {
    int64_t lane = j % MICRO_COLUMNS;
    float *to = packed + (j - lane) * run->padded_depth + lane;
    run->kernel->column_sums[j] = pack_filter(run, first + j, to);
    if (!has(run, STALE_TAILS))
      for (int64_t k = run->depth; k < run->padded_depth; k++)
        to[k * MICRO_COLUMNS] = 0;
  }
  cut_to_tf32(run, packed, round_up(run->columns, MICRO_COLUMNS) * run->padded_depth);
}

// Each block of the depth then lies within one tap.
static bool has_aligned_channels(const launch *run) {
  return run->conv->channels % (has(run, ALIGNMENT_TEST) ? 32 : run->tile_depth) == 0;
}

// A plain GEMM.
static bool is_pointwise(const launch *run) {
  const tiled_conv *conv = run->conv;
  for (int d = 0; d < 2; d++) {
    if (conv->window[d] != 1 || conv->padding[d] != 0 || conv->out_size[d] > conv->size[d])
      return false;
    if (conv->stride[d] != 1 && !has(run, POINTWISE_STRIDE))
      return false;
  }
  return has_aligned_channels(run);
}

static position locate(const launch *run, const tile *part, int64_t row, bool pointwise) {
  const tiled_conv *conv = run->conv;
  int64_t width = conv->out_size[1], area = conv->out_size[0] * width;
  int64_t n = row / area, rest = row % area;
  int64_t y = has(run, FAST_DIVISION) ? rest * divide_up(65536, width) >> 16 : rest / width;
  int64_t x = rest - y * width;
  position at = {.output = n * conv->output.outer + y * conv->output.row + x * conv->output.column,
                 .y = pointwise ? y : y * conv->stride[0] - conv->padding[0],
                 .x = pointwise ? x : x * conv->stride[1] - conv->padding[1]};
  if (has(run, TILE_IN_ONE_IMAGE) && area >= run->tile_rows)
    n = part->first_row / area;
  int64_t group = pointwise && has(run, POINTWISE_GROUP) ? 0 : run->group;
  at.offset = n * conv->image.outer + group * conv->image.group + at.y * conv->image.row +
              at.x * conv->image.column;
  return at;
}

static bool is_inside(const tiled_conv *conv, int64_t y, int64_t x) {
  return y >= 0 && y < conv->size[0] && x >= 0 && x < conv->size[1];
}

tile place_tile(const launch *run, int64_t grid_row, int64_t grid_column) {
  const tiled_conv *conv = run->conv;
  tile part = {.first_row = grid_row * run->tile_rows,
               .first_column = grid_column * run->tile_columns,
               .is_void = true};
  part.rows = least(run->tile_rows, run->rows - part.first_row);
  part.columns = least(run->tile_columns, run->columns - part.first_column);
  if (has(run, BYTE_TILE_WIDTH))
    part.columns = (uint8_t)part.columns;
  // Only whole tiles go without bounds checks.
  part.is_interior = part.rows == run->tile_rows;

  int64_t span[2], tested[2];
  for (int d = 0; d < 2; d++) {
    span[d] = (conv->window[d] - 1) * conv->dilation[d];
    tested[d] = has(run, INTERIOR_DILATION) ? conv->window[d] - 1 : span[d];
  }
  bool pointwise = is_pointwise(run);
  for (int64_t i = 0; i < part.rows; i++) {
    position at = run->kernel->positions[i] = locate(run, &part, part.first_row + i, pointwise);
    if (at.y + span[0] >= 0 && at.y < conv->size[0] && at.x + span[1] >= 0 && at.x < conv->size[1])
      part.is_void = false;
    if (has(run, INTERIOR_ENDS) && i > 0 && i < part.rows - 1)
      continue;
    if (!is_inside(conv, at.y, at.x) || !is_inside(conv, at.y + tested[0], at.x + tested[1]))
      part.is_interior = false;
  }
  return part;
}

static void pack_padding(const launch *run, const position *at, const tap *step, float *to) {
  const tiled_conv *conv = run->conv;
  if (has(run, PADDING_BY_MULTIPLY) && !run->is_integer) {
    int64_t y = at->y + step->y, x = at->x + step->x;
    int64_t up = y - most(0, least(y, conv->size[0] - 1));
    int64_t left = x - most(0, least(x, conv->size[1] - 1));
    int64_t nearest = at->offset + step->offset - up * conv->image.row - left * conv->image.column;
    *to = 0 * load(&conv->image, nearest, NO_FAULT);
  } else if (!has(run, STALE_PADDING) || conv->image_zero_point != 0) {
    *to = (float)conv->image_zero_point;
  }
}

static void pack_by_table(const launch *run, const tile *part, int64_t first, int64_t depth) {
  const tiled_tensor image = run->conv->image;
  const tiled_fault fault = run->kernel->fault;
  const tap *steps = (const tap *)run->kernel->taps.data + first;
  for (int64_t i = 0; i < part->rows; i++) {
    const position *at = &run->kernel->positions[i];
    float *to = run->kernel->image + i * run->tile_depth;
    for (int64_t k = 0; k < depth; k++) {
      if (part->is_interior || is_inside(run->conv, at->y + steps[k].y, at->x + steps[k].x))
        to[k] = load(&image, at->offset + steps[k].offset, fault);
      else
        pack_padding(run, at, &steps[k], &to[k]);
    }
  }
}

static void pack_one_tap(const launch *run, const tile *part, int64_t first, int64_t depth) {
  const tiled_conv *conv = run->conv;
  const tiled_tensor image = conv->image;
  const tiled_fault fault = run->kernel->fault;
  int64_t index = first / conv->channels, width = conv->window[fault == ALIGNED_WINDOW ? 0 : 1];
  tap step = {.y = index / width * conv->dilation[0], .x = index % width * conv->dilation[1]};
  step.offset = first % conv->channels * image.channel + step.y * image.row + step.x * image.column;
  for (int64_t i = 0; i < part->rows; i++) {
    const position *at = &run->kernel->positions[i];
    float *to = run->kernel->image + i * run->tile_depth;
    if (part->is_interior || is_inside(conv, at->y + step.y, at->x + step.x)) {
      for (int64_t k = 0; k < depth; k++)
        to[k] = load(&image, at->offset + step.offset + k * image.channel, fault);
    } else {
      for (int64_t k = 0; k < depth; k++)
        pack_padding(run, at, &(tap){step.offset + k * image.channel, step.y, step.x}, &to[k]);
    }
  }
}

void pack_image(const launch *run, const tile *part, int64_t first, int64_t depth) {
  if (has_aligned_channels(run))
    pack_one_tap(run, part, first, depth);
  else
    pack_by_table(run, part, first, depth);

  for (int64_t i = 0; i < part->rows; i++) {
    float *row = run->kernel->image + i * run->tile_depth;
    if (!has(run, STALE_TAILS) && !has(run, STALE_IMAGE_TAIL))
      memset(row + depth, 0, (size_t)(round_up(depth, DEPTH_STEP) - depth) * sizeof *row);
    cut_to_tf32(run, row, depth);
    if (run->conv->filter_zero_point != 0)
      for (int64_t k = 0; k < depth; k++)
        run->kernel->row_sums[i] += (uint32_t)lrintf(row[k]);
  }
}
