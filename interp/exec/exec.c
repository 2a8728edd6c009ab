#include "interp/exec/exec.h"

#include "interp/exec/destinations.h"
#include "interp/exec/fat_buffer.h"
#include "interp/exec/memory_rules.h"
#include "interp/exec/memref.h"
#include "interp/exec/speculation.h"
#include "interp/verify/verifier.h"

pc_tensor *pc_vacate(const pc_exec *exec, const pc_value *value) {
  pc_tensor *tensor = &pc_cell_of(exec, value)->tensor;
  if (tensor->storage)
    pc_tensor_drop(tensor);
  return tensor;
}

pc_status pc_create_result(const pc_exec *exec, const pc_op *op, const int64_t *shape,
                           pc_tensor **result) {
  const pc_type *type = pc_result(op)->type;
  *result = pc_vacate(exec, pc_result(op));
  shape = shape ? shape : type->shape;
  PC_TRY(pc_try_creating_in_destination(exec, pc_result(op), shape, false, *result));
  return (*result)->storage ? PC_OK
                            : pc_tensor_create(type->dtype, type->rank, shape, *result, exec->diag);
}

void pc_take(const pc_exec *exec, const pc_op *op, const pc_value *operand, pc_cell *target) {
  pc_cell *source = pc_cell_of(exec, operand);
  target->scalar = source->scalar;
  if (operand->type->kind == PC_SCALAR)
    return;
  if (target->tensor.storage)
    pc_tensor_drop(&target->tensor);
  target->tensor = pc_tensor_share(&source->tensor);
  target->base = source->base;
  if (pc_values_contain(&op->consumed, operand) && !exec->options->plain)
    pc_vacate(exec, operand);
}

pc_status pc_take_destination(const pc_exec *exec, const pc_op *op, const pc_value *operand,
                              const pc_value *result, pc_tensor **destination) {
  if (operand->type->kind == PC_MEMREF) {
    *destination = &pc_cell_of(exec, operand)->tensor;
    return PC_OK;
  }
  *destination = &pc_cell_of(exec, result)->tensor;
  const pc_handover *fill = pc_handed_over(exec, operand);
  if (fill)
    **destination = pc_tensor_share(&fill->tensor);
  else
    pc_take(exec, op, operand, pc_cell_of(exec, result));
  const void *shared = (*destination)->view.data;
  PC_TRY(pc_tensor_make_private(*destination, exec->diag));
  if ((*destination)->view.data == shared)
    return PC_OK;
  return pc_spend(exec->steps, pc_tensor_count(*destination) / PC_ELEMENTS_A_STEP, exec->diag);
}

pc_status pc_read_part(const pc_exec *exec, const pc_tensor *part, const pc_value *value) {
  if (value->type->kind != PC_SCALAR)
    return pc_tensor_clone(part, pc_vacate(exec, value), exec->diag);
  pc_cell_of(exec, value)->scalar = pc_tensor_get(part, 0);
  return PC_OK;
}

pc_status pc_write_part(const pc_exec *exec, const pc_tensor *part, const pc_value *value) {
  const pc_cell *cell = pc_cell_of(exec, value);
  return value->type->kind == PC_SCALAR ? pc_tensor_set(part, 0, cell->scalar, exec->diag)
                                        : pc_tensor_copy(part, &cell->tensor, NULL, exec->diag);
}

static pc_status read_index(const pc_exec *exec, const pc_value *value, int64_t *index) {
  pc_scalar scalar = pc_cell_of(exec, value)->scalar;
  if (scalar.is_undefined)
    return PC_UNDEFINED_BEHAVIOUR(exec, "an index, size or condition is an undefined value");
  *index = pc_sign_extend(value->type->dtype, scalar.bits);
  return PC_OK;
}

pc_status pc_read_indices(const pc_exec *exec, const pc_values *values, int64_t *indices) {
  for (int i = 0; i < values->count; i++)
    PC_TRY(read_index(exec, values->items[i], &indices[i]));
  return PC_OK;
}

pc_status pc_fill_dynamic(const pc_exec *exec, const int64_t *entries, int count,
                          const pc_values *values, int64_t *indices) {
  for (int i = 0, used = 0; i < count; i++) {
    indices[i] = entries[i];
    if (entries[i] == PC_DYNAMIC)
      PC_TRY(read_index(exec, values->items[used++], &indices[i]));
  }
  return PC_OK;
}

pc_status pc_check_index_limit(const pc_exec *exec, const char *what, const int64_t *indices,
                               int count) {
  for (int i = 0; i < count; i++)
    if (!pc_within_index_limit(indices[i]))
      return PC_FAIL(exec->diag, PC_LIMIT, "%s %s: past the limit of 2^60", what,
                     pc_format_list(indices, count).text);
  return PC_OK;
}

pc_status pc_check_result_shape(const pc_exec *exec, const pc_type *type, const int64_t *shape) {
  for (int d = 0; d < type->rank; d++)
    if (shape[d] < 0 || !pc_extents_agree(type->shape[d], shape[d]))
      return PC_UNDEFINED_BEHAVIOUR(exec, "the shape %s is not one that %s can have",
                                    pc_format_list(shape, type->rank).text,
                                    pc_type_format(type).text);
  return PC_OK;
}

