#include "bench/gpu/cases.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define IMAGES(op_, layout_, dtype_, batch_, channels_, size_, pad_)                               \
  .op = BENCH_##op_, .layout = BENCH_##layout_, .dtype = PC_##dtype_, .batch = (batch_),           \
  .channels = (channels_), .size = (size_), .pad = (pad_)
#define WINDOW(window_, stride_) .window = (window_), .stride = (stride_)

// Each copy moves at least 400 MB, many times any cache.
const bench_case bench_cases[] = {
    {IMAGES(IM2COL, NHWC, F16, 256, 64, 56, 1), WINDOW(3, 1)},
    {IMAGES(IM2COL, NHWC, I8, 256, 128, 56, 1), WINDOW(3, 2)},
    {IMAGES(IM2COL, NHWC, F32, 32, 640, 32, 1), WINDOW(3, 1)},
    {IMAGES(IM2COL, NHWC, F16, 128, 90, 56, 1), WINDOW(3, 1)},
    {IMAGES(IM2COL, NHWC, F16, 128, 3, 224, 3), WINDOW(7, 2)},
    {IMAGES(IM2COL, NHWC, F16, 256, 64, 56, 1), WINDOW(3, 1), .m_multiple = 128},
    {IMAGES(IM2COL, NCHW, F32, 128, 64, 56, 1), WINDOW(3, 1)},
    {IMAGES(IM2COL, NCHW, F16, 256, 64, 56, 1), WINDOW(3, 1)},
    {IMAGES(IM2COL, NCHW, I8, 256, 64, 64, 1), WINDOW(3, 1)},
    {IMAGES(IM2COL, NCHW, F16, 256, 640, 14, 1), WINDOW(3, 1)},
    {IMAGES(IM2COL, NCHW, F32, 128, 3, 224, 3), WINDOW(7, 2)},
    {IMAGES(IM2COL, NCHW, F32, 128, 64, 56, 1), WINDOW(3, 1), .m_multiple = 128},
    {IMAGES(IM2COL, NCHW_T, F32, 128, 64, 56, 1), WINDOW(3, 1)},
    {IMAGES(IM2COL, NCHW_T, F16, 256, 64, 56, 1), WINDOW(3, 1)},
    {IMAGES(PAD, NHWC, F16, 256, 64, 112, 1)},
    {IMAGES(PAD, NHWC, I8, 512, 640, 32, 1)},
    {IMAGES(PAD, NHWC, F32, 512, 3, 224, 3)},
    {IMAGES(PAD, NCHW, F32, 128, 64, 112, 1)},
    {IMAGES(PAD, NCHW, F16, 512, 128, 56, 1)},
    {IMAGES(READ, NCHW, F32, 128, 1, 1024, 0)},
    {IMAGES(READ, NCHW, F16, 256, 1, 1024, 3)},
    {IMAGES(READ, NCHW, F32, 128, 1, 1024, 0), .masked = true},
    {IMAGES(READ, NCHW_T, F32, 128, 1, 1024, 0)},
    {IMAGES(READ, NCHW_T, I8, 512, 1, 1024, 0)},
    {IMAGES(WRITE, NCHW, I8, 512, 1, 1024, 3)},
    {IMAGES(WRITE, NCHW, F16, 256, 1, 1024, 0), .masked = true},
    {IMAGES(WRITE, NCHW_T, F16, 256, 1, 1024, 0)},
    {IMAGES(CONV, NHWC, F16, 128, 64, 56, 1), WINDOW(3, 1), .filters = 64},
    {IMAGES(CONV, NHWC, F16, 128, 128, 56, 1), WINDOW(3, 2), .filters = 128},
    {IMAGES(CONV, NHWC, BF16, 256, 640, 8, 1), WINDOW(3, 1), .filters = 640},
    {IMAGES(CONV, NHWC, I8, 256, 256, 14, 1), WINDOW(3, 1), .filters = 256},
    {IMAGES(CONV, NHWC, F32, 128, 128, 28, 1), WINDOW(3, 1), .filters = 128},
    {IMAGES(CONV, NHWC, F16, 64, 3, 224, 3), WINDOW(7, 2), .filters = 64},
    {IMAGES(CONV, NHWC_HWCF, F16, 128, 128, 28, 1), WINDOW(3, 1), .filters = 128},
    {IMAGES(CONV, NCHW, F16, 128, 128, 28, 1), WINDOW(3, 1), .filters = 128},
    {IMAGES(CONV, NHWC, F16, 128, 64, 56, 1), WINDOW(3, 1), .filters = 64, .rounds = true},
    {IMAGES(CONV, NHWC, F16, 128, 128, 56, 1), WINDOW(3, 2), .filters = 128, .rounds = true},
    {IMAGES(CONV, NHWC, BF16, 256, 640, 8, 1), WINDOW(3, 1), .filters = 640, .rounds = true},
    {IMAGES(CONV, NHWC, F16, 64, 3, 224, 3), WINDOW(7, 2), .filters = 64, .rounds = true},
    {IMAGES(CONV, NHWC_HWCF, F16, 128, 128, 28, 1), WINDOW(3, 1), .filters = 128, .rounds = true},
    {IMAGES(CONV, NCHW, F16, 128, 128, 28, 1), WINDOW(3, 1), .filters = 128, .rounds = true},
};
const size_t bench_case_count = sizeof bench_cases / sizeof *bench_cases;

