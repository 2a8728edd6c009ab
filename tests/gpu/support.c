#include "tests/gpu/support.h"

pc_backend sim;

void open_sim(void) { CHECK_OK(pc_backend_open("sim", &sim, &diag)); }
void close_sim(void) { pc_backend_close(&sim); }

pc_view dense_view(void *data, pc_dtype dtype, size_t rank, const int64_t *shape) {
  pc_view view = {.data = data, .dtype = dtype, .rank = (int)rank};
  int64_t stride = 1;
  for (size_t d = rank; d-- > 0; stride *= shape[d]) {
    view.shape[d] = shape[d];
    view.strides[d] = stride;
  }
  return view;
}

pc_im2col_desc nhwc_im2col(pc_view input, void *output) {
  int64_t n = input.shape[0], h = input.shape[1], w = input.shape[2], c = input.shape[3];
  return (pc_im2col_desc){.input = input,
                          .output = VIEW(output, input.dtype, n, h * w, 9 * c),
                          .batch_count = 1,
                          .m_count = 2,
                          .k_count = 1,
                          .m_pos = {1, 2},
                          .k_pos = {3},
                          .input_k_perm = {0, 1, 2},
                          .output_perm = {0, 1, 2},
                          .strides = {1, 1},
                          .dilations = {1, 1},
                          .output_size_counts = {1, 2, 3},
                          .output_sizes = {n, h, w, 3, 3, c},
                          .input_pad_low = {0, 1, 1, 0},
                          .input_pad_high = {0, 1, 1, 0}};
}

void expect_values(const int32_t *actual, size_t size, const int32_t *expected,
                   size_t expected_size) {
  CHECK_EQUAL(size, expected_size);
  for (size_t i = 0; i < size / sizeof *actual; i++)
    CHECK_THAT(actual[i] == expected[i], "element %zu is %d, not %d", i, actual[i], expected[i]);
}

void count_up(int32_t *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    values[i] = (int32_t)i + 1;
}

double wide_share(void) {
  pc_traffic traffic;
  sim.traffic(sim.state, &traffic);
  uint64_t all = 0, widest = 0;
  for (int i = 0; i < PC_ACCESS_WIDTHS; i++) {
    widest = traffic.loaded[i] + traffic.stored[i];
    all += widest;
  }
  CHECK(all > 0);
  return (double)widest / (double)all;
}
