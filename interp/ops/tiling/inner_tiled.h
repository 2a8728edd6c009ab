// Running iree_codegen.inner_tiled.
#ifndef PADCHECK_INTERP_OPS_TILING_INNER_TILED_H
#define PADCHECK_INTERP_OPS_TILING_INNER_TILED_H

#include "interp/exec/exec.h"
#include "interp/ir/tiling/inner_tiled.h"

enum { PC_MAX_MATRIX_LANES = 64 };

// One lane's operands, and where its result goes.
typedef struct pc_lane_tiles {
  const pc_tensor *operands[3];
  pc_tensor *result;
} pc_lane_tiles;

// `lanes` has an entry for each of the op's lanes.
pc_status pc_multiply_tiles(pc_exec *exec, const pc_op *op, const pc_lane_tiles *lanes);

#endif
