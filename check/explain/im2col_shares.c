// Each result dim of an im2col adds its own share to the input coordinate. So the definition is
// asked once for each index of each dim, and not once for each element.
#include "check/explain/node.h"
#include "interp/ops/origin.h"

enum { MOST_INDICES = 1 << 22 };

struct pc_im2col_shares {
  int64_t base[PC_MAX_RANK];
  int64_t begin[PC_MAX_RANK], end[PC_MAX_RANK]; // The indices that have a coordinate.
  int32_t *shares[PC_MAX_RANK];                 // For each index, one for each input dim.
};

void pc_keep_im2col_shares(pc_arena *arena, pc_node *node) {
  const pc_im2col_desc *op = &node->im2col;
  int64_t position[PC_MAX_RANK] = {0}, indices = 0;
  for (int a = 0; a < node->type.rank; a++) {
    position[a] = pc_max(pc_max(op->output_pad_low[a], -op->offsets[op->output_perm[a]]), 0);
    indices += node->type.shape[a];
  }
  pc_origin base = pc_im2col_origin(op, position);
  if (indices > MOST_INDICES || 4 * indices > pc_view_count(&node->type) ||
      base.kind == PC_OUTPUT_PADDING || base.kind == PC_BAD_INDEX)
    return;

  struct pc_im2col_shares *table = PC_NEW(arena, struct pc_im2col_shares, 1);
  memcpy(table->base, base.coordinate, sizeof table->base);
  for (int a = 0; a < node->type.rank; a++) {
    int32_t *next = table->shares[a] = PC_NEW(arena, int32_t, node->type.shape[a] * op->input.rank);
    for (table->begin[a] = position[a]; position[a] < node->type.shape[a]; position[a]++) {
      pc_origin origin = pc_im2col_origin(op, position);
      if (origin.kind == PC_OUTPUT_PADDING || origin.kind == PC_BAD_INDEX)
        break;
      for (int d = 0; d < op->input.rank; d++)
        if (!pc_within_index_limit(origin.coordinate[d]) ||
            __builtin_sub_overflow(origin.coordinate[d], base.coordinate[d], next++))
          return;
    }
    table->end[a] = position[a];
    position[a] = table->begin[a];
  }
  node->shares = table;
}

bool pc_add_im2col_shares(const pc_node *node, const int64_t *position, int64_t *coordinate) {
  const struct pc_im2col_shares *table = node->shares;
  int rank = node->im2col.input.rank;
  memcpy(coordinate, table->base, sizeof table->base);
  for (int a = 0; a < node->type.rank; a++) {
    if (position[a] < table->begin[a] || position[a] >= table->end[a])
      return false;
    const int32_t *share = table->shares[a] + (position[a] - table->begin[a]) * rank;
    for (int d = 0; d < rank; d++)
      coordinate[d] += share[d];
  }
  return true;
}
