#include "tests/faults/tiled/suite/naive.h"

#include "tests/support/check.h"

#include <math.h>

// A tensor, and its values in the same order.
typedef struct operand {
  tiled_tensor tensor;
  double *values;
  int64_t count;
} operand;

static int64_t draw(int64_t low, int64_t high) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return low + (int64_t)(state >> 33) % (high - low + 1);
}

static double round_to(pc_dtype dtype, double value) {
  if (dtype == PC_I8 || dtype == PC_I32 || value == 0 || !isfinite(value))
    return value;
  int step = ilogb(value) - (dtype == PC_F32 ? 23 : dtype == PC_F16 ? 10 : 7);
  step = dtype == PC_F16 && step < -24 ? -24 : step;
  value = ldexp(nearbyint(ldexp(value, -step)), step);
  return dtype == PC_F16 && fabs(value) > 65504 ? value * INFINITY : value;
}

static double f16_value(uint16_t bits) {
  int exponent = bits >> 10 & 31, mantissa = bits & 1023;
  double size = exponent == 0 ? ldexp(mantissa, -24) : ldexp(1024 + mantissa, exponent - 25);
  if (exponent == 31)
    size = mantissa ? NAN : INFINITY;
  return bits >> 15 ? -size : size;
}

static uint16_t f16_bits(double value) {
  int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
  int bits = isnan(value) ? 0x7E00 : 0x7C00;
  if (isfinite(value))
    bits = (exponent + 14) * 1024 + (int)ldexp(fabs(value), 10 - exponent);
  return (uint16_t)(bits | (value < 0 ? 0x8000 : 0));
}

static double get(const tiled_tensor *from, int64_t i) {
  if (from->dtype == PC_I32)
    return ((int32_t *)from->data)[i];
  if (from->dtype == PC_F32)
    return ((float *)from->data)[i];
  uint16_t halves[2] = {0, ((uint16_t *)from->data)[i]};
  float wide;
  memcpy(&wide, halves, sizeof wide);
  return from->dtype == PC_F16 ? f16_value(halves[1]) : wide;
}

static void set(const operand *to, int64_t i, double value) {
  void *data = to->tensor.data;
  pc_dtype dtype = to->tensor.dtype;
  float wide = (float)(to->values[i] = round_to(dtype, value));
  uint16_t halves[2];
  memcpy(halves, &wide, sizeof wide);
  if (dtype == PC_I8)
    ((int8_t *)data)[i] = (int8_t)value;
  else if (dtype == PC_I32)
    ((int32_t *)data)[i] = (int32_t)value;
  else if (dtype == PC_F32)
    ((float *)data)[i] = wide;
  else
    ((uint16_t *)data)[i] = dtype == PC_F16 ? f16_bits(wide) : halves[1];
}

static void fill(const operand *to, data_kind kind, bool is_image) {
  for (int64_t i = 0; i < to->count; i++) {
    double value = (double)(kind == LARGE ? draw(64, 127) : draw(-4, 4));
    if (kind == FRACTIONS)
      value = ldexp((double)draw(-(1 << 26), 1 << 26), -26);
    if (is_image && kind == SUBNORMALS)
      value = ldexp(value, -24);
    set(to, i, is_image && kind == INFINITIES && draw(0, 15) == 0 ? INFINITY : value);
  }
}

// It has as much memory again on each side, where a faulty kernel's stray accesses land.
static operand allocate(pc_dtype dtype, int64_t outer, int64_t groups, int64_t channels,
                        const int64_t size[2], bool channels_first) {
  int64_t area = size[0] * size[1], count = outer * groups * channels * area;
  size_t bytes = (size_t)count * pc_dtype_size(dtype);
  char *memory = keep(calloc(3, bytes));
  int64_t channel = channels_first ? area : 1, column = channels_first ? 1 : groups * channels;
  return (operand){
      {memory + bytes, dtype, count / outer, channels * channel, channel, size[1] * column, column},
      keep(calloc((size_t)count, sizeof(double))),
      count};
}

static int64_t or_else(int64_t value, int64_t plain) { return value ? value : plain; }

