// im2col through an input tile in shared memory, held to the usual kernels.
#include "check/support/random.h"
#include "gpu/kernels/view.h"
#include "gpu/runtime/executor.h"
#include "tests/gpu/support.h"

SIM_SUITE(rows);

enum { MOST_BYTES = 1 << 20 };
static _Alignas(16) uint8_t source[MOST_BYTES], expected[MOST_BYTES], actual[MOST_BYTES];

// Windows over NHWC or NCHW images, into [n, m, k] or [n, k, m].
static pc_im2col_desc draw_im2col(pc_random *random) {
  bool is_nhwc = pc_chance(random, 50), k_first = pc_chance(random, 40);
  pc_dtype dtype = (pc_dtype[]){PC_I8, PC_F16, PC_F32}[pc_below(random, 3)];
  int64_t n = pc_between(random, 1, 2), c = pc_between(random, 1, 4) << pc_below(random, 2) * 2;
  pc_im2col_desc op = nhwc_im2col(VIEW(source, dtype, 1, 1, 1, 1), NULL);
  int64_t size[2], out[2], window[2];
  memset(op.input_pad_low, 0, sizeof op.input_pad_low);
  memset(op.input_pad_high, 0, sizeof op.input_pad_high);
  for (int i = 0; i < 2; i++) {
    int d = op.m_pos[i] = i + (is_nhwc ? 1 : 2);
    out[i] = pc_between(random, 1, 5) << pc_below(random, 3);
    window[i] = op.kernel_size[i] = pc_between(random, 1, 4);
    op.strides[i] = pc_between(random, 1, 2);
    op.dilations[i] = 1 + pc_chance(random, 20);
    int64_t reach = (out[i] - 1) * op.strides[i] + (window[i] - 1) * op.dilations[i] + 1;
    op.input_pad_low[d] = pc_between(random, 0, GPU_MIN(3, reach - 1));
    op.input_pad_high[d] = pc_between(random, 0, GPU_MIN(3, reach - 1 - op.input_pad_low[d]));
    size[i] = reach - op.input_pad_low[d] - op.input_pad_high[d];
    size[i] += pc_chance(random, 50) ? -size[i] & 7 : 0;
  }
  void *data = source + (pc_chance(random, 20) ? pc_below(random, 4) * 4 : 0);
  int64_t m = out[0] * out[1], k = c * window[0] * window[1];
  op.input = is_nhwc ? VIEW(data, dtype, n, size[0], size[1], c)
                     : VIEW(data, dtype, n, c, size[0], size[1]);
  op.output = k_first ? VIEW(NULL, dtype, n, k, m) : VIEW(NULL, dtype, n, m, k);
  op.output_perm[1] = k_first ? 2 : 1;
  op.output_perm[2] = k_first ? 1 : 2;
  op.k_pos[0] = is_nhwc ? 3 : 1;
  int64_t sizes[] = {
      n, out[0], out[1], is_nhwc ? window[0] : c, window[is_nhwc], is_nhwc ? c : window[1]};
  memcpy(op.output_sizes, sizes, sizeof sizes);
  op.pad_bits = pc_random_bits(random) >> (64 - 8 * pc_dtype_size(dtype));
  return op;
}

// Returns the launch, if the op took the kernel under test.
static const gpu_launch *compare_with_usual(pc_im2col_desc op) {
  op.output.data = expected;
  RUN(im2col, op);
  op.output.data = actual;
  gpu_executor *executor = sim.state;
  CHECK_OK(gpu_plan_im2col_by_rows(&op, &executor->plan, &diag));
  CHECK_OK(executor->run(executor, &executor->plan, &diag));
  CHECK(memcmp(actual, expected, gpu_dense_bytes(&op.output)) == 0);
  return executor->plan.launches->kernel >= GPU_ID_im2col_rows_1 ? executor->plan.launches : NULL;
}

static void fill_source(void) {
  pc_random random = pc_random_for(1, 0);
  for (size_t i = 0; i < MOST_BYTES; i++)
    source[i] = (uint8_t)pc_random_bits(&random);
}

Test(rows, random_windows_agree_for_every_width_and_load) {
  fill_source();
  int reached[3][GPU_CHUNK + 1] = {{0}};
  for (uint64_t number = 0; number < 1500; number++) {
    pc_random random = pc_random_for(2, number);
    test_subject = text_of("case %d", (int)number);
    const gpu_launch *launch = compare_with_usual(draw_im2col(&random));
    if (launch)
      reached[launch->kernel - GPU_ID_im2col_rows_1][launch->parameters.rows.unit]++;
  }
  for (int log_width = 0; log_width < 3; log_width++)
    CHECK(reached[log_width][1 << log_width] && reached[log_width][4] && reached[log_width][16]);
}

Test(rows, three_channels_are_loaded_in_chunks_and_about_once) {
  fill_source();
  pc_im2col_desc op = nhwc_im2col(VIEW(source, PC_F16, 2, 64, 128, 3), NULL);
  const gpu_launch *launch = compare_with_usual(op);
  CHECK(launch != NULL && launch->parameters.rows.unit == GPU_CHUNK);
  pc_traffic traffic;
  sim.traffic(sim.state, &traffic);
  CHECK(traffic.loaded[4] >= gpu_dense_bytes(&op.input));
  CHECK(traffic.loaded[4] < gpu_dense_bytes(&op.input) * 5 / 4);
}
