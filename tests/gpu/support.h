// What the GPU tests share: an open simulator, and views on small arrays.
#ifndef PADCHECK_TESTS_GPU_SUPPORT_H
#define PADCHECK_TESTS_GPU_SUPPORT_H

#include "gpu/kernels/launch.h"
#include "tests/support/check.h"

// Criterion runs each test in a process of its own.
extern pc_backend sim;
void open_sim(void);
void close_sim(void);

#define SIM_SUITE(name) TestSuite(name, .init = open_sim, .fini = close_sim, .timeout = 120)

pc_view dense_view(void *data, pc_dtype dtype, size_t rank, const int64_t *shape);
#define VIEW(data, dtype, ...)                                                                     \
  dense_view(data, dtype, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t),                      \
             (int64_t[]){__VA_ARGS__})

// A 3x3 window over a padded NHWC image, into [n, m, k].
pc_im2col_desc nhwc_im2col(pc_view input, void *output);

#define RUN(entry, op) CHECK_OK(sim.entry(sim.state, &(op), &diag))

void expect_values(const int32_t *actual, size_t size, const int32_t *expected,
                   size_t expected_size);
#define EXPECT_VALUES(array, ...)                                                                  \
  expect_values(array, sizeof(array), (int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}))

// Sets element i to i + 1.
void count_up(int32_t *values, size_t count);

// The share of the bytes that the simulator has moved in whole chunks.
double wide_share(void);

#endif
