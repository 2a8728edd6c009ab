// Verifiers of the ops that pick lanes out of vectors, and that load and store lane by lane.
#include "interp/verify/verifier.h"

void pc_verify_position(pc_verifier *verifier, pc_op *op) {
  int inserts = op->kind == PC_OP_VECTOR_INSERT;
  const pc_type *whole = pc_operand_type(op, inserts),
                *part = inserts ? pc_operand_type(op, 0) : pc_result(op)->type;
  const pc_attr *position = pc_require_indices(verifier, 1 + inserts, "static_position", -1);
  pc_require_same_elements(verifier, whole, part);
  if (position->count == whole->rank && part->rank == 1 && part->shape[0] == 1)
    pc_reject(verifier, PC_UNSUPPORTED, "a vector in place of a scalar is not supported");
  PC_REQUIRE(
      verifier,
      (part->kind == PC_SCALAR || part->kind == PC_VECTOR) && position->count <= whole->rank &&
          pc_type_admits_shape(part, whole->rank - position->count, whole->shape + position->count),
      "%d indices into %s do not leave %s", position->count, pc_type_format(whole).text,
      pc_type_format(part).text);
  if (inserts)
    pc_require_type(verifier, "the result", pc_result(op)->type, whole);
}

void pc_verify_strided_slice(pc_verifier *verifier, pc_op *op) {
  int inserts = op->kind == PC_OP_INSERT_STRIDED;
  const pc_type *whole = pc_operand_type(op, inserts),
                *slice = inserts ? pc_operand_type(op, 0) : pc_result(op)->type;
  pc_require_same_elements(verifier, whole, slice);
  pc_require_attr(verifier, "offsets", PC_ATTR_LIST);
  const pc_attr *offsets = op->lists[0] =
      pc_require_ints(verifier, "offsets", inserts ? whole->rank : -1);
  const pc_attr *strides =
      pc_require_ints(verifier, "strides", inserts ? slice->rank : offsets->count);
  const pc_attr *sizes = inserts ? NULL : pc_require_ints(verifier, "sizes", offsets->count);
  int fixed = whole->rank - slice->rank;
  PC_REQUIRE(verifier, offsets->count <= whole->rank && (inserts ? fixed >= 0 : fixed == 0),
             "the ranks do not fit");
  for (int d = 0; d < strides->count; d++)
    PC_REQUIRE(verifier, strides->ints[d] == 1, "the strides must be 1");
  for (int d = 0; d < whole->rank; d++) {
    int64_t offset = d < offsets->count ? offsets->ints[d] : 0,
            extent = d < fixed ? 1 : slice->shape[d - fixed];
    PC_REQUIRE(verifier, offset >= 0 && offset <= whole->shape[d] - extent,
               "the slice runs out of dim %d", d);
    PC_REQUIRE(verifier, !sizes || extent == (d < sizes->count ? sizes->ints[d] : whole->shape[d]),
               "dim %d of the result is not its size", d);
  }
  if (inserts)
    pc_require_type(verifier, "the result", pc_result(op)->type, whole);
}

void pc_verify_shuffle(pc_verifier *verifier, pc_op *op) {
  const pc_attr *mask = op->lists[0] = pc_require_attr(verifier, "mask", PC_ATTR_INTS);
  const pc_type *result = pc_result(op)->type;
  int64_t available = 0;
  for (int group = 0; group < 2; group++) {
    pc_type type = *pc_operand_type(op, group);
    available += type.rank ? type.shape[0] : 1;
    type.rank += !type.rank;
    type.shape[0] = mask->count;
    pc_require_type(verifier, "the result", result, &type);
  }
  PC_REQUIRE(verifier,
             mask->count > 0 && pc_operand_type(op, 0)->rank == pc_operand_type(op, 1)->rank,
             "the mask is empty, or the ranks differ");
  for (int i = 0; i < mask->count; i++)
    PC_REQUIRE(verifier, mask->ints[i] >= -1 && mask->ints[i] < available,
               "entry %d of the mask is out of range", i);
}

void pc_verify_lane_access(pc_verifier *verifier, pc_op *op) {
  pc_lane_access_parts parts = pc_lane_access_parts_of(op);
  const pc_type *memory = parts.memory->type,
                *vector = parts.is_store ? parts.lanes->type : pc_result(op)->type;
  pc_require_same_elements(verifier, memory, vector);
  PC_REQUIRE(verifier, parts.indices.count == memory->rank, "%d indices for rank %d",
             parts.indices.count, memory->rank);
  PC_REQUIRE(verifier,
             !parts.offsets || (pc_type_same_shape(parts.offsets->type, vector) &&
                                !pc_dtype_is_float(parts.offsets->type->dtype)),
             "there must be one integer offset a lane");
  if (parts.mask)
    pc_require_type(verifier, "the mask", parts.mask->type,
                    pc_type_with_dtype(verifier->arena, vector, PC_I1));
  if (parts.lanes)
    pc_require_type(verifier, "the passthru", parts.lanes->type, vector);
  if (parts.is_store)
    pc_require_result_for(verifier, parts.memory);
  for (int j = 0; j < vector->rank - memory->rank && !parts.offsets; j++)
    if (vector->shape[j] != 1)
      pc_reject(verifier, PC_UNSUPPORTED,
                "a vector with more dims than its memref is not supported");
}
