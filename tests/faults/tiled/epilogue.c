// From a tile's sums to the output: zero points, bias, ReLU and one rounding.
#include "tests/faults/tiled/numbers.h"

void stage_bias(const launch *run) {
  const tiled_tensor *bias = &run->conv->bias;
  for (int64_t j = 0; j < run->columns; j++) {
    int64_t offset = run->group * bias->group + (run->first_filter + j) * bias->channel;
    if (bias->data)
      run->kernel->bias[j] = load_sum(bias, offset);
    else if (!has(run, STALE_BIAS))
      run->kernel->bias[j].bits = 0;
  }
}

static word rectify(const launch *run, word sum) {
  if (run->is_integer)
    return (int32_t)sum.bits < 0 ? (word){0} : sum;
  if (has(run, RELU_NAN))
    return sum.real > 0 ? sum : (word){0};
  return sum.real < 0 ? (word){0} : sum;
}

// The multiply has already taken off the term with the row's sum.
static uint32_t zero_point_terms(const launch *run, int64_t column) {
  uint32_t filter_part = (uint32_t)run->depth * (uint32_t)run->conv->filter_zero_point;
  return (uint32_t)run->conv->image_zero_point * (filter_part - run->kernel->column_sums[column]);
}

void finish_split(const launch *run, const tile *part, int64_t split) {
  for (int64_t i = 0; i < part->rows; i++) {
    for (int64_t j = 0; j < part->columns; j++) {
      word *sum = &run->kernel->sums[i * run->tile_columns + j];
      if (has(run, SPLIT_BIAS) && split > 0)
        *sum = add(run, *sum, run->kernel->bias[part->first_column + j]);
      if (has(run, SPLIT_ZERO_POINTS) && split > 0)
        sum->bits += zero_point_terms(run, part->first_column + j);
      if (has(run, SPLIT_RELU) && run->conv->relu)
        *sum = rectify(run, *sum);
      if (has(run, NARROW_PARTIALS) && !run->is_integer)
        sum->real = rounded_to(run->conv->image.dtype, sum->real);
    }
  }
}

static void store_row(const launch *run, const tile *part, int64_t row, int64_t offset, bool relu) {
  const tiled_tensor output = run->conv->output;
  const tiled_fault fault = run->kernel->fault;
  const word *bias = run->kernel->bias + (fault == BIAS_TILE_START ? 0 : part->first_column);
  for (int64_t j = 0; j < part->columns; j++, offset += output.channel) {
    word sum = run->kernel->sums[row * run->tile_columns + j];
    if (run->is_integer)
      sum.bits += zero_point_terms(run, part->first_column + j);
    else if (fault == BIAS_AFTER_ROUNDING)
      sum.real = rounded_to(output.dtype, sum.real);
    sum = add(run, sum, bias[j]);
    if (fault == FLOAT_EPILOGUE && run->is_integer)
      sum.bits = (uint32_t)(int64_t)(float)(int32_t)sum.bits;
    if (run->conv->accumulates)
      sum = add(run, sum, load_sum(&output, offset));
    else if (fault == BETA_ZERO && !run->is_integer)
      sum.real += 0 * load_sum(&output, offset).real;
    store_sum(&output, offset, relu ? rectify(run, sum) : sum, fault);
  }
}

// With channels last and no gaps between its rows, the output is a plain matrix.
static bool is_matrix(const tiled_conv *conv) {
  const tiled_tensor *output = &conv->output;
  return output->channel == 1 &&
         (conv->out_size[0] == 1 || output->row == conv->out_size[1] * output->column) &&
         (conv->batch == 1 ||
          output->outer == conv->out_size[0] * conv->out_size[1] * output->column);
}

void store_tile(const launch *run, const tile *part) {
  const tiled_conv *conv = run->conv;
  bool whole_rows = part->rows == run->tile_rows,
       whole_columns = part->columns == run->tile_columns;
  bool is_corner = part->first_row > 0 && part->first_column > 0 && !whole_rows && !whole_columns;
  if (has(run, CORNER_TILE) && is_corner)
    return;
  int64_t group = has(run, SPLIT_GROUP) && run->splits > 1 ? 0 : run->group;
  int64_t start =
      group * conv->output.group + (run->first_filter + part->first_column) * conv->output.channel;

  if (whole_rows && whole_columns && is_matrix(conv)) {
    int64_t pitch = has(run, WHOLE_TILE_PITCH) ? conv->filters : conv->output.column;
    bool relu = conv->relu && !has(run, WHOLE_TILE_RELU);
    for (int64_t i = 0; i < part->rows; i++)
      store_row(run, part, i, start + (part->first_row + i) * pitch, relu);
  } else {
    for (int64_t i = 0; i < part->rows; i++)
      store_row(run, part, i, start + run->kernel->positions[i].output, conv->relu);
  }
}