const char *const bench_op_names[] = {"im2col", "pad", "read", "write", "conv"};
const char *const bench_layout_names[] = {"NHWC", "NCHW", "NCHW-T", "NHWC-HWCF"};

const char *bench_dtype_name(pc_dtype dtype) {
  return dtype == PC_I8 ? "i8" : dtype == PC_F16 ? "f16" : dtype == PC_BF16 ? "bf16" : "f32";
}

void bench_name_case(const bench_case *item, char *name, size_t capacity) {
  const char *op = bench_op_names[item->op], *dtype = bench_dtype_name(item->dtype);
  if (item->op == BENCH_READ || item->op == BENCH_WRITE) {
    snprintf(name, capacity, "%s %s %" PRId64 "x%" PRId64 "x%" PRId64 "%s%s%s", op, dtype,
             item->batch, item->size, item->size, item->pad ? " misaligned" : "",
             item->layout == BENCH_NCHW_T ? " transposed" : "", item->masked ? " masked" : "");
    return;
  }
  char window[48] = "", filters[24] = "";
  if (item->window)
    snprintf(window, sizeof window, " k%" PRId64 " s%" PRId64, item->window, item->stride);
  if (item->filters)
    snprintf(filters, sizeof filters, " f%" PRId64, item->filters);
  snprintf(name, capacity, "%s %s %s n%" PRId64 " c%" PRId64 " hw%" PRId64 " p%" PRId64 "%s%s%s",
           op, bench_layout_names[item->layout], dtype, item->batch, item->channels, item->size,
           item->pad, window, filters,
           item->m_multiple ? " padded M"
           : item->rounds   ? " rounded"
                            : "");
}

uint32_t bench_encode(pc_dtype dtype, int value) {
  float real = (float)value;
  uint32_t bits;
  memcpy(&bits, &real, sizeof bits);
  if (dtype == PC_F16) // Moves the exponent's bias from 127 to 15.
    return value == 0 ? 0 : (bits >> 16 & 0x8000) | ((bits & 0x7fffffff) - (112U << 23)) >> 13;
  return dtype == PC_F32 ? bits : dtype == PC_BF16 ? bits >> 16 : (uint8_t)value;
}

// `order` lists the dims from outermost to innermost in memory.
static pc_view dense(pc_dtype dtype, const char *order, const int64_t *shape) {
  pc_view view = {.dtype = dtype, .rank = (int)strlen(order)};
  int64_t stride = 1;
  for (int i = view.rank - 1; i >= 0; i--) {
    int d = order[i] - '0';
    view.shape[d] = shape[d];
    view.strides[d] = stride;
    stride *= shape[d];
  }
  return view;
}

static bool is_channels_last(const bench_case *item) {
  return item->layout == BENCH_NHWC || item->layout == BENCH_NHWC_HWCF;
}

static pc_view images(const bench_case *item, int64_t size) {
  int64_t n = item->batch, c = item->channels;
  return dense(item->dtype, "0123",
               is_channels_last(item) ? (int64_t[]){n, size, size, c}
                                      : (int64_t[]){n, c, size, size});
}

static int64_t output_size(const bench_case *item) {
  return (item->size + 2 * item->pad - item->window) / item->stride + 1;
}

static pc_pad_desc describe_pad(const bench_case *item) {
  pc_pad_desc op = {
      .source = images(item, item->size),
      .result = images(item, item->size + 2 * item->pad),
  };
  for (int d = is_channels_last(item) ? 1 : 2, end = d + 2; d < end; d++)
    op.low[d] = op.high[d] = item->pad;
  return op;
}

static pc_im2col_desc describe_im2col(const bench_case *item) {
  bool last = is_channels_last(item), k_first = item->layout == BENCH_NCHW;
  int64_t n = item->batch, c = item->channels, w = item->window, size = output_size(item);
  int64_t m = size * size, k = c * w * w;
  int64_t extra = item->m_multiple ? (item->m_multiple - m % item->m_multiple) : 0;
  pc_im2col_desc op = {
      .input = images(item, item->size),
      .output = dense(item->dtype, "012",
                      k_first ? (int64_t[]){n, k, m + extra} : (int64_t[]){n, m + extra, k}),
      .batch_count = 1,
      .m_count = 2,
      .k_count = 1,
      .m_pos = {last ? 1 : 2, last ? 2 : 3},
      .k_pos = {last ? 3 : 1},
      .input_k_perm = {0, 1, 2},
      .output_perm = {0, k_first ? 2 : 1, k_first ? 1 : 2},
      .strides = {item->stride, item->stride},
      .dilations = {1, 1},
      .kernel_size = {w, w},
      .output_size_counts = {1, 2, 3},
      .output_sizes = {n, size, size, last ? w : c, w, last ? c : w}};
  for (int i = 0; i < op.m_count; i++)
    op.input_pad_low[op.m_pos[i]] = op.input_pad_high[op.m_pos[i]] = item->pad;
  op.output_pad_high[k_first ? 2 : 1] = extra;
  return op;
}

