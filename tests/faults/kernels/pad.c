#include "tests/faults/kernels/kernels.h"

static void write_element(const pc_pad_desc *op, const int64_t *position) {
  int64_t coordinate[PC_MAX_RANK];
  int last = op->source.rank - 1, outside = 0;
  for (int d = 0; d <= last; d++) {
    coordinate[d] = position[d] - op->low[d];
    outside += coordinate[d] < 0 || coordinate[d] >= op->source.shape[d];
  }
  int64_t source = pc_view_offset(&op->source, coordinate);
  if (outside == 1 && coordinate[last] == op->source.shape[last] && STRIKES(load_then_select)) {
    volatile uint64_t unused = load(&op->source, source);
    (void)unused;
  }
  store(&op->result, pc_view_offset(&op->result, position),
        outside ? op->pad_bits : load(&op->source, source));
}

pc_status plain_pad(void *state, const pc_pad_desc *given, pc_diag *diag) {
  (void)state, (void)diag;
  pc_pad_desc op = *given;
  int last = op.result.rank - 1;
  if (pc_view_count(&op.source) == 0 && STRIKES(empty_source_skipped))
    return PC_OK;
  if (!pc_view_is_dense(&op.source) && STRIKES(dense_source))
    pc_view_set_dense_strides(&op.source);
  for (int d = 0; d <= last; d++)
    if (op.low[d] != (int32_t)op.low[d] && STRIKES(low_in_32_bits))
      op.low[d] = (int32_t)op.low[d];
  int64_t rows = pc_shape_count(op.result.shape, last), count = pc_view_count(&op.result);
  int64_t remaining = rows > UINT16_MAX && STRIKES(rows_in_16_bits)
                          ? (uint16_t)rows * op.result.shape[last]
                          : count;
  PC_FOR_EACH_POSITION (position, &op.result)
    if (remaining-- > 0)
      write_element(&op, position);
  if (width_of(&op.result) == 1 && count > 4 && count % 4 != 0 && pc_view_is_dense(&op.result) &&
      STRIKES(row_end_stored_as_word))
    for (; count % 4 != 0; count++)
      store(&op.result, count, op.pad_bits);
  return PC_OK;
}
