// What the two planners of im2col have in common.
#ifndef PADCHECK_GPU_KERNELS_PLANS_IM2COL_PLAN_H
#define PADCHECK_GPU_KERNELS_PLANS_IM2COL_PLAN_H

#include "gpu/kernels/launch.h"
#include "gpu/kernels/plans/space_plan.h"

// Adds an axis for each dim of the result. `unit` has a unit step along each dim of the input.
void gpu_add_im2col_axes(const pc_im2col_desc *op, const gpu_digit *unit, gpu_space *space);

#endif