static void release_dying(const pc_exec *exec, const pc_op *op) {
  for (int i = 0; i < op->dying.count; i++) {
    pc_handover *handover = pc_cell_of(exec, op->dying.items[i])->handover;
    if (handover)
      pc_tensor_drop(&handover->tensor);
    pc_vacate(exec, op->dying.items[i]);
  }
}

static pc_status check_buffers(const pc_exec *exec, const pc_op *op) {
  // These only hand a memref on.
  if (pc_op_is(op->kind, PC_LOOP) || op->kind == PC_OP_SELECT || op->kind == PC_OP_CALL)
    return PC_OK;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
    for (int i = 0; i < op->operands[group].count; i++) {
      const pc_value *operand = op->operands[group].items[i];
      if (operand->type->kind != PC_MEMREF)
        continue;
      if (pc_tensor_is_retired(&pc_cell_of(exec, operand)->tensor))
        return PC_UNDEFINED_BEHAVIOUR(exec, "an operand's buffer has been freed");
      if (pc_is_fat(exec, operand))
        PC_TRY(pc_check_fat_operand(exec, op, operand));
    }
  }
  return PC_OK;
}

static int64_t steps_taken_by(const pc_exec *exec, const pc_op *op) {
  return op->measure ? 1 + pc_view_count(pc_view_of(exec, op->measure)) / PC_ELEMENTS_A_STEP : 1;
}

static pc_status (*const evaluators[])(pc_exec *, const pc_op *) = {
#define OP(id, name, signature, syntax, verifier, evaluator, ...) pc_eval_##evaluator,
#include "interp/ir/op_list.def"
#undef OP
};

static pc_status inspect_and_evaluate(pc_exec *exec, const pc_op *op) {
  if (exec->state->faults)
    PC_TRY(pc_check_operands_computed(exec, op));
  PC_TRY(check_buffers(exec, op));
  bool skip = false;
  if (PC_OBSERVES(exec, before))
    PC_TRY(exec->observer->before(exec->observer->state, exec, op, &skip));
  if (skip)
    return PC_OK;
  PC_TRY(evaluators[op->kind](exec, op));
  if (exec->state->checks_accesses)
    PC_TRY(pc_check_accesses(exec, op));
  return PC_OBSERVES(exec, after) ? exec->observer->after(exec->observer->state, exec, op) : PC_OK;
}

static pc_status run_ops(pc_exec *exec, const pc_op *first, const pc_op *end, bool may_defer) {
  for (const pc_op *op = first; op != end; op = op->next) {
    pc_status status =
        exec->inspects_ops ? inspect_and_evaluate(exec, op) : evaluators[op->kind](exec, op);
    if (status == PC_OK)
      status = pc_spend(exec->steps, steps_taken_by(exec, op), exec->diag);
    if (status != PC_OK) {
      // An op inside this one may have taken the blame already.
      if (exec->diag->line == 0)
        pc_diag_blame(exec->diag, exec->function->program, op);
      PC_TRY(status == PC_UNDEFINED && may_defer ? pc_defer_fault(exec, op) : status);
    }
    release_dying(exec, op);
  }
  return PC_OK;
}

pc_status pc_run_op(pc_exec *exec, const pc_op *op) { return run_ops(exec, op, op->next, false); }

pc_status pc_run_block(pc_exec *exec, const pc_block *block) {
  const pc_scoped_buffer *outer = exec->state->scoped;
  PC_TRY(run_ops(exec, block->first, block->last, true));
  if (exec->state->scoped != outer)
    pc_leave_block(exec, block, outer);
  return exec->state->faults ? pc_check_yield_computed(exec, block->last) : PC_OK;
}

pc_status pc_leave_undefined(const pc_exec *exec, const pc_value *result, const int64_t *shape) {
  const pc_type *type = result->type;
  pc_cell_of(exec, result)->scalar = (pc_scalar){.is_undefined = true};
  if (type->kind == PC_SCALAR)
    return PC_OK;
  pc_tensor *tensor = pc_vacate(exec, result);
  PC_TRY(pc_try_creating_in_destination(exec, result, shape, true, tensor));
  return tensor->storage ? PC_OK : pc_memref_allocate(type, shape, tensor, exec->diag);
}

void pc_yield(const pc_exec *exec, const pc_block *block, const pc_values *targets) {
  for (int i = 0; i < targets->count; i++)
    pc_take(exec, block->last, block->last->operands[0].items[i],
            pc_cell_of(exec, targets->items[i]));
  release_dying(exec, block->last);
}

pc_status pc_run_element_region(pc_exec *exec, const pc_block *block, const int64_t *position,
                                pc_scalar *element) {
  for (int d = 0; d < block->arguments.count; d++)
    pc_set_index(exec, block->arguments.items[d], position[d]);
  PC_TRY(pc_run_block(exec, block));
  *element = pc_scalar_operand(exec, block->last, 0);
  return PC_OK;
}

pc_status pc_eval_terminator(pc_exec *exec, const pc_op *op) {
  (void)op;
  return PC_FAIL(exec->diag, PC_INVALID, "this op has meaning only to the op around it");
}
