// What runs launch plans: the simulator or a device. Planning is the same for all of them.
#ifndef PADCHECK_GPU_RUNTIME_EXECUTOR_H
#define PADCHECK_GPU_RUNTIME_EXECUTOR_H

#include "gpu/runtime/driver.h"

// The first member of each runtime's state, and what `pc_backend.state` points to.
typedef struct gpu_executor gpu_executor;
struct gpu_executor {
  // Returns when the target is in host memory.
  pc_status (*run)(gpu_executor *executor, const gpu_plan *plan, pc_diag *diag);
  gpu_architecture architecture;
  bool has_wgmma, is_experimental;
  char name[48]; // With the suffix below, if it is experimental.
  gpu_plan plan; // Too large for the stack of a small thread.
};

// After a built-in backend's name, this turns on the kernels that no card has proved yet.
#define GPU_EXPERIMENTAL "+experimental"

// The architecture that convolutions are planned for.
static inline gpu_architecture gpu_planned_architecture(const gpu_executor *executor) {
  return executor->is_experimental && executor->has_wgmma ? GPU_HOPPER : executor->architecture;
}

// Loads the module "hip" or "cuda" and makes sure that it has a device.
pc_status gpu_find_device(const char *name, const gpu_driver **driver, pc_diag *diag);

// Readies the kernels on the current card. It is an error if the module has no code for it.
pc_status gpu_prepare_card(const gpu_driver *driver, gpu_card *card, gpu_architecture *architecture,
                           pc_diag *diag);

// Each sets `device`, `state`, `close` and perhaps `traffic`.
pc_status gpu_open_sim(const char *name, pc_backend *backend, pc_diag *diag);
pc_status gpu_open_driver(const gpu_driver *driver, pc_backend *backend, pc_diag *diag);

struct sim_kernel;
extern const struct sim_kernel *const sim_own_kernels;

// Runs a plan on the simulator, with kernel numbers that refer to `kernels` and not to padcheck's
// own.
pc_status sim_run_plan(gpu_executor *executor, const gpu_plan *plan,
                       const struct sim_kernel *kernels, pc_diag *diag);

#endif
