#include "interp/exec/fusion_plan.h"

#include "interp/ir/structured.h"

#include <stdlib.h>

bool pc_cast_keeps_values(const pc_op *cast) {
  return !cast || cast->kind == PC_OP_EXTSI ||
         (cast->kind == PC_OP_EXTF && pc_dtype_size(pc_result(cast)->type->dtype) > 2);
}

bool pc_is_whole_cast(const pc_op *op) {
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

static bool contracts_tensors(const pc_op *op) {
  return op->structured && op->structured->is_multiply_add && op->results.count == 1;
}

// The convolution pads a few of its batch at a time, so dim 0 must be that, in its output too.
static bool can_pad_for_itself(const pc_op *user, const pc_value *image) {
  const pc_structured *loops = user->structured;
  pc_conv_form form;
  return contracts_tensors(user) && pc_match_conv(loops, &form) &&
         loops->operands[form.image] == image &&
         loops->operands[form.filter]->type->kind == PC_TENSOR &&
         pc_cast_keeps_values(loops->casts[form.image]) && form.axes[0].role == PC_ROLE_BATCH &&
         form.axes[0].dims[PC_CONV_OUTPUT] == 0;
}

// Whether the ops after `empty` want only its result's shape.
static bool is_never_read(const pc_op *empty) {
  const pc_value *value = pc_result(empty);
  for (const pc_op *op = empty; op->next && !pc_values_contain(&op->dying, value);) {
    op = op->next;
    int for_shape = op->kind == PC_OP_IM2COL ? pc_operand(op, PC_IM2COL_OUTPUT) == value
                                             : op->kind == PC_OP_DIM && pc_operand(op, 0) == value;
    if (pc_count_uses(op, value) > for_shape)
      return false;
  }
  return true;
}

// `user` is the first op that uses the producer's result, if any does.
static bool can_fuse(const pc_op *producer, const pc_op *user) {
  const pc_value *value = pc_result(producer);
  if (producer->kind == PC_OP_EMPTY)
    return is_never_read(producer);
  if (!user || !pc_values_contain(&user->consumed, value))
    return false;
  if (producer->kind == PC_OP_PAD)
    return can_pad_for_itself(user, value);
  if (producer->kind == PC_OP_FILL)
    return producer->regions[0]->first == producer->regions[0]->last &&
           pc_operand_type(producer, 0)->kind == PC_SCALAR && contracts_tensors(user) &&
           user->structured->operands[2] == value;
  return value->type->dtype == PC_F32 && pc_is_whole_cast(user) && pc_operand(user, 0) == value;
}

static bool is_worth_a_search(const pc_op *op) {
  if (op->kind != PC_OP_EMPTY && op->kind != PC_OP_PAD &&
      !(op->kind == PC_OP_FILL && op->results.count) && !contracts_tensors(op))
    return false;
  const pc_type *type = pc_result(op)->type;
  return pc_count_dynamic(type->shape, type->rank) ||
         pc_count_points(type->shape, type->rank) >= PC_ELEMENTS_WORTH_FUSING;
}

pc_status pc_plan_fusion(const pc_exec *frame, bool only_empties) {
  PC_FOR_EACH_OP (op, frame->function->body) {
    if ((only_empties && op->kind != PC_OP_EMPTY) || !is_worth_a_search(op))
      continue;
    const pc_op *user = op->next;
    while (user && !pc_count_uses(user, pc_result(op)))
      user = user->next;
    if (!can_fuse(op, user))
      continue;
    pc_handover *handover = calloc(1, sizeof *handover);
    if (!handover)
      return PC_OUT_OF_MEMORY(frame->diag);
    handover->user = user;
    pc_cell_of(frame, pc_result(op))->handover = handover;
  }
  return PC_OK;
}

pc_handover *pc_begin_handover(const pc_exec *exec, const pc_op *op, const pc_view *like) {
  pc_handover *handover = op->results.count ? pc_cell_of(exec, pc_result(op))->handover : NULL;
  if (!handover || pc_view_count(like) < PC_ELEMENTS_WORTH_FUSING)
    return NULL;
  handover->is_made = true;
  handover->type = *like;
  handover->type.data = NULL;
  return handover;
}
