// scf.for and scf.if.
#include "interp/ops/loops/scf.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CARRIED = 3 }; // The operand group of iter_args.

static void start_results(const pc_exec *exec, const pc_op *op) {
  for (int i = 0; i < op->results.count; i++)
    pc_take(exec, op, op->operands[CARRIED].items[i], pc_cell_of(exec, op->results.items[i]));
}

static void move_cell(const pc_exec *exec, const pc_value *from, const pc_value *to) {
  pc_cell *source = pc_cell_of(exec, from);
  pc_cell_of(exec, to)->scalar = source->scalar;
  if (from->type->kind != PC_SCALAR) {
    *pc_vacate(exec, to) = source->tensor;
    pc_cell_of(exec, to)->base = source->base;
    source->tensor.storage = NULL;
  }
}

pc_status pc_eval_if(pc_exec *exec, const pc_op *op) {
  int64_t condition = 0;
  PC_TRY(pc_read_indices(exec, &op->operands[0], &condition));
  PC_NOTIFY(exec, branch, op, condition != 0);
  const pc_block *branch = op->regions[!condition];
  if (branch) {
    PC_TRY(pc_run_block(exec, branch));
    pc_yield(exec, branch, &op->results);
  }
  return PC_OK;
}

static double count_trips(const __int128 *bounds) {
  if (bounds[0] >= bounds[1])
    return 0;
  uint64_t more = (uint64_t)(bounds[1] - bounds[0] - 1) / (uint64_t)bounds[2];
  return (double)more + 1;
}

pc_status pc_for_begin(const pc_exec *exec, const pc_op *op, pc_for *loop) {
  pc_dtype dtype = pc_operand_type(op, 0)->dtype;
  __int128 bounds[3];
  for (int i = 0; i < 3; i++) {
    int64_t bound = 0;
    PC_TRY(pc_read_indices(exec, &op->operands[i], &bound));
    bounds[i] =
        op->flags & PC_FLAG_UNSIGNED_CMP ? (__int128)pc_truncate(dtype, (uint64_t)bound) : bound;
  }
  if (bounds[2] <= 0)
    return PC_UNDEFINED_BEHAVIOUR(exec, "the step is %" PRId64, (int64_t)bounds[2]);
  *loop = (pc_for){op, bounds[0], bounds[1], bounds[2], count_trips(bounds)};
  start_results(exec, op);
  return PC_OK;
}

void pc_for_bind(const pc_exec *exec, const pc_for *loop) {
  const pc_op *op = loop->op;
  pc_value *const *arguments = op->regions[0]->arguments.items;
  pc_set_index(exec, arguments[0],
               (int64_t)pc_truncate(arguments[0]->type->dtype, (uint64_t)loop->counter));
  for (int i = 0; i < op->results.count; i++)
    move_cell(exec, op->results.items[i], arguments[i + 1]);
}

void pc_for_advance(const pc_exec *exec, pc_for *loop) {
  const pc_block *body = loop->op->regions[0];
  pc_yield(exec, body, &loop->op->results);
  for (int i = 1; i < body->arguments.count; i++)
    pc_vacate(exec, body->arguments.items[i]);
  loop->counter += loop->step;
}

pc_status pc_eval_for(pc_exec *exec, const pc_op *op) {
  pc_for state = {0};
  PC_TRY(pc_for_begin(exec, op, &state));
  PC_OPEN_LOOP(loop, exec, op, state.trips);
  for (; state.counter < state.upper; pc_for_advance(exec, &state)) {
    PC_TRY(pc_begin_trip(exec, &loop));
    pc_for_bind(exec, &state);
    PC_TRY(pc_run_block(exec, op->regions[0]));
  }
  return PC_OK;
}

// A block may pass its own arguments back to itself in another order, so all are read first.
static pc_status pass_arguments(const pc_exec *exec, const pc_op *branch, int successor) {
  const pc_values *passed = pc_passed_to_successor(branch, successor),
                  *arguments = &branch->successors[successor]->arguments;
  pc_cell *held = calloc((size_t)passed->count + 1, sizeof *held);
  if (!held)
    return PC_OUT_OF_MEMORY(exec->diag);
  for (int i = 0; i < passed->count; i++)
    pc_take(exec, branch, passed->items[i], &held[i]);
  for (int i = 0; i < passed->count; i++) {
    *pc_vacate(exec, arguments->items[i]) = held[i].tensor;
    pc_cell_of(exec, arguments->items[i])->scalar = held[i].scalar;
  }
  free(held);
  return PC_OK;
}

pc_status pc_eval_execute_region(pc_exec *exec, const pc_op *op) {
  const pc_block *block = op->regions[0];
  PC_TRY(pc_run_block(exec, block));
  while (block->last->successors[0]) {
    const pc_op *branch = block->last;
    int64_t condition = true;
    if (branch->kind == PC_OP_COND_BR) {
      pc_status status = pc_read_indices(exec, &branch->operands[0], &condition);
      if (status != PC_OK) {
        pc_diag_blame(exec->diag, exec->function->program, branch);
        return status;
      }
      PC_NOTIFY(exec, branch, branch, condition != 0);
    }
    if (branch->successors[!condition]->arguments.count)
      PC_TRY(pass_arguments(exec, branch, !condition));
    PC_TRY(pc_spend(exec->steps, 1, exec->diag));
    block = branch->successors[!condition];
    PC_TRY(pc_run_block(exec, block));
  }
  pc_yield(exec, block, &op->results);
  return PC_OK;
}

pc_status pc_eval_outside_launch(pc_exec *exec, const pc_op *op) {
  (void)op;
  return PC_FAIL(exec->diag, PC_UNSUPPORTED, "only a function that is launched can run this op");
}
