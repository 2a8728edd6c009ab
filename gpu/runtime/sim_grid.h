// Runs every thread of a launch, one block at a time.
#ifndef PADCHECK_GPU_RUNTIME_SIM_GRID_H
#define PADCHECK_GPU_RUNTIME_SIM_GRID_H

#include "gpu/kernels/launch.h"
#include "gpu/kernels/sim_thread.h"
#include "gpu/runtime/sim_matrix.h"
#include "interp/base/diag.h"

typedef struct sim_kernel {
  const char *name;
  void (*body)(gpu_thread *thread, const void *parameters);
} sim_kernel;

// Starts zeroed.
typedef struct sim_grid {
  gpu_thread thread; // First, so that a kernel's pointer leads back to the grid.
  sim_kernel kernel;
  const gpu_launch *launch;
  pc_diag *diag;
  bool has_fault;
  uint32_t ready_fibers;
  sim_layout layouts[GPU_I8 + 1];
} sim_grid;

// `thread.tensors` must have been set.
pc_status sim_run_grid(sim_grid *grid, sim_kernel kernel, const gpu_launch *launch, pc_diag *diag);

void sim_free_grid(sim_grid *grid);

// Ends the launch from within a thread.
_Noreturn void sim_fault(gpu_thread *thread, const char *format, ...) PC_PRINTF(2);

#endif
