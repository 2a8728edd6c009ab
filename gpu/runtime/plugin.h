#ifndef PADCHECK_GPU_RUNTIME_PLUGIN_H
#define PADCHECK_GPU_RUNTIME_PLUGIN_H

#include "padcheck/backend.h"

// Whether a backend's name, which may be null, is a path: it has a slash or ends in ".so".
bool gpu_names_plugin(const char *name);
// "hip" or "cuda" if pc_backend_open() would take `name`, which may be null, for that; else null.
const char *gpu_card_backend(const char *name);
// Loads it into this process, for good.
pc_status gpu_open_plugin(const char *path, pc_backend *backend, pc_diag *diag);

#endif
