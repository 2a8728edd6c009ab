// The convolutions that overwrite a 16-bit output, held to the usual ones and the oracle's
// rounding.
#include "check/support/random.h"
#include "gpu/kernels/rounding.h"
#include "gpu/runtime/executor.h"
#include "interp/tensor/scalar.h"
#include "tests/gpu/support.h"

#include <math.h>

SUITE(rounded);

Test(rounded, every_tie_and_its_neighbours_round_as_in_the_oracle) {
  for (uint32_t high = 0; high < 1U << 20; high++) {
    for (uint32_t bits = (high << 12) - 1, i = 0; i < 3; i++, bits++) {
      float value = gpu_as_float(bits);
      for (gpu_number number = GPU_F16; number <= GPU_BF16; number++) {
        uint32_t rounded = gpu_round_pair(number, 0, bits) >> 16;
        if (isnan(value)
                ? !isnan(gpu_widen(number, rounded))
                : rounded != pc_narrow_float_encode(number == GPU_F16 ? PC_F16 : PC_BF16, value))
          CHECK_THAT(false, "%a rounds to %#x", value, rounded);
      }
    }
  }
}

enum { MOST = 1 << 16 };
static _Alignas(16) uint16_t input[MOST], filter[MOST], rounded[MOST];
static _Alignas(16) float sums[MOST];

// [n, g, c, 1, 1, w], with the channels innermost or not.
static pc_view line_view(void *data, pc_dtype dtype, int64_t n, int64_t c, int64_t w, bool last) {
  pc_view view = VIEW(data, dtype, n, 1, c, 1, 1, w);
  view.strides[2] = last ? 1 : w;
  view.strides[5] = last ? c : 1;
  return view;
}

// Sums are exact in f32, and most need rounding.
static pc_conv_desc draw_conv(pc_random *random, pc_dtype dtype) {
  int64_t unit = pc_chance(random, 60) ? 8 : 1, window = pc_between(random, 1, 3);
  int64_t channels = pc_between(random, 1, 40 / unit) * unit,
          positions = pc_between(random, 1, 150);
  int64_t filters = pc_between(random, 1, 144 / unit) * unit;
  bool last = pc_chance(random, 70);
  for (int64_t i = 0; i < channels * positions; i++)
    input[i] = (uint16_t)pc_narrow_float_encode(dtype, (double)pc_between(random, -60, 60));
  for (int64_t i = 0; i < channels * filters * window; i++)
    filter[i] = (uint16_t)pc_narrow_float_encode(dtype, (double)pc_between(random, -60, 60));
  pc_view weights = line_view(filter, dtype, filters, channels, window, last);
  weights.shape[1] = filters, weights.strides[1] = weights.strides[0], weights.shape[0] = 1;
  return (pc_conv_desc){.input = line_view(input, dtype, 1, channels, positions, last),
                        .filter = weights,
                        .output = line_view(sums, PC_F32, 1, filters, positions, last),
                        .strides = {1, 1, 1},
                        .dilations = {1, 1, 1},
                        .pad_low = {0, 0, window / 2}};
}

static void compare_with_usual(const char *backend, gpu_kernel_id wanted) {
  CHECK_OK(pc_backend_open(backend, &sim, &diag));
  gpu_executor *executor = sim.state;
  int reached = 0;
  for (uint64_t number = 0; number < 16; number++) {
    pc_random random = pc_random_for(3, number);
    pc_conv_desc op = draw_conv(&random, number % 2 ? PC_F16 : PC_BF16);
    memset(sums, 0, sizeof sums);
    CHECK_OK(gpu_plan_conv(&op, executor->architecture, &executor->plan, &diag));
    CHECK_OK(executor->run(executor, &executor->plan, &diag));
    op.output.data = memset(rounded, 0xff, sizeof rounded);
    op.output.dtype = op.input.dtype;
    CHECK_OK(
        gpu_plan_rounded_conv(&op, gpu_planned_architecture(executor), &executor->plan, &diag));
    CHECK_OK(executor->run(executor, &executor->plan, &diag));
    reached += executor->plan.launches->kernel == wanted;
    for (int64_t i = 0; i < op.output.shape[2] * op.output.shape[5]; i++)
      if (rounded[i] != pc_narrow_float_encode(op.output.dtype, sums[i]))
        CHECK_THAT(false, "case %d: element %d is %#x for %g", (int)number, (int)i, rounded[i],
                   sums[i]);
  }
  CHECK(reached > 0);
  close_sim();
}

#define PATH(processor, kernel)                                                                    \
  Test(rounded, on_##processor) {                                                                  \
    compare_with_usual("sim:" #processor GPU_EXPERIMENTAL, GPU_ID_conv_##kernel##_f16);            \
  }
PATH(sm_80, rounded)
PATH(sm_90, wgmma_rounded)
PATH(gfx942, rounded)
PATH(gfx1030, rounded)
PATH(gfx1100, rounded)
PATH(gfx1201, rounded)
