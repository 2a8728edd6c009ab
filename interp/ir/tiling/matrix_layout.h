// Which lane of a subgroup holds which element of a matrix instruction's operands.
#ifndef PADCHECK_INTERP_IR_TILING_MATRIX_LAYOUT_H
#define PADCHECK_INTERP_IR_TILING_MATRIX_LAYOUT_H

#include "interp/ir/ir.h"

typedef enum pc_matrix_family {
  PC_MFMA,       // CDNA
  PC_WMMA_RDNA3, // gfx11
  PC_WMMA_RDNA4, // gfx12
  PC_MMA_SYNC,   // NVIDIA
} pc_matrix_family;

// The instruction gives A * B + C. A is m x k, B is k x n, and C and the result are m x n.
typedef enum pc_matrix_operand { PC_MATRIX_A, PC_MATRIX_B, PC_MATRIX_C } pc_matrix_operand;

enum { PC_MAX_MATRIX_ELEMENTS = 1024 }; // Of one operand, over all lanes.

typedef struct pc_matrix_layout {
  pc_matrix_family family;
  int m, n, k;
  int input_bits;
  const char *operands[3];
} pc_matrix_layout;

// Whether ops of this kind have a `layout`.
static inline bool pc_is_matrix_op(pc_op_kind kind) {
  return kind == PC_OP_MFMA || kind == PC_OP_WMMA || kind == PC_OP_MMA_SYNC;
}

// Null if there is no such instruction.
const pc_matrix_layout *pc_find_matrix_layout(pc_matrix_family family, int64_t m, int64_t n,
                                              int64_t k, pc_dtype input);

int pc_matrix_lane_count(const pc_matrix_layout *layout);
// How many elements of the operand each lane holds.
int pc_matrix_fragment_size(const pc_matrix_layout *layout, pc_matrix_operand operand);
// The row-major index in the operand's matrix. On RDNA3 two lanes hold each element of A and B.
int pc_matrix_index(const pc_matrix_layout *layout, pc_matrix_operand operand, int lane,
                    int element);

#endif
