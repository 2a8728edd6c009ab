// Choosing which operands of a convolution to copy into the layout that its kernels read fastest.
#include "gpu/kernels/launch.h"
#include "gpu/kernels/plans/conv_plan.h"
#include "gpu/kernels/view.h"

// In floating point, since a view that repeats elements may have more than 64 bits can count.
static double count_elements(const pc_view *view, int first_dim) {
  double count = 1;
  for (int d = first_dim; d < view->rank; d++)
    count *= (double)view->shape[d];
  return count;
}

static bool repays_packing(const pc_conv_desc *op, const pc_view *operand) {
  uint64_t width = pc_dtype_size(operand->dtype);
  if (gpu_is_empty(operand) || gpu_is_empty(&op->output) || operand->strides[CHANNEL] == 1 ||
      (uint64_t)operand->shape[CHANNEL] * width % GPU_CHUNK != 0)
    return false;
  double positions = count_elements(&op->output, SPATIAL);
  bool is_mostly_read =
      2 * positions * count_elements(&op->filter, SPATIAL) >= count_elements(operand, SPATIAL);
  bool grows = count_elements(operand, 0) * (double)width > (double)gpu_footprint_of(operand).span;
  return is_mostly_read && !grows &&
         gpu_fills_large_tiles(positions * (double)op->output.shape[BATCH],
                               (double)op->output.shape[CHANNEL]);
}

int gpu_pack_conv(pc_conv_desc *op, gpu_packing packings[GPU_MOST_PACKINGS]) {
  // Innermost first. The dims before the channels keep their order in both operands.
  static const int order[] = {CHANNEL, SPATIAL + 2, SPATIAL + 1, SPATIAL, GROUP, BATCH};
  pc_view *operands[GPU_MOST_PACKINGS] = {&op->input, &op->filter};
  int count = 0;
  for (int i = 0; i < GPU_MOST_PACKINGS; i++) {
    pc_view *operand = operands[i];
    if (!repays_packing(op, operand))
      continue;
    pc_transfer_desc copy = {.memory = *operand};
    int64_t stride = 1;
    for (int d = 0; d < operand->rank; d++) {
      copy.memory_dim[d] = d;
      operand->strides[order[d]] = stride;
      stride *= operand->shape[order[d]];
    }
    operand->data = NULL;
    copy.vector = *operand;
    packings[count++] = (gpu_packing){copy, operand};
  }
  return count;
}
