// A plugin that solves whole problems: a bf16 convolution with bias and ReLU. Its space says which
// problems it takes, and it is given no others.
//
//   cc -O2 -shared -fPIC -Iinclude examples/plugins/conv_bf16.c -o conv_bf16.so
//   padcheck fuzz --backend=./conv_bf16.so --time=10
#include "padcheck/backend.h"

#include <math.h>
#include <string.h>

static float widen(uint16_t half) {
  uint32_t bits = (uint32_t)half << 16;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// To the nearest, and a tie to even.
static uint16_t narrow(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return isnan(value) ? 0x7FC0 : (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

// A view's dims are N, C, H, W whatever the layout, which lies in its strides.
static uint16_t *at(const pc_view *view, int64_t n, int64_t c, int64_t h, int64_t w) {
  const int64_t *strides = view->strides;
  return (uint16_t *)view->data + n * strides[0] + c * strides[1] + h * strides[2] + w * strides[3];
}

static float convolve(const pc_problem_desc *op, int64_t n, int64_t k, int64_t oh, int64_t ow) {
  const pc_problem *p = &op->problem;
  const pc_view *image = &op->inputs[0], *filter = &op->inputs[1];
  float sum = 0;
  for (int64_t r = 0; r < p->window[0]; r++) {
    for (int64_t s = 0; s < p->window[1]; s++) {
      int64_t h = oh * p->stride[0] + r * p->dilation[0] - p->padding[0];
      int64_t w = ow * p->stride[1] + s * p->dilation[1] - p->padding[1];
      bool is_inside = h >= 0 && h < p->size[0] && w >= 0 && w < p->size[1];
      for (int64_t c = 0; c < p->in_channels; c++)
        sum += (is_inside ? widen(*at(image, n, c, h, w)) : 0) * widen(*at(filter, k, c, r, s));
    }
  }
  if (p->bias)
    sum += widen(((const uint16_t *)op->inputs[2].data)[k * op->inputs[2].strides[0]]);
  return p->relu && sum < 0 ? 0 : sum;
}

static pc_status solve(void *state, const pc_problem_desc *op, pc_diag *diag) {
  (void)state, (void)diag;
  const pc_problem *p = &op->problem;
  for (int64_t n = 0; n < p->batch; n++)
    for (int64_t h = 0; h < p->out_size[0]; h++)
      for (int64_t w = 0; w < p->out_size[1]; w++)
        for (int64_t k = 0; k < p->out_channels; k++)
          *at(&op->output, n, k, h, w) = narrow(convolve(op, n, k, h, w));
  return PC_OK;
}

const pc_backend *pc_plugin(pc_diag *diag) {
  (void)diag;
  static const pc_backend table = {
      .version = PC_BACKEND_VERSION,
      .name = "the example convolution",
      .device = "the CPU",
      .solve = solve,
      .space = "conv2d dtype=bf16 groups=1 bias=any relu=any",
  };
  return &table;
}
