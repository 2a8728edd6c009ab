// Verifiers of the ops on buffers, and of those that cross between buffers and tensors.
#include "interp/verify/verifier.h"

void pc_verify_get_global(pc_verifier *verifier, pc_op *op) {
  op->value = pc_require_attr(verifier, "value", PC_ATTR_DENSE);
  const pc_type *value = op->value->type, *type = pc_result(op)->type;
  pc_require_same_elements(verifier, value, type);
  PC_REQUIRE(verifier, pc_type_admits_shape(type, value->rank, value->shape),
             "the global has another shape");
}

void pc_verify_copy_into(pc_verifier *verifier, pc_op *op) {
  const pc_type *source = pc_operand_type(op, 0), *target = pc_operand_type(op, 1);
  pc_require_same_elements(verifier, source, target);
  PC_REQUIRE(verifier, pc_type_admits_shape(target, source->rank, source->shape),
             "%s and %s differ in shape", pc_type_format(source).text, pc_type_format(target).text);
  pc_require_result_for(verifier, pc_operand(op, 1));
}

void pc_verify_reinterpret_cast(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  pc_require_same_elements(verifier, pc_operand_type(op, 0), type);
  pc_require_indices(verifier, 1, "static_offsets", 1);
  pc_require_indices(verifier, 2, "static_sizes", type->rank);
  pc_require_indices(verifier, 3, "static_strides", type->rank);
}

void pc_verify_strided_metadata(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_operand_type(op, 0);
  PC_REQUIRE(verifier,
             op->results.count == 2 + 2 * type->rank && pc_result(op)->type->kind == PC_MEMREF &&
                 pc_result(op)->type->rank == 0,
             "the results are a memref of rank 0, an offset, the sizes and the strides");
  pc_require_same_elements(verifier, type, pc_result(op)->type);
  for (int i = 1; i < op->results.count; i++)
    pc_require_type(verifier, "a result", op->results.items[i]->type, pc_scalar_type(PC_INDEX));
}

void pc_verify_alloc_tensor(pc_verifier *verifier, pc_op *op) {
  if (pc_operand(op, 1))
    pc_require_type(verifier, "what is copied", pc_operand_type(op, 1), pc_result(op)->type);
  else
    pc_verify_dynamic_sizes(verifier, op);
}

void pc_verify_fat_buffer_cast(pc_verifier *verifier, pc_op *op) {
  pc_verify_shape_cast(verifier, op);
  if (pc_operand(op, 1))
    PC_REQUIRE(verifier, !pc_dtype_is_float(pc_operand_type(op, 1)->dtype),
               "validBytes must be an integer");
  if (pc_op_attr(op, "boundsCheck") && !pc_require_integer(verifier, "boundsCheck"))
    op->flags |= PC_FLAG_NO_BOUNDS_CHECK;
}
