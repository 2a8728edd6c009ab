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

typedef pc_status conv_planner(const pc_conv_desc *, gpu_architecture, gpu_plan *, pc_diag *);

static pc_status pack_and_run(gpu_executor *executor, conv_planner *planner,
                              const pc_conv_desc *original, pc_diag *diag) {
  pc_conv_desc op = *original;
  gpu_packing packings[GPU_MOST_PACKINGS];
  int count = gpu_pack_conv(&op, packings);
  pc_status status = PC_OK;
  for (gpu_packing *packing = packings; status == PC_OK && packing < packings + count; packing++) {
    void *memory = aligned_alloc(GPU_CHUNK, gpu_dense_bytes(packing->operand));
    packing->operand->data = packing->copy.vector.data = memory;
    status = memory ? run_transfer_read(executor, &packing->copy, diag) : PC_OUT_OF_MEMORY(diag);
  }
  if (status == PC_OK)
    status = planner(&op, gpu_planned_architecture(executor), &executor->plan, diag);
  if (status == PC_OK)
    status = executor->run(executor, &executor->plan, diag);
  for (int i = 0; i < count; i++)
    free(packings[i].operand->data);
  return status;
}

static pc_status run_conv(void *state, const pc_conv_desc *op, pc_diag *diag) {
  return pack_and_run(state, gpu_plan_conv, op, diag);
}

#define ANY_FORM " padding_high=any filter_layout=any output_layout=any strided_views=true"
static const char experimental_space[] =
    "conv1d dtype=f16,bf16" ANY_FORM "; conv2d dtype=f16,bf16" ANY_FORM
    "; conv3d dtype=f16,bf16" ANY_FORM "; conv2d dtype=f32,i8" ANY_FORM
    "; conv2d dtype=f16,bf16 output_dtype=f32" ANY_FORM;

static pc_status solve_conv(void *state, const pc_problem_desc *op, pc_diag *diag) {
  pc_conv_desc conv = gpu_describe_forward_conv(op);
  if (pc_dtype_size(conv.output.dtype) == sizeof(uint16_t))
    return pack_and_run(state, gpu_plan_rounded_conv, &conv, diag);
  // The other kernels add to their output.
  gpu_footprint output = gpu_footprint_of(&conv.output);
  gpu_run_cursor run = {0};
  for (bool more = output.span != 0; more; more = gpu_next_run(&output, &run))
    memset((char *)conv.output.data + run.offset, 0, output.run);
  return run_conv(state, &conv, diag);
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
  backend->solve = solve_conv;
  backend->space = experimental_space;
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
                       .conv = run_conv};
  PC_TRY((is_experimental(name) ? open_experimental : open_executor)(name, &opened, diag));
  *backend = opened;
  return PC_OK;
}

void pc_backend_close(pc_backend *backend) {
  if (backend->close)
    backend->close(backend->state);
  *backend = (pc_backend){0};
}