static pc_transfer_desc describe_transfer(const bench_case *item) {
  int64_t shape[] = {item->batch, item->size, item->size};
  bool transposes = item->layout == BENCH_NCHW_T;
  return (pc_transfer_desc){.memory = dense(item->dtype, "012", shape),
                            .vector = dense(item->dtype, "012", shape),
                            .indices = {0, 0, item->pad},
                            .memory_dim = {0, transposes ? 2 : 1, transposes ? 1 : 2},
                            .has_mask = item->masked,
                            .mask = dense(PC_I1, "012", shape)};
}

static pc_conv_desc describe_conv(const bench_case *item) {
  const char *order = is_channels_last(item) ? "034512" : "012345";
  int64_t n = item->batch, c = item->channels, f = item->filters, size = output_size(item);
  pc_dtype sum = item->dtype == PC_I8 ? PC_I32 : PC_F32;
  return (pc_conv_desc){
      .input = dense(item->dtype, order, (int64_t[]){n, 1, c, 1, item->size, item->size}),
      .filter = dense(item->dtype,
                      item->layout == BENCH_NHWC_HWCF ? "034521"
                      : is_channels_last(item)        ? "013452"
                                                      : order,
                      (int64_t[]){1, f, c, 1, item->window, item->window}),
      .output = dense(item->rounds ? item->dtype : sum, order, (int64_t[]){n, 1, f, 1, size, size}),
      .strides = {1, item->stride, item->stride},
      .dilations = {1, 1, 1},
      .pad_low = {0, item->pad, item->pad}};
}

bench_problem bench_describe(const bench_case *item) {
  switch (item->op) {
  case BENCH_IM2COL:
    return (bench_problem){item->op, .im2col = describe_im2col(item)};
  case BENCH_PAD:
    return (bench_problem){item->op, .pad = describe_pad(item)};
  case BENCH_CONV:
    return (bench_problem){item->op, .conv = describe_conv(item)};
  default:
    return (bench_problem){item->op, .transfer = describe_transfer(item)};
  }
}

bench_problem bench_describe_output_pad(const bench_problem *bare, const bench_problem *padded) {
  bench_problem problem = {BENCH_PAD,
                           .pad = {.source = bare->im2col.output, .result = padded->im2col.output}};
  memcpy(problem.pad.high, padded->im2col.output_pad_high, sizeof problem.pad.high);
  return problem;
}

pc_view *bench_tensor(bench_problem *problem, gpu_tensor tensor) {
  pc_transfer_desc *transfer = &problem->transfer;
  switch (problem->op) {
  case BENCH_IM2COL:
    return (pc_view *[]){&problem->im2col.input, &problem->im2col.output, NULL}[tensor];
  case BENCH_PAD:
    return (pc_view *[]){&problem->pad.source, &problem->pad.result, NULL}[tensor];
  case BENCH_CONV:
    return (pc_view *[]){&problem->conv.input, &problem->conv.output,
                         &problem->conv.filter}[tensor];
  default:
    if (tensor == GPU_EXTRA)
      return transfer->has_mask ? &transfer->mask : NULL;
    return (tensor == GPU_SOURCE) == (problem->op == BENCH_READ) ? &transfer->memory
                                                                 : &transfer->vector;
  }
}

pc_status bench_plan(const bench_problem *problem, bench_target target, gpu_plan *plan,
                     pc_diag *diag) {
  switch (problem->op) {
  case BENCH_IM2COL:
    return (target.is_experimental ? gpu_plan_im2col_by_rows : gpu_plan_im2col)(&problem->im2col,
                                                                                plan, diag);
  case BENCH_PAD:
    return gpu_plan_pad(&problem->pad, plan, diag);
  case BENCH_READ:
    return gpu_plan_transfer_read(&problem->transfer, plan, diag);
  case BENCH_WRITE:
    return gpu_plan_transfer_write(&problem->transfer, plan, diag);
  default:
    return (pc_dtype_size(problem->conv.output.dtype) == 2 ? gpu_plan_rounded_conv : gpu_plan_conv)(
        &problem->conv,
        target.is_experimental && target.has_wgmma ? GPU_HOPPER : target.architecture, plan, diag);
  }
}

bool bench_is_experiment(const bench_case *item, bench_target target) {
  bench_problem problem = bench_describe(item);
  gpu_plan plan;
  target.is_experimental = true;
  return bench_plan(&problem, target, &plan, &(pc_diag){0}) == PC_OK &&
         plan.launches[0].kernel >= GPU_FIRST_EXPERIMENTAL_KERNEL;
}
