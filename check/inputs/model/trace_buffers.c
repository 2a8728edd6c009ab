// Which memref arguments are written, and which may alias.
#include "check/inputs/model/trace.h"

// Loads and stores happen in the program's order, whatever aliases. But an op on whole buffers says
// nothing of the order of its elements, a parallel loop nothing of its iterations, and a tensor
// that is made from a buffer takes that buffer to be its own.
static bool needs_separate_buffers(const pc_op *op, int buffer_count) {
  bool makes_tensor = op->results.count > 0 && pc_result(op)->type->kind == PC_TENSOR;
  if (makes_tensor || op->kind == PC_OP_MATERIALIZE || op->kind == PC_OP_STORE_TO_BUFFER ||
      (buffer_count > 1 && op->kind != PC_OP_FOR && !pc_op_is(op->kind, PC_PURE)))
    return true;
  for (const pc_op *around = op->parent->parent; around; around = around->parent->parent)
    if (pc_op_is(op->kind, PC_READS | PC_WRITES) && around->kind != PC_OP_FOR &&
        !pc_op_is(around->kind, PC_BRANCH))
      return true;
  return pc_op_is(op->kind, PC_FREES);
}

void pc_trace_buffers(pc_trace *trace, const pc_op *op) {
  int count = 0;
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++)
    for (int i = 0; i < op->operands[group].count; i++)
      count += op->operands[group].items[i]->type->kind == PC_MEMREF;
  bool separates = count > 0 && !trace->is_subject && needs_separate_buffers(op, count);
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS && count > 0; group++) {
    for (int i = 0; i < op->operands[group].count; i++) {
      const pc_value *operand = op->operands[group].items[i];
      pc_argument_model *buffer = pc_symbol_of(trace, operand)->buffer;
      if (!buffer || operand->type->kind != PC_MEMREF)
        continue;
      buffer->may_alias &= !separates;
      buffer->is_written |= pc_op_is(op->kind, PC_WRITES);
      for (int r = 0; r < op->results.count && pc_op_is(op->kind, PC_PURE); r++)
        if (op->results.items[r]->type->kind == PC_MEMREF) {
          pc_symbol_of(trace, op->results.items[r])->buffer = buffer;
          buffer->is_written |= !pc_op_is(op->kind, PC_VIEW);
        }
    }
  }
}
