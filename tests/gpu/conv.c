// The convolution on the simulator, against results worked out from its definition.
#include "tests/gpu/support.h"

#include <math.h>

SIM_SUITE(conv);

// One channel and one filter along one dim.
static pc_conv_desc line_conv(pc_dtype dtype, void *input, void *filter, void *output,
                              int64_t count) {
  return (pc_conv_desc){.input = VIEW(input, dtype, 1, 1, 1, 1, 1, 3),
                        .filter = VIEW(filter, dtype, 1, 1, 1, 1, 1, 2),
                        .output =
                            VIEW(output, dtype == PC_I8 ? PC_I32 : PC_F32, 1, 1, 1, 1, 1, count),
                        .strides = {1, 1, 1},
                        .dilations = {1, 1, 1},
                        .pad_low = {0, 0, 1}};
}

Test(conv, every_float_type_adds_into_the_output) {
  // The input is 1, -2, 3, the filter 2, 0.5 and the pad value 4.
  float f32[] = {1, -2, 3, 2, 0.5F};
  uint16_t f16[] = {0x3c00, 0xc000, 0x4200, 0x4000, 0x3800};
  uint16_t bf16[] = {0x3f80, 0xc000, 0x4040, 0x4000, 0x3f00};
  const struct {
    pc_dtype dtype;
    void *input, *filter;
    uint64_t pad_bits;
  } types[] = {{PC_F32, f32, f32 + 3, 0x40800000},
               {PC_F16, f16, f16 + 3, 0x4400},
               {PC_BF16, bf16, bf16 + 3, 0x4080}};
  for (int i = 0; i < 3; i++) {
    float output[] = {10, 20, 30, 40};
    pc_conv_desc op = line_conv(types[i].dtype, types[i].input, types[i].filter, output, 4);
    op.pad_bits = types[i].pad_bits;
    RUN(conv, op);
    CHECK(output[0] == 18.5F && output[1] == 21 && output[2] == 27.5F && output[3] == 48);
  }
}

Test(conv, infinite_padding_and_subnormals_stay_what_they_are) {
  uint16_t input[] = {0x0001, 0x0002, 0x0004}, filter[] = {0x3c00, 0x3c00};
  float output[3] = {0};
  pc_conv_desc op = line_conv(PC_F16, input, filter, output, 3);
  op.pad_bits = 0xfc00;
  RUN(conv, op);
  CHECK(output[0] == -INFINITY && output[1] == 0x3p-24F && output[2] == 0x6p-24F);
}

Test(conv, integers_are_signed_and_wrap) {
  int8_t input[] = {-128, 5, 127}, filter[] = {-1, 2};
  int32_t output[] = {0, INT32_MAX};
  pc_conv_desc op = line_conv(PC_I8, input, filter, output, 2);
  op.dilations[2] = 2;
  RUN(conv, op);
  EXPECT_VALUES(output, 10, INT32_MIN + 381);
}

Test(conv, a_stride_that_wraps_64_bits_reads_padding) {
  int8_t input[] = {1, 2, 3}, filter[] = {1, 1};
  int32_t output[9] = {0};
  pc_conv_desc op = line_conv(PC_I8, input, filter, output, 9);
  op.strides[2] = INT64_C(1) << 61;
  op.pad_bits = 10;
  RUN(conv, op);
  EXPECT_VALUES(output, 11, 20, 20, 20, 20, 20, 20, 20, 20);
}

Test(conv, other_types_are_refused) {
  double numbers[3] = {0};
  pc_conv_desc op = line_conv(PC_F64, numbers, numbers, NULL, 1);
  CHECK_FAILS(sim.conv(sim.state, &op, &diag), PC_UNSUPPORTED, "i8 into i32");
}

