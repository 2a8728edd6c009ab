// The convolution on each vendor's matrix instructions, right and with planted faults.
#include "gpu/kernels/matrix_instructions.h"
#include "gpu/runtime/executor.h"
#include "gpu/runtime/sim_grid.h"
#include "gpu/runtime/sim_matrix.h"
#include "padcheck/fuzz.h"
#include "tests/gpu/support.h"

typedef enum fault { NO_FAULT, SUMS_SWAPPED, OPERAND_SWAPPED, LANE_MISSING, FAULT_COUNT } fault;

static fault planted;

// As if the kernel's author had misread the layout of the sums or of one operand.
static void faulty_mma(gpu_thread *thread, gpu_number number, uint32_t *sum, const uint32_t *a,
                       const uint32_t *b) {
  if (planted == LANE_MISSING && thread->index == 17)
    return;
  sim_instruction instruction = sim_instruction_for(thread->architecture, number);
  uint32_t operand[8] = {0};
  memcpy(operand, a,
         instruction.elements[SIM_A] * (number == GPU_F32  ? 4UL
                                        : number == GPU_I8 ? 1
                                                           : 2));
  if (planted == OPERAND_SWAPPED && number != GPU_F32)
    operand[0] = operand[0] << 16 | operand[0] >> 16;
  uint32_t second = sum[1];
  if (planted == SUMS_SWAPPED)
    sum[1] = sum[2], sum[2] = second;
  gpu_mma(thread, number, sum, operand, b);
  second = sum[1];
  if (planted == SUMS_SWAPPED)
    sum[1] = sum[2], sum[2] = second;
}

// The kernels again, under other names.
#define gpu_mma faulty_mma
#undef GPU_KERNEL_SIGNATURE
#define GPU_KERNEL_SIGNATURE(name, type)                                                           \
  static void faulty_##name(gpu_thread *thread, const void *parameters)
#include "gpu/kernels/conv_kernel.c" // NOLINT(bugprone-suspicious-include)

static pc_status (*run_real)(gpu_executor *, const gpu_plan *, pc_diag *);

static pc_status run_faulty(gpu_executor *executor, const gpu_plan *plan, pc_diag *error) {
#define ENTRY(name) [GPU_ID_conv_##name] = { #name, faulty_conv_##name }
  static const sim_kernel kernels[] = {ENTRY(small_f32),  ENTRY(small_f16), ENTRY(small_bf16),
                                       ENTRY(small_i8),   ENTRY(large_f32), ENTRY(large_f16),
                                       ENTRY(large_bf16), ENTRY(large_i8)};
  return plan->launch_count && plan->launches[0].kernel >= GPU_ID_conv_small_f32
             ? sim_run_plan(executor, plan, kernels, error)
             : run_real(executor, plan, error);
}

static pc_status fuzz(const char *name, fault which, int64_t cases) {
  CHECK_OK(pc_backend_open(name, &sim, &diag));
  CHECK_TEXT(sim.name, name);
  gpu_executor *executor = sim.state;
  run_real = executor->run;
  executor->run = run_faulty;
  planted = which;
  pc_subject subject = pc_backend_subject(&sim, NULL);
  pc_report report;
  pc_status status =
      pc_fuzz_subject(&subject, &(pc_fuzz_options){"conv", .seed = 5}, cases, &report, &diag);
  CHECK(status != PC_OK || report.cases == cases);
  pc_report_release(&report);
  close_sim();
  return status;
}

SUITE(matrix_paths);

#define PATH(processor)                                                                            \
  Test(matrix_paths, processor##_agrees_and_each_fault_in_its_lanes_is_caught) {                   \
    CHECK_OK(fuzz("sim:" #processor, NO_FAULT, 100));                                              \
    for (fault which = SUMS_SWAPPED; which < FAULT_COUNT; which++)                                 \
      CHECK_FAILS(fuzz("sim:" #processor, which, 100), PC_WRONG,                                   \
                  which == LANE_MISSING ? "do not all reach" : "elements differ");                 \
  }
PATH(sm_80)
PATH(gfx90a)
PATH(gfx942)
PATH(gfx1100)
PATH(gfx1201)

Test(matrix_paths, a_card_without_matrix_units_or_asynchronous_fetches_agrees) {
  CHECK_OK(fuzz("sim:gfx1030", SUMS_SWAPPED, 100));
}
