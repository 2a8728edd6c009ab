// A real GPU as an executor.
#ifndef PADCHECK_GPU_RUNTIME_DEVICE_H
#define PADCHECK_GPU_RUNTIME_DEVICE_H

#include "gpu/runtime/driver.h"
#include "gpu/runtime/executor.h"

// Loads the module "hip" or "cuda" and makes sure that it has a device.
pc_status gpu_find_device(const char *name, const gpu_driver **driver, pc_diag *diag);

// Sets the same members as gpu_open_device.
pc_status gpu_open_driver(const gpu_driver *driver, pc_backend *backend, pc_diag *diag);

#endif
