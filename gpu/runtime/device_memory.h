// Device memory for a plugin's kernels. It comes straight from the vendor's library that the plugin
// uses, so it needs no build of padcheck for that GPU.
#ifndef PADCHECK_GPU_RUNTIME_DEVICE_MEMORY_H
#define PADCHECK_GPU_RUNTIME_DEVICE_MEMORY_H

#include "padcheck/backend.h"

// HIP's calls and those of CUDA's driver take the same arguments, and answer 0 or an error.
typedef struct gpu_memory {
  int (*allocate)(void **memory, size_t bytes);
  int (*release)(void *memory);
  int (*upload)(void *to, const void *from, size_t bytes);
  int (*download)(void *to, const void *from, size_t bytes);
  int (*synchronize)(void); // Waits for all streams.
  // One of these is null.
  const char *(*name_hip_error)(int error);
  int (*name_cuda_error)(int error, const char **name);
} gpu_memory;

// It is that of the calling thread's current device.
pc_status gpu_open_memory(pc_memory_kind kind, gpu_memory *memory, pc_diag *diag);
// PC_OK for no error. Else PC_LIMIT if the device is full, or `status`.
pc_status gpu_memory_status(const gpu_memory *memory, int error, pc_status status, const char *what,
                            pc_diag *diag);

#endif
