// The tiled convolution as a plugin. The environment chooses what it is:
//   TILED_FAULT      a name from faults.def; none if it is not set
//   TILED_FACE       its entry point: "solve", which has the epilogue, or else "conv"
//   TILED_MULTIPLES  "decline": it takes only multiples of 8 for channels and filters
//                    "declare": the same, and its space says so
#include "padcheck/backend.h"
#include "tests/faults/tiled/tiled.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE                                                                                      \
  "conv2d dtype=f32,f16,bf16,i8 bias=any relu=any image_zero_point=any filter_zero_point=any"

typedef struct plugin {
  pc_backend table;
  tiled_kernel *kernel;
  int64_t multiple;
} plugin;

static pc_status refuse(pc_diag *diag, pc_status status, const char *reason) {
  snprintf(diag->message, sizeof diag->message, "%s", reason);
  return status;
}

static pc_status convolve(const plugin *self, const tiled_conv *conv, pc_diag *diag) {
  pc_dtype operand = conv->image.dtype, sum = conv->output.dtype;
  bool is_float = sum == PC_F32 || sum == PC_F16 || sum == PC_BF16;
  if (conv->filter.dtype != operand || (operand == PC_I8 ? sum != PC_I32 : !is_float))
    return refuse(diag, PC_UNSUPPORTED, "these types");
  if (conv->groups * conv->channels % self->multiple != 0 ||
      conv->groups * conv->filters % self->multiple != 0)
    return refuse(diag, PC_UNSUPPORTED, "channels or filters that are no multiple of 8");
  return tiled_convolve(self->kernel, conv) ? PC_OK : refuse(diag, PC_LIMIT, "out of memory");
}

static bool is_unused(const pc_conv_desc *op, int dim) {
  return op->input.shape[3 + dim] == 1 && op->filter.shape[3 + dim] == 1 &&
         op->output.shape[3 + dim] == 1 && op->pad_low[dim] == 0;
}

static tiled_tensor of_rank_6(const pc_view *view, int outer, int group, const int dims[2]) {
  const int64_t *strides = view->strides;
  return (tiled_tensor){view->data, view->dtype,          strides[outer],      strides[group],
                        strides[2], strides[3 + dims[0]], strides[3 + dims[1]]};
}

static pc_status accumulate(void *state, const pc_conv_desc *op, pc_diag *diag) {
  int unused = 0;
  while (unused < PC_CONV_SPATIAL && !is_unused(op, unused))
    unused++;
  if (unused == PC_CONV_SPATIAL || pc_dtype_size(op->output.dtype) != 4)
    return refuse(diag, PC_UNSUPPORTED, "3 spatial dims, or sums of other than 32 bits");
  const int dims[2] = {unused == 0 ? 1 : 0, unused == 2 ? 1 : 2};
  tiled_conv conv = {.image = of_rank_6(&op->input, 0, 1, dims),
                     .filter = of_rank_6(&op->filter, 1, 0, dims),
                     .output = of_rank_6(&op->output, 0, 1, dims),
                     .batch = op->output.shape[0],
                     .groups = op->output.shape[1],
                     .filters = op->output.shape[2],
                     .channels = op->filter.shape[2],
                     .accumulates = true};
  for (int d = 0; d < 2; d++) {
    conv.size[d] = op->input.shape[3 + dims[d]];
    conv.window[d] = op->filter.shape[3 + dims[d]];
    conv.out_size[d] = op->output.shape[3 + dims[d]];
    conv.stride[d] = op->strides[dims[d]];
    conv.dilation[d] = op->dilations[dims[d]];
    conv.padding[d] = op->pad_low[dims[d]];
  }
  return convolve(state, &conv, diag);
}

// A group has `per_group` steps of the view's dim `grouped`.
static tiled_tensor of_rank_4(const pc_view *view, int grouped, int64_t per_group) {
  const int64_t *strides = view->strides;
  return (tiled_tensor){view->data, view->dtype, strides[0], strides[grouped] * per_group,
                        strides[1], strides[2],  strides[3]};
}

