#include "interp/exec/speculation.h"

#include "interp/exec/memref.h"

#include <stdlib.h>

// The latest fault that an op has deferred.
typedef struct pc_deferred_fault {
  struct pc_deferred_fault *next;
  const pc_op *op;
  pc_diag diag;
} pc_deferred_fault;

static bool is_constant_above(const pc_value *value, int64_t bound) {
  uint64_t bits;
  return pc_match_constant(value, &bits) && pc_sign_extend(value->type->dtype, bits) > bound;
}

// Apart from the ops in its regions.
static bool is_speculatable_itself(const pc_op *op) {
  if (pc_op_is(op->kind, PC_DIVIDES))
    return is_constant_above(pc_operand(op, 1), 0);
  switch (op->kind) {
  case PC_OP_DIM:
  case PC_OP_MEMREF_DIM:
    return is_constant_above(pc_operand(op, 1), -1);
  case PC_OP_FOR:
    return is_constant_above(pc_operand(op, 2), 0);
  case PC_OP_FORALL:
  case PC_OP_ASSUME_INT:
  case PC_OP_BARRIER:
    return false;
  default:
    return pc_op_is(op->kind, PC_PURE) ||
           (pc_op_is(op->kind, PC_READS | PC_WRITES) &&
            !pc_op_is(op->kind, PC_ALLOCATES | PC_FREES) && !pc_has_memref_operand(op));
  }
}

static bool is_speculatable(const pc_op *op) {
  for (int r = 0; r < PC_MAX_REGIONS && op->regions[r]; r++)
    PC_WALK (inner, op->regions[r])
      if (!is_speculatable_itself(inner))
        return false;
  return op->results.count > 0 && is_speculatable_itself(op);
}

pc_status pc_defer_fault(pc_exec *exec, const pc_op *op) {
  if (exec->state->status != PC_OK || !is_speculatable(op))
    return PC_UNDEFINED;
  pc_deferred_fault *fault = exec->state->faults;
  while (fault && fault->op != op)
    fault = fault->next;
  if (!fault) {
    fault = malloc(sizeof *fault);
    if (!fault)
      return PC_OUT_OF_MEMORY(exec->diag);
    fault->next = exec->state->faults;
    fault->op = op;
    exec->state->faults = fault;
  }
  fault->diag = *exec->diag;
  *exec->diag = (pc_diag){0};
  for (int i = 0; i < op->results.count; i++) {
    pc_cell *result = pc_cell_of(exec, op->results.items[i]);
    pc_tensor_release(&result->tensor);
    result->scalar = (pc_scalar){.is_undefined = true};
    result->fault = &fault->diag;
  }
  exec->inspects_ops = true;
  return PC_OK;
}

pc_status pc_check_operands_computed(const pc_exec *exec, const pc_op *op) {
  for (int i = 0; i < op->results.count; i++)
    pc_cell_of(exec, op->results.items[i])->fault = NULL;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
    for (int i = 0; i < op->operands[group].count; i++) {
      const pc_diag *fault = pc_cell_of(exec, op->operands[group].items[i])->fault;
      if (fault) {
        *exec->diag = *fault;
        return PC_UNDEFINED;
      }
    }
  }
  return PC_OK;
}

pc_status pc_check_yield_computed(const pc_exec *exec, const pc_op *terminator) {
  if (terminator->regions[0])
    PC_FOR_EACH_OP (inner, terminator->regions[0])
      PC_TRY(pc_check_operands_computed(exec, inner));
  return pc_check_operands_computed(exec, terminator);
}

void pc_release_faults(pc_run_context *state) {
  for (pc_deferred_fault *next; state->faults; state->faults = next) {
    next = state->faults->next;
    free(state->faults);
  }
}
