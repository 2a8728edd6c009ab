// The simulator as an executor.
#include "gpu/kernels/thread.h"
#include "gpu/runtime/executor.h"
#include "gpu/runtime/sim_grid.h"
#include "gpu/runtime/sim_tensor.h"
#include "interp/base/checked.h"

#include <stdlib.h>

typedef struct sim {
  gpu_executor executor;
  sim_shadow shadows[GPU_TENSOR_COUNT];
  sim_grid grid;
} sim;

#define DECLARE(name, type) GPU_KERNEL_SIGNATURE(name, type);
GPU_KERNELS(DECLARE)

pc_status sim_run_plan(gpu_executor *executor, const gpu_plan *plan, const sim_kernel *kernels,
                       pc_diag *diag) {
  sim *self = (sim *)executor;
  sim_tensor *tensors = self->grid.thread.tensors;
  for (int t = 0; t < GPU_TENSOR_COUNT; t++)
    PC_TRY(sim_bind_tensor(&tensors[t], &self->shadows[t], plan->tensors[t], t == GPU_TARGET,
                           t == GPU_TARGET ? plan->partial_write : NULL, diag));
  for (int i = 0; i < plan->launch_count; i++)
    PC_TRY(sim_run_grid(&self->grid, kernels[plan->launches[i].kernel], &plan->launches[i], diag));
  return sim_check_all_written(&tensors[GPU_TARGET], diag);
}

#define ENTRY(name, type) {#name, gpu_##name},
const sim_kernel *const sim_own_kernels = (const sim_kernel[]){GPU_KERNELS(ENTRY)};

static pc_status run(gpu_executor *executor, const gpu_plan *plan, pc_diag *diag) {
  return sim_run_plan(executor, plan, sim_own_kernels, diag);
}

static void report_traffic(void *state, pc_traffic *traffic) {
  *traffic = ((sim *)state)->grid.thread.traffic;
}

static void close_sim(void *state) {
  sim *self = state;
  for (int t = 0; t < GPU_TENSOR_COUNT; t++)
    sim_free_shadow(&self->shadows[t]);
  sim_free_grid(&self->grid);
  free(self);
}

pc_status gpu_open_sim(const char *name, pc_backend *backend, pc_diag *diag) {
  static const struct {
    const char *name, *device;
    gpu_architecture architecture;
  } models[] = {{"sim", "a GPU simulated on the CPU", GPU_AMPERE},
#define MODEL(name, architecture) {"sim:" name, name " simulated on the CPU", architecture},
                MODEL("sm_80", GPU_AMPERE) MODEL("sm_90", GPU_HOPPER) GPU_AMD_PROCESSORS(MODEL)};
  int model = 0;
  while (model < PC_COUNT_OF(models) && strcmp(name, models[model].name) != 0)
    model++;
#define LISTED(name, architecture) ", " name
  if (model == PC_COUNT_OF(models))
    return PC_FAIL(diag, PC_INVALID,
                   "unknown backend '%.100s': expected sim, hip, cuda, the path of a plugin, or "
                   "'sim:' and one of sm_80, sm_90" GPU_AMD_PROCESSORS(LISTED),
                   name);
  sim *self = calloc(1, sizeof *self);
  if (!self)
    return PC_OUT_OF_MEMORY(diag);
  self->executor.run = run;
  self->executor.has_wgmma = models[model].architecture == GPU_HOPPER;
  self->executor.architecture = self->grid.thread.architecture =
      self->executor.has_wgmma ? GPU_AMPERE : models[model].architecture;
  backend->name = models[model].name;
  backend->device = models[model].device;
  backend->state = self;
  backend->traffic = report_traffic;
  backend->close = close_sim;
  return PC_OK;
}
