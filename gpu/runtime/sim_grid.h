// Runs every thread of a launch, one block at a time.
#ifndef PADCHECK_GPU_RUNTIME_SIM_GRID_H
#define PADCHECK_GPU_RUNTIME_SIM_GRID_H

#include "gpu/kernels/launch.h"
#include "gpu/kernels/sim_thread.h"
#include "gpu/runtime/fiber.h"
#include "interp/base/diag.h"

typedef struct sim_kernel {
  const char *name;
  void (*body)(gpu_thread *thread, const void *parameters);
} sim_kernel;

#define SIM_MAX_FETCHES 64

// What a thread keeps while the others have their turns.
typedef struct sim_seat {
  sim_fiber fiber;
  int barrier_line; // 0 once the thread has finished.
  // Stage offsets of the chunks in flight, oldest first, and where the last two batches ended.
  uint32_t fetch_count, older_end, latest_end;
  uint32_t fetches[SIM_MAX_FETCHES];
} sim_seat;

// Gets what each lane of a warp gave to sim_warp_instruction().
typedef void sim_warp_body(gpu_thread *thread, void *const *registers);

// Starts zeroed.
typedef struct sim_grid {
  gpu_thread thread; // First, so that a kernel's pointer leads back to the grid.
  sim_kernel kernel;
  const gpu_launch *launch;
  pc_diag *diag;
  bool has_fault;
  uint32_t ready_fibers;
  // The instruction at which the first lanes of a warp wait for the rest.
  sim_warp_body *warp_body;
  uint32_t waiting_lanes;
  void *registers[GPU_MATRIX_WARP(GPU_CDNA2)];
  sim_fiber host;
  sim_seat seats[GPU_MAX_THREADS];
} sim_grid;

// `thread.tensors` must have been set.
pc_status sim_run_grid(sim_grid *grid, sim_kernel kernel, const gpu_launch *launch, pc_diag *diag);

void sim_free_grid(sim_grid *grid);

// Runs `body` once, when every lane of the warp has called this. It is no barrier.
void sim_warp_instruction(gpu_thread *thread, sim_warp_body *body, void *registers);

// Ends the launch from within a thread.
_Noreturn void sim_fault(gpu_thread *thread, const char *format, ...) PC_PRINTF(2);

#endif