static pc_status solve(void *state, const pc_problem_desc *op, pc_diag *diag) {
  const pc_problem *problem = &op->problem;
  int64_t channels = problem->channels_per_group, filters = problem->filters_per_group;
  tiled_conv conv = {.image = of_rank_4(&op->inputs[0], 1, channels),
                     .filter = of_rank_4(&op->inputs[1], 0, filters),
                     .output = of_rank_4(&op->output, 1, filters),
                     .batch = problem->batch,
                     .groups = problem->groups,
                     .channels = channels,
                     .filters = filters,
                     .image_zero_point = (int32_t)problem->image_zero_point,
                     .filter_zero_point = (int32_t)problem->filter_zero_point,
                     .relu = problem->relu};
  if (problem->bias) {
    const pc_view *bias = &op->inputs[2];
    conv.bias = (tiled_tensor){bias->data, bias->dtype, .group = filters * bias->strides[0],
                               .channel = bias->strides[0]};
  }
  for (int d = 0; d < 2; d++) {
    conv.size[d] = problem->size[d];
    conv.window[d] = problem->window[d];
    conv.out_size[d] = problem->out_size[d];
    conv.stride[d] = problem->stride[d];
    conv.dilation[d] = problem->dilation[d];
    conv.padding[d] = problem->padding[d];
  }
  return convolve(state, &conv, diag);
}

static void close_plugin(void *state) {
  plugin *self = state;
  tiled_destroy(self->kernel);
  free(self);
}

// The index of the variable's value among `values`: 0 if it is not set, and -1 if it is none of
// them.
static int choice(const char *variable, const char *const *values, int count, pc_diag *diag) {
  const char *value = getenv(variable);
  for (int i = 0; i < count; i++)
    if (!value || strcmp(value, values[i]) == 0)
      return i;
  snprintf(diag->message, sizeof diag->message, "%s cannot be '%s'", variable, value);
  return -1;
}

const pc_backend *pc_plugin(pc_diag *diag) {
  static const char *const faults[] = {
      "none",
#define FAULT(name, ...) #name,
#include "tests/faults/tiled/faults.def"
#undef FAULT
  };
  int fault = choice("TILED_FAULT", faults, TILED_FAULT_COUNT, diag);
  enum { ANY, DECLINE, DECLARE };
  int multiples = choice("TILED_MULTIPLES", (const char *[]){"any", "decline", "declare"}, 3, diag);
  int solves = choice("TILED_FACE", (const char *[]){"conv", "solve"}, 2, diag);
  if (fault < 0 || multiples < 0 || solves < 0)
    return NULL;

  plugin *self = calloc(1, sizeof *self);
  if (!self || !(self->kernel = tiled_create((tiled_fault)fault))) {
    free(self);
    refuse(diag, PC_LIMIT, "out of memory");
    return NULL;
  }
  self->multiple = multiples == ANY ? 1 : 8;
  self->table = (pc_backend){.version = PC_BACKEND_VERSION,
                             .name = "the tiled convolution",
                             .device = "the CPU",
                             .state = self,
                             .close = close_plugin};
  if (solves) {
    self->table.solve = solve;
    self->table.space = multiples == DECLARE ? SPACE " in_channels=8n out_channels=8n" : SPACE;
  } else {
    self->table.conv = accumulate;
    self->table.support = (pc_support){
        .dtypes = PC_BIT(PC_F32) | PC_BIT(PC_F16) | PC_BIT(PC_BF16) | PC_BIT(PC_I8),
        .lacks = PC_BIT(PC_EMPTY_SHAPES) | PC_BIT(PC_NONZERO_PADDING) | PC_BIT(PC_SPATIAL_1D) |
                 PC_BIT(PC_SPATIAL_3D) | PC_BIT(PC_SPATIAL_OTHER)};
  }
  return &self->table;
}
