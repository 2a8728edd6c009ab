// A plugin with one GPU kernel: tensor.pad of 4-byte elements. Views are in host memory, so it
// copies them to the device and back.
//
//   hipcc -shared -fPIC -Iinclude examples/plugins/pad.hip -o pad_hip.so
//   padcheck fuzz --backend=./pad_hip.so
#include "padcheck/backend.h"

#include <hip/hip_runtime.h>
#include <stdio.h>

__global__ void pad_kernel(pc_pad_desc op, const uint32_t *source, uint32_t *result, int64_t count) {
  int64_t index = (int64_t)blockIdx.x * blockDim.x + threadIdx.x, rest = index, offset = 0;
  if (index >= count)
    return;
  bool is_inside = true;
  for (int d = op.result.rank - 1; d >= 0; rest /= op.result.shape[d--]) {
    int64_t at = rest % op.result.shape[d] - op.low[d];
    is_inside = is_inside && at >= 0 && at < op.source.shape[d];
    offset += at * op.source.strides[d];
  }
  result[index] = is_inside ? source[offset] : (uint32_t)op.pad_bits;
}

static size_t bytes_of(const pc_view &view) { return (size_t)(view.shape[0] * view.strides[0]) * 4; }

static pc_status pad(void *, const pc_pad_desc *op, pc_diag *diag) {
  size_t source_bytes = bytes_of(op->source), result_bytes = bytes_of(op->result);
  int64_t count = (int64_t)result_bytes / 4;
  uint32_t *source = nullptr, *result = nullptr;
  // The result goes up too: it holds poison, by which padcheck sees what was not written.
  bool is_ready = hipMalloc(&source, source_bytes) == hipSuccess &&
                  hipMalloc(&result, result_bytes) == hipSuccess &&
                  hipMemcpy(source, op->source.data, source_bytes, hipMemcpyDefault) == hipSuccess &&
                  hipMemcpy(result, op->result.data, result_bytes, hipMemcpyDefault) == hipSuccess;
  if (is_ready)
    pad_kernel<<<(unsigned)((count + 255) / 256), 256>>>(*op, source, result, count);
  hipError_t error = hipGetLastError();
  if (is_ready && error == hipSuccess)
    error = hipMemcpy(op->result.data, result, result_bytes, hipMemcpyDefault);
  (void)hipFree(source);
  (void)hipFree(result);
  snprintf(diag->message, sizeof diag->message, "%s", hipGetErrorString(error));
  return !is_ready ? PC_SYSTEM : error == hipSuccess ? PC_OK : PC_WRONG;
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
  table.support = {PC_BIT(PC_F32) | PC_BIT(PC_I32), PC_UNUSUAL_OPERANDS};
  return &table;
}
