// iree_codegen.inner_tiled: a contraction whose every step is one matrix instruction.
#ifndef PADCHECK_INTERP_IR_TILING_INNER_TILED_H
#define PADCHECK_INTERP_IR_TILING_INNER_TILED_H

#include "interp/ir/structured.h"
#include "interp/ir/tiling/matrix_layout.h"

// An operand's outer dims choose a tile, and its last dims are that tile: a whole matrix, or once
// the op is distributed, one lane's fragment of it.
typedef struct pc_tile {
  int outer_rank;
  int size; // In elements.
  int rows, columns;
  // For each lane, and each element of its tile: the row-major index in the matrix.
  const uint16_t *indices;
  // For each element of the instruction's fragment: where it is in the tile. Null until the op is
  // distributed.
  const uint16_t *fragment;
} pc_tile;

typedef struct pc_inner_tiled {
  const pc_matrix_layout *layout; // Null until the op is distributed.
  int lane_count;                 // 1 until then.
  bool is_transposed;             // The instruction gets B for A and A for B.
  pc_tile tiles[3];
  // The op's own loops and then m, n and k, on operands whose last two dims are whole matrices.
  pc_structured product;
} pc_inner_tiled;

// An operand's outer dims, and then a whole matrix.
static inline void pc_shape_of_matrices(const pc_tile *tile, const int64_t *operand_shape,
                                        int64_t *shape) {
  memcpy(shape, operand_shape, (size_t)tile->outer_rank * sizeof *shape);
  shape[tile->outer_rank] = tile->rows;
  shape[tile->outer_rank + 1] = tile->columns;
}

#endif
