#include "tests/faults/planting/plans.h"

#include "gpu/runtime/executor.h"
#include "interp/base/diag.h"
#include "interp/exec/traits.h"
#include "tests/faults/planting/faults.h"

#include <stdatomic.h>
#include <string.h>

// The linker sends calls of pc_backend_open() to the first of these.
pc_status open_backend(const char *name, pc_backend *backend,
                       pc_diag *diag) __asm__("__wrap_pc_backend_open");
pc_status open_real_backend(const char *name, pc_backend *backend,
                            pc_diag *diag) __asm__("__real_pc_backend_open");

static pc_status (*_Atomic simulate)(gpu_executor *, const gpu_plan *, pc_diag *);

static void alter_copy(const gpu_plan *plan, gpu_launch *launch) {
  gpu_copy *copy = &launch->parameters.copy;
  if (pc_dtype_size(plan->tensors[GPU_TARGET]->dtype) == 8 && STRIKES(pad_value_in_32_bits))
    copy->pad = (uint32_t)copy->pad * UINT64_C(0x100000001);
  if (copy->masking == GPU_MASK_SKIPS && launch->kernel >= GPU_ID_copy_staged_1 &&
      STRIKES(staged_write_unmasked))
    copy->masking = GPU_UNMASKED;
  if (launch->grid_x > 1 && copy->rows.count % copy->rows.tile != 0 &&
      copy->columns.count % copy->columns.tile != 0 && STRIKES(ragged_block_dropped))
    launch->grid_x--;
}

static void alter_conv(const gpu_plan *plan, gpu_launch *launch) {
  gpu_conv *conv = &launch->parameters.conv;
  if (!conv->has_target_chunks && conv->columns % 4 == 0 &&
      conv->column_step.target == sizeof(float) &&
      (uintptr_t)plan->tensors[GPU_TARGET]->data % GPU_CHUNK != 0 &&
      STRIKES(target_taken_as_aligned))
    conv->has_target_chunks = true;
  if (launch->threads > GPU_WARP && STRIKES(stage_for_one_warp))
    launch->stage_bytes = GPU_STEPS_STAGED * 2 * GPU_LARGE_PATCHES * GPU_PATCH * GPU_STEP_BYTES;
}

// What an executor runs is its own plan.
static pc_status alter(gpu_executor *executor, const gpu_plan *unaltered, pc_diag *diag) {
  (void)unaltered, (void)diag;
  gpu_plan *plan = &executor->plan;
  gpu_launch *end = plan->launches + plan->launch_count;
  for (gpu_launch *launch = plan->launches; launch < end; launch++)
    (launch->kernel < GPU_ID_conv_small_f32 ? alter_copy : alter_conv)(plan, launch);
  if (plan->launch_count >= 4 && STRIKES(slab_dropped)) {
    end[-2] = end[-1];
    plan->launch_count--;
  }
  return PC_OK;
}

static pc_status alter_and_simulate(gpu_executor *executor, const gpu_plan *plan, pc_diag *diag) {
  alter(executor, plan, diag);
  return simulate(executor, plan, diag);
}

pc_status open_backend(const char *name, pc_backend *backend, pc_diag *diag) {
  PC_TRY(open_real_backend(name, backend, diag));
  if (strcmp(backend->name, "sim") == 0) {
    gpu_executor *executor = backend->state;
    simulate = executor->run;
    executor->run = alter_and_simulate;
  }
  return PC_OK;
}

static pc_backend planner;

#define ENTRY(name, letter, descriptor, ...)                                                       \
  static pc_status scout_##name(void *state, const descriptor *op, pc_diag *diag) {                \
    PC_TRY(planner.name(state, op, diag));                                                         \
    return plain_kernels.name(NULL, op, diag);                                                     \
  }
PC_OP_ENTRIES(ENTRY)
#undef ENTRY

pc_status open_scout(pc_backend *scout, pc_diag *diag) {
  PC_TRY(open_real_backend("sim", &planner, diag));
  ((gpu_executor *)planner.state)->run = alter;
  *scout = planner;
#define ENTRY(name, ...) scout->name = scout_##name;
  PC_OP_ENTRIES(ENTRY)
#undef ENTRY
  return PC_OK;
}
