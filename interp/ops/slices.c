// Slices and reshapes.
#include "interp/ops/slices.h"

#include "interp/ir/shapes.h"

pc_status pc_slice_window(const pc_exec *exec, const pc_op *op, const pc_tensor *whole,
                          pc_tensor *window) {
  int group = pc_slice_first_group(op), rank = whole->view.rank, kept[PC_MAX_RANK] = {0};
  int64_t offsets[PC_MAX_RANK] = {0}, sizes[PC_MAX_RANK] = {0}, strides[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_mixed(exec, op, group, offsets));
  PC_TRY(pc_read_mixed(exec, op, group + 1, sizes));
  PC_TRY(pc_read_mixed(exec, op, group + 2, strides));

  // An empty slice touches nothing, so it may lie anywhere.
  bool is_empty = false, is_negative = false, fits = true;
  for (int d = 0; d < rank; d++) {
    is_empty |= sizes[d] == 0;
    is_negative |= sizes[d] < 0;
    fits &= !is_negative && pc_slice_fits(offsets[d], sizes[d], strides[d], whole->view.shape[d]);
  }
  if (is_negative || (!is_empty && !fits))
    return PC_UNDEFINED_BEHAVIOUR(
        exec, "the slice at %s with sizes %s and strides %s is not inside %s",
        pc_format_list(offsets, rank).text, pc_format_list(sizes, rank).text,
        pc_format_list(strides, rank).text, pc_view_format_type(&whole->view).text);
  int64_t count;
  PC_TRY(pc_check_shape(whole->view.dtype, rank, sizes, &count, exec->diag));
  pc_view full = whole->view;
  for (int d = 0; d < rank && !is_empty; d++)
    pc_view_narrow(&full, d, offsets[d], sizes[d], strides[d]);
  memcpy(full.shape, sizes, sizeof sizes);

  const pc_type *slice = group == 1 ? pc_result(op)->type : pc_operand_type(op, 0);
  pc_match_slice_shape(pc_op_list(op, group + 1), slice, kept);
  full.rank = slice->rank;
  *window = (pc_tensor){pc_view_permuted(&full, kept), whole->storage};
  if (group == 2 && !pc_view_same_shape(&window->view, &pc_tensor_operand(exec, op, 0)->view))
    return PC_UNDEFINED_BEHAVIOUR(exec, "%s does not have the slice's sizes %s",
                                  pc_view_format_type(&pc_tensor_operand(exec, op, 0)->view).text,
                                  pc_format_list(sizes, rank).text);
  return PC_OK;
}

pc_status pc_eval_extract_slice(pc_exec *exec, const pc_op *op) {
  pc_tensor window;
  PC_TRY(pc_slice_window(exec, op, pc_tensor_operand(exec, op, 0), &window));
  if (op->kind == PC_OP_SUBVIEW) {
    *pc_vacate(exec, pc_result(op)) = pc_tensor_share(&window);
    pc_cell_of(exec, pc_result(op))->base = pc_cell_of(exec, pc_operand(op, 0))->base;
    return PC_OK;
  }
  PC_NOTIFY_READ(exec, op, pc_operand(op, 0), &window, NULL);
  // A copy, so that the source stays free to be updated in place.
  pc_tensor *result;
  PC_TRY(pc_create_result(exec, op, window.view.shape, &result));
  return pc_tensor_copy(result, &window, NULL, exec->diag);
}

pc_status pc_eval_insert_slice(pc_exec *exec, const pc_op *op) {
  pc_tensor *result, window;
  PC_TRY(pc_take_destination(exec, op, pc_operand(op, 1), op->results.count ? pc_result(op) : NULL,
                             &result));
  PC_TRY(pc_slice_window(exec, op, result, &window));
  PC_NOTIFY_WRITE(exec, op, pc_operand(op, 1), &window, NULL);
  return pc_tensor_copy(&window, pc_tensor_operand(exec, op, 0), NULL, exec->diag);
}

// Gives one group of dims, from `first`, the strides of a single dim; or for a collapse, the other
// way.
static bool map_strides(pc_view *expanded, int first, int count, int64_t *stride, bool expands) {
  int64_t step = *stride;
  bool is_known = expands, is_contiguous = true;
  for (int d = first + count - 1; d >= first; d--) {
    if (expands)
      expanded->strides[d] = step;
    if (expanded->shape[d] <= 1)
      continue;
    if (!is_known)
      *stride = step = expanded->strides[d];
    is_known = true;
    is_contiguous &= expanded->strides[d] == step;
    step *= expanded->shape[d];
  }
  return is_contiguous || pc_view_count(expanded) == 0;
}

pc_status pc_eval_reshape(pc_exec *exec, const pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  pc_view source = pc_tensor_operand(exec, op, 0)->view,
          target = {source.data, type->dtype, type->rank, {0}, {0}};
  bool expands = op->kind == PC_OP_EXPAND_SHAPE || op->kind == PC_OP_MEMREF_EXPAND;
  pc_view *expanded = expands ? &target : &source, *collapsed = expands ? &source : &target;
  if (expands) {
    int64_t count;
    PC_TRY(pc_read_mixed(exec, op, 1, target.shape));
    PC_TRY(pc_check_result_shape(exec, type, target.shape));
    PC_TRY(pc_check_shape(type->dtype, type->rank, target.shape, &count, exec->diag));
  }
  const pc_attr *lengths = pc_op_list(op, 0);
  for (int d = 0, first = 0; d < lengths->count; first += (int)lengths->ints[d++]) {
    int count = (int)lengths->ints[d];
    int64_t product = pc_shape_count(expanded->shape + first, count);
    if (expands && product != source.shape[d])
      return PC_UNDEFINED_BEHAVIOUR(exec, "%s cannot be expanded to %s",
                                    pc_view_format_type(&source).text,
                                    pc_format_list(target.shape, type->rank).text);
    collapsed->shape[d] = product;
    if (!map_strides(expanded, first, count, &collapsed->strides[d], expands))
      return PC_UNDEFINED_BEHAVIOUR(exec,
                                    "with the strides %s, the dims to collapse are not contiguous",
                                    pc_format_list(source.strides, source.rank).text);
  }
  if (pc_view_is_dense(&target))
    pc_view_set_dense_strides(&target);
  pc_cell *result = pc_cell_of(exec, pc_result(op));
  pc_take(exec, op, pc_operand(op, 0), result);
  result->tensor.view = target;
  return PC_OK;
}
