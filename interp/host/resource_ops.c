// Ops on ranges of bytes. One of stream.async gives a new resource; the others act in place, and
// on the timeline.
#include "interp/host/host.h"

#include <inttypes.h>

enum { PACK_ALIGNMENT = 64 };

// The range of an operand that these groups give. Without a length or an end it has `length` bytes.
static pc_status read_range(const pc_exec *exec, const pc_tensor *bytes, const pc_values *offsets,
                            const pc_values *lengths, const pc_values *ends, int64_t length,
                            pc_tensor *range) {
  int64_t offset = 0, end = 0;
  PC_TRY(pc_read_indices(exec, offsets, &offset));
  PC_TRY(pc_read_indices(exec, lengths, &length));
  PC_TRY(pc_read_indices(exec, ends, &end));
  PC_TRY(pc_check_index_limit(exec, "the range", (int64_t[]){offset, end}, 2));
  if (ends->count && lengths->count && end - offset != length)
    return PC_UNDEFINED_BEHAVIOUR(exec, "from %" PRId64 " to %" PRId64 " are not %" PRId64 " bytes",
                                  offset, end, length);
  return pc_byte_range(exec, bytes, offset, ends->count ? end - offset : length, range);
}

static bool gives_resource(const pc_op *op) {
  return op->results.count && pc_type_is_bytes(pc_result(op)->type);
}

// What the op writes to: its result, as a copy of the operand, or else the operand.
static pc_status take_target(const pc_exec *exec, const pc_op *op, int group,
                             const pc_tensor **target) {
  *target = pc_tensor_operand(exec, op, group);
  if (!gives_resource(op))
    return op->kind == PC_OP_RESOURCE_STORE ? pc_begin_host_access(exec) : pc_begin_command(exec);
  PC_TRY(pc_give_bytes(exec, op, 0, *target));
  *target = &pc_cell_of(exec, pc_result(op))->tensor;
  return PC_OK;
}

pc_status pc_eval_fill_bytes(pc_exec *exec, const pc_op *op) {
  const pc_tensor *target;
  pc_tensor range;
  pc_dtype dtype = pc_operand_type(op, 0)->dtype;
  int64_t size = (int64_t)pc_dtype_size(dtype);
  PC_TRY(take_target(exec, op, 1, &target));
  PC_TRY(
      read_range(exec, target, &op->operands[2], &op->operands[3], &op->operands[4], size, &range));
  if (range.view.shape[0] % size != 0)
    return PC_UNDEFINED_BEHAVIOUR(exec, "%" PRId64 " bytes are no whole number of %s",
                                  range.view.shape[0], pc_dtype_name(dtype));
  if (!gives_resource(op))
    PC_TRY(pc_note_access(exec, op, &range, true));
  PC_SCOPED pc_tensor elements = {0};
  PC_TRY(pc_tensor_create(dtype, 1, &(int64_t){range.view.shape[0] / size}, &elements, exec->diag));
  PC_TRY(pc_tensor_fill(&elements, pc_scalar_operand(exec, op, 0), exec->diag));
  return pc_encode_bytes(exec, &elements, &range);
}

pc_status pc_eval_copy_bytes(pc_exec *exec, const pc_op *op) {
  const pc_tensor *source = pc_tensor_operand(exec, op, 0), *target;
  const pc_values *groups = op->operands;
  pc_tensor from, to;
  PC_TRY(take_target(exec, op, 2, &target));
  PC_TRY(read_range(exec, target, &groups[3], &groups[4], &groups[5], 0, &to));
  PC_TRY(read_range(exec, source, &groups[1], &groups[4], &groups[6], to.view.shape[0], &from));
  if (pc_bytes_overlap(&from, &to))
    return PC_UNDEFINED_BEHAVIOUR(exec, "the source and the target overlap");
  if (!gives_resource(op)) {
    PC_TRY(pc_note_access(exec, op, &from, false));
    PC_TRY(pc_note_access(exec, op, &to, true));
  }
  return pc_tensor_copy(&to, &from, NULL, exec->diag);
}

pc_status pc_eval_file_read(pc_exec *exec, const pc_op *op) {
  PC_TRY(pc_submit(exec, &op->operands[7]));
  PC_TRY(pc_eval_copy_bytes(exec, op));
  return pc_give_timepoint(exec, op);
}

