// A plugin that wants device memory, and in the same library a mock of both vendors' calls. The
// host cannot use the mock's addresses, and a kernel runs only when someone waits for it.
#include "interp/tensor/view.h"
#include "padcheck/backend.h"
#include "tests/campaign/plugin/mood.h"

enum { OUT_OF_MEMORY = 2, NO_CONTEXT = 201, ILLEGAL_ADDRESS = 700 };

static pc_pad_desc launched;
static _Thread_local void *current_context;
static int blocks;

// From either kind of address to the other.
static void *translate(const void *address) {
  return (void *)((uintptr_t)address ^ (uintptr_t)1 << 62); // NOLINT(performance-no-int-to-ptr)
}

static int run_kernel(pc_pad_desc op) {
  op.source.data = translate(op.source.data);
  op.result.data = translate(op.result.data);
  uint32_t *source = op.source.data, *result = op.result.data;
  if (is("aligned") && (uintptr_t)source % 16)
    return ILLEGAL_ADDRESS;
  if (is("dense"))
    op.source.strides[0] = pc_shape_count(op.source.shape + 1, op.source.rank - 1);
  PC_FOR_EACH_POSITION (position, &op.result) {
    int64_t at[PC_MAX_RANK];
    bool is_inside = true;
    for (int d = 0; d < op.source.rank; d++) {
      at[d] = position[d] - op.low[d];
      is_inside &= at[d] >= 0 && at[d] < op.source.shape[d];
    }
    result[pc_view_offset(&op.result, position)] =
        (uint32_t)(is_inside ? pc_view_load(&op.source, at) : op.pad_bits);
  }
  if (is("overrun"))
    result[span_of(&op.result)] = source[span_of(&op.source)];
  if (is("underrun"))
    result[-1] = 0;
  if (is("scribble"))
    source[0] = ~source[0];
  return 0;
}

static pc_status pad(void *state, const pc_pad_desc *op, pc_diag *diag) {
  (void)state, (void)diag;
  launched = *op;
  return PC_OK;
}

const pc_backend *pc_plugin(pc_diag *diag) {
  (void)diag;
  static pc_backend table = {
      PC_BACKEND_VERSION, .pad = pad,
      .support = {PC_BIT(PC_F32), PC_BIT(PC_EMPTY_SHAPES) | PC_BIT(PC_RANK_ZERO) |
                                      PC_BIT(PC_HUGE_INDICES) | PC_BIT(PC_LONG_DIMS)}};
  table.memory = is("cuda") ? PC_CUDA_MEMORY : PC_HIP_MEMORY;
  return &table;
}

#define EXPORT(type, name, parameters)                                                             \
  __attribute__((visibility("default"))) type name parameters;                                     \
  type name parameters

// There is room for one block, so a leak shows.
EXPORT(int, hipMalloc, (void **memory, size_t bytes)) {
  if (blocks || is("full"))
    return OUT_OF_MEMORY;
  blocks++;
  *memory = translate(malloc(bytes));
  return 0;
}

EXPORT(int, hipFree, (void *memory)) {
  free(translate(memory));
  return --blocks;
}

EXPORT(int, hipMemcpyHtoD, (void *to, const void *from, size_t bytes)) {
  return !memcpy(translate(to), from, bytes);
}

EXPORT(int, hipMemcpyDtoH, (void *to, const void *from, size_t bytes)) {
  return !memcpy(to, translate(from), bytes);
}

EXPORT(int, hipDeviceSynchronize, (void)) {
  int error = launched.result.data ? run_kernel(launched) : 0;
  launched.result.data = NULL;
  return error;
}

EXPORT(const char *, hipGetErrorName, (int error)) {
  return error == OUT_OF_MEMORY ? "full" : "illegal address";
}

EXPORT(int, cuInit, (unsigned flags)) { return (int)flags; }
EXPORT(int, cuDeviceGet, (int *device, int ordinal)) { return *device = ordinal; }
EXPORT(int, cuDevicePrimaryCtxRetain, (void **context, int device)) {
  return *context = &launched, device;
}
EXPORT(int, cuCtxGetCurrent, (void **context)) { return *context = current_context, 0; }
EXPORT(int, cuCtxSetCurrent, (void *context)) { return current_context = context, 0; }
EXPORT(int, cuMemAlloc_v2, (void **memory, size_t bytes)) {
  return current_context ? hipMalloc(memory, bytes) : NO_CONTEXT;
}
EXPORT(int, cuMemFree_v2, (void *memory)) { return hipFree(memory); }
EXPORT(int, cuMemcpyHtoD_v2, (void *to, const void *from, size_t bytes)) {
  return hipMemcpyHtoD(to, from, bytes);
}
EXPORT(int, cuMemcpyDtoH_v2, (void *to, const void *from, size_t bytes)) {
  return hipMemcpyDtoH(to, from, bytes);
}
EXPORT(int, cuCtxSynchronize, (void)) { return hipDeviceSynchronize(); }
EXPORT(int, cuGetErrorName, (int error, const char **name)) {
  return *name = hipGetErrorName(error), 0;
}
