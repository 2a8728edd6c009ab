// The simulator as an executor.
#ifndef PADCHECK_GPU_RUNTIME_SIM_H
#define PADCHECK_GPU_RUNTIME_SIM_H

#include "gpu/runtime/executor.h"
#include "gpu/runtime/sim_grid.h"

// Runs a plan whose kernel numbers refer to `kernels` and not to padcheck's own.
pc_status sim_run_plan(gpu_executor *executor, const gpu_plan *plan, const sim_kernel *kernels,
                       pc_diag *diag);

#endif
