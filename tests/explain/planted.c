#include "tests/explain/planted.h"

#include "interp/base/checked.h"
#include "interp/ops/origin.h"

// What lies outside every tensor.
#define JUNK 0x3B3B3B3B3B3B3B3BU

static void store(const pc_view *view, const int64_t *position, uint64_t bits) {
  pc_store_bits(view->data, pc_dtype_size(view->dtype), pc_view_offset(view, position),
                pc_truncate(view->dtype, bits));
}

static int64_t lane_of(const pc_view *view, const int64_t *position) {
  return view->rank ? position[view->rank - 1] : 0;
}

static bool is_in_tail(const pc_view *view, const int64_t *position) {
  int64_t extent = view->rank ? view->shape[view->rank - 1] : 0;
  return extent > 4 && lane_of(view, position) >= extent / 4 * 4;
}

// The faults that depend only on where in `tile` an element is. False if it is not to be stored.
static bool spoil(fault planted, const pc_view *tile, const int64_t *position, uint64_t *bits) {
  bool is_last = true;
  for (int d = 0; d < tile->rank; d++)
    is_last &= position[d] == tile->shape[d] - 1;
  *bits ^= planted == LAST_ELEMENT_FLIPPED && is_last;
  *bits = planted == EVERY_4TH_ZERO && lane_of(tile, position) % 4 == 3 ? 0 : *bits;
  return planted != TAIL_UNWRITTEN || !is_in_tail(tile, position);
}

static const int64_t *misplace(fault planted, const pc_view *tile, const int64_t *position,
                               int64_t *other) {
  int last = tile->rank - 1;
  memcpy(other, position, PC_MAX_RANK * sizeof *other);
  if (planted == PAIRS_SWAPPED && last >= 0 && (other[last] ^ 1) < tile->shape[last])
    other[last] ^= 1;
  if (planted == TAIL_READS_NEIGHBOUR && is_in_tail(tile, position))
    other[last]--;
  return other;
}

static uint64_t fetch(fault planted, const pc_view *source, pc_origin origin, uint64_t padding) {
  int64_t *at = origin.coordinate;
  int last = source->rank - 1;
  if (origin.kind == PC_INPUT_PADDING && planted == CLAMPS && pc_view_count(source) > 0) {
    for (int d = 0; d <= last; d++)
      at[d] = pc_clamp(at[d], 0, source->shape[d] - 1);
    return pc_view_load(source, at);
  }
  if (origin.kind == PC_INPUT_PADDING && planted == LAST_DIM_UNCHECKED &&
      pc_view_count(source) > 0) {
    int64_t lane = at[last];
    at[last] = 0;
    if (!pc_view_contains(source, at))
      return padding;
    int64_t offset = pc_view_offset(source, at) + lane;
    return offset < 0 || offset >= pc_view_count(source)
               ? JUNK
               : pc_load_bits(source->data, pc_dtype_size(source->dtype), offset);
  }
  if (origin.kind == PC_FROM_SOURCE)
    return pc_view_load(source, at);
  return origin.kind >= PC_BAD_INDEX ? JUNK : planted == PADS_WITH_ZERO ? 0 : padding;
}

#define GATHER(planted, op, source, result, origin_of)                                             \
  PC_FOR_EACH_POSITION (position, &(op).result) {                                                  \
    int64_t other[PC_MAX_RANK];                                                                    \
    pc_origin origin = origin_of(&(op), misplace(planted, &(op).result, position, other));         \
    uint64_t bits = fetch(planted, &(op).source, origin, (op).pad_bits);                           \
    if (spoil(planted, &(op).result, position, &bits) &&                                           \
        ((planted) != PADDING_UNWRITTEN || origin.kind == PC_FROM_SOURCE))                         \
      store(&(op).result, position, bits);                                                         \
  }

static void spoil_pads(fault planted, int64_t *low, int64_t *high) {
  for (int d = 0; d < PC_MAX_RANK; d++) {
    int64_t both = low[d] + high[d];
    low[d] = planted == SIDES_SWAPPED ? high[d] : planted == LOW_IGNORED ? 0 : low[d];
    high[d] = both - low[d];
  }
}

static pc_status im2col(void *state, const pc_im2col_desc *right, pc_diag *diag) {
  (void)diag;
  fault which = ((plant *)state)->fault;
  pc_im2col_desc op = *right;
  spoil_pads(which, op.input_pad_low, op.input_pad_high);
  for (int i = 0; i < PC_MAX_RANK; i++) {
    op.dilations[i] = which == DILATION_IGNORED ? 1 : op.dilations[i];
    op.strides[i] = which == STRIDE_IGNORED ? 1 : op.strides[i];
    op.offsets[i] = which == OFFSET_IGNORED ? 0 : op.offsets[i];
    if (which == STRIDES_SWAPPED && op.m_count == 2 && i < 2)
      op.strides[i] = right->strides[1 - i];
    if (which == K_PERM_INVERTED && i < op.m_count + op.k_count)
      op.input_k_perm[right->input_k_perm[i]] = i;
    if (which == OUTPUT_PERM_INVERTED && i < op.output.rank)
      op.output_perm[right->output_perm[i]] = i;
  }
  GATHER(which, op, input, output, pc_im2col_origin)
  return PC_OK;
}

