// What a function prints becomes more results: for each element type that it or a callee prints, a
// tensor of those elements in order. Each tensor is threaded through loops, branches and calls, so
// the rest of padcheck compares it like any other result.
#include "interp/verify/verifier.h"

typedef struct threading {
  pc_verifier verifier;
  pc_dtype dtype;
  const pc_type *type;
} threading;

void pc_verify_append(pc_verifier *verifier, pc_op *op) {
  pc_require_same_elements(verifier, pc_operand_type(op, 0), pc_operand_type(op, 1));
  PC_REQUIRE(verifier, pc_operand_type(op, 0)->rank == 1, "the first operand must have rank 1");
  pc_require_type(verifier, "the result", pc_result(op)->type, pc_operand_type(op, 0));
  PC_REQUIRE(verifier, pc_result(op)->type->shape[0] == PC_DYNAMIC, "the extent must be dynamic");
}

// A bit for each element type.
static unsigned printed_by_itself(const pc_op *op) {
  unsigned printed = op->kind == PC_OP_CALL ? op->callee->printed_types : 0;
  for (int i = 0; op->kind == PC_OP_PRINT && i < op->operands[0].count; i++)
    printed |= 1U << op->operands[0].items[i]->type->dtype;
  return printed;
}

static unsigned printed_in(const pc_block *block) {
  unsigned printed = 0;
  PC_WALK (op, block)
    printed |= printed_by_itself(op);
  return printed;
}

static pc_value *append(const threading *state, pc_builder builder, pc_value *log,
                        pc_value *value) {
  return pc_build_value(&builder, PC_OP_APPEND, state->type, 2, (pc_value *[]){log, value});
}

static void thread_block(threading *state, pc_block *block, pc_value *log);

// Returns the log as it is after `op`.
static pc_value *thread_regions(threading *state, pc_op *op, pc_value *log) {
  pc_arena *arena = state->verifier.arena;
  if (op->kind == PC_OP_FOR) {
    pc_values_append(arena, &op->operands[3], log);
    thread_block(state, op->regions[0], pc_block_add_argument(arena, op->regions[0], state->type));
  } else if (op->kind == PC_OP_IF) {
    if (!op->regions[1]) {
      pc_builder otherwise = pc_builder_at_end(arena, pc_op_add_region(arena, op));
      pc_build(&otherwise, PC_OP_SCF_YIELD);
    }
    thread_block(state, op->regions[0], log);
    thread_block(state, op->regions[1], log);
  } else {
    state->verifier.op = op;
    pc_reject(&state->verifier, PC_UNSUPPORTED, "printing inside this op is not supported");
  }
  return pc_op_add_result(arena, op, state->type);
}

static void thread_block(threading *state, pc_block *block, pc_value *log) {
  pc_arena *arena = state->verifier.arena;
  unsigned bit = 1U << state->dtype;
  PC_FOR_EACH_OP (op, block) {
    unsigned inside = 0;
    PC_FOR_EACH_BLOCK (region, op)
      inside |= printed_in(region);
    if (inside & bit)
      log = thread_regions(state, op, log);
    if (op->kind == PC_OP_CALL && printed_by_itself(op) & bit)
      log = append(state, pc_builder_before(arena, op->next), log,
                   pc_op_add_result(arena, op, state->type));
    for (int i = 0; op->kind == PC_OP_PRINT && i < op->operands[0].count; i++)
      if (op->operands[0].items[i]->type->dtype == state->dtype)
        log = append(state, pc_builder_before(arena, op), log, op->operands[0].items[i]);
  }
  pc_values_append(arena, &block->last->operands[0], log);
}

static void thread_function(void *context) {
  pc_function *function = context;
  pc_arena *arena = &function->program->arena;
  for (int dtype = 0; dtype < PC_DTYPE_COUNT; dtype++) {
    if (!(function->printed_types >> dtype & 1))
      continue;
    threading state = {
        {function, .arena = arena},
        (pc_dtype)dtype,
        pc_shaped_type(arena, PC_TENSOR, (pc_dtype)dtype, 1, (int64_t[]){PC_DYNAMIC})};
    pc_builder start = pc_builder_before(arena, function->body->first);
    pc_index none = pc_dynamic_index(pc_build_constant(&start, pc_attr_scalar(arena, PC_INDEX, 0)));
    thread_block(&state, function->body,
                 pc_build_empty(&start, state.dtype, &(pc_indices){1, {none}}));
    PC_APPEND(arena, function->result_types.items, function->result_types.count, state.type);
  }
  pc_function_finish(function);
}

void pc_add_printed_results(pc_function *function) {
  pc_arena *arena = &function->program->arena;
  pc_diag diag;
  pc_status status = pc_arena_guard(arena, thread_function, function, &diag);
  if (status == PC_UNSUPPORTED) {
    function->refusal = memcpy(PC_NEW(arena, pc_diag, 1), &diag, sizeof diag);
  } else if (status != PC_OK) {
    *pc_arena_diag(arena) = diag;
    pc_arena_give_up(arena, status);
  }
}

unsigned pc_printed_types(const pc_function *function) { return printed_in(function->body); }