// Filter f of group g takes g + 1 times channel f + 7, so each result names one input element.
Test(conv, ragged_large_tiles_with_groups) {
  enum { GROUPS = 2, ROWS = 131, FILTERS = 133, CHANNELS = 144 };
  static _Alignas(16) int8_t input[GROUPS][ROWS][CHANNELS], filter[GROUPS][FILTERS][CHANNELS];
  static int32_t output[GROUPS][ROWS][FILTERS];
  for (size_t i = 0; i < sizeof input; i++)
    ((int8_t *)input)[i] = (int8_t)(i % 127);
  for (int g = 0; g < GROUPS; g++)
    for (int f = 0; f < FILTERS; f++)
      filter[g][f][f + 7] = (int8_t)(g + 1);
  pc_conv_desc op = {.input = VIEW(input, PC_I8, ROWS, GROUPS, CHANNELS, 1, 1, 1),
                     .filter = VIEW(filter, PC_I8, GROUPS, FILTERS, CHANNELS, 1, 1, 1),
                     .output = VIEW(output, PC_I32, ROWS, GROUPS, FILTERS, 1, 1, 1),
                     .strides = {1, 1, 1},
                     .dilations = {1, 1, 1}};
  op.input.strides[0] = CHANNELS;
  op.input.strides[1] = sizeof *input;
  op.output.strides[0] = FILTERS;
  op.output.strides[1] = sizeof *output / sizeof ***output;
  RUN(conv, op);
  int wrong = 0;
  for (int g = 0; g < GROUPS; g++)
    for (int r = 0; r < ROWS; r++)
      for (int f = 0; f < FILTERS; f++)
        wrong += output[g][r][f] != (g + 1) * input[g][r][f + 7];
  CHECK_EQUAL(wrong, 0);
}

// The depth is ragged, and longer than the table's window.
Test(conv, operands_with_outer_channels_are_packed) {
  enum { WIDTH = 35, TAPS = 3, FILTERS = 19, CHANNELS = 368 };
  static int8_t input[CHANNELS][WIDTH], filter[TAPS][CHANNELS][FILTERS];
  unsigned short seed[3] = {0};
  for (size_t i = 0; i < sizeof input; i++)
    ((int8_t *)input)[i] = (int8_t)nrand48(seed);
  for (size_t i = 0; i < sizeof filter; i++)
    ((int8_t *)filter)[i] = (int8_t)nrand48(seed);
  for (int pad = 0; pad < 2; pad++) {
    int32_t output[FILTERS][WIDTH] = {0};
    pc_conv_desc op = line_conv(PC_I8, NULL, NULL, NULL, 1);
    op.input = VIEW(input, PC_I8, 1, 1, CHANNELS, 1, 1, WIDTH);
    op.filter = VIEW(filter, PC_I8, 1, FILTERS, CHANNELS, 1, 1, TAPS);
    op.filter.strides[1] = 1;
    op.filter.strides[2] = FILTERS;
    op.filter.strides[5] = sizeof *filter;
    op.output = VIEW(output, PC_I32, 1, 1, FILTERS, 1, 1, WIDTH);
    op.pad_bits = (uint64_t)pad;
    RUN(conv, op);
    CHECK_EQUAL(gpu_pack_conv(&op, (gpu_packing[GPU_MOST_PACKINGS]){0}), 2);
    for (int i = 0; i < FILTERS * WIDTH; i++) {
      int f = i / WIDTH, x = i % WIDTH, sum = 0;
      for (int k = 0; k < TAPS * CHANNELS; k++) {
        int tap = k / CHANNELS, c = k % CHANNELS, at = x + tap - 1;
        sum += (at >= 0 && at < WIDTH ? input[c][at] : pad) * filter[tap][c][f];
      }
      CHECK_THAT(output[f][x] == sum, "filter %d at %d, padded with %d", f, x, pad);
    }
  }
}

Test(conv, an_input_that_repeats_or_is_mostly_skipped_is_not_packed) {
  gpu_packing packings[GPU_MOST_PACKINGS];
  pc_conv_desc skipped = {.input = VIEW(NULL, PC_F32, 64, 1, 8, 1, 1, 8),
                          .filter = VIEW(NULL, PC_F32, 1, 64, 8, 1, 1, 1),
                          .output = VIEW(NULL, PC_F32, 64, 1, 64, 1, 1, 2),
                          .strides = {1, 1, 4},
                          .dilations = {1, 1, 1}};
  pc_conv_desc whole = skipped;
  whole.output.shape[5] = 8;
  whole.strides[2] = 1;
  pc_conv_desc repeated = whole;
  repeated.input.strides[0] = 0;
  CHECK_EQUAL(gpu_pack_conv(&whole, packings), 1);
  CHECK_EQUAL(gpu_pack_conv(&skipped, packings), 0);
  CHECK_EQUAL(gpu_pack_conv(&repeated, packings), 0);
}
