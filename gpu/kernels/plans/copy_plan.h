// Choosing the kernel, the tiles and the grid for a masked copy.
#ifndef PADCHECK_GPU_KERNELS_PLANS_COPY_PLAN_H
#define PADCHECK_GPU_KERNELS_PLANS_COPY_PLAN_H

#include "gpu/kernels/launch.h"
#include "gpu/kernels/plans/space_plan.h"
#include "gpu/kernels/view.h"

// Returns the empty space of the plan's next launch, for the caller to describe.
gpu_space *gpu_begin_copy(gpu_plan *plan);

// Adds the launch to the plan, unless its space has no positions.
pc_status gpu_end_copy(gpu_plan *plan, uint64_t pad_bits, gpu_masking masking, pc_diag *diag);

#endif
