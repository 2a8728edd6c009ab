// Launch plans and their arithmetic.
#include "gpu/runtime/executor.h"
#include "tests/gpu/support.h"

SIM_SUITE(plans);

static void expect_exact_division(uint64_t value) {
  gpu_divider divider = gpu_make_divider(value);
  uint64_t last_multiple = INT64_MAX / value * value;
  const uint64_t dividends[] = {
      0, value - 1, value, UINT32_MAX, last_multiple - 1, last_multiple, INT64_MAX};
  for (size_t i = 0; i < sizeof dividends / sizeof *dividends; i++) {
    gpu_division result = gpu_divide(dividends[i], &divider);
    if (result.quotient != dividends[i] / value || result.remainder != dividends[i] % value)
      FAIL("%" PRIu64 " / %" PRIu64 " gives %" PRIu64, dividends[i], value, result.quotient);
  }
}

Test(plans, division_is_exact_at_its_hardest_dividends) {
  for (uint64_t value = 1; value < 5000; value++)
    expect_exact_division(value);
  unsigned short seed[3] = {0};
  for (int bits = 2; bits < 63; bits++) {
    uint64_t power = UINT64_C(1) << bits;
    for (uint64_t value = power - 1; value <= power + 1; value++)
      expect_exact_division(value);
    for (int i = 0; i < 1000; i++)
      expect_exact_division(power +
                            ((uint64_t)nrand48(seed) << 32 ^ (uint64_t)nrand48(seed)) % power);
  }
  expect_exact_division(INT64_MAX);
}

Test(plans, grids_cover_any_count_within_the_limits) {
  const uint64_t counts[] = {1, 65535, 65536, 65537, 1U << 24, 1U << 31, 65535ULL * 65535};
  gpu_launch launch;
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    CHECK_OK(gpu_set_grid(&launch, counts[i], &diag));
    uint64_t blocks = (uint64_t)launch.grid_x * launch.grid_y;
    CHECK(launch.grid_x <= GPU_MAX_GRID_X && launch.grid_y <= GPU_MAX_GRID_Y);
    CHECK(blocks >= counts[i] && blocks < counts[i] + launch.grid_y && blocks <= UINT32_MAX);
  }
  CHECK_FAILS(gpu_set_grid(&launch, 65535ULL * 65535 + 1, &diag), PC_LIMIT,
              "more than a grid holds");
}

Test(plans, spare_blocks_do_nothing) {
  static int32_t source[2 * 9 * 9 * 3], target[2 * 81 * 27];
  pc_im2col_desc op = nhwc_im2col(VIEW(source, PC_I32, 2, 9, 9, 3), target);
  gpu_executor *executor = sim.state;
  CHECK_OK(gpu_plan_im2col(&op, &executor->plan, &diag));
  executor->plan.launches[0].grid_y = 2;
  CHECK_OK(executor->run(executor, &executor->plan, &diag));
}

Test(plans, an_extent_past_32_bits_is_tiled_in_full) {
  int64_t length = (INT64_C(1) << 36) + 3;
  pc_pad_desc op = {VIEW(NULL, PC_I8, length - 1), VIEW(NULL, PC_I8, length), {1}, {0}, 0};
  static gpu_plan plan;
  CHECK_OK(gpu_plan_pad(&op, &plan, &diag));
  const gpu_launch *launch = &plan.launches[plan.launch_count - 1];
  uint64_t bytes_a_block = (uint64_t)launch->parameters.copy.columns.tile * GPU_CHUNK;
  CHECK((uint64_t)launch->grid_x * launch->grid_y * bytes_a_block >= (uint64_t)length);
}

// Runs each launch alone, to see which elements it writes.
Test(plans, pad_slabs_are_disjoint_and_cover_the_border) {
  enum { COUNT = 5 * 6 * 72 };
  static int32_t source[2 * 3 * 7], result[COUNT], writers[COUNT];
  count_up(source, sizeof source / sizeof *source);
  pc_pad_desc op = {VIEW(source, PC_I32, 2, 3, 7),
                    VIEW(result, PC_I32, 5, 6, 72),
                    {1, 2, 32},
                    {2, 1, 33},
                    UINT32_MAX};
  static gpu_plan whole, part;
  CHECK_OK(gpu_plan_pad(&op, &whole, &diag));
  CHECK_EQUAL(whole.launch_count, 7);

  gpu_executor *executor = sim.state;
  part = whole;
  part.launch_count = 1;
  for (int i = 0; i < whole.launch_count; i++) {
    memset(result, 0, sizeof result);
    part.launches[0] = whole.launches[i];
    CHECK_FAILS(executor->run(executor, &part, &diag), PC_WRONG, "left unwritten");
    for (int e = 0; e < COUNT; e++) {
      writers[e] += result[e] != 0;
      CHECK(result[e] == 0 || (result[e] > 0) == (i == whole.launch_count - 1));
    }
  }
  for (int e = 0; e < COUNT; e++)
    CHECK_THAT(writers[e] == 1, "element %d is written %d times", e, writers[e]);
}