pc_status pc_eval_load_bytes(pc_exec *exec, const pc_op *op) {
  pc_view like = pc_type_view(pc_result(op)->type);
  pc_tensor range;
  PC_TRY(read_range(exec, pc_tensor_operand(exec, op, 0), &op->operands[1], &op->operands[2],
                    &op->operands[3], pc_byte_size(&like), &range));
  PC_TRY(pc_begin_host_access(exec));
  PC_TRY(pc_note_access(exec, op, &range, false));
  PC_SCOPED pc_tensor element = {0};
  PC_TRY(pc_decode_bytes(exec, &range, &like, &element));
  return pc_read_part(exec, &element, pc_result(op));
}

// No op changes a value of stream.async, so its slices may share memory too. A mapping never fails.
pc_status pc_eval_subview(pc_exec *exec, const pc_op *op) {
  int last = op->results.count - 1;
  pc_value **size = &op->host->results.items[last].size;
  pc_values lengths = *size ? (pc_values){1, size} : op->operands[2];
  pc_tensor range;
  PC_TRY(read_range(exec, pc_tensor_operand(exec, op, 0), &op->operands[1], &lengths,
                    &op->operands[3], -1, &range));
  if (op->kind == PC_OP_RESOURCE_TRY_MAP)
    pc_set_index(exec, pc_result(op), true);
  *pc_vacate(exec, op->results.items[last]) = pc_tensor_share(&range);
  return PC_OK;
}

pc_status pc_eval_resource_alloca(pc_exec *exec, const pc_op *op) {
  pc_tensor *bytes;
  PC_TRY(pc_allocate_result(exec, op, 0, &bytes));
  PC_TRY(pc_submit(exec, &op->operands[0]));
  PC_TRY(pc_begin_command(exec));
  PC_TRY(pc_note_access(exec, op, bytes, true));
  return pc_give_timepoint(exec, op);
}

pc_status pc_eval_resource_dealloca(pc_exec *exec, const pc_op *op) {
  const pc_tensor *bytes = pc_tensor_operand(exec, op, 1);
  if (pc_tensor_is_retired(bytes))
    return PC_UNDEFINED_BEHAVIOUR(exec, "the resource has been freed");
  pc_tensor whole = pc_tensor_buffer(bytes, &(int64_t){0});
  PC_TRY(pc_submit(exec, &op->operands[0]));
  PC_TRY(pc_begin_command(exec));
  PC_TRY(pc_note_access(exec, op, &whole, true));
  pc_tensor_retire(bytes);
  return pc_give_timepoint(exec, op);
}

// The op leaves the layout open, and in this one no two slices share memory.
pc_status pc_eval_resource_pack(pc_exec *exec, const pc_op *op) {
  int64_t base = 0, total = 0;
  PC_TRY(pc_read_indices(exec, &op->operands[0], &base));
  for (int i = 0; i < op->operands[1].count; i++) {
    int64_t size;
    PC_TRY(pc_read_indices(exec, &(pc_values){1, &op->operands[1].items[i]}, &size));
    PC_TRY(pc_check_index_limit(exec, "the sizes", (int64_t[]){base, total, size}, 3));
    if (size < 0)
      return PC_UNDEFINED_BEHAVIOUR(exec, "a slice of %" PRId64 " bytes", size);
    pc_set_index(exec, op->results.items[i + 1], base + total);
    total += pc_ceil_div(size, PACK_ALIGNMENT) * PACK_ALIGNMENT;
  }
  pc_set_index(exec, pc_result(op), base + total);
  return PC_OK;
}

pc_status pc_eval_align(pc_exec *exec, const pc_op *op) {
  pc_scalar value = pc_scalar_operand(exec, op, 0), alignment = pc_scalar_operand(exec, op, 1);
  if (pc_dtype_size(pc_result(op)->type->dtype) != sizeof value.bits)
    return PC_FAIL(exec->diag, PC_UNSUPPORTED, "only an index or an i64 is supported");
  pc_cell_of(exec, pc_result(op))->scalar =
      (pc_scalar){(value.bits + alignment.bits - 1) & ~(alignment.bits - 1),
                  value.is_undefined || alignment.is_undefined};
  return PC_OK;
}
