// The matrix layouts against the formulas that the vendors give for them.
#include "interp/ir/tiling/matrix_layout.h"
#include "tests/simt/support.h"

SUITE(layouts);

typedef struct place {
  int row, column;
} place;

// For A the row is m and the column k; B is its mirror image.
static place amd_input(const pc_matrix_layout *layout, int lane, int element) {
  int held = pc_matrix_fragment_size(layout, PC_MATRIX_A), group = lane / layout->m;
  if (layout->family == PC_WMMA_RDNA3)
    return (place){lane % 16, element};
  if (layout->family == PC_WMMA_RDNA4 && layout->input_bits == 16)
    return (place){lane % 16, element / 4 * 8 + group * 4 + element % 4};
  return (place){lane % layout->m, group * held + element};
}

static place amd_output(const pc_matrix_layout *layout, int lane, int element) {
  int group = lane / layout->n, groups = pc_matrix_lane_count(layout) / layout->n;
  int run = layout->family == PC_WMMA_RDNA4                        ? 8
            : layout->family == PC_MFMA && layout->input_bits < 64 ? 4
                                                                   : 1;
  return (place){(element / run * groups + group) * run + element % run, lane % layout->n};
}

static place ptx(const pc_matrix_layout *layout, pc_matrix_operand operand, int lane, int element) {
  int group = lane >> 2, thread = lane % 4, packed = 32 / layout->input_bits;
  int in_word = thread * packed + element % packed, word = element / packed;
  if (operand == PC_MATRIX_A)
    return (place){group + word % 2 * 8, in_word + word / 2 * 4 * packed};
  if (operand == PC_MATRIX_B)
    return (place){in_word + word * 4 * packed, group};
  return (place){group + element / 2 * 8, thread * 2 + element % 2};
}

static void check_operand(const pc_matrix_layout *layout, pc_matrix_operand operand) {
  int width = operand == PC_MATRIX_A ? layout->k : layout->n;
  int count = width * (operand == PC_MATRIX_B ? layout->k : layout->m);
  int lanes = pc_matrix_lane_count(layout), held = pc_matrix_fragment_size(layout, operand);
  CHECK_EQUAL(lanes * held,
              count * (layout->family == PC_WMMA_RDNA3 && operand != PC_MATRIX_C ? 2 : 1));
  CHECK(count <= PC_MAX_MATRIX_ELEMENTS);
  for (int i = 0; i < lanes * held; i++) {
    int lane = i / held, element = i % held;
    place at = layout->family == PC_MMA_SYNC ? ptx(layout, operand, lane, element)
               : operand == PC_MATRIX_C      ? amd_output(layout, lane, element)
                                             : amd_input(layout, lane, element);
    if (layout->family != PC_MMA_SYNC && operand == PC_MATRIX_B)
      at = (place){at.column, at.row};
    CHECK_EQUAL(pc_matrix_index(layout, operand, lane, element), at.row * width + at.column);
  }
}

Test(layouts, every_row_follows_its_vendors_formula) {
  static const pc_dtype inputs[] = {PC_I8, PC_F16, PC_F32, PC_F64};
  int found = 0;
  for (pc_matrix_family family = PC_MFMA; family <= PC_MMA_SYNC; family++) {
    for (int i = 0; i < 2 * 7 * 4; i++) {
      int m = 16 << i % 2;
      const pc_matrix_layout *layout = pc_find_matrix_layout(
          family, m, family == PC_MMA_SYNC ? 8 : m, 1 << i / 2 % 7, inputs[i / 14]);
      test_subject = text_of("family %d, form %d", family, i);
      for (pc_matrix_operand operand = PC_MATRIX_A; layout && operand <= PC_MATRIX_C; operand++)
        check_operand(layout, operand);
      found += layout != NULL;
    }
  }
  CHECK_EQUAL(found, 21);
}