static pc_status pad(void *state, const pc_pad_desc *right, pc_diag *diag) {
  (void)diag;
  fault which = ((plant *)state)->fault;
  pc_pad_desc op = *right;
  spoil_pads(which, op.low, op.high);
  GATHER(which, op, source, result, pc_pad_origin)
  return PC_OK;
}

static pc_transfer_desc spoil_transfer(fault planted, pc_transfer_desc op) {
  op.has_mask &= planted != MASK_IGNORED;
  if (planted == INDEX_ONE_ON && op.memory.rank > 0)
    op.indices[op.memory.rank - 1]++;
  if (planted == MASK_IN_VECTOR_ORDER && op.has_mask && op.vector.rank == 2 && op.mask.rank == 2 &&
      op.memory_dim[0] > op.memory_dim[1]) {
    op.mask.strides[0] = 1;
    op.mask.strides[1] = op.vector.shape[1];
  }
  return op;
}

static pc_status transfer_read(void *state, const pc_transfer_desc *right, pc_diag *diag) {
  (void)diag;
  fault which = ((plant *)state)->fault;
  pc_transfer_desc op = spoil_transfer(which, *right);
  GATHER(which, op, memory, vector, pc_transfer_origin)
  return PC_OK;
}

static pc_status transfer_write(void *state, const pc_transfer_desc *right, pc_diag *diag) {
  (void)diag;
  fault which = ((plant *)state)->fault;
  pc_transfer_desc op = spoil_transfer(which, *right);
  PC_FOR_EACH_POSITION (lane, &op.vector) {
    int64_t other[PC_MAX_RANK];
    pc_origin origin = pc_transfer_origin(&op, lane);
    uint64_t bits = pc_view_load(&op.vector, misplace(which, &op.vector, lane, other));
    if (origin.kind == PC_FROM_SOURCE && spoil(which, &op.vector, lane, &bits))
      store(&op.memory, origin.coordinate, bits);
  }
  return PC_OK;
}

static double number(pc_dtype dtype, uint64_t bits) {
  return pc_dtype_is_float(dtype) ? pc_float_decode(dtype, bits)
                                  : (double)pc_sign_extend(dtype, bits);
}

static double product(fault planted, const pc_conv_desc *op, const int64_t *out,
                      const int64_t *tap) {
  int64_t in[6] = {out[0], out[1], tap[2]}, weight[6] = {out[1], out[2], tap[2]};
  int64_t channels = op->filter.shape[2];
  if (planted == CHANNEL_TAIL_DROPPED && channels > 4 && tap[2] >= channels / 4 * 4)
    return 0;
  for (int i = 0; i < PC_CONV_SPATIAL; i++) {
    in[3 + i] = out[3 + i] * (planted == STRIDE_IGNORED ? 1 : op->strides[i]) +
                tap[3 + i] * (planted == DILATION_IGNORED ? 1 : op->dilations[i]) -
                (planted == LOW_IGNORED ? 0 : op->pad_low[i]);
    weight[3 + i] =
        planted == FILTER_FLIPPED ? op->filter.shape[3 + i] - 1 - tap[3 + i] : tap[3 + i];
  }
  uint64_t pixel = pc_view_contains(&op->input, in) ? pc_view_load(&op->input, in)
                   : planted == PADS_WITH_ZERO      ? 0
                                                    : op->pad_bits;
  return number(op->input.dtype, pixel) *
         number(op->filter.dtype, pc_view_load(&op->filter, weight));
}

static pc_status conv(void *state, const pc_conv_desc *op, pc_diag *diag) {
  (void)diag;
  fault which = ((plant *)state)->fault;
  pc_dtype dtype = op->output.dtype;
  pc_view taps = op->filter;
  taps.shape[0] = taps.shape[1] = 1;
  PC_FOR_EACH_POSITION (out, &op->output) {
    double sum = which == OUTS_OVERWRITTEN ? 0 : number(dtype, pc_view_load(&op->output, out));
    PC_FOR_EACH_POSITION (tap, &taps)
      sum += product(which, op, out, tap);
    uint64_t bits = pc_dtype_is_float(dtype) ? pc_float_encode(dtype, sum) : (uint64_t)(int64_t)sum;
    if (spoil(which, &op->output, out, &bits))
      store(&op->output, out, bits);
  }
  return PC_OK;
}

pc_backend planted_backend(plant *state) {
  return (pc_backend){PC_BACKEND_VERSION,
                      "planted",
                      "wrong on purpose",
                      state,
                      .im2col = state->kernel == IM2COL ? im2col : NULL,
                      .pad = state->kernel == PAD ? pad : NULL,
                      .transfer_read = state->kernel == READ ? transfer_read : NULL,
                      .transfer_write = state->kernel == WRITE ? transfer_write : NULL,
                      .conv = state->kernel == CONV ? conv : NULL};
}
