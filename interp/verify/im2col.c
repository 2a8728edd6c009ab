// The rules of iree_linalg_ext.im2col, in the order in which IREE checks them. The labels V1 to V9
// are those of docs/semantics.md.
#include "interp/verify/verifier.h"

static void verify_positions(pc_verifier *verifier, int input_rank) {
  static const char *const names[] = {"batch_pos", "m_pos", "k_pos"};
  int64_t dims[3 * PC_MAX_INDICES];
  int count = 0;
  for (int i = 0; i < PC_COUNT_OF(names); i++) {
    const pc_attr *list = pc_require_list(verifier, PC_IM2COL_BATCH_POS + i, names[i], -1);
    for (int j = 0; j < list->count; j++)
      dims[count++] = list->ints[j];
  }
  PC_REQUIRE(verifier, count == input_rank,
             "the input has rank %d, but batch_pos, m_pos and k_pos name %d dims (V1)", input_rank,
             count);
  PC_REQUIRE(verifier, pc_is_permutation(dims, count),
             "batch_pos, m_pos and k_pos must name each input dim once (V1)");
}

static void verify_output_sizes(pc_verifier *verifier, pc_op *op, int rank) {
  const pc_attr *lists = op->lists[PC_IM2COL_OUTPUT_SIZES] =
      pc_require_attr(verifier, "static_output_sizes", PC_ATTR_LIST);
  PC_REQUIRE(verifier, lists->count == rank,
             "output_sizes has %d lists, but the result has rank %d (V2)", lists->count, rank);
  int dynamic = 0;
  for (int c = 0; c < rank; c++) {
    PC_REQUIRE(verifier, lists->items[c]->kind == PC_ATTR_INTS,
               "output_sizes must hold lists of integers");
    dynamic += pc_count_dynamic(lists->items[c]->ints, lists->items[c]->count);
  }
  PC_REQUIRE(verifier, dynamic == op->operands[PC_IM2COL_OUTPUT_SIZES].count,
             "output_sizes has %d dynamic entries, but %d operands", dynamic,
             op->operands[PC_IM2COL_OUTPUT_SIZES].count);

  int c = 0, m_count = pc_op_list(op, PC_IM2COL_M_POS)->count,
      k_count = pc_op_list(op, PC_IM2COL_K_POS)->count;
  for (; c < pc_op_list(op, PC_IM2COL_BATCH_POS)->count; c++)
    PC_REQUIRE(verifier, c < rank && lists->items[c]->count == 1,
               "each batch dim needs a list of one size in output_sizes (V3)");
  int m_sizes = 0, k_sizes = 0;
  do {
    PC_REQUIRE(verifier, c < rank,
               "no M/K boundary: the M sizes in output_sizes must number %d, as m_pos does, at the "
               "end of some list (V4)",
               m_count);
    m_sizes += lists->items[c++]->count;
  } while (m_sizes != m_count);
  for (; c < rank; c++)
    k_sizes += lists->items[c]->count;
  PC_REQUIRE(verifier, k_sizes == m_count + k_count,
             "output_sizes has %d K sizes, but m_pos and k_pos together have %d entries (V5)",
             k_sizes, m_count + k_count);
}

static void verify_window(pc_verifier *verifier, int m_count) {
  int kernel = pc_require_indices(verifier, PC_IM2COL_KERNEL_SIZE, "static_kernel_size", -1)->count;
  const char *names[] = {"kernel_size", "strides", "dilations"};
  int counts[] = {kernel, pc_require_list(verifier, PC_IM2COL_STRIDES, names[1], -1)->count,
                  pc_require_list(verifier, PC_IM2COL_DILATIONS, names[2], -1)->count};
  for (int i = 0; i < PC_COUNT_OF(names); i++)
    PC_REQUIRE(verifier, counts[i] == m_count, "%s has %d entries, but m_pos has %d (V6)", names[i],
               counts[i], m_count);
}

static void verify_permutation(pc_verifier *verifier, int number, const char *name, int count,
                               const char *of) {
  const pc_attr *list = pc_require_list(verifier, number, name, -1);
  PC_REQUIRE(verifier, list->count == count, "%s has %d entries, but there are %d %s (V7)", name,
             list->count, count, of);
  PC_REQUIRE(verifier, pc_is_permutation(list->ints, count), "%s = %s is not a permutation (V7)",
             name, pc_format_list(list->ints, count).text);
}

static int pad_count(pc_verifier *verifier, int group, const char *name) {
  bool is_absent = !pc_op_attr(verifier->op, name) && !verifier->op->operands[group].count;
  return is_absent ? 0 : pc_require_indices(verifier, group, name, -1)->count;
}

static void verify_pads(pc_verifier *verifier, const char *side, int low, int high, int rank) {
  PC_REQUIRE(verifier, low == high, "%s_pad_low has %d entries, but %s_pad_high has %d (V8)", side,
             low, side, high);
  PC_REQUIRE(verifier, low == 0 || low == rank,
             "%s_pad_low has %d entries, but the %s has rank %d (V8)", side, low, side, rank);
  PC_REQUIRE(verifier, low == 0 || pc_operand(verifier->op, PC_IM2COL_PAD_VALUE),
             "%s padding needs a pad_value (V8)", side);
}

void pc_verify_im2col(pc_verifier *verifier, pc_op *op) {
  const pc_type *input = pc_operand_type(op, PC_IM2COL_INPUT),
                *output = pc_operand_type(op, PC_IM2COL_OUTPUT);
  verify_positions(verifier, input->rank);
  int offsets = pc_require_indices(verifier, PC_IM2COL_OFFSETS, "static_offsets", -1)->count;
  PC_REQUIRE(verifier, offsets == output->rank,
             "offsets has %d entries, but the result has rank %d (V2)", offsets, output->rank);
  verify_output_sizes(verifier, op, output->rank);
  verify_window(verifier, pc_op_list(op, PC_IM2COL_M_POS)->count);
  verify_permutation(verifier, PC_IM2COL_INPUT_K_PERM, "input_k_perm",
                     input->rank - pc_op_list(op, PC_IM2COL_BATCH_POS)->count,
                     "dims in m_pos and k_pos");
  verify_permutation(verifier, PC_IM2COL_OUTPUT_PERM, "output_perm", output->rank,
                     "dims in the result");
  verify_pads(verifier, "input",
              pad_count(verifier, PC_IM2COL_INPUT_PAD_LOW, "static_input_pad_low"),
              pad_count(verifier, PC_IM2COL_INPUT_PAD_HIGH, "static_input_pad_high"), input->rank);
  verify_pads(
      verifier, "output", pad_count(verifier, PC_IM2COL_OUTPUT_PAD_LOW, "static_output_pad_low"),
      pad_count(verifier, PC_IM2COL_OUTPUT_PAD_HIGH, "static_output_pad_high"), output->rank);

  PC_REQUIRE(verifier, input->kind == output->kind && input->dtype == output->dtype,
             "ins and outs must be both tensors or both memrefs, of one element type (V9)");
  if (pc_operand(op, PC_IM2COL_PAD_VALUE))
    pc_require_type(verifier, "pad_value (V9)", pc_operand_type(op, PC_IM2COL_PAD_VALUE),
                    pc_scalar_type(input->dtype));
  pc_require_same_types(
      verifier, "the result (V9)", &op->results,
      &(pc_values){output->kind == PC_TENSOR, op->operands[PC_IM2COL_OUTPUT].items});
}
