// A plugin with one kernel: im2col of an f16 NHWC image, as most libraries have it.
//
//   cc -shared -fPIC -Iinclude examples/plugins/im2col_f16.c -o im2col_f16.so
//   padcheck fuzz --backend=./im2col_f16.so
#include "padcheck/backend.h"

#include <string.h>

// [N, H, W, C] to [N, OH * OW, KH * KW * C].
static pc_status im2col(void *state, const pc_im2col_desc *op, pc_diag *diag) {
  (void)state, (void)diag;
  const uint16_t *image = op->input.data;
  uint16_t *out = op->output.data;
  int64_t batch = op->output.shape[0], height = op->input.shape[1], width = op->input.shape[2];
  int64_t out_height = op->output_sizes[1], out_width = op->output_sizes[2];
  int64_t channels = op->output_sizes[5], pitch = op->input.shape[3];

  for (int64_t n = 0; n < batch; n++) {
    for (int64_t m = 0; m < out_height * out_width; m++) {
      for (int64_t tap = 0; tap < op->kernel_size[0] * op->kernel_size[1]; tap++) {
        int64_t y = m / out_width * op->strides[0] + tap / op->kernel_size[1] * op->dilations[0];
        int64_t x = m % out_width * op->strides[1] + tap % op->kernel_size[1] * op->dilations[1];
        y -= op->input_pad_low[1];
        x -= op->input_pad_low[2];
        if (y >= 0 && y < height && x >= 0 && x < width)
          memcpy(out, image + ((n * height + y) * width + x) * pitch,
                 (size_t)channels * sizeof *out);
        else
          for (int64_t c = 0; c < channels; c++)
            out[c] = (uint16_t)op->pad_bits;
        out += channels;
      }
    }
  }
  return PC_OK;
}

const pc_backend *pc_plugin(pc_diag *diag) {
  (void)diag;
  static const pc_backend table = {
      .version = PC_BACKEND_VERSION,
      .name = "the example im2col",
      .device = "the CPU",
      .im2col = im2col,
      .support = {.dtypes = PC_BIT(PC_F16), .lacks = PC_BEYOND_NHWC | PC_UNUSUAL_OPERANDS},
  };
  return &table;
}
