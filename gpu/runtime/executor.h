// What runs launch plans: the simulator or a device. Planning is the same for all of them.
#ifndef PADCHECK_GPU_RUNTIME_EXECUTOR_H
#define PADCHECK_GPU_RUNTIME_EXECUTOR_H

#include "gpu/kernels/launch.h"

// The first member of each runtime's state, and what `pc_backend.state` points to.
typedef struct gpu_executor gpu_executor;
struct gpu_executor {
  // Returns when the target is in host memory.
  pc_status (*run)(gpu_executor *executor, const gpu_plan *plan, pc_diag *diag);
  gpu_plan plan; // Too large for the stack of a small thread.
};

// Each sets `device`, `state`, `close` and perhaps `traffic`.
pc_status gpu_open_sim(pc_backend *backend, pc_diag *diag);

// `name` is "hip" or "cuda". A failure leaves `*has_device` false if there is no such GPU to use.
pc_status gpu_open_device(const char *name, pc_backend *backend, bool *has_device, pc_diag *diag);

#endif
