// The few runtime calls that padcheck needs from CUDA or HIP. A module exports them, with its
// kernels, as `gpu_module_driver`. Each returns the vendor's error code, and 0 for success.
#ifndef PADCHECK_GPU_RUNTIME_DRIVER_H
#define PADCHECK_GPU_RUNTIME_DRIVER_H

#include "gpu/kernels/launch.h"

typedef struct gpu_card {
  char name[256];
  char processor[256]; // "sm_90", "gfx942:sramecc+:xnack-"
  bool has_wgmma;      // In the module's code for it. gpu_prepare_card() sets this.
} gpu_card;

typedef struct gpu_driver {
  size_t launch_size; // sizeof(gpu_launch), which tells most modules of other builds apart.
  const char *targets, *targets_option; // "gfx90a gfx942", and the CMake option that gave them.
  const char *(*describe)(int error);
  // PC_WRONG if a kernel is to blame, PC_LIMIT if memory ran out, else PC_SYSTEM.
  pc_status (*classify)(int error);
  int (*count_devices)(int *count);
  // These two are about the current device. Only the second touches the kernels.
  int (*identify)(gpu_card *card);
  int (*prepare)(void);
  int (*create_stream)(void **stream);
  int (*destroy_stream)(void *stream);
  int (*allocate)(void **memory, size_t size);
  int (*release)(void *memory);
  // These only queue their work. A copy goes in whichever direction its pointers imply.
  int (*copy)(void *stream, void *to, const void *from, size_t size);
  int (*launch)(void *stream, const gpu_launch *launch, char *const tensors[GPU_TENSOR_COUNT]);
  int (*finish)(void *stream);
  // Device time between two events, around what `queue_work` queues.
  int (*time)(void *stream, int (*queue_work)(void *), void *argument, float *milliseconds);
} gpu_driver;

#if !GPU_COMPILER
// Loads libpadcheck_NAME.so from where the build or the installation puts it. It stays
// loaded, since GPU runtimes do not survive being unloaded.
pc_status gpu_load_driver(const char *name, const gpu_driver **driver, pc_diag *diag);

// Turns a vendor's error code into a status.
pc_status gpu_check(const gpu_driver *driver, int error, const char *action, pc_diag *diag);
#endif

#endif
