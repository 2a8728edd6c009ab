// Calls, which are checked once every function has been read.
#include "interp/verify/verifier.h"

void pc_verify_call(pc_verifier *verifier, pc_op *op) {
  (void)op;
  pc_require_attr(verifier, "callee", PC_ATTR_SYMBOL);
}

// A file with splits may be meant as one module too, where that leaves no doubt.
static const pc_function *find_callee(const pc_function *caller, const char *name) {
  const pc_function *elsewhere = NULL;
  int count = 0;
  for (int i = 0; i < caller->program->function_count; i++) {
    const pc_function *function = caller->program->functions[i];
    if (function->region != caller->region || strcmp(function->name, name) != 0)
      continue;
    if (function->module == caller->module)
      return function;
    elsewhere = function;
    count++;
  }
  return count == 1 ? elsewhere : NULL;
}

static void link_call(pc_verifier *verifier, pc_op *call) {
  pc_function *caller = verifier->function;
  const char *name = pc_op_attr(call, "callee")->text;
  verifier->op = call;
  call->callee = find_callee(caller, name);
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

void pc_link_calls(pc_program *program) {
  for (bool has_spread = true; has_spread;) {
    has_spread = false;
    for (int i = 0; i < program->function_count; i++) {
      pc_function *function = program->functions[i];
      if (function->refusal)
        continue;
      PC_WALK (op, function->body)
        if (op->kind == PC_OP_CALL)
          link_call(&(pc_verifier){.function = function, .arena = &program->arena}, op);
      has_spread |= function->refusal != NULL;
    }
  }
}
