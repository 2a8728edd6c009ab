#include "interp/ops/fusion.h"

#include "interp/base/parallel.h"
#include "interp/fast/convert.h"
#include "interp/ir/structured.h"
#include "interp/ops/pad.h"

// Fewer cost less to make than a look at the later ops does.
enum { ELEMENTS_WORTH_A_SEARCH = 1 << 10 };

// The op that uses `producer`'s result, if there is one such use, and in the same block.
static const pc_op *only_user(const pc_exec *exec, const pc_op *producer, int64_t count) {
  if (!exec->may_fuse || count < ELEMENTS_WORTH_A_SEARCH || producer->results.count != 1)
    return NULL;
  const pc_op *user = producer->next;
  while (user && !pc_count_uses(user, pc_result(producer)))
    user = user->next;
  return user && pc_values_contain(&user->consumed, pc_result(producer)) ? user : NULL;
}

pc_status pc_try_deferring_fill(const pc_exec *exec, const pc_op *op, bool *is_done) {
  if (op->kind != PC_OP_FILL || op->regions[0]->first != op->regions[0]->last)
    return PC_OK;
  const pc_view *like = &pc_tensor_operand(exec, op, 1)->view;
  const pc_op *user = only_user(exec, op, pc_view_count(like));
  pc_scalar value = pc_scalar_operand(exec, op, 0);
  if (!user || !user->structured || !user->structured->is_multiply_add ||
      user->structured->operands[2] != pc_result(op) || value.is_undefined ||
      pc_operand_type(op, 0)->kind != PC_SCALAR)
    return PC_OK;
  pc_tensor *result = pc_vacate(exec, pc_result(op));
  PC_TRY(pc_tensor_create(like->dtype, 0, NULL, result, exec->diag));
  PC_TRY(pc_tensor_set(result, 0, value, exec->diag));
  result->view = pc_view_splat(like, result->view.data);
  *is_done = true;
  return PC_OK;
}

bool pc_cast_keeps_values(const pc_op *cast) {
  return !cast || cast->kind == PC_OP_EXTSI ||
         (cast->kind == PC_OP_EXTF && pc_dtype_size(pc_result(cast)->type->dtype) > 2);
}

bool pc_try_deferring_pad(const pc_exec *exec, const pc_op *op, const pc_pad_desc *desc,
                          const int64_t *shape, pc_scalar padding) {
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  int64_t count = pc_tensor_count(source);
  if (count * (int64_t)pc_dtype_size(source->view.dtype) <= 2 * (int64_t)PC_SLAB_BYTES ||
      shape[0] < 2 || exec->backend || padding.is_undefined || pc_tensor_may_be_undefined(source))
    return false;
  for (int d = 0; d < source->view.rank; d++)
    if (desc->low[d] < 0 || desc->high[d] < 0 || (d == 0 && desc->low[d] + desc->high[d] > 0))
      return false;
  const pc_op *user = only_user(exec, op, count);
  pc_conv_form form;
  if (!user || !user->structured || !pc_match_conv(user->structured, &form) ||
      user->structured->operands[form.image] != pc_result(op) ||
      user->structured->operands[form.filter]->type->kind != PC_TENSOR ||
      !pc_cast_keeps_values(user->structured->casts[form.image]) ||
      form.axes[0].role != PC_ROLE_BATCH || form.axes[0].dims[PC_CONV_OUTPUT] != 0)
    return false;
  pc_tensor *result = pc_vacate(exec, pc_result(op));
  *result = pc_tensor_share(source);
  memcpy(result->view.shape, shape, (size_t)source->view.rank * sizeof *shape);
  pc_cell_of(exec, pc_result(op))->scalar = padding;
  return true;
}

pc_status pc_find_deferred_pad(const pc_exec *exec, const pc_value *value, bool *is_deferred,
                               pc_pad_desc *desc) {
  const pc_cell *cell = pc_cell_of(exec, value);
  if (!pc_defined_by(value, PC_OP_PAD) || pc_view_is_dense(&cell->tensor.view))
    return PC_OK;
  *is_deferred = true;
  *desc = (pc_pad_desc){.source = cell->tensor.view, .pad_bits = cell->scalar.bits};
  PC_TRY(pc_pad_amounts(exec, value->op, desc));
  for (int d = 0; d < desc->source.rank; d++)
    desc->source.shape[d] -= desc->low[d] + desc->high[d];
  return PC_OK;
}

static bool is_whole_cast(const pc_op *op) {
  const pc_op *cast = op;
  if (op->results.count != 1 || pc_result(op)->type->kind != PC_TENSOR)
    return false;
  if (op->structured) {
    const pc_block *body = op->regions[0];
    cast = body->first;
    if (op->structured->operand_count != 2 || pc_operand_type(op, 0)->kind != PC_TENSOR ||
        cast->next != body->last || pc_operand(cast, 0) != body->arguments.items[0] ||
        pc_operand(body->last, 0)->op != cast || !pc_map_is_identity(op->structured->maps[0]) ||
        !pc_map_is_identity(op->structured->maps[1]))
      return false;
  }
  if (cast->kind != PC_OP_EXTF && cast->kind != PC_OP_TRUNCF)
    return false;
  pc_dtype from = pc_operand_type(op, 0)->dtype, to = pc_result(op)->type->dtype;
  return (from == PC_F32 || to == PC_F32) && pc_dtype_size(from) + pc_dtype_size(to) == 6;
}

const pc_value *pc_value_to_give(const pc_exec *exec, const pc_op *contraction, int64_t count) {
  const pc_value *result = pc_result(contraction);
  const pc_op *user = only_user(exec, contraction, count);
  return user && result->type->dtype == PC_F32 && is_whole_cast(user) &&
                 pc_operand(user, 0) == result
             ? pc_result(user)
             : result;
}

static void cast_range(const void *context, int64_t begin, int64_t end) {
  const pc_view *source = context, *target = source + 1;
  pc_convert((char *)target->data + (size_t)begin * pc_dtype_size(target->dtype), target->dtype,
             (char *)source->data + (size_t)begin * pc_dtype_size(source->dtype), source->dtype,
             end - begin);
}

pc_status pc_try_casting(const pc_exec *exec, const pc_op *op, bool *is_done) {
  if (exec->observer || !is_whole_cast(op))
    return PC_OK;
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  if (source->view.dtype == pc_result(op)->type->dtype) {
    pc_take(exec, op, pc_operand(op, 0), pc_cell_of(exec, pc_result(op)));
    *is_done = true;
    return PC_OK;
  }
  // NaNs have to be counted, which is left to the plain way.
  int64_t count = pc_tensor_count(source);
  if (pc_tensor_may_be_undefined(source) ||
      pc_measure_elements(source->view.data, source->view.dtype, count).has_nonfinite)
    return PC_OK;
  pc_tensor *result;
  PC_TRY(pc_create_result(exec, op, source->view.shape, &result));
  pc_parallel_for(count, 6 * count, cast_range, (pc_view[]){source->view, result->view});
  *is_done = true;
  return PC_OK;
}
