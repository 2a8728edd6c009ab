// Verdicts on a convolution of real-valued data, as kernels of several kinds compute it.
#include "check/support/random.h"
#include "interp/tensor/scalar.h"
#include "padcheck/check.h"
#include "tests/support/programs.h"

#include <math.h>

SUITE(kernels);

enum { WIDTH = 6, FILTERS = 3, TAPS = 3, OUTPUTS = WIDTH * FILTERS };

typedef struct problem {
  pc_dtype dtype;
  int64_t channels;
  bool is_positive;
  double scale; // Of the image.
} problem;

typedef struct kernel {
  int64_t first_lacking, lacking; // Channels.
  bool cuts_to_tf32, flushes, rounds_taps, sorts_by_sign;
  double noise; // In parts of a typical output.
} kernel;

static pc_report report;

static pc_tensor draw(pc_random *random, problem conv, const int64_t *shape, double scale) {
  pc_tensor tensor;
  CHECK_OK(pc_tensor_create(conv.dtype, 3, shape, &tensor, &diag));
  for (int64_t i = 0; i < pc_tensor_count(&tensor); i++) {
    double value = ldexp((double)(pc_random_bits(random) >> 11), -53);
    pc_store_bits(tensor.view.data, pc_dtype_size(conv.dtype), i,
                  pc_float_encode(conv.dtype, scale * (conv.is_positive ? value : 2 * value - 1)));
  }
  return tensor;
}

static float factor(kernel how, const pc_tensor *tensor, int64_t index) {
  pc_dtype dtype = tensor->view.dtype;
  uint64_t bits = pc_load_bits(tensor->view.data, pc_dtype_size(dtype), index);
  double value = pc_float_decode(dtype, how.cuts_to_tf32 ? (bits + 0x1000) >> 13 << 13 : bits);
  return how.flushes && fabs(value) < 0x1p-14 ? 0 : (float)value;
}

// One term at a time, in f32.
static float convolve(problem conv, kernel how, const pc_tensor *inputs, int at, int filter) {
  float sum = 0;
  for (int sign = 0; sign <= how.sorts_by_sign; sign++) {
    for (int64_t k = 0; k < TAPS * conv.channels; k++) {
      int64_t channel = k % conv.channels;
      float term = factor(how, &inputs[0], at * conv.channels + k) *
                   factor(how, &inputs[1], k * FILTERS + filter);
      bool lacks = channel >= how.first_lacking && channel < how.first_lacking + how.lacking;
      sum += lacks || (how.sorts_by_sign && (term < 0) != sign) ? 0 : term;
      if (how.rounds_taps && channel == conv.channels - 1)
        sum = (float)pc_float_decode(conv.dtype, pc_float_encode(conv.dtype, sum));
    }
  }
  return sum;
}

static pc_status check(problem conv, kernel how, unsigned math) {
  pc_program *program = parse_program(
      replaced("func.func @main(%x: tensor<1x8x?xT>, %w: tensor<3x?x3xT>) -> tensor<1x6x3xf32> {\n"
               "  %z = arith.constant dense<0.0> : tensor<1x6x3xf32>\n"
               "  %y = linalg.conv_1d_nwc_wcf ins(%x, %w : tensor<1x8x?xT>, tensor<3x?x3xT>)\n"
               "      outs(%z : tensor<1x6x3xf32>) -> tensor<1x6x3xf32>\n"
               "  return %y : tensor<1x6x3xf32>\n}",
               "T", pc_dtype_name(conv.dtype)));
  pc_random random = pc_random_for(1, 0);
  pc_tensor inputs[2];
  inputs[0] = draw(&random, conv, (int64_t[]){1, WIDTH + TAPS - 1, conv.channels}, conv.scale);
  inputs[1] = draw(&random, conv, (int64_t[]){TAPS, conv.channels, FILTERS}, 1);
  float sums[OUTPUTS];
  for (int i = 0; i < OUTPUTS; i++)
    sums[i] = convolve(conv, how, inputs, i / FILTERS, i % FILTERS) +
              (float)(how.noise * (i % 2 ? 1 : -1) * sqrt((double)conv.channels / 3));
  pc_tensor actual = {.view = {sums, PC_F32, 3, {1, WIDTH, FILTERS}, {OUTPUTS, FILTERS, 1}}};
  pc_report_release(&report);
  pc_status status = pc_check_and_explain(main_function(program), inputs, 2, &actual, 1,
                                          &(pc_check_options){.math = math}, &report, &diag);
  pc_tensor_release(&inputs[0]);
  pc_tensor_release(&inputs[1]);
  pc_program_free(program);
  return status;
}

