// Kernels with one fault each, which the committed set must catch. Each gives sim a changed op.
#include "golden/check.h"
#include "interp/tensor/view.h"
#include "tests/golden/sets.h"

SUITE(faults);

#define EACH(statement)                                                                            \
  for (int d = 0; d < PC_MAX_RANK; d++)                                                            \
  statement
#define EACH_AXIS(statement)                                                                       \
  for (int d = 0; d < PC_CONV_SPATIAL; d++)                                                        \
  statement

static void invert(int *permutation, int count) {
  int inverse[PC_MAX_RANK];
  for (int i = 0; i < count; i++)
    inverse[permutation[i]] = i;
  memcpy(permutation, inverse, (size_t)count * sizeof *inverse);
}

static void round_down(pc_view *view) {
  view->data = (char *)view->data - (uintptr_t)view->data % 4;
}

// FAULT(name, entry point, descriptor, change)
// clang-format off
#define FAULTS(FAULT)                                                                              \
  FAULT(inverted_k_perm, im2col, pc_im2col_desc, invert(op.input_k_perm, op.m_count + op.k_count)) \
  FAULT(im2col_of_dense_input, im2col, pc_im2col_desc, pc_view_set_dense_strides(&op.input))       \
  FAULT(im2col_without_dilation, im2col, pc_im2col_desc, EACH(op.dilations[d] = 1))                \
  FAULT(im2col_without_stride, im2col, pc_im2col_desc, EACH(op.strides[d] = 1))                    \
  FAULT(im2col_padding_with_zero, im2col, pc_im2col_desc, op.pad_bits = 0)                         \
  FAULT(im2col_of_31_bit_offsets, im2col, pc_im2col_desc, EACH(op.offsets[d] %= 1LL << 31))        \
  FAULT(pad_of_dense_source, pad, pc_pad_desc, pc_view_set_dense_strides(&op.source))              \
  FAULT(pad_of_aligned_source, pad, pc_pad_desc, round_down(&op.source))                           \
  FAULT(pad_on_high_side, pad, pc_pad_desc, EACH((op.high[d] += op.low[d], op.low[d] = 0)))        \
  FAULT(pad_with_zero, pad, pc_pad_desc, op.pad_bits = 0)                                          \
  FAULT(read_without_mask, transfer_read, pc_transfer_desc, op.has_mask = false)                   \
  FAULT(read_from_the_start, transfer_read, pc_transfer_desc, EACH(op.indices[d] = 0))             \
  FAULT(read_padding_with_zero, transfer_read, pc_transfer_desc, op.pad_bits = 0)                  \
  FAULT(write_without_mask, transfer_write, pc_transfer_desc, op.has_mask = false)                 \
  FAULT(write_to_the_start, transfer_write, pc_transfer_desc, EACH(op.indices[d] = 0))             \
  FAULT(conv_without_dilation, conv, pc_conv_desc, EACH_AXIS(op.dilations[d] = 1))                 \
  FAULT(conv_without_stride, conv, pc_conv_desc, EACH_AXIS(op.strides[d] = 1))                     \
  FAULT(conv_without_low_padding, conv, pc_conv_desc, EACH_AXIS(op.pad_low[d] = 0))                \
  FAULT(conv_padding_with_zero, conv, pc_conv_desc, op.pad_bits = 0)                               \
  FAULT(conv_of_first_group, conv, pc_conv_desc, op.filter.strides[0] = 0)
// clang-format on

// tests/golden/committed.c shows that no case fails without a fault.
static void check_is_caught(const pc_backend *faulty) {
  const json_t *manifest = manifest_of(COMMITTED_SET);
  for (size_t i = 0; case_at(manifest, i); i++) {
    pc_golden_result result;
    pc_subject subject = pc_backend_subject(faulty, NULL);
    CHECK_OK(pc_golden_check_case(COMMITTED_SET, case_at(manifest, i), &subject, &result));
    json_decref(result.explanation);
    if (result.outcome == PC_GOLDEN_FAILED)
      return;
  }
  FAIL("no case fails");
}

#define FAULT(name, entry, descriptor, change)                                                     \
  static pc_status name(void *state, const descriptor *right, pc_diag *error) {                    \
    const pc_backend *sim = state;                                                                 \
    descriptor op = *right;                                                                        \
    change;                                                                                        \
    return sim->entry(sim->state, &op, error);                                                     \
  }                                                                                                \
  Test(faults, name) {                                                                             \
    pc_backend sim;                                                                                \
    CHECK_OK(pc_backend_open("sim", &sim, &diag));                                                 \
    check_is_caught(&(pc_backend){PC_BACKEND_VERSION, "faulty", "a test", &sim, .entry = (name)}); \
    pc_backend_close(&sim);                                                                        \
  }
FAULTS(FAULT)
