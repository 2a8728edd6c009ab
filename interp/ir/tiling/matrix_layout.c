// The layouts come from the vendors and never from a compiler, since compilers are on trial: AMD's
// matrix instruction calculator for CDNA3, RDNA3 and RDNA4, its rule for inputs carried over to the
// longer k of CDNA4, and the PTX manual's "Matrix Fragments" sections.
#include "interp/ir/tiling/matrix_layout.h"

#include "interp/base/checked.h"
#include "interp/tensor/scalar.h"

// An operand is the bits of the lane's number, "|", and the bits of the element's number in that
// lane, lowest first. Each is one bit of a coordinate: "k2" adds 4 to k. "--" changes nothing.
// clang-format off
#define MFMA_16 "n0 n1 n2 n3 m2 m3 | m0 m1"
#define MFMA_32 "n0 n1 n2 n3 n4 m2 | m0 m1 m3 m4"
#define RDNA3 "n0 n1 n2 n3 m0 | m1 m2 m3"
#define RDNA4 "n0 n1 n2 n3 m3 | m0 m1 m2"
#define PTX "n1 n2 m0 m1 m2 | n0 m3"
static const pc_matrix_layout layouts[] = {
  {PC_MFMA, 16, 16, 4, 64, {"m0 m1 m2 m3 k0 k1 |", "n0 n1 n2 n3 k0 k1 |", "n0 n1 n2 n3 m0 m1 | m2 m3"}},
  {PC_MFMA, 16, 16, 4, 32, {"m0 m1 m2 m3 k0 k1 |", "n0 n1 n2 n3 k0 k1 |", MFMA_16}},
  {PC_MFMA, 16, 16, 16, 16, {"m0 m1 m2 m3 k2 k3 | k0 k1", "n0 n1 n2 n3 k2 k3 | k0 k1", MFMA_16}},
  {PC_MFMA, 16, 16, 32, 16, {"m0 m1 m2 m3 k3 k4 | k0 k1 k2", "n0 n1 n2 n3 k3 k4 | k0 k1 k2", MFMA_16}},
  {PC_MFMA, 16, 16, 16, 8, {"m0 m1 m2 m3 k2 k3 | k0 k1", "n0 n1 n2 n3 k2 k3 | k0 k1", MFMA_16}},
  {PC_MFMA, 16, 16, 32, 8, {"m0 m1 m2 m3 k3 k4 | k0 k1 k2", "n0 n1 n2 n3 k3 k4 | k0 k1 k2", MFMA_16}},
  {PC_MFMA, 16, 16, 64, 8, {"m0 m1 m2 m3 k4 k5 | k0 k1 k2 k3", "n0 n1 n2 n3 k4 k5 | k0 k1 k2 k3", MFMA_16}},
  {PC_MFMA, 32, 32, 2, 32, {"m0 m1 m2 m3 m4 k0 |", "n0 n1 n2 n3 n4 k0 |", MFMA_32}},
  {PC_MFMA, 32, 32, 8, 16, {"m0 m1 m2 m3 m4 k2 | k0 k1", "n0 n1 n2 n3 n4 k2 | k0 k1", MFMA_32}},
  {PC_MFMA, 32, 32, 16, 16, {"m0 m1 m2 m3 m4 k3 | k0 k1 k2", "n0 n1 n2 n3 n4 k3 | k0 k1 k2", MFMA_32}},
  {PC_MFMA, 32, 32, 8, 8, {"m0 m1 m2 m3 m4 k2 | k0 k1", "n0 n1 n2 n3 n4 k2 | k0 k1", MFMA_32}},
  {PC_MFMA, 32, 32, 16, 8, {"m0 m1 m2 m3 m4 k3 | k0 k1 k2", "n0 n1 n2 n3 n4 k3 | k0 k1 k2", MFMA_32}},
  {PC_MFMA, 32, 32, 32, 8, {"m0 m1 m2 m3 m4 k4 | k0 k1 k2 k3", "n0 n1 n2 n3 n4 k4 | k0 k1 k2 k3", MFMA_32}},

  {PC_WMMA_RDNA3, 16, 16, 16, 16, {"m0 m1 m2 m3 -- | k0 k1 k2 k3", "n0 n1 n2 n3 -- | k0 k1 k2 k3", RDNA3}},
  {PC_WMMA_RDNA3, 16, 16, 16, 8, {"m0 m1 m2 m3 -- | k0 k1 k2 k3", "n0 n1 n2 n3 -- | k0 k1 k2 k3", RDNA3}},
  {PC_WMMA_RDNA4, 16, 16, 16, 16, {"m0 m1 m2 m3 k2 | k0 k1 k3", "n0 n1 n2 n3 k2 | k0 k1 k3", RDNA4}},
  {PC_WMMA_RDNA4, 16, 16, 16, 8, {"m0 m1 m2 m3 k3 | k0 k1 k2", "n0 n1 n2 n3 k3 | k0 k1 k2", RDNA4}},

  {PC_MMA_SYNC, 16, 8, 8, 16, {"k1 k2 m0 m1 m2 | k0 m3", "k1 k2 n0 n1 n2 | k0", PTX}},
  {PC_MMA_SYNC, 16, 8, 16, 16, {"k1 k2 m0 m1 m2 | k0 m3 k3", "k1 k2 n0 n1 n2 | k0 k3", PTX}},
  {PC_MMA_SYNC, 16, 8, 16, 8, {"k2 k3 m0 m1 m2 | k0 k1 m3", "k2 k3 n0 n1 n2 | k0 k1", PTX}},
  {PC_MMA_SYNC, 16, 8, 32, 8, {"k2 k3 m0 m1 m2 | k0 k1 m3 k4", "k2 k3 n0 n1 n2 | k0 k1 k4", PTX}},
};
// clang-format on

enum { BIT_WIDTH = 3 }; // The characters of one bit, with its space.

const pc_matrix_layout *pc_find_matrix_layout(pc_matrix_family family, int64_t m, int64_t n,
                                              int64_t k, pc_dtype input) {
  for (const pc_matrix_layout *row = layouts; row < layouts + PC_COUNT_OF(layouts); row++)
    if (row->family == family && row->m == m && row->n == n && row->k == k &&
        row->input_bits == pc_dtype_bits(input))
      return row;
  return NULL;
}

int pc_matrix_lane_count(const pc_matrix_layout *layout) {
  return 1 << (strcspn(layout->operands[PC_MATRIX_C], "|") / BIT_WIDTH);
}

int pc_matrix_fragment_size(const pc_matrix_layout *layout, pc_matrix_operand operand) {
  const char *text = layout->operands[operand];
  return 1 << (strlen(text + strcspn(text, "|")) / BIT_WIDTH);
}

static int coordinate(const char *text, char name, int number) {
  int sum = 0;
  for (; number; number >>= 1, text += BIT_WIDTH)
    if ((number & 1) && text[0] == name)
      sum += 1 << (text[1] - '0');
  return sum;
}

int pc_matrix_index(const pc_matrix_layout *layout, pc_matrix_operand operand, int lane,
                    int element) {
  const char *lanes = layout->operands[operand], *elements = lanes + strcspn(lanes, "|") + 1;
  elements += *elements == ' ';
  char row = operand == PC_MATRIX_B ? 'k' : 'm', column = operand == PC_MATRIX_A ? 'k' : 'n';
  int width = operand == PC_MATRIX_A ? layout->k : layout->n;
  return (coordinate(lanes, row, lane) + coordinate(elements, row, element)) * width +
         coordinate(lanes, column, lane) + coordinate(elements, column, element);
}