Test(kernels, a_result_that_lacks_four_of_2048_channels_does_not_pass) {
  for (int is_positive = 0; is_positive < 2; is_positive++) {
    problem conv = {PC_F32, 2048, is_positive, 1};
    CHECK_OK(check(conv, (kernel){0}, 0));
    CHECK(report.largest_error > 0 && report.largest_error < report.tolerance);
    CHECK(report.tolerance < (is_positive ? 0.05 : 0.005));
    CHECK_CONTAINS(report.text, "tolerance: up to");
    CHECK_CONTAINS(report.json, "\"tolerance\": {\"widest\"");
    CHECK(check(conv, (kernel){.first_lacking = 1000, .lacking = 4}, 0) != PC_OK);
    CHECK(check(conv, (kernel){.first_lacking = 1000, .lacking = 4}, PC_MATH_WINOGRAD) != PC_OK);
  }
}

Test(kernels, between_the_zones_only_a_mutation_makes_it_wrong) {
  problem conv = {PC_F32, 16388, false, 1};
  CHECK_FAILS(check(conv, (kernel){.first_lacking = 1000, .lacking = 4}, 0), PC_UNSUPPORTED,
              "probably wrong");
  CHECK_EQUAL(check(conv, (kernel){.first_lacking = 16384, .lacking = 4}, 0), PC_WRONG);
  CHECK_CONTAINS(report.text, "leaves out the channels after the last whole tile");
  CHECK_EQUAL(check(conv, (kernel){.noise = 1000}, 0), PC_WRONG);
}

Test(kernels, an_unlucky_order_is_never_wrong) {
  CHECK_EQUAL(check((problem){PC_F32, 16384, false, 1}, (kernel){.sorts_by_sign = true}, 0),
              PC_UNSUPPORTED);
}

Test(kernels, a_sum_of_a_million_terms_gets_a_verdict) {
  CHECK_OK(check((problem){PC_F32, 333334, true, 1}, (kernel){0}, 0));
  CHECK(report.tolerance < 0.01 * 250000);
  CHECK_EQUAL(check((problem){PC_F32, 50000, false, 1}, (kernel){.lacking = 50000}, 0), PC_WRONG);
}

Test(kernels, each_mode_fails_until_it_is_declared_and_is_named) {
  static const struct {
    problem conv;
    kernel how;
    unsigned math;
    pc_status undeclared;
  } rows[] = {
      {{PC_F32, 16, false, 1}, {.cuts_to_tf32 = true}, PC_MATH_TF32, PC_WRONG},
      {{PC_F32, 2048, false, 1}, {.cuts_to_tf32 = true}, PC_MATH_TF32, PC_WRONG},
      {{PC_F16, 16, false, 1}, {.rounds_taps = true}, PC_MATH_PARTIAL16, PC_WRONG},
      {{PC_BF16, 16, true, 1}, {.rounds_taps = true}, PC_MATH_PARTIAL16, PC_WRONG},
      {{PC_F16, 256, false, 0x1p-12}, {.flushes = true}, PC_MATH_FLUSH, PC_WRONG},
      {{PC_F32, 64, false, 1}, {.noise = 2e-5}, PC_MATH_WINOGRAD, PC_UNSUPPORTED},
  };
  for (int i = 0; i < PC_COUNT_OF(rows); i++) {
    kernel faulty = rows[i].how;
    faulty.first_lacking = 3;
    faulty.lacking = 4;
    CHECK_THAT(check(rows[i].conv, rows[i].how, 0) == rows[i].undeclared, "row %d", i);
    CHECK_EQUAL(report.fitting_math, rows[i].math);
    CHECK_CONTAINS(report.text ? report.text : diag.message, "declare it with --math=");
    CHECK_OK(check(rows[i].conv, rows[i].how, rows[i].math));
    CHECK_THAT(check(rows[i].conv, faulty, rows[i].math) != PC_OK, "row %d", i);
    CHECK_EQUAL(report.fitting_math, 0);
  }
}
