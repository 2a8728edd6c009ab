// How wide the kernels' accesses are, by the simulator's counts.
#include "tests/gpu/support.h"

SIM_SUITE(traffic);

static _Alignas(16) char source[1 << 16], target[1 << 20];

static pc_traffic counted(void) {
  pc_traffic traffic;
  sim.traffic(sim.state, &traffic);
  return traffic;
}

Test(traffic, nhwc_im2col_with_64_channels_is_wide) {
  pc_im2col_desc op = nhwc_im2col(VIEW(source, PC_F16, 2, 14, 14, 64), target);
  RUN(im2col, op);
  CHECK(wide_share() >= 0.95);
  CHECK_EQUAL(counted().stored[4], 2UL * 14 * 14 * 9 * 64 * 2);
  // Of the 3 * 14 taps along a side, two are padding and are not loaded.
  CHECK_EQUAL(counted().loaded[4], 2UL * 40 * 40 * 64 * 2);
}

Test(traffic, low_padding_on_the_vector_dim_is_wide) {
  pc_im2col_desc op = nhwc_im2col(VIEW(source, PC_F16, 4, 8, 64, 1), target);
  op.output = VIEW(target, PC_F16, 4, 9, 512);
  op.output_perm[1] = 2;
  op.output_perm[2] = 1;
  RUN(im2col, op);
  CHECK(wide_share() >= 0.95);
}

Test(traffic, three_channels_are_stored_wide) {
  pc_im2col_desc op = nhwc_im2col(VIEW(source, PC_F16, 2, 32, 32, 3), target);
  RUN(im2col, op);
  CHECK_EQUAL(counted().stored[4], 2UL * 32 * 32 * 27 * 2);
}

Test(traffic, misaligned_bytes_are_narrow_only_at_the_ends) {
  pc_transfer_desc op = {.memory = VIEW(source + 3, PC_I8, 4000),
                         .vector = VIEW(target + 5, PC_I8, 4000)};
  RUN(transfer_read, op);
  CHECK_EQUAL(counted().stored[0], 11 + 5);
  CHECK(wide_share() >= 0.99);
}

Test(traffic, a_transpose_is_wide_on_both_sides) {
  pc_transfer_desc op = {.memory = VIEW(source, PC_F16, 96, 160),
                         .vector = VIEW(target, PC_F16, 160, 96),
                         .memory_dim = {1, 0}};
  RUN(transfer_read, op);
  CHECK(wide_share() == 1);
}

Test(traffic, a_scattered_target_is_narrow) {
  pc_transfer_desc op = {.memory = VIEW(target, PC_F32, 100), .vector = VIEW(source, PC_F32, 100)};
  op.memory.strides[0] = 3;
  RUN(transfer_write, op);
  CHECK_EQUAL(counted().stored[2], 400);
}
