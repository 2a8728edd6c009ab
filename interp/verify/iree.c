// Verifiers of IREE's ops other than im2col.
#include "interp/verify/verifier.h"

void pc_verify_subspan(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  PC_REQUIRE(verifier, op->operands[2].count == pc_count_dynamic(type->shape, type->rank),
             "each dynamic extent needs an operand");
}

void pc_verify_assume_int(pc_verifier *verifier, pc_op *op) {
  if (op->operands[0].count == 0)
    pc_reject(verifier, PC_UNSUPPORTED, "an op without operands is not supported");
  pc_require_same_types(verifier, "a result", &op->results, &op->operands[0]);
  op->lists[0] = pc_op_attr(op, "cases");
}

void pc_verify_count_hint(pc_verifier *verifier, pc_op *op) {
  (void)op;
  pc_require_indices(verifier, 0, "static_sizes", -1);
}

// The region maps a position in one operand to a position in the other. It then gives whether to
// store, or what to load from outside the source.
void pc_verify_map_store(pc_verifier *verifier, pc_op *op) {
  const pc_type *source = pc_operand_type(op, 0), *target = pc_operand_type(op, 1);
  bool stores = op->kind == PC_OP_MAP_STORE;
  PC_REQUIRE(verifier, source->kind != PC_SCALAR, "the input must have a shape");
  pc_require_same_elements(verifier, source, target);
  pc_require_result_for(verifier, pc_operand(op, 1));
  const pc_values *from = &op->regions[0]->arguments;
  const pc_values *to =
      &pc_require_terminator(verifier, op->regions[0], PC_OP_LINALG_EXT_YIELD)->operands[0];
  PC_REQUIRE(verifier,
             from->count == (stores ? source : target)->rank &&
                 to->count == (stores ? target : source)->rank + 1,
             "the region's arguments or yielded values do not fit the operands' ranks");
  for (int i = 0; i < from->count; i++)
    pc_require_type(verifier, "an argument of the region", from->items[i]->type,
                    pc_scalar_type(PC_INDEX));
  for (int i = 0; i < to->count; i++)
    pc_require_type(verifier, "a yielded value", to->items[i]->type,
                    pc_scalar_type(i < to->count - 1 ? PC_INDEX
                                   : stores          ? PC_I1
                                                     : source->dtype));
}
