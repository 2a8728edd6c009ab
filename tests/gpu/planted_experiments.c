// The experimental kernels under the fuzzer, right and with planted faults.
#include "gpu/kernels/rounding.h"
#include "gpu/kernels/wgmma.h"
#include "gpu/runtime/executor.h"
#include "gpu/runtime/sim_grid.h"
#include "padcheck/fuzz.h"
#include "tests/gpu/support.h"

static enum fault {
  NO_FAULT,
  SWIZZLE_MISREAD,
  FENCE_MISSING,
  WAIT_MISSING,
  DESCRIPTORS_DIFFER,
  MARGIN_DROPPED,
  PADDING_UNTESTED,
  SUMS_TRUNCATED,
} planted;

static void faulty_wgmma(gpu_thread *thread, gpu_number number, uint32_t columns, uint32_t *sums,
                         uint64_t a, uint64_t b) {
  if (planted == SWIZZLE_MISREAD)
    b |= UINT64_C(3) << 62;
  if (planted == DESCRIPTORS_DIFFER)
    a += thread->index / GPU_WARP * GPU_PATCH * GPU_STEP_BYTES / GPU_CHUNK;
  gpu_wgmma(thread, number, columns, sums, a, b);
}

static void faulty_barrier(gpu_thread *thread) {
  if (planted == FENCE_MISSING)
    gpu_barrier(thread);
  else
    gpu_wgmma_barrier(thread);
}

static void faulty_await(gpu_thread *thread) {
  if (planted != WAIT_MISSING)
    gpu_await_wgmma(thread);
}

static uint32_t faulty_round(gpu_number number, uint32_t low, uint32_t high) {
  uint32_t kept = planted != SUMS_TRUNCATED ? ~0U : number == GPU_F16 ? ~0x1fffU : ~0xffffU;
  return gpu_round_pair(number, low & kept, high & kept);
}

// The kernels again, under other names.
#define gpu_round_pair faulty_round
#define gpu_wgmma faulty_wgmma
#undef gpu_wgmma_barrier
#define gpu_wgmma_barrier faulty_barrier
#define gpu_await_wgmma faulty_await
#undef GPU_KERNEL_SIGNATURE
#define GPU_KERNEL_SIGNATURE(name, type)                                                           \
  static void faulty_##name(gpu_thread *thread, const void *parameters)
#include "gpu/kernels/wgmma_kernel.c" // NOLINT(bugprone-suspicious-include)

#include "gpu/kernels/rounding_kernel.c" // NOLINT(bugprone-suspicious-include)

static int experimental_launches;

static pc_status run_faulty(gpu_executor *executor, const gpu_plan *plan, pc_diag *error) {
  gpu_launch *launch = executor->plan.launches;
  if (plan->launch_count == 0 || launch->kernel < GPU_FIRST_EXPERIMENTAL_KERNEL)
    return sim_run_plan(executor, plan, sim_own_kernels, error);
  experimental_launches++;
  if (planted == MARGIN_DROPPED)
    launch->parameters.rows.first_element = (uint32_t)launch->parameters.rows.space.origin.target;
  if (planted == PADDING_UNTESTED)
    launch->parameters.rows.space.guard_mask = 0;
#define ENTRY(name) [GPU_ID_conv_##name] = { #name, faulty_conv_##name }
  static const sim_kernel kernels[GPU_KERNEL_COUNT] = {
      ENTRY(rounded_f16), ENTRY(rounded_bf16),      ENTRY(wgmma_f16),         ENTRY(wgmma_bf16),
      ENTRY(wgmma_i8),    ENTRY(wgmma_rounded_f16), ENTRY(wgmma_rounded_bf16)};
  return sim_run_plan(executor, plan, kernels[launch->kernel].body ? kernels : sim_own_kernels,
                      error);
}

static pc_status fuzz(const char *ops, enum fault which, int64_t cases) {
  CHECK_OK(pc_backend_open("sim:sm_90" GPU_EXPERIMENTAL, &sim, &diag));
  CHECK_TEXT(sim.name, "sim:sm_90+experimental");
  ((gpu_executor *)sim.state)->run = run_faulty;
  planted = which;
  experimental_launches = 0;
  pc_subject subject = pc_backend_subject(&sim, NULL);
  pc_report report;
  pc_status status =
      pc_fuzz_subject(&subject, &(pc_fuzz_options){ops, .seed = 5}, cases, &report, &diag);
  pc_report_release(&report);
  close_sim();
  CHECK(experimental_launches > 0);
  return status;
}

SUITE(planted_experiments);

Test(planted_experiments, convolutions_agree_and_each_fault_is_caught) {
  CHECK_OK(fuzz("conv", NO_FAULT, 250));
  CHECK_FAILS(fuzz("conv", SWIZZLE_MISREAD, 250), PC_WRONG, "elements differ");
  CHECK_FAILS(fuzz("conv", SUMS_TRUNCATED, 250), PC_WRONG, "differ");
  CHECK_FAILS(fuzz("conv", FENCE_MISSING, 250), PC_WRONG, "no proxy fence");
  CHECK_FAILS(fuzz("conv", WAIT_MISSING, 250), PC_WRONG, "a wgmma is in flight");
  CHECK_FAILS(fuzz("conv", DESCRIPTORS_DIFFER, 250), PC_WRONG, "do not start the same wgmma");
}

Test(planted_experiments, im2col_by_rows_agrees_and_each_fault_is_caught) {
  CHECK_OK(fuzz("im2col", NO_FAULT, 1500));
  CHECK_FAILS(fuzz("im2col", MARGIN_DROPPED, 30000), PC_WRONG, "elements differ");
  CHECK_FAILS(fuzz("im2col", PADDING_UNTESTED, 30000), PC_WRONG, "of the source is outside");
}

Test(planted_experiments, none_runs_without_the_suffix) {
  CHECK_OK(pc_backend_open("sim:sm_90", &sim, &diag));
  ((gpu_executor *)sim.state)->run = run_faulty;
  pc_subject subject = pc_backend_subject(&sim, NULL);
  pc_report report;
  CHECK_OK(
      pc_fuzz_subject(&subject, &(pc_fuzz_options){"im2col,conv", .seed = 5}, 400, &report, &diag));
  pc_report_release(&report);
  close_sim();
  CHECK_EQUAL(experimental_launches, 0);
  CHECK_FAILS(pc_backend_open("sim+other", &sim, &diag), PC_INVALID, "unknown backend");
}
