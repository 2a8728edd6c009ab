// Each op on the simulator, against results worked out from its definition.
#include "tests/gpu/support.h"

SIM_SUITE(ops);

#define P 99 // The pad value.
#define FAR (INT64_C(1) << 60)

// A window of `taps` along one dim, into [m, k].
static pc_im2col_desc line_im2col(pc_view input, pc_view output, int64_t positions, int64_t taps) {
  return (pc_im2col_desc){.input = input,
                          .output = output,
                          .m_count = 1,
                          .output_perm = {0, 1},
                          .strides = {1},
                          .dilations = {1},
                          .output_size_counts = {1, 1},
                          .output_sizes = {positions, taps},
                          .pad_bits = P};
}

Test(ops, im2col_with_input_and_output_padding) {
  int32_t input[5], output[4 * 3];
  count_up(input, 5);
  pc_im2col_desc op = line_im2col(VIEW(input, PC_I32, 5), VIEW(output, PC_I32, 4, 3), 3, 2);
  op.strides[0] = 2;
  op.dilations[0] = 3;
  op.input_pad_low[0] = 1;
  op.input_pad_high[0] = 2;
  op.offsets[0] = -1;
  op.output_pad_low[0] = op.output_pad_high[1] = 1;
  RUN(im2col, op);
  EXPECT_VALUES(output, P, P, P, /**/ P, 3, P, /**/ 2, 5, P, /**/ 4, P, P);
}

Test(ops, im2col_tile_at_a_huge_offset) {
  int32_t input[3], output[3 * 2];
  count_up(input, 3);
  pc_im2col_desc op = line_im2col(VIEW(input, PC_I32, 3), VIEW(output, PC_I32, 3, 2), 2 * FAR, 2);
  op.input_pad_low[0] = op.input_pad_high[0] = FAR;
  op.offsets[0] = FAR - 1;
  op.dilations[0] = 2;
  RUN(im2col, op);
  EXPECT_VALUES(output, P, 2, /**/ 1, 3, /**/ 2, P);
  op.offsets[0] -= INT64_C(1) << 32; // The same low bits.
  RUN(im2col, op);
  EXPECT_VALUES(output, P, P, P, P, P, P);
}

Test(ops, im2col_tile_that_starts_within_a_row_and_a_tap) {
  int32_t input[2 * 2 * 2], output[2 * 5];
  count_up(input, 8);
  pc_im2col_desc op = nhwc_im2col(VIEW(input, PC_I32, 1, 2, 2, 2), output);
  op.output = VIEW(output, PC_I32, 1, 2, 5);
  op.offsets[1] = 1; // Positions (0, 1) and (1, 0).
  op.offsets[2] = 7; // From the second channel of tap (1, 0) to the end of tap (1, 2).
  op.pad_bits = P;
  RUN(im2col, op);
  EXPECT_VALUES(output, 2, 3, 4, P, P, /**/ P, 5, 6, 7, 8);
}

Test(ops, im2col_with_positions_out_of_order) {
  int32_t input[3 * 2], output[2 * 2];
  count_up(input, 6);
  // The first window coordinate moves m_pos[0], which is dim 1, and the first M coordinate too.
  pc_im2col_desc op = {.input = VIEW(input, PC_I32, 3, 2),
                       .output = VIEW(output, PC_I32, 2, 2),
                       .m_count = 2,
                       .m_pos = {1, 0},
                       .input_k_perm = {0, 1},
                       .output_perm = {1, 0},
                       .strides = {1, 2},
                       .dilations = {1, 1},
                       .output_size_counts = {2, 2},
                       .output_sizes = {1, 2, 2, 1}};
  RUN(im2col, op);
  EXPECT_VALUES(output, 1, 5, /**/ 2, 6);
}

Test(ops, pad_adds_and_crops) {
  int32_t source[2 * 3], result[3 * 4];
  count_up(source, 6);
  pc_pad_desc op = {VIEW(source, PC_I32, 2, 3), VIEW(result, PC_I32, 3, 4), {1, -1}, {0, 2}, P};
  RUN(pad, op);
  EXPECT_VALUES(result, P, P, P, P, /**/ 2, 3, P, P, /**/ 5, 6, P, P);
}

Test(ops, pad_of_nothing_into_a_strided_view) {
  int32_t result[6] = {0};
  pc_pad_desc op = {VIEW(NULL, PC_I32, 0), VIEW(result, PC_I32, 3), {1}, {2}, P};
  op.result.strides[0] = 2;
  RUN(pad, op);
  EXPECT_VALUES(result, P, 0, P, 0, P, 0);
}

Test(ops, pad_of_rank_0_copies) {
  int32_t source = 7, result[1] = {0};
  pc_pad_desc op = {.source = {.data = &source, .dtype = PC_I32},
                    .result = {.data = result, .dtype = PC_I32},
                    .pad_bits = P};
  RUN(pad, op);
  EXPECT_VALUES(result, 7);
}

// A 3x2 vector across a 2x3 memory from column 1, with its mask in memory order.
static pc_transfer_desc transposing_transfer(int32_t *memory, int32_t *vector) {
  static uint8_t mask[] = {1, 0, 1, /**/ 1, 1, 1};
  return (pc_transfer_desc){.memory = VIEW(memory, PC_I32, 2, 3),
                            .vector = VIEW(vector, PC_I32, 3, 2),
                            .indices = {0, 1},
                            .memory_dim = {1, 0},
                            .has_mask = true,
                            .mask = VIEW(mask, PC_I1, 2, 3),
                            .pad_bits = P};
}

Test(ops, transposing_masked_read_past_the_end) {
  int32_t memory[6], vector[6];
  count_up(memory, 6);
  pc_transfer_desc op = transposing_transfer(memory, vector);
  RUN(transfer_read, op);
  EXPECT_VALUES(vector, 2, 5, /**/ P, 6, /**/ P, P);
}

Test(ops, transposing_masked_write_past_the_end) {
  int32_t memory[6] = {0}, vector[6];
  count_up(vector, 6);
  pc_transfer_desc op = transposing_transfer(memory, vector);
  RUN(transfer_write, op);
  EXPECT_VALUES(memory, 0, 1, 0, /**/ 0, 2, 4);
}

Test(ops, broadcasting_read) {
  int32_t memory[6], vector[2 * 3];
  count_up(memory, 6);
  pc_transfer_desc op = {.memory = VIEW(memory, PC_I32, 2, 3),
                         .vector = VIEW(vector, PC_I32, 2, 3),
                         .indices = {0, 2},
                         .memory_dim = {0, PC_BROADCAST}};
  RUN(transfer_read, op);
  EXPECT_VALUES(vector, 3, 3, 3, /**/ 6, 6, 6);
}
