// The tiling that linalg.pack and linalg.unpack describe.
#ifndef PADCHECK_INTERP_IR_TILING_PACK_H
#define PADCHECK_INTERP_IR_TILING_PACK_H

#include "interp/ir/ir.h"

// The op's lists. Its tile sizes have the number of their operand group.
enum { PC_PACK_OUTER_DIMS, PC_PACK_INNER_DIMS };

static inline int pc_pack_tiles_group(const pc_op *op) { return op->kind == PC_OP_PACK ? 3 : 2; }
// The operand with the tiles; the other is 1 less this.
static inline int pc_packed_group(const pc_op *op) { return op->kind == PC_OP_PACK; }

// An error unless the tiles of `packed` cover `plain`; for a pack without a padding value, exactly.
// Any of the numbers may be PC_DYNAMIC.
pc_status pc_check_pack_shapes(const pc_op *op, const int64_t *plain, const int64_t *packed,
                               const int64_t *tiles, pc_diag *diag);

#endif
