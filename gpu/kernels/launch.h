// Launch plans: plain data that holds no addresses, so any runtime can run it and a test can edit
// it.
#ifndef PADCHECK_GPU_KERNELS_LAUNCH_H
#define PADCHECK_GPU_KERNELS_LAUNCH_H

#include "gpu/kernels/architecture.h"
#include "gpu/kernels/conv.h"
#include "gpu/kernels/copy.h"
#include "gpu/kernels/rows.h"
#include "padcheck/backend.h"

// X(name, parameter type). A line here declares the kernel and enters it in every runtime.
#define GPU_KERNELS(X)                                                                             \
  X(copy_elements, gpu_copy)                                                                       \
  X(copy_runs_1, gpu_copy)                                                                         \
  X(copy_runs_2, gpu_copy)                                                                         \
  X(copy_runs_4, gpu_copy)                                                                         \
  X(copy_runs_8, gpu_copy)                                                                         \
  X(copy_staged_1, gpu_copy)                                                                       \
  X(copy_staged_2, gpu_copy)                                                                       \
  X(copy_staged_4, gpu_copy)                                                                       \
  X(copy_staged_8, gpu_copy)                                                                       \
  X(conv_small_f32, gpu_conv)                                                                      \
  X(conv_small_f16, gpu_conv)                                                                      \
  X(conv_small_bf16, gpu_conv)                                                                     \
  X(conv_small_i8, gpu_conv)                                                                       \
  X(conv_large_f32, gpu_conv)                                                                      \
  X(conv_large_f16, gpu_conv)                                                                      \
  X(conv_large_bf16, gpu_conv)                                                                     \
  X(conv_large_i8, gpu_conv)                                                                       \
  X(conv_rounded_f16, gpu_conv)                                                                    \
  X(conv_rounded_bf16, gpu_conv)                                                                   \
  X(conv_wgmma_f16, gpu_conv)                                                                      \
  X(conv_wgmma_bf16, gpu_conv)                                                                     \
  X(conv_wgmma_i8, gpu_conv)                                                                       \
  X(conv_wgmma_rounded_f16, gpu_conv)                                                              \
  X(conv_wgmma_rounded_bf16, gpu_conv)                                                             \
  X(im2col_rows_1, gpu_rows)                                                                       \
  X(im2col_rows_2, gpu_rows)                                                                       \
  X(im2col_rows_4, gpu_rows)

#define GPU_KERNEL_ID(name, type) GPU_ID_##name,
typedef enum gpu_kernel_id { GPU_KERNELS(GPU_KERNEL_ID) GPU_KERNEL_COUNT } gpu_kernel_id;
#define GPU_FIRST_EXPERIMENTAL_KERNEL GPU_ID_conv_rounded_f16

// Limits that every supported GPU accepts. HIP counts a grid's width in threads, in 32 bits.
#define GPU_MAX_GRID_X (UINT32_MAX / GPU_MAX_THREADS)
#define GPU_MAX_GRID_Y 65535U
#define GPU_MAX_SHARED_BYTES 65536U

typedef struct gpu_launch {
  gpu_kernel_id kernel;
  uint32_t grid_x, grid_y, threads;
  uint32_t table_slots, stage_bytes;
  union {
    gpu_copy copy;
    gpu_conv conv;
    gpu_rows rows;
  } parameters;
} gpu_launch;

// A pad has its interior and two slabs for each dim.
#define GPU_MAX_LAUNCHES (1 + 2 * PC_MAX_RANK)

// One op, ready to run. The launches write disjoint parts of the target, in any order. They suit
// only tensors that lie as far past a chunk boundary as these views do.
typedef struct gpu_plan {
  const pc_view *tensors[GPU_TENSOR_COUNT]; // Borrowed from the op; the extra one may be null.
  // For the simulator's checks: the transfer whose active lanes alone are to be written, or null if
  // all of the target is.
  const pc_transfer_desc *partial_write;
  int launch_count;
  gpu_launch launches[GPU_MAX_LAUNCHES];
} gpu_plan;

static inline uint64_t gpu_shared_bytes(const gpu_launch *launch) {
  return (uint64_t)launch->table_slots * sizeof(gpu_pair) + launch->stage_bytes;
}

#if !GPU_COMPILER
const char *gpu_kernel_name(gpu_kernel_id kernel);

void gpu_begin_plan(gpu_plan *plan, const pc_view *source, const pc_view *target,
                    const pc_view *extra);

// Gives the launch a grid of at least `blocks` blocks; kernels ignore the spare ones.
pc_status gpu_set_grid(gpu_launch *launch, uint64_t blocks, pc_diag *diag);

pc_status gpu_plan_im2col(const pc_im2col_desc *op, gpu_plan *plan, pc_diag *diag);
// Experimental. The same, but with the input tile in shared memory where the op allows and the
// usual kernel would gather by element.
pc_status gpu_plan_im2col_by_rows(const pc_im2col_desc *op, gpu_plan *plan, pc_diag *diag);
pc_status gpu_plan_pad(const pc_pad_desc *op, gpu_plan *plan, pc_diag *diag);
pc_status gpu_plan_transfer_read(const pc_transfer_desc *op, gpu_plan *plan, pc_diag *diag);
pc_status gpu_plan_transfer_write(const pc_transfer_desc *op, gpu_plan *plan, pc_diag *diag);
pc_status gpu_plan_conv(const pc_conv_desc *op, gpu_architecture architecture, gpu_plan *plan,
                        pc_diag *diag);
// Experimental. The output has the operands' type, f16 or bf16, and is overwritten with the sums,
// each rounded once.
pc_status gpu_plan_rounded_conv(const pc_conv_desc *op, gpu_architecture architecture,
                                gpu_plan *plan, pc_diag *diag);

// For a problem with no bias, ReLU or zero points.
pc_conv_desc gpu_describe_forward_conv(const pc_problem_desc *op);

// A transfer_read that gives an operand of a convolution dense, innermost channels, so that it is
// fetched in chunks instead of gathered.
typedef struct gpu_packing {
  pc_transfer_desc copy;
  pc_view *operand;
} gpu_packing;

#define GPU_MOST_PACKINGS 2

// Changes `op` to take packed operands where that repays the copy, and returns their number. The
// caller gives each `operand` and its `copy.vector` the same memory, and runs the copies first.
int gpu_pack_conv(pc_conv_desc *op, gpu_packing packings[GPU_MOST_PACKINGS]);
#endif

#endif
