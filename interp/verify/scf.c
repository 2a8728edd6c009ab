// Verifiers of loops and branches.
#include "interp/verify/verifier.h"

// The block's arguments are the counters, then one for each carried value.
static void verify_loop_arguments(pc_verifier *verifier, const pc_op *op, int counters,
                                  const pc_type *counter_type) {
  const pc_values *arguments = &op->regions[0]->arguments;
  pc_require_same_types(verifier, "a result", &op->results, &op->operands[3]);
  PC_REQUIRE(verifier, arguments->count == counters + op->results.count,
             "the body has %d arguments, but needs %d", arguments->count,
             counters + op->results.count);
  for (int i = 0; i < arguments->count; i++)
    pc_require_type(verifier, "an argument of the body", arguments->items[i]->type,
                    i < counters ? counter_type : op->results.items[i - counters]->type);
}

static void verify_yield(pc_verifier *verifier, const pc_op *op, const pc_block *block) {
  const pc_op *yield = pc_require_terminator(verifier, block, PC_OP_SCF_YIELD);
  pc_require_same_types(verifier, "a yielded value", &yield->operands[0], &op->results);
}

void pc_verify_for(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_operand_type(op, 0);
  PC_REQUIRE(verifier, type->kind == PC_SCALAR, "the bounds must be scalars");
  pc_require_type(verifier, "the upper bound", pc_operand_type(op, 1), type);
  pc_require_type(verifier, "the step", pc_operand_type(op, 2), type);
  verify_loop_arguments(verifier, op, 1, type);
  verify_yield(verifier, op, op->regions[0]);
}

void pc_verify_if(pc_verifier *verifier, pc_op *op) {
  PC_REQUIRE(verifier, op->regions[1] || !op->results.count, "results need an else branch");
  for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++) {
    PC_REQUIRE(verifier, !op->regions[r]->arguments.count, "a branch takes no arguments");
    verify_yield(verifier, op, op->regions[r]);
  }
}

void pc_verify_forall(pc_verifier *verifier, pc_op *op) {
  int counters = pc_require_indices(verifier, 1, "staticUpperBound", -1)->count;
  pc_require_indices(verifier, 0, "staticLowerBound", counters);
  pc_require_indices(verifier, 2, "staticStep", counters);
  verify_loop_arguments(verifier, op, counters, pc_scalar_type(PC_INDEX));
  pc_decode_mapping(verifier, op, counters);
  pc_require_terminator(verifier, op->regions[0], PC_OP_IN_PARALLEL);
}

void pc_verify_in_parallel(pc_verifier *verifier, pc_op *op) {
  const pc_op *loop = op->parent->parent;
  PC_REQUIRE(verifier, loop && loop->kind == PC_OP_FORALL, "this must end an scf.forall");
  PC_REQUIRE(verifier, !op->regions[0]->arguments.count, "the body takes no arguments");
  PC_FOR_EACH_OP (insert, op->regions[0]) {
    PC_REQUIRE(verifier, insert->kind == PC_OP_PARALLEL_INSERT_SLICE,
               "only tensor.parallel_insert_slice may stand in here");
    PC_REQUIRE(verifier, pc_operand(insert, 1)->block == op->parent,
               "a slice must go into one of the loop's shared_outs");
  }
}
