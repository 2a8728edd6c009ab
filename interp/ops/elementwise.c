// The arith ops, on scalars and element by element.
#include "interp/base/parallel.h"
#include "interp/exec/fusion_plan.h"
#include "interp/exec/rounding/fastmath.h"
#include "interp/fast/convert.h"
#include "interp/ops/arith.h"

enum { FEWEST_IN_BULK = 64 };

pc_status pc_apply_to_element(const pc_exec *exec, const pc_op *op, const pc_arith *arith,
                              pc_scalar left, pc_scalar right, pc_scalar *result) {
  const char *fault = pc_arith_apply(arith, left, right, result);
  if (fault)
    return PC_UNDEFINED_BEHAVIOUR(exec, "%s", fault);
  if (arith->kind == PC_OP_BITCAST)
    return PC_OK;
  if (pc_dtype_is_float(arith->from) && pc_may_relax(exec, arith->flags) && !result->is_undefined)
    PC_TRY(pc_relax(exec,
                    &(pc_float_step){op,
                                     arith->kind,
                                     arith->from,
                                     arith->to,
                                     {pc_float_decode(arith->from, left.bits),
                                      pc_float_decode(arith->from, right.bits)}},
                    result));
  pc_note_computed(exec, arith->to, result);
  return PC_OK;
}

pc_status pc_create_elementwise_result(const pc_exec *exec, const pc_op *op, pc_tensor **result) {
  const pc_view *first = &pc_tensor_operand(exec, op, 0)->view;
  for (int group = 1; op->operands[group].count; group++) {
    const pc_view *other = &pc_tensor_operand(exec, op, group)->view;
    if (!pc_view_same_shape(first, other))
      return PC_UNDEFINED_BEHAVIOUR(exec, "the operands %s and %s differ in shape",
                                    pc_view_format_type(first).text,
                                    pc_view_format_type(other).text);
  }
  return pc_create_result(exec, op, first->shape, result);
}

static void cast_range(const void *context, int64_t begin, int64_t end) {
  const pc_view *source = context, *target = source + 1;
  pc_convert((char *)target->data + (size_t)begin * pc_dtype_size(target->dtype), target->dtype,
             (char *)source->data + (size_t)begin * pc_dtype_size(source->dtype), source->dtype,
             end - begin);
}

pc_status pc_try_casting(const pc_exec *exec, const pc_op *op, bool *is_done) {
  if (exec->observer || exec->options->plain || !pc_is_whole_cast(op))
    return PC_OK;
  const pc_handover *truncated = pc_handed_over(exec, pc_operand(op, 0));
  if (truncated) {
    *pc_vacate(exec, pc_result(op)) = pc_tensor_share(&truncated->tensor);
    *is_done = true;
    return PC_OK;
  }
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  // NaNs have to be counted and subnormals flushed, which is left to the plain way.
  int64_t count = pc_tensor_count(source);
  const pc_sum_bounds *bounds = exec->options->bounds;
  if (pc_tensor_may_be_undefined(source) || (bounds && bounds->math & PC_MATH_FLUSH) ||
      pc_measure_elements(source->view.data, source->view.dtype, count).has_nonfinite)
    return PC_OK;
  pc_tensor *result;
  PC_TRY(pc_create_result(exec, op, source->view.shape, &result));
  pc_parallel_for(count, 6 * count, cast_range, (pc_view[]){source->view, result->view});
  *is_done = true;
  return PC_OK;
}

static bool is_worth_bulk(const pc_exec *exec, const pc_tensor *operand) {
  return !exec->options->plain && pc_tensor_count(operand) >= FEWEST_IN_BULK &&
         !pc_tensor_may_be_undefined(operand);
}

static void *element_at(const pc_tensor *tensor, int64_t index) {
  return (char *)tensor->view.data + (size_t)index * pc_dtype_size(tensor->view.dtype);
}

pc_status pc_eval_arith(pc_exec *exec, const pc_op *op) {
  pc_arith arith = pc_arith_of(op);
  int second = op->operands[1].count;
  if (pc_result(op)->type->kind == PC_SCALAR)
    return pc_apply_to_element(exec, op, &arith, pc_scalar_operand(exec, op, 0),
                               pc_scalar_operand(exec, op, second),
                               &pc_cell_of(exec, pc_result(op))->scalar);

  bool is_done = false;
  PC_TRY(pc_try_casting(exec, op, &is_done));
  if (is_done)
    return PC_OK;
  const pc_tensor *left = pc_tensor_operand(exec, op, 0),
                  *right = pc_tensor_operand(exec, op, second);
  pc_tensor *result = NULL;
  PC_TRY(pc_create_elementwise_result(exec, op, &result));
  bool may_go_in_bulk = is_worth_bulk(exec, left) && is_worth_bulk(exec, right);
  for (int64_t first = 0, count = pc_tensor_count(result); first < count; first += PC_BULK) {
    int64_t end = pc_min(first + PC_BULK, count);
    if (may_go_in_bulk &&
        pc_try_in_bulk(exec, op, element_at(left, first), element_at(right, first),
                       element_at(result, first), (int)(end - first)))
      continue;
    for (int64_t i = first; i < end; i++) {
      pc_scalar element;
      PC_TRY(pc_apply_to_element(exec, op, &arith, pc_tensor_get(left, i), pc_tensor_get(right, i),
                                 &element));
      PC_TRY(pc_tensor_set(result, i, element, exec->diag));
    }
  }
  return PC_OK;
}

// What is not chosen may be undefined without harm.
pc_status pc_eval_select(pc_exec *exec, const pc_op *op) {
  if (pc_operand_type(op, 0)->kind == PC_SCALAR) {
    pc_scalar condition = pc_scalar_operand(exec, op, 0);
    pc_type_kind kind = pc_result(op)->type->kind;
    if (condition.is_undefined && kind == PC_MEMREF)
      return PC_UNDEFINED_BEHAVIOUR(exec, "the condition is an undefined value");
    if (condition.is_undefined && kind != PC_SCALAR)
      return pc_leave_undefined(exec, pc_result(op), pc_tensor_operand(exec, op, 1)->view.shape);
    pc_cell *result = pc_cell_of(exec, pc_result(op));
    pc_take(exec, op, pc_operand(op, condition.bits ? 1 : 2), result);
    result->scalar.is_undefined |= condition.is_undefined;
    return PC_OK;
  }

  pc_tensor *result = NULL;
  PC_TRY(pc_create_elementwise_result(exec, op, &result));
  const pc_tensor *conditions = pc_tensor_operand(exec, op, 0),
                  *yes = pc_tensor_operand(exec, op, 1), *no = pc_tensor_operand(exec, op, 2);
  if (is_worth_bulk(exec, conditions) && is_worth_bulk(exec, yes) && is_worth_bulk(exec, no)) {
    pc_select_in_bulk(pc_dtype_size(result->view.dtype), conditions->view.data, yes->view.data,
                      no->view.data, result->view.data, pc_tensor_count(result));
    return PC_OK;
  }
  for (int64_t i = 0, count = pc_tensor_count(result); i < count; i++) {
    pc_scalar condition = pc_tensor_get(conditions, i);
    pc_scalar element = pc_tensor_get(condition.bits ? yes : no, i);
    element.is_undefined |= condition.is_undefined;
    PC_TRY(pc_tensor_set(result, i, element, exec->diag));
  }
  return PC_OK;
}
