// A 2-D convolution as a kernel library has it: an implicit GEMM of positions by filters, in tiles,
// on packed operands. It can be given one of the faults in faults.def.
#ifndef PADCHECK_TESTS_FAULTS_TILED_TILED_H
#define PADCHECK_TESTS_FAULTS_TILED_TILED_H

#include "padcheck/types.h"

// bench/hypothesis_peer.py calls these through ctypes, and repeats the structs.
PC_BEGIN_API

typedef enum tiled_fault {
  NO_FAULT,
#define FAULT(name, ...) name,
#include "tests/faults/tiled/faults.def"
#undef FAULT
  TILED_FAULT_COUNT
} tiled_fault;

// The strides are in elements. `outer` steps through the batch, or through a group's filters.
typedef struct tiled_tensor {
  void *data;
  pc_dtype dtype;
  int64_t outer, group, channel, row, column;
} tiled_tensor;

// The operands are f32, f16, bf16 or i8, and not empty. The output is i32 for i8, else a float.
typedef struct tiled_conv {
  tiled_tensor image, filter, output;
  tiled_tensor bias;                        // Its data may be null.
  int64_t batch, groups, channels, filters; // Channels and filters are those of one group.
  int64_t size[2], out_size[2], window[2], stride[2], dilation[2], padding[2];
  int32_t image_zero_point, filter_zero_point;
  bool relu;
  bool accumulates; // It adds to the output, and does not overwrite it.
} tiled_conv;

// Owns the workspace, which one call leaves to the next.
typedef struct tiled_kernel tiled_kernel;

// Null if there is no memory.
tiled_kernel *tiled_create(tiled_fault fault);
void tiled_destroy(tiled_kernel *kernel);
// False if there is no memory.
bool tiled_convolve(tiled_kernel *kernel, const tiled_conv *conv);

PC_END_API

#endif
