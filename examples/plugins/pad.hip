// A plugin with one GPU kernel: tensor.pad of 4-byte elements. It asks for its views in device
// memory, so it only launches the kernel.
//
//   hipcc -shared -fPIC -Iinclude examples/plugins/pad.hip -o pad_hip.so
//   padcheck fuzz --backend=./pad_hip.so
#include "padcheck/backend.h"

#include <hip/hip_runtime.h>
#include <stdio.h>

__global__ void pad_kernel(pc_pad_desc op, int64_t count) {
  int64_t rest = (int64_t)blockIdx.x * blockDim.x + threadIdx.x, from = 0, to = 0;
  if (rest >= count)
    return;
  bool is_inside = true;
  for (int d = op.result.rank - 1; d >= 0; rest /= op.result.shape[d--]) {
    int64_t position = rest % op.result.shape[d], at = position - op.low[d];
    is_inside = is_inside && at >= 0 && at < op.source.shape[d];
    from += at * op.source.strides[d];
    to += position * op.result.strides[d];
  }
  ((uint32_t *)op.result.data)[to] =
      is_inside ? ((const uint32_t *)op.source.data)[from] : (uint32_t)op.pad_bits;
}

static pc_status pad(void *, const pc_pad_desc *op, pc_diag *diag) {
  int64_t count = 1;
  for (int d = 0; d < op->result.rank; d++)
    count *= op->result.shape[d];
  pad_kernel<<<(unsigned)((count + 255) / 256), 256>>>(*op, count);
  hipError_t error = hipGetLastError();
  snprintf(diag->message, sizeof diag->message, "%s", hipGetErrorString(error));
  return error == hipSuccess ? PC_OK : PC_WRONG;
}

const pc_backend *pc_plugin(pc_diag *diag) {
  static pc_backend table;
  int devices = 0;
  if (hipGetDeviceCount(&devices) != hipSuccess || devices == 0) {
    snprintf(diag->message, sizeof diag->message, "there is no HIP device");
    return nullptr;
  }
  table.version = PC_BACKEND_VERSION;
  table.name = "the example pad";
  table.device = "HIP device 0";
  table.pad = pad;
  table.support = {PC_BIT(PC_F32) | PC_BIT(PC_I32),
                   PC_BIT(PC_EMPTY_SHAPES) | PC_BIT(PC_HUGE_INDICES)};
  table.memory = PC_HIP_MEMORY;
  return &table;
}
