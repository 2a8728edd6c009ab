// A right convolution that assumes all that a library's would must raise no alarm, so the traits
// that it lacks must really keep everything else away.
#include "interp/tensor/view.h"
#include "padcheck/fuzz.h"
#include "tests/support/check.h"

SUITE(narrow_conv);

typedef struct problem {
  bool is_nchw;
  int64_t channels, height, width;
} problem;

static int64_t offset_in(const problem *shape, int64_t n, int64_t c, int64_t h, int64_t w) {
  return shape->is_nchw ? ((n * shape->channels + c) * shape->height + h) * shape->width + w
                        : ((n * shape->height + h) * shape->width + w) * shape->channels + c;
}

static int64_t positions(const pc_conv_desc *op, int i) {
  int64_t window = (op->filter.shape[3 + i] - 1) * op->dilations[i] + 1;
  return (op->input.shape[3 + i] + 2 * op->pad_low[i] - window) / op->strides[i] + 1;
}

// It reads no stride, and works out the result's size by the usual formula.
static pc_status conv(void *is_nchw, const pc_conv_desc *op, pc_diag *reason) {
  (void)reason;
  problem image = {*(bool *)is_nchw, op->input.shape[2], op->input.shape[4], op->input.shape[5]};
  problem filter = {image.is_nchw, image.channels, op->filter.shape[4], op->filter.shape[5]};
  problem result = {image.is_nchw, op->filter.shape[1], positions(op, 1), positions(op, 2)};
  int64_t counts[] = {op->input.shape[0], result.channels, result.height,
                      result.width,       filter.height,   filter.width};
  int64_t at[PC_COUNT_OF(counts)] = {0};
  int64_t pixel_step = offset_in(&image, 0, 1, 0, 0), weight_step = offset_in(&filter, 0, 1, 0, 0);
  do {
    int64_t h = at[2] * op->strides[1] + at[4] * op->dilations[1] - op->pad_low[1];
    int64_t w = at[3] * op->strides[2] + at[5] * op->dilations[2] - op->pad_low[2];
    if (h < 0 || h >= image.height || w < 0 || w >= image.width)
      continue;
    const float *pixel = (const float *)op->input.data + offset_in(&image, at[0], 0, h, w);
    const float *weight =
        (const float *)op->filter.data + offset_in(&filter, at[1], 0, at[4], at[5]);
    float *place = (float *)op->output.data + offset_in(&result, at[0], at[1], at[2], at[3]),
          sum = *place;
    for (int64_t c = 0; c < image.channels; c++)
      sum += pixel[c * pixel_step] * weight[c * weight_step];
    *place = sum;
  } while (pc_next_position(at, counts, PC_COUNT_OF(counts)));
  return PC_OK;
}

static void check_layout(bool is_nchw) {
  uint64_t lacks = PC_BEYOND_NHWC | PC_UNUSUAL_OPERANDS | PC_BIT(PC_UNEVEN_PADDING) |
                   PC_BIT(PC_NONZERO_PADDING) | PC_BIT(PC_UNUSED_INPUT);
  pc_backend kernels = {
      PC_BACKEND_VERSION, .state = &is_nchw, .conv = conv,
      .support = {PC_BIT(PC_F32),
                  lacks ^ (is_nchw ? PC_BIT(PC_CHANNELS_FIRST) | PC_BIT(PC_CHANNELS_LAST) : 0)}};
  pc_fuzz_report report;
  CHECK_THAT(pc_fuzz(&kernels, 3, 600, &report, &diag) == PC_OK, "%s\n%s", diag.message,
             report.text ? report.text : "");
  CHECK_EQUAL(report.cases, 600);
  // It is not right on what it lacks.
  kernels.support.lacks &= ~PC_BIT(PC_NONZERO_PADDING);
  CHECK_FAILS(pc_fuzz(&kernels, 3, 600, &report, &diag), PC_WRONG, "differ");
  free(report.text);
}

Test(narrow_conv, nhwc) { check_layout(false); }
Test(narrow_conv, nchw) { check_layout(true); }
