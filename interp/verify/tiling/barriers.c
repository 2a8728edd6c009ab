// Verifiers of IREE's barriers on tensors, and of its hints.
#include "interp/ir/tiling/inner_tiled.h"
#include "interp/verify/verifier.h"

// The forall that makes the threads, or the lanes, that must reach `op` together; or null.
static const pc_op *find_forall(const pc_op *op) {
  bool needs_lanes = op->kind == PC_OP_INNER_TILED && op->tiled->layout;
  if (!needs_lanes && op->kind != PC_OP_BARRIER_REGION && op->kind != PC_OP_VALUE_BARRIER)
    return NULL;
  pc_mapping enough = needs_lanes ? PC_TO_LANES : PC_TO_SUBGROUPS;
  while (op &&
         (op->kind != PC_OP_FORALL || (op->mapping != PC_TO_THREADS && op->mapping != enough)))
    op = op->parent->parent;
  return op;
}

void pc_mark_lockstep(pc_function *function) {
  PC_WALK (op, function->body) {
    const pc_op *forall = find_forall(op);
    op->is_lockstep = false;
    for (pc_op *outer = op; forall && outer != forall->parent->parent;
         outer = outer->parent->parent)
      outer->is_lockstep = true;
  }
}

void pc_verify_barrier_region(pc_verifier *verifier, pc_op *op) {
  const pc_values *inputs = &op->operands[0];
  const pc_block *body = op->regions[0];
  pc_require_same_types(verifier, "an argument of the region", &body->arguments, inputs);
  const pc_op *yield = pc_require_terminator(verifier, body, PC_OP_IREE_GPU_YIELD);
  pc_require_same_types(verifier, "a yielded value", &yield->operands[0], &op->results);
  for (int i = 0; i < op->results.count; i++) {
    const pc_type *type = op->results.items[i]->type;
    if (type->kind == PC_TENSOR &&
        (i >= inputs->count || !pc_type_equal(type, inputs->items[i]->type)))
      pc_reject(verifier, PC_UNSUPPORTED,
                "a tensor result is supported only as the new value of the input in its place");
  }
}

void pc_verify_value_barrier(pc_verifier *verifier, pc_op *op) {
  PC_REQUIRE(verifier, op->operands[0].count, "this needs an operand");
  pc_require_same_types(verifier, "a result", &op->results, &op->operands[0]);
  pc_type_kind kind = pc_operand_type(op, 0)->kind;
  for (int i = 0; i < op->results.count; i++)
    PC_REQUIRE(verifier,
               op->results.items[i]->type->kind == kind && (kind == PC_TENSOR || kind == PC_VECTOR),
               "the operands must be all tensors or all vectors");
}

void pc_verify_hint(pc_verifier *verifier, pc_op *op) {
  static const char *const names[PC_OP_KIND_COUNT] = {
      [PC_OP_INDEX_HINT] = "hint", [PC_OP_SWIZZLE_HINT] = "swizzle", [PC_OP_TO_LAYOUT] = "layout"};
  if (names[op->kind])
    pc_require_attr(verifier, names[op->kind], PC_ATTR_OPAQUE);
  pc_require_type(verifier, "the result", pc_result(op)->type, pc_operand_type(op, 0));
}
