// IREE's ops other than im2col.
#include "interp/exec/fat_buffer.h"
#include "interp/exec/memref.h"
#include "interp/ops/subspan.h"

#include <inttypes.h>

pc_status pc_read_subspan(const pc_exec *exec, const pc_op *op, int64_t *offset, pc_view *layout) {
  const pc_type *type = pc_result(op)->type;
  *layout = (pc_view){.dtype = type->dtype, .rank = type->rank};
  *offset = 0;
  PC_TRY(pc_read_indices(exec, &op->operands[1], offset));
  PC_TRY(pc_fill_dynamic(exec, type->shape, type->rank, &op->operands[2], layout->shape));
  PC_TRY(pc_check_result_shape(exec, type, layout->shape));
  PC_TRY(pc_check_shape(type->dtype, type->rank, layout->shape, &(int64_t){0}, exec->diag));
  if (*offset % (int64_t)pc_dtype_size(type->dtype) != 0)
    return PC_UNDEFINED_BEHAVIOUR(exec, "the offset %" PRId64 " is not a whole number of elements",
                                  *offset);
  pc_view_set_dense_strides(layout);
  for (int d = 0; d < type->rank && type->has_layout; d++)
    layout->strides[d] = type->strides[d] == PC_DYNAMIC ? layout->strides[d] : type->strides[d];
  return PC_OK;
}

// The bindings of a dispatch function that runs alone are typed inputs.
pc_status pc_eval_subspan(pc_exec *exec, const pc_op *op) {
  if (exec->has_subspans)
    return PC_OK;
  const pc_type *type = pc_result(op)->type;
  pc_dtype held = pc_operand_type(op, 0)->dtype;
  if (pc_dtype_size(type->dtype) != pc_dtype_size(held) ||
      (type->dtype == PC_I1) != (held == PC_I1))
    return PC_FAIL(exec->diag, PC_UNSUPPORTED,
                   "one binding with elements of several widths is not supported, unless a host "
                   "program dispatches the function");
  pc_view layout;
  int64_t bytes, size = (int64_t)pc_dtype_size(type->dtype);
  PC_TRY(pc_read_subspan(exec, op, &bytes, &layout));
  PC_TRY(pc_view_buffer(exec, pc_operand(op, 0), bytes / size, &layout, pc_result(op)));
  // What the type does not show of the offset is part of the base pointer.
  if (type->offset != PC_DYNAMIC && pc_view_count(&layout) > 0)
    pc_cell_of(exec, pc_result(op))->base.start = pc_max(bytes / size - type->offset, 0);
  pc_adopt_fat_buffer(exec, pc_result(op));
  return PC_OK;
}

pc_status pc_eval_assume_int(pc_exec *exec, const pc_op *op) {
  for (int i = 0; i < op->results.count; i++) {
    pc_scalar value = pc_cell_of(exec, op->operands[0].items[i])->scalar;
    const pc_attr *cases = pc_op_list(op, 0)->items[i];
    bool holds = value.is_undefined || cases->count == 0;
    for (const uint64_t *bounds = (const uint64_t *)cases->ints;
         bounds < (const uint64_t *)cases->ints + cases->count; bounds += 3)
      holds |= value.bits >= bounds[0] && value.bits <= bounds[1] &&
               (bounds[2] ? value.bits % bounds[2] : value.bits) == 0;
    if (!holds)
      return PC_UNDEFINED_BEHAVIOUR(exec, "operand %d is %" PRIu64 ", against what is assumed", i,
                                    value.bits);
    pc_cell_of(exec, op->results.items[i])->scalar = value;
  }
  return PC_OK;
}

// util.optimization_barrier hides values from a compiler, and does nothing to them.
pc_status pc_eval_barrier(pc_exec *exec, const pc_op *op) {
  for (int i = 0; i < op->results.count; i++)
    pc_take(exec, op, op->operands[0].items[i], pc_cell_of(exec, op->results.items[i]));
  return PC_OK;
}

static pc_status map_element(pc_exec *exec, const pc_op *op, const pc_tensor *source,
                             const pc_tensor *target, const pc_view *stored,
                             const int64_t *position) {
  const pc_block *body = op->regions[0];
  pc_scalar ignored;
  PC_TRY(pc_run_element_region(exec, body, position, &ignored));
  pc_values yielded = body->last->operands[0];
  pc_scalar last = pc_cell_of(exec, yielded.items[--yielded.count])->scalar;
  bool stores = op->kind == PC_OP_MAP_STORE;
  if (stores && last.is_undefined)
    return PC_UNDEFINED_BEHAVIOUR(exec, "the mask is undefined at %s",
                                  pc_format_list(position, source->view.rank).text);
  if (stores && !last.bits)
    return PC_OK;

  int64_t mapped[PC_MAX_RANK] = {0};
  PC_TRY(pc_read_indices(exec, &yielded, mapped));
  const int64_t *from = stores ? position : mapped, *to = stores ? mapped : position;
  if (!pc_view_contains(&target->view, to))
    return PC_UNDEFINED_BEHAVIOUR(exec, "position %s goes to coordinate %s, outside %s",
                                  pc_format_list(from, source->view.rank).text,
                                  pc_format_list(to, target->view.rank).text,
                                  pc_view_format_type(&target->view).text);
  uint8_t *store_counts = stored->data; // Only a store has them.
  if (store_counts && store_counts[pc_view_offset(stored, to)]++)
    return PC_UNDEFINED_BEHAVIOUR(exec, "position %s goes to coordinate %s, as an earlier one did",
                                  pc_format_list(from, source->view.rank).text,
                                  pc_format_list(to, target->view.rank).text);
  pc_scalar element = last;
  if (pc_view_contains(&source->view, from)) {
    int64_t offset = pc_view_offset(&source->view, from);
    PC_NOTIFY_READ(exec, op, pc_operand(op, 0), PC_ELEMENT_AT(source, offset), NULL);
    element = pc_tensor_get(source, offset);
  }
  int64_t offset = pc_view_offset(&target->view, to);
  PC_NOTIFY_WRITE(exec, op, pc_operand(op, 1), PC_ELEMENT_AT(target, offset), NULL);
  return pc_tensor_set(target, offset, element, exec->diag);
}

pc_status pc_eval_map_store(pc_exec *exec, const pc_op *op) {
  const pc_tensor *source = pc_tensor_operand(exec, op, 0);
  pc_tensor *target;
  PC_TRY(pc_take_destination(exec, op, pc_operand(op, 1), op->results.count ? pc_result(op) : NULL,
                             &target));
  const pc_view *domain = op->kind == PC_OP_MAP_STORE ? &source->view : &target->view;
  PC_SCOPED pc_tensor stored = {0};
  if (op->kind == PC_OP_MAP_STORE) {
    PC_TRY(pc_tensor_create(PC_I1, target->view.rank, target->view.shape, &stored, exec->diag));
    PC_TRY(pc_tensor_fill(&stored, (pc_scalar){0}, exec->diag));
  }
  PC_OPEN_LOOP(loop, exec, op, (double)pc_view_count(domain));
  PC_FOR_EACH_POSITION (position, domain) {
    PC_TRY(pc_begin_trip(exec, &loop));
    PC_TRY(map_element(exec, op, source, target, &stored.view, position));
  }
  return PC_OK;
}
