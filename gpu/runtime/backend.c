// The backend table: each entry point plans its op and hands the plan to an executor.
#include "gpu/kernels/view.h"
#include "gpu/runtime/executor.h"
#include "gpu/runtime/plugin.h"
#include "interp/base/diag.h"

#include <stdlib.h>
#include <string.h>

#define ENTRY_POINT(name, type)                                                                    \
  static pc_status run_##name(void *state, const type *op, pc_diag *diag) {                        \
    gpu_executor *executor = state;                                                                \
    PC_TRY(gpu_plan_##name(op, &executor->plan, diag));                                            \
    return executor->run(executor, &executor->plan, diag);                                         \
  }

ENTRY_POINT(im2col, pc_im2col_desc)
ENTRY_POINT(pad, pc_pad_desc)
ENTRY_POINT(transfer_read, pc_transfer_desc)
ENTRY_POINT(transfer_write, pc_transfer_desc)
ENTRY_POINT(conv, pc_conv_desc)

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

static pc_status open_executor(const char *name, pc_backend *backend, pc_diag *diag) {
  static const char *const gpus[] = {"cuda", "hip"};
  for (size_t i = 0; i < sizeof gpus / sizeof *gpus; i++) {
    if (name && strcmp(name, gpus[i]) != 0)
      continue;
    const gpu_driver *driver = NULL;
    backend->name = gpus[i];
    pc_status status = gpu_find_device(gpus[i], &driver, diag);
    if (status == PC_OK)
      return gpu_open_driver(driver, backend, diag);
    if (name)
      return status;
  }
  if (name && strcmp(name, "sim") != 0)
    return PC_FAIL(diag, PC_INVALID,
                   "unknown backend '%s': expected sim, hip, cuda or the path of a plugin", name);
  backend->name = "sim";
  return gpu_open_sim(backend, diag);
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
  PC_TRY(open_executor(name, &opened, diag));
  *backend = opened;
  return PC_OK;
}

void pc_backend_close(pc_backend *backend) {
  if (backend->close)
    backend->close(backend->state);
  *backend = (pc_backend){0};
}
