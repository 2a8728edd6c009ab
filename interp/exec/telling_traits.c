// Which of an op's traits can change its result.
#include "interp/exec/traits.h"
#include "interp/tensor/view.h"

#define UNLESS(condition, traits) ((condition) ? 0 : (traits))

// Of an op that writes nothing, only that counts.
static uint64_t tell(uint64_t traits, uint64_t moot, const pc_view *target) {
  return pc_view_count(target) == 0 ? PC_BIT(PC_EMPTY_SHAPES) : traits & ~moot;
}

// Whether two entries that both have several positions are out of order.
static bool reorders(const int *order, const int64_t *extents, int count) {
  for (int i = 0, previous = -1; i < count; i++) {
    if (extents[i] < 2)
      continue;
    if (order[i] < previous)
      return true;
    previous = order[i];
  }
  return false;
}

static uint64_t moot_steps(const int64_t *positions, const int64_t *strides, const int64_t *taps,
                           const int64_t *dilations, int count) {
  bool is_strided = false, is_dilated = false;
  for (int i = 0; i < count; i++) {
    is_strided |= positions[i] > 1 && strides[i] > 1;
    is_dilated |= taps[i] > 1 && dilations[i] > 1;
  }
  return UNLESS(is_strided, PC_BIT(PC_STRIDES)) | UNLESS(is_dilated, PC_BIT(PC_DILATIONS));
}

uint64_t pc_telling_traits_of_im2col(const pc_im2col_desc *op, uint64_t traits) {
  const int64_t *m_sizes = op->output_sizes + op->batch_count, *k_sizes = m_sizes + op->m_count;
  uint64_t moot = moot_steps(m_sizes, op->strides, op->kernel_size, op->dilations, op->m_count) |
                  UNLESS(reorders(op->input_k_perm, k_sizes, op->m_count + op->k_count),
                         PC_BIT(PC_PERMUTED_K) | PC_BIT(PC_CYCLED_K)) |
                  UNLESS(reorders(op->output_perm, op->output.shape, op->output.rank),
                         PC_BIT(PC_PERMUTED_OUTPUT) | PC_BIT(PC_CYCLED_OUTPUT));
  return tell(traits, moot, &op->output);
}

uint64_t pc_telling_traits_of_pad(const pc_pad_desc *op, uint64_t traits) {
  return tell(traits, 0, &op->result);
}

static uint64_t moot_in_transfer(const pc_transfer_desc *op) {
  bool repeats = false;
  for (int j = 0; j < op->vector.rank; j++)
    repeats |= op->memory_dim[j] == PC_BROADCAST && op->vector.shape[j] > 1;
  return UNLESS(repeats, PC_BIT(PC_BROADCASTS));
}

uint64_t pc_telling_traits_of_transfer_read(const pc_transfer_desc *op, uint64_t traits) {
  uint64_t pads = traits & (PC_BIT(PC_MASKS) | PC_BIT(PC_OVERRUNS));
  return tell(traits, moot_in_transfer(op) | UNLESS(pads, PC_BIT(PC_NONZERO_PADDING)), &op->vector);
}

uint64_t pc_telling_traits_of_transfer_write(const pc_transfer_desc *op, uint64_t traits) {
  return tell(traits, moot_in_transfer(op), &op->memory);
}

uint64_t pc_telling_traits_of_conv(const pc_conv_desc *op, uint64_t traits) {
  uint64_t moot = moot_steps(op->output.shape + 3, op->strides, op->filter.shape + 3, op->dilations,
                             PC_CONV_SPATIAL);
  return tell(traits, moot, &op->output);
}
