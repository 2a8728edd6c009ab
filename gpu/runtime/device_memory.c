#include "gpu/runtime/device_memory.h"

#include "interp/base/diag.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

enum { OUT_OF_MEMORY = 2 }; // For both vendors.

typedef struct library {
  const char *stem, *path;
  void *handle;
  const char *missing; // A function that it lacks.
} library;

static int match_library(struct dl_phdr_info *info, size_t size, void *context) {
  (void)size;
  library *wanted = context;
  if (strncmp(basename(info->dlpi_name), wanted->stem, strlen(wanted->stem)) != 0)
    return 0;
  wanted->path = info->dlpi_name;
  return 1;
}

// One that is loaded comes first: a second copy of the runtime would have a device of its own.
static pc_status open_library(library *vendor, pc_diag *diag) {
  dl_iterate_phdr(match_library, vendor);
  vendor->handle = dlopen(vendor->path, RTLD_NOW | RTLD_LOCAL);
  return vendor->handle
             ? PC_OK
             : PC_FAIL(diag, PC_SYSTEM, "the backend wants device memory, but: %s", dlerror());
}

static void find(library *vendor, const char *name, void *function) {
  void *address = dlsym(vendor->handle, name);
  memcpy(function, (void *)&address, sizeof address);
  if (!address)
    vendor->missing = name;
}

static pc_status require_all(const library *vendor, pc_diag *diag) {
  return vendor->missing ? PC_FAIL(diag, PC_SYSTEM, "%s has no %s()", vendor->path, vendor->missing)
                         : PC_OK;
}

static pc_status open_hip(gpu_memory *memory, pc_diag *diag) {
  library hip = {"libamdhip64", .path = "libamdhip64.so"};
  PC_TRY(open_library(&hip, diag));
  find(&hip, "hipMalloc", (void *)&memory->allocate);
  find(&hip, "hipFree", (void *)&memory->release);
  find(&hip, "hipMemcpyHtoD", (void *)&memory->upload);
  find(&hip, "hipMemcpyDtoH", (void *)&memory->download);
  find(&hip, "hipDeviceSynchronize", (void *)&memory->synchronize);
  find(&hip, "hipGetErrorName", (void *)&memory->name_hip_error);
  return require_all(&hip, diag);
}

// A thread that has not used CUDA gets the context that the runtime would give it.
static pc_status enter_context(library *cuda, const gpu_memory *memory, pc_diag *diag) {
  int (*initialize)(unsigned flags), (*get_context)(void **context), (*set_context)(void *context);
  int (*get_device)(int *device, int ordinal), (*retain_context)(void **context, int device);
  find(cuda, "cuInit", (void *)&initialize);
  find(cuda, "cuCtxGetCurrent", (void *)&get_context);
  find(cuda, "cuCtxSetCurrent", (void *)&set_context);
  find(cuda, "cuDeviceGet", (void *)&get_device);
  find(cuda, "cuDevicePrimaryCtxRetain", (void *)&retain_context);
  PC_TRY(require_all(cuda, diag));
  const char *what = "cannot start CUDA";
  void *context = NULL;
  int device = 0;
  PC_TRY(gpu_memory_status(memory, initialize(0), PC_SYSTEM, what, diag));
  PC_TRY(gpu_memory_status(memory, get_context(&context), PC_SYSTEM, what, diag));
  if (context)
    return PC_OK;
  PC_TRY(gpu_memory_status(memory, get_device(&device, 0), PC_SYSTEM, what, diag));
  PC_TRY(gpu_memory_status(memory, retain_context(&context, device), PC_SYSTEM, what, diag));
  return gpu_memory_status(memory, set_context(context), PC_SYSTEM, what, diag);
}

static pc_status open_cuda(gpu_memory *memory, pc_diag *diag) {
  library cuda = {"libcuda.so", .path = "libcuda.so.1"};
  PC_TRY(open_library(&cuda, diag));
  find(&cuda, "cuMemAlloc_v2", (void *)&memory->allocate);
  find(&cuda, "cuMemFree_v2", (void *)&memory->release);
  find(&cuda, "cuMemcpyHtoD_v2", (void *)&memory->upload);
  find(&cuda, "cuMemcpyDtoH_v2", (void *)&memory->download);
  find(&cuda, "cuCtxSynchronize", (void *)&memory->synchronize);
  find(&cuda, "cuGetErrorName", (void *)&memory->name_cuda_error);
  return enter_context(&cuda, memory, diag);
}

pc_status gpu_open_memory(pc_memory_kind kind, gpu_memory *memory, pc_diag *diag) {
  gpu_memory opened = {0};
  if (kind != PC_HIP_MEMORY && kind != PC_CUDA_MEMORY)
    return PC_FAIL(diag, PC_SYSTEM, "the backend's `memory` is %d, which is no pc_memory_kind",
                   (int)kind);
  PC_TRY(kind == PC_HIP_MEMORY ? open_hip(&opened, diag) : open_cuda(&opened, diag));
  *memory = opened;
  return PC_OK;
}

pc_status gpu_memory_status(const gpu_memory *memory, int error, pc_status status, const char *what,
                            pc_diag *diag) {
  if (!error)
    return PC_OK;
  const char *name = NULL;
  if (memory->name_hip_error)
    name = memory->name_hip_error(error);
  else
    memory->name_cuda_error(error, &name);
  return PC_FAIL(diag, error == OUT_OF_MEMORY ? PC_LIMIT : status, "%s: %s (%d)", what,
                 name ? name : "an unknown error", error);
}
