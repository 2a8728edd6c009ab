// A forward convolution as a framework has it, in the form that the planners take.
#include "gpu/kernels/launch.h"
#include "gpu/kernels/plans/conv_plan.h"

// Splits `dim`, which is 0 or 1, into groups and the extent within one.
static pc_view with_groups(const pc_view *view, int dim, int64_t groups) {
  pc_view split = {view->data, view->dtype, SPATIAL + PC_CONV_SPATIAL, {1, 1, 1, 1, 1, 1}, {0}};
  for (int d = 0; d < view->rank; d++) {
    int place = d >= 2 ? d + split.rank - view->rank : d + (d >= dim);
    split.shape[place] = view->shape[d] / (d == dim ? groups : 1);
    split.strides[place] = view->strides[d];
  }
  split.shape[dim] = groups;
  split.strides[dim] = split.shape[dim + 1] * split.strides[dim + 1];
  return split;
}

pc_conv_desc gpu_describe_forward_conv(const pc_problem_desc *op) {
  const pc_problem *problem = &op->problem;
  pc_conv_desc conv = {.input = with_groups(&op->inputs[0], GROUP, problem->groups),
                       .filter = with_groups(&op->inputs[1], FILTER_GROUP, problem->groups),
                       .output = with_groups(&op->output, GROUP, problem->groups),
                       .strides = {1, 1, 1},
                       .dilations = {1, 1, 1}};
  for (int i = 0; i < problem->spatial_dims; i++) {
    int place = PC_CONV_SPATIAL - problem->spatial_dims + i;
    conv.strides[place] = problem->stride[i];
    conv.dilations[place] = problem->dilation[i];
    conv.pad_low[place] = problem->padding[i];
    conv.pad_high[place] = problem->padding_high[i];
  }
  return conv;
}
