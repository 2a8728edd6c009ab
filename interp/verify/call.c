// Calls, which are checked once every function has been read.
#include "interp/verify/verifier.h"

void pc_verify_call(pc_verifier *verifier, pc_op *op) {
  (void)op;
  pc_require_attr(verifier, "callee", PC_ATTR_SYMBOL);
}

typedef struct symbol {
  pc_function *function;
  bool is_repeated; // In its region.
  struct symbol **callers;
  int caller_count;
  struct symbol *next; // In a list of those whose callers are to be visited.
  bool is_waiting;
} symbol;

typedef struct linker {
  pc_arena *arena;
  pc_names *by_module, *by_region;
} linker;

static pc_span key_of(pc_arena *arena, int scope, const char *name) {
  size_t size = strlen(name) + sizeof "-2147483648 ";
  char *key = PC_NEW(arena, char, size);
  return (pc_span){key, (size_t)snprintf(key, size, "%d %s", scope, name)};
}

static void declare(linker *state, symbol *entry) {
  const pc_function *function = entry->function;
  pc_span in_region = key_of(state->arena, function->region, function->name);
  entry->is_repeated = pc_names_get(state->by_region, in_region);
  pc_names_set(state->arena, &state->by_region, in_region, entry);
  pc_names_set(state->arena, &state->by_module,
               key_of(state->arena, function->module, function->name), entry);
}

// A file with splits may be meant as one module too, where that leaves no doubt.
static symbol *find_callee(const linker *state, const pc_function *caller, const char *name) {
  symbol *callee = pc_names_get(state->by_module, key_of(state->arena, caller->module, name));
  if (callee)
    return callee;
  callee = pc_names_get(state->by_region, key_of(state->arena, caller->region, name));
  return callee && !callee->is_repeated ? callee : NULL;
}

static void link_call(const linker *state, symbol *caller, pc_op *call) {
  pc_verifier verifier = {.function = caller->function, .arena = state->arena, .op = call};
  const char *name = pc_op_attr(call, "callee")->text;
  symbol *callee = find_callee(state, caller->function, name);
  PC_REQUIRE(&verifier, callee, "there is no function @%s", name);
  call->callee = callee->function;
  PC_APPEND(state->arena, callee->callers, callee->caller_count, caller);
  if (call->callee->refusal)
    return;
  pc_require_same_types(&verifier, "an argument", &call->operands[0],
                        &call->callee->body->arguments);
  pc_require_same_types(&verifier, "a result", &call->results,
                        &call->callee->body->last->operands[0]);
}

// A function that calls one that cannot be used cannot be used either.
static void spread_refusal(symbol *refused) {
  while (refused) {
    const symbol *callee = refused;
    refused = refused->next;
    for (int i = 0; i < callee->caller_count; i++) {
      symbol *caller = callee->callers[i];
      if (caller->function->refusal)
        continue;
      caller->function->refusal = callee->function->refusal;
      caller->next = refused;
      refused = caller;
    }
  }
}

static void spread_printing(symbol *changed) {
  for (changed->next = NULL; changed;) {
    symbol *callee = changed;
    changed = changed->next;
    callee->is_waiting = false;
    for (int i = 0; i < callee->caller_count; i++) {
      symbol *caller = callee->callers[i];
      unsigned added = callee->function->printed_types & ~caller->function->printed_types;
      caller->function->printed_types |= added;
      if (added && !caller->is_waiting) {
        caller->is_waiting = true;
        caller->next = changed;
        changed = caller;
      }
    }
  }
}

static void add_printed_results(symbol *symbols, int count) {
  for (int i = 0; i < count; i++) {
    if (!symbols[i].function->refusal) {
      symbols[i].function->printed_types |= pc_printed_types(symbols[i].function);
      spread_printing(&symbols[i]);
    }
  }
  for (int i = 0; i < count; i++) {
    pc_function *function = symbols[i].function;
    if (function->refusal || !function->printed_types)
      continue;
    pc_add_printed_results(function);
    symbols[i].next = NULL;
    if (function->refusal)
      spread_refusal(&symbols[i]);
  }
}

void pc_link_calls(pc_program *program) {
  linker state = {.arena = &program->arena};
  symbol *symbols = PC_NEW(state.arena, symbol, program->function_count), *refused = NULL;
  for (int i = 0; i < program->function_count; i++) {
    symbols[i].function = program->functions[i];
    declare(&state, &symbols[i]);
  }
  for (int i = 0; i < program->function_count; i++) {
    if (symbols[i].function->refusal) {
      symbols[i].next = refused;
      refused = &symbols[i];
      continue;
    }
    PC_WALK (op, symbols[i].function->body)
      if (op->kind == PC_OP_CALL)
        link_call(&state, &symbols[i], op);
  }
  spread_refusal(refused);
  add_printed_results(symbols, program->function_count);
}
