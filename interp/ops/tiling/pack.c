// linalg.pack and linalg.unpack.
#include "interp/ir/tiling/pack.h"
#include "interp/exec/exec.h"

// Where a position in the packed operand lies in the plain one; perhaps past its end.
static void locate(const pc_op *op, const int64_t *tiles, const int64_t *packed, int64_t *plain) {
  const pc_attr *outer = pc_op_list(op, PC_PACK_OUTER_DIMS),
                *inner = pc_op_list(op, PC_PACK_INNER_DIMS);
  for (int d = 0; d < outer->count; d++)
    plain[outer->ints[d]] = packed[d];
  for (int i = 0; i < inner->count; i++)
    plain[inner->ints[i]] = plain[inner->ints[i]] * tiles[i] + packed[outer->count + i];
}

static pc_status move_elements(const pc_exec *exec, const pc_op *op, const int64_t *tiles,
                               const pc_tensor *plain, const pc_tensor *packed) {
  PC_FOR_EACH_POSITION (position, &packed->view) {
    int64_t coordinate[PC_MAX_RANK] = {0}, in_packed = pc_view_offset(&packed->view, position);
    locate(op, tiles, position, coordinate);
    bool is_inside = pc_view_contains(&plain->view, coordinate);
    int64_t in_plain = is_inside ? pc_view_offset(&plain->view, coordinate) : 0;
    if (op->kind == PC_OP_PACK) {
      pc_scalar element =
          is_inside ? pc_tensor_get(plain, in_plain) : pc_scalar_operand(exec, op, 2);
      PC_TRY(pc_tensor_set(packed, in_packed, element, exec->diag));
    } else if (is_inside) {
      PC_TRY(pc_tensor_set(plain, in_plain, pc_tensor_get(packed, in_packed), exec->diag));
    }
  }
  return PC_OK;
}

pc_status pc_eval_pack(pc_exec *exec, const pc_op *op) {
  int64_t tiles[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_mixed(exec, op, pc_pack_tiles_group(op), tiles));
  PC_TRY(pc_check_index_limit(exec, "the tile sizes", tiles, PC_MAX_RANK));
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  pc_tensor *target;
  PC_TRY(pc_take_destination(exec, op, pc_operand(op, 1), op->results.count ? pc_result(op) : NULL,
                             &target));
  const pc_tensor *plain = op->kind == PC_OP_PACK ? source : target,
                  *packed = op->kind == PC_OP_PACK ? target : source;
  if (pc_check_pack_shapes(op, plain->view.shape, packed->view.shape, tiles, exec->diag) != PC_OK) {
    pc_diag_prefix(exec->diag, "undefined behaviour");
    return PC_UNDEFINED;
  }
  PC_TRY(pc_spend_ahead(exec->steps, (double)pc_tensor_count(packed), exec->diag));
  PC_NOTIFY_READ(exec, op, pc_operand(op, 0), source, NULL);
  PC_NOTIFY_WRITE(exec, op, pc_operand(op, 1), target, NULL);
  return move_elements(exec, op, tiles, plain, packed);
}
