// The backend table: each entry point plans its op and hands the plan to an executor.
#include "gpu/kernels/view.h"
#include "gpu/runtime/executor.h"
#include "gpu/runtime/plugin.h"
#include "interp/base/checked.h"
#include "interp/base/diag.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY_POINT(name, type)                                                                    \
  static pc_status run_##name(void *state, const type *op, pc_diag *diag) {                        \
    gpu_executor *executor = state;                                                                \
    PC_TRY(gpu_plan_##name(op, &executor->plan, diag));                                            \
    return executor->run(executor, &executor->plan, diag);                                         \
  }

ENTRY_POINT(im2col, pc_im2col_desc)
ENTRY_POINT(im2col_by_rows, pc_im2col_desc)
ENTRY_POINT(pad, pc_pad_desc)
ENTRY_POINT(transfer_read, pc_transfer_desc)
ENTRY_POINT(transfer_write, pc_transfer_desc)

static pc_status run_conv(gpu_executor *executor, const pc_conv_desc *op, pc_diag *diag) {
  PC_TRY(gpu_plan_conv(op, gpu_planned_architecture(executor), &executor->plan, diag));
  return executor->run(executor, &executor->plan, diag);
}

static pc_status pack_and_run_conv(void *state, const pc_conv_desc *original, pc_diag *diag) {
  pc_conv_desc op = *original;
  gpu_packing packings[GPU_MOST_PACKINGS];
  int count = gpu_pack_conv(&op, packings);
  pc_status status = PC_OK;
  for (gpu_packing *packing = packings; status == PC_OK && packing < packings + count; packing++) {
    void *memory = aligned_alloc(GPU_CHUNK, gpu_dense_bytes(packing->operand));
    packing->operand->data = packing->copy.vector.data = memory;
    status = memory ? run_transfer_read(state, &packing->copy, diag) : PC_OUT_OF_MEMORY(diag);
  }
  if (status == PC_OK)
    status = run_conv(state, &op, diag);
  for (int i = 0; i < count; i++)
    free(packings[i].operand->data);
  return status;
}

// Only the first two can be the default. hip_on_cuda runs the HIP branches of the source on an
// NVIDIA card.
static const char *const gpus[] = {"cuda", "hip", "hip_on_cuda", "cuda" GPU_EXPERIMENTAL,
                                   "hip" GPU_EXPERIMENTAL};
enum { DEFAULT_GPUS = 2 };

const char *gpu_card_backend(const char *name) {
  const gpu_driver *driver;
  for (int i = 0; i < (name ? PC_COUNT_OF(gpus) : DEFAULT_GPUS); i++)
    if (name ? strcmp(name, gpus[i]) == 0
             : gpu_find_device(gpus[i], &driver, &(pc_diag){0}) == PC_OK)
      return gpus[i];
  return NULL;
}

static pc_status open_executor(const char *name, pc_backend *backend, pc_diag *diag) {
  backend->name = gpu_card_backend(name);
  if (!backend->name)
    return gpu_open_sim(name ? name : "sim", backend, diag);
  const gpu_driver *driver = NULL;
  PC_TRY(gpu_find_device(backend->name, &driver, diag));
  return gpu_open_driver(driver, backend, diag);
}

static bool is_experimental(const char *name) {
  const char *suffix = name ? strchr(name, '+') : NULL;
  return suffix && strcmp(suffix, GPU_EXPERIMENTAL) == 0 &&
         (gpu_card_backend(name) || strncmp(name, "sim", strlen("sim")) == 0);
}

static pc_status open_experimental(const char *name, pc_backend *backend, pc_diag *diag) {
  char plain[sizeof((gpu_executor *)NULL)->name];
  snprintf(plain, sizeof plain, "%.*s", (int)strcspn(name, "+"), name);
  PC_TRY(open_executor(plain, backend, diag));
  gpu_executor *executor = backend->state;
  executor->is_experimental = true;
  snprintf(executor->name, sizeof executor->name, "%s", name);
  backend->name = executor->name;
  backend->im2col = run_im2col_by_rows;
  return PC_OK;
}

pc_status pc_backend_open(const char *name, pc_backend *backend, pc_diag *diag) {
  *backend = (pc_backend){0};
  if (gpu_names_plugin(name))
    return gpu_open_plugin(name, backend, diag);
  pc_backend opened = {.version = PC_BACKEND_VERSION,
                       .im2col = run_im2col,
                       .pad = run_pad,
                       .transfer_read = run_transfer_read,
                       .transfer_write = run_transfer_write,
                       .conv = pack_and_run_conv};
  PC_TRY((is_experimental(name) ? open_experimental : open_executor)(name, &opened, diag));
  *backend = opened;
  return PC_OK;
}

void pc_backend_close(pc_backend *backend) {
  if (backend->close)
    backend->close(backend->state);
  *backend = (pc_backend){0};
}