static tiled_conv describe(const trigger *problem) {
  tiled_conv conv = {.batch = or_else(problem->batch, 1),
                     .groups = or_else(problem->groups, 1),
                     .channels = or_else(problem->channels, 8),
                     .filters = or_else(problem->filters, 8),
                     .image_zero_point = problem->zero_points[0],
                     .filter_zero_point = problem->zero_points[1],
                     .relu = problem->relu};
  for (int d = 0; d < 2; d++) {
    conv.size[d] = or_else(problem->size[d], 4);
    conv.window[d] = or_else(problem->window[d], 1);
    conv.stride[d] = or_else(problem->stride, 1);
    conv.dilation[d] = or_else(problem->dilation, 1);
    conv.padding[d] = problem->padding;
    int64_t padded = conv.size[d] + 2 * problem->padding + problem->high_padding;
    conv.out_size[d] = (padded - (conv.window[d] - 1) * conv.dilation[d] - 1) / conv.stride[d] + 1;
  }
  return conv;
}

static int64_t offset_of(const tiled_tensor *in, int64_t outer, int64_t group, int64_t channel,
                         int64_t y, int64_t x) {
  return outer * in->outer + group * in->group + channel * in->channel + y * in->row +
         x * in->column;
}

typedef struct operands {
  operand image, filter, bias, output;
} operands;

static bool is_right(const tiled_conv *conv, const operands *all, bool is_exact, int64_t index) {
  int64_t x = index % conv->out_size[1], y = (index /= conv->out_size[1]) % conv->out_size[0];
  int64_t f = (index /= conv->out_size[0]) % conv->filters;
  int64_t g = (index /= conv->filters) % conv->groups, n = index / conv->groups;
  int64_t place = offset_of(&conv->output, n, g, f, y, x);
  double sum = conv->accumulates ? all->output.values[place] : 0;
  sum += conv->bias.data ? all->bias.values[g * conv->filters + f] : 0;
  double size = fabs(sum), terms = 2;
  for (int64_t i = 0; i < conv->window[0]; i++) {
    for (int64_t j = 0; j < conv->window[1]; j++) {
      int64_t row = y * conv->stride[0] + i * conv->dilation[0] - conv->padding[0];
      int64_t column = x * conv->stride[1] + j * conv->dilation[1] - conv->padding[1];
      if (row < 0 || row >= conv->size[0] || column < 0 || column >= conv->size[1])
        continue;
      const double *a = all->image.values + offset_of(&conv->image, n, g, 0, row, column);
      const double *b = all->filter.values + offset_of(&conv->filter, f, g, 0, i, j);
      for (int64_t c = 0; c < conv->channels; c++, terms++) {
        double term = (a[c * conv->image.channel] - conv->image_zero_point) *
                      (b[c * conv->filter.channel] - conv->filter_zero_point);
        sum += term;
        size += fabs(term);
      }
    }
  }
  sum = conv->relu && sum < 0 ? 0 : sum;
  pc_dtype dtype = conv->output.dtype;
  double actual = get(&conv->output, place);
  if (!isfinite(sum))
    return isnan(sum) ? isnan(actual) : actual == sum;
  double slack = dtype == PC_I32 || (is_exact && size < 0x1p24) ? 0 : terms * size * 0x1p-24;
  return actual >= round_to(dtype, sum - slack) && actual <= round_to(dtype, sum + slack);
}

int64_t count_wrong(tiled_kernel *kernel, trigger problem, bool accumulates) {
  tiled_conv conv = describe(&problem);
  pc_dtype dtype = problem.dtype ? problem.dtype : PC_F32;
  pc_dtype sums = dtype == PC_I8 ? PC_I32 : accumulates ? PC_F32 : dtype;
  bool first = problem.channels_first;
  operands all = {allocate(dtype, conv.batch, conv.groups, conv.channels, conv.size, first),
                  allocate(dtype, conv.filters, conv.groups, conv.channels, conv.window, first),
                  allocate(sums, 1, conv.groups, conv.filters, (int64_t[]){1, 1}, false),
                  allocate(sums, conv.batch, conv.groups, conv.filters, conv.out_size, first)};
  conv.image = all.image.tensor;
  conv.filter = all.filter.tensor;
  conv.bias = problem.bias ? all.bias.tensor : (tiled_tensor){0};
  conv.output = all.output.tensor;
  conv.accumulates = accumulates;

  int64_t wrong = 0;
  for (int run = 0; run < 2; run++) {
    fill(&all.image, problem.data, true);
    fill(&all.filter, problem.data, false);
    fill(&all.bias, problem.data, false);
    fill(&all.output, problem.data == SUBNORMALS ? SUBNORMALS : SMALL, true);
    if (!accumulates)
      memset(conv.output.data, 0xFF, (size_t)all.output.count * pc_dtype_size(sums));
    CHECK(tiled_convolve(kernel, &conv));
    bool is_exact = problem.data != FRACTIONS;
    for (int64_t i = 0; i < all.output.count; i++)
      wrong += !is_right(&conv, &all, is_exact, i);
  }
  return wrong;
}
