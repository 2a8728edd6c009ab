#include "interp/ops/origin.h"

#include "interp/base/checked.h"
#include "interp/tensor/view.h"

static int64_t saturate(__int128 value) { return value > INT64_MAX ? INT64_MAX : (int64_t)value; }

// Step 2. False, with the fault in `origin`, if an index lies outside output_sizes.
static bool split_indices(const pc_im2col_desc *op, const int64_t *position, int64_t *coordinates,
                          pc_origin *origin) {
  for (int a = 0; a < op->output.rank; a++) {
    int c = op->output_perm[a], first = 0, count = op->output_size_counts[c];
    for (int earlier = 0; earlier < c; earlier++)
      first += op->output_size_counts[earlier];
    int64_t index = op->offsets[c] + position[a];
    if (index < 0 || index >= pc_shape_count(op->output_sizes + first, count)) {
      *origin = (pc_origin){PC_BAD_INDEX, a, index, {0}};
      return false;
    }
    pc_position_at(index, op->output_sizes + first, count, coordinates + first);
  }
  return true;
}

pc_origin pc_im2col_origin(const pc_im2col_desc *op, const int64_t *position) {
  // Step 1.
  for (int a = 0; a < op->output.rank; a++)
    if (position[a] < op->output_pad_low[a] ||
        position[a] >= op->output.shape[a] - op->output_pad_high[a])
      return (pc_origin){.kind = PC_OUTPUT_PADDING, .dim = a};

  pc_origin origin = {.kind = PC_FROM_SOURCE};
  int64_t coordinates[2 * PC_MAX_RANK] = {0};
  if (!split_indices(op, position, coordinates, &origin))
    return origin;
  const int64_t *batch = coordinates, *m = batch + op->batch_count, *k = m + op->m_count;

  // Step 3.
  int64_t by_entry[PC_MAX_RANK] = {0}, window[PC_MAX_RANK] = {0}, channel[PC_MAX_RANK] = {0};
  for (int j = 0; j < op->m_count + op->k_count; j++)
    by_entry[op->input_k_perm[j]] = k[j];
  for (int d = 0, windows = 0, channels = 0; d < op->input.rank; d++) {
    int entry = windows + channels;
    if (pc_list_has(op->m_pos, op->m_count, d))
      window[windows++] = by_entry[entry];
    else if (pc_list_has(op->k_pos, op->k_count, d))
      channel[channels++] = by_entry[entry];
  }

  // Step 4.
  __int128 padded[PC_MAX_RANK] = {0};
  for (int i = 0; i < op->batch_count; i++)
    padded[op->batch_pos[i]] = batch[i];
  for (int i = 0; i < op->m_count; i++)
    padded[op->m_pos[i]] = (__int128)m[i] * op->strides[i] + (__int128)window[i] * op->dilations[i];
  for (int i = 0; i < op->k_count; i++)
    padded[op->k_pos[i]] = channel[i];

  // Step 5.
  for (int d = 0; d < op->input.rank; d++) {
    int64_t at = origin.coordinate[d] = saturate(padded[d] - op->input_pad_low[d]);
    pc_origin_kind kind = at >= op->input.shape[d] + op->input_pad_high[d] ? PC_BAD_COORDINATE
                          : at < 0 || at >= op->input.shape[d]             ? PC_INPUT_PADDING
                                                                           : PC_FROM_SOURCE;
    if (kind > origin.kind) {
      origin.kind = kind;
      origin.dim = d;
    }
  }
  return origin;
}

pc_origin pc_pad_origin(const pc_pad_desc *op, const int64_t *position) {
  pc_origin origin = {.kind = PC_FROM_SOURCE};
  for (int d = op->source.rank - 1; d >= 0; d--) {
    origin.coordinate[d] = position[d] - op->low[d];
    if (origin.coordinate[d] < 0 || origin.coordinate[d] >= op->source.shape[d]) {
      origin.kind = PC_INPUT_PADDING;
      origin.dim = d;
    }
  }
  return origin;
}

pc_origin pc_transfer_origin(const pc_transfer_desc *op, const int64_t *lane) {
  pc_origin origin = {.kind = PC_FROM_SOURCE};
  int64_t in_mask[PC_MAX_RANK] = {0};
  bool may_overrun[PC_MAX_RANK] = {0};
  for (int d = 0, mask_rank = 0; d < op->memory.rank; d++) {
    origin.coordinate[d] = op->indices[d];
    for (int j = 0; j < op->vector.rank; j++) {
      if (op->memory_dim[j] == d) {
        origin.coordinate[d] += lane[j];
        in_mask[mask_rank++] = lane[j];
        may_overrun[d] = !op->in_bounds[j];
      }
    }
  }
  if (op->has_mask && !pc_view_load(&op->mask, in_mask)) {
    origin.kind = PC_MASKED_OFF;
    return origin;
  }

  // A lane that one dim turns into padding touches no memory, so no other dim can fault it.
  for (int d = 0; d < op->memory.rank && origin.kind != PC_INPUT_PADDING; d++) {
    bool is_past_end = origin.coordinate[d] >= op->memory.shape[d];
    if (is_past_end || origin.coordinate[d] < 0) {
      origin.kind = is_past_end && may_overrun[d] ? PC_INPUT_PADDING : PC_BAD_COORDINATE;
      origin.dim = d;
    }
  }
  return origin;
}
