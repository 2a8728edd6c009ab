// The verifier of linalg.pack and linalg.unpack.
#include "interp/ir/tiling/pack.h"
#include "interp/verify/verifier.h"

static const pc_attr *read_outer_dims(pc_verifier *verifier, const pc_op *op, int rank) {
  if (!pc_op_attr(op, "outer_dims_perm") ||
      !pc_require_attr(verifier, "outer_dims_perm", PC_ATTR_INTS)->count) {
    int64_t identity[PC_MAX_RANK] = {0};
    for (int d = 0; d < rank; d++)
      identity[d] = d;
    return pc_attr_ints(verifier->arena, identity, rank);
  }
  const pc_attr *order = pc_require_ints(verifier, "outer_dims_perm", rank);
  PC_REQUIRE(verifier, pc_is_permutation(order->ints, rank), "%s is not a permutation",
             pc_format_list(order->ints, rank).text);
  return order;
}

void pc_verify_pack(pc_verifier *verifier, pc_op *op) {
  const pc_type *packed = pc_operand_type(op, pc_packed_group(op)),
                *plain = pc_operand_type(op, 1 - pc_packed_group(op));
  PC_REQUIRE(verifier, packed->kind == plain->kind,
             "the operands must be two tensors or two memrefs");
  pc_require_same_elements(verifier, plain, packed);
  pc_require_result_for(verifier, pc_operand(op, 1));
  if (op->kind == PC_OP_PACK && pc_operand(op, 2))
    pc_require_type(verifier, "the padding value", pc_operand_type(op, 2),
                    pc_scalar_type(plain->dtype));

  int untiled[PC_MAX_RANK];
  const pc_attr *inner = pc_require_list(verifier, PC_PACK_INNER_DIMS, "inner_dims_pos", -1);
  pc_other_dims(verifier, inner, plain->rank, untiled);
  op->lists[PC_PACK_OUTER_DIMS] = read_outer_dims(verifier, op, plain->rank);
  const pc_attr *tiles =
      pc_require_indices(verifier, pc_pack_tiles_group(op), "static_inner_tiles", inner->count);
  PC_REQUIRE(verifier, packed->rank == plain->rank + inner->count,
             "the packed operand has rank %d, but must have %d", packed->rank,
             plain->rank + inner->count);
  pc_diag reason;
  PC_REQUIRE(verifier,
             pc_check_pack_shapes(op, plain->shape, packed->shape, tiles->ints, &reason) == PC_OK,
             "%s", reason.message);
}
