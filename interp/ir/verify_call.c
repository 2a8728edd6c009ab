// Calls, which are checked once every function has been read.
#include "interp/ir/verifier.h"

void pc_verify_call(pc_verifier *verifier, pc_op *op) {
  (void)op;
  pc_require_attr(verifier, "callee", PC_ATTR_SYMBOL);
}

static void link_call(pc_verifier *verifier, pc_op *call) {
  pc_function *caller = verifier->function;
  const pc_program *program = caller->program;
  const char *name = pc_op_attr(call, "callee")->text;
  verifier->op = call;
  for (int i = 0; i < program->function_count; i++)
    if (program->functions[i]->module == caller->module &&
        !strcmp(program->functions[i]->name, name))
      call->callee = program->functions[i];
  PC_REQUIRE(verifier, call->callee, "there is no function @%s", name);
  if (call->callee->refusal) {
    caller->refusal = call->callee->refusal;
    return;
  }
  pc_require_same_types(verifier, "an argument", &call->operands[0],
                        &call->callee->body->arguments);
  pc_require_same_types(verifier, "a result", &call->results,
                        &call->callee->body->last->operands[0]);
}

static void link_block(pc_verifier *verifier, pc_block *block) {
  PC_FOR_EACH_OP (op, block) {
    if (op->kind == PC_OP_CALL)
      link_call(verifier, op);
    for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++)
      link_block(verifier, op->regions[r]);
  }
}

void pc_link_calls(pc_program *program) {
  for (bool has_spread = true; has_spread;) {
    has_spread = false;
    for (int i = 0; i < program->function_count; i++) {
      pc_function *function = program->functions[i];
      if (function->refusal)
        continue;
      link_block(&(pc_verifier){.function = function, .arena = &program->arena}, function->body);
      has_spread |= function->refusal != NULL;
    }
  }
}
