#include "interp/ir/tiling/pack.h"

#include "interp/base/checked.h"

#include <inttypes.h>

pc_status pc_check_pack_shapes(const pc_op *op, const int64_t *plain, const int64_t *packed,
                               const int64_t *tiles, pc_diag *diag) {
  const pc_attr *outer = pc_op_list(op, PC_PACK_OUTER_DIMS),
                *inner = pc_op_list(op, PC_PACK_INNER_DIMS);
  for (int d = 0; d < outer->count; d++) {
    int64_t dim = outer->ints[d], tile = 1;
    bool may_be_longer = false;
    for (int i = 0; i < inner->count; i++) {
      if (inner->ints[i] != dim)
        continue;
      tile = tiles[i];
      may_be_longer = op->kind == PC_OP_UNPACK || pc_operand(op, 2);
      if (tile != PC_DYNAMIC && (tile < 1 || !pc_extents_agree(packed[outer->count + i], tile)))
        return PC_FAIL(diag, PC_INVALID, "the tile size %" PRId64 " does not fit the shape %s",
                       tile, pc_format_list(packed, outer->count + inner->count).text);
    }
    if (tile == PC_DYNAMIC || packed[d] == PC_DYNAMIC || plain[dim] == PC_DYNAMIC)
      continue;
    __int128 covered = (__int128)packed[d] * tile;
    if (may_be_longer ? covered < plain[dim] : covered != plain[dim])
      return PC_FAIL(diag, PC_INVALID,
                     "%" PRId64 " tiles of %" PRId64 " do not fit dim %" PRId64
                     ", whose extent is %" PRId64,
                     packed[d], tile, dim, plain[dim]);
  }
  return PC_OK;
}
