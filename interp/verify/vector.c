// Verifiers of transfers, masks and the ops that rearrange a vector.
#include "interp/verify/verifier.h"

#include <inttypes.h>

static const pc_map *complete_map(pc_verifier *verifier, pc_op *op, const pc_type *memory,
                                  const pc_type *vector) {
  if (!pc_op_attr(op, "permutation_map")) {
    PC_REQUIRE(verifier,
               vector->rank <= memory->rank ||
                   (memory->rank == 0 && vector->rank == 1 && vector->shape[0] == 1),
               "a vector of higher rank than its source needs a permutation_map");
    pc_attrs_set(verifier->arena, &op->attrs, "permutation_map",
                 pc_attr_map(verifier->arena,
                             pc_map_of_dims(verifier->arena, memory->rank, vector->rank, NULL)));
  }
  const pc_map *map = pc_require_attr(verifier, "permutation_map", PC_ATTR_MAP)->map;
  PC_REQUIRE(verifier, map->dim_count == memory->rank && map->symbol_count == 0,
             "the permutation_map must have %d dims and no symbols", memory->rank);
  PC_REQUIRE(verifier, map->result_count == vector->rank,
             "the permutation_map has %d results, but the vector has rank %d", map->result_count,
             vector->rank);
  return map;
}

static void complete_in_bounds(pc_verifier *verifier, pc_op *op, int rank) {
  if (!pc_op_attr(op, "in_bounds"))
    pc_attrs_set(verifier->arena, &op->attrs, "in_bounds",
                 pc_attr_bools(verifier->arena, (bool[PC_MAX_RANK]){0}, rank));
  const pc_attr *flags = pc_require_attr(verifier, "in_bounds", PC_ATTR_LIST);
  PC_REQUIRE(verifier, flags->count == rank, "in_bounds has %d entries, but the vector has rank %d",
             flags->count, rank);
  int64_t in_bounds[PC_MAX_RANK];
  for (int j = 0; j < rank; j++) {
    PC_REQUIRE(verifier,
               flags->items[j]->kind == PC_ATTR_SCALAR && flags->items[j]->type->dtype == PC_I1,
               "in_bounds must hold true or false");
    in_bounds[j] = (int64_t)flags->items[j]->bits;
  }
  op->lists[PC_TRANSFER_IN_BOUNDS] = pc_attr_ints(verifier->arena, in_bounds, rank);
}

static void require_mask_for(pc_verifier *verifier, const pc_op *transfer, const pc_value *mask) {
  int dims[PC_MAX_RANK];
  pc_map_as_dims(pc_op_attr(transfer, "permutation_map")->map, dims);
  pc_require_type(
      verifier, "the mask, whose dims are in the source's order,", mask->type,
      pc_transfer_mask_type(verifier->arena, pc_transfer_parts_of(transfer).vector->type, dims));
}

void pc_verify_transfer(pc_verifier *verifier, pc_op *op) {
  pc_transfer_parts parts = pc_transfer_parts_of(op);
  const pc_type *memory = parts.memory->type, *vector = parts.vector->type;
  if (memory->dtype != vector->dtype)
    pc_reject(verifier, PC_UNSUPPORTED, "a transfer between %s and %s elements is not supported",
              pc_dtype_name(memory->dtype), pc_dtype_name(vector->dtype));
  PC_REQUIRE(verifier, parts.indices.count == memory->rank, "%d indices for rank %d",
             parts.indices.count, memory->rank);
  int dims[PC_MAX_RANK];
  PC_REQUIRE(verifier, pc_map_as_dims(complete_map(verifier, op, memory, vector), dims),
             "each result of the permutation_map must be 0 or a dim, and no dim may repeat");
  int64_t memory_dims[PC_MAX_RANK];
  for (int j = 0; j < vector->rank; j++)
    memory_dims[j] = dims[j];
  op->lists[PC_TRANSFER_MEMORY_DIMS] = pc_attr_ints(verifier->arena, memory_dims, vector->rank);
  complete_in_bounds(verifier, op, vector->rank);
  if (parts.mask)
    require_mask_for(verifier, op, parts.mask);

  if (parts.padding) {
    pc_require_type(verifier, "the padding", parts.padding->type, pc_scalar_type(memory->dtype));
    return;
  }
  for (int j = 0; j < vector->rank; j++)
    PC_REQUIRE(verifier, dims[j] != PC_BROADCAST, "a write cannot broadcast");
  pc_require_result_for(verifier, parts.memory);
}

void pc_verify_mask_bounds(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  int count = (int)pc_max(type->rank, 1);
  PC_REQUIRE(verifier, type->dtype == PC_I1, "a mask holds i1");
  if (op->kind == PC_OP_CREATE_MASK) {
    PC_REQUIRE(verifier, op->operands[0].count == count, "this mask takes %d bounds, but has %d",
               count, op->operands[0].count);
    return;
  }
  const pc_attr *sizes = op->lists[0] = pc_require_ints(verifier, "mask_dim_sizes", count);
  pc_attrs_set(verifier->arena, &op->attrs, "mask_dim_sizes", sizes);
  for (int d = 0; d < count; d++) {
    PC_REQUIRE(verifier, sizes->ints[d] >= 0 && sizes->ints[d] <= (type->rank ? type->shape[d] : 1),
               "the size %" PRId64 " lies outside dim %d", sizes->ints[d], d);
    PC_REQUIRE(verifier, !sizes->ints[d] == !sizes->ints[0], "if one size is 0, all must be");
  }
}

// What is left when a pass has replaced the masked op by a value from outside.
static void verify_empty_mask(pc_verifier *verifier, const pc_op *op, const pc_op *yield) {
  pc_require_same_types(verifier, "the result", &op->results, &yield->operands[0]);
  PC_REQUIRE(verifier, pc_operand_type(op, 0)->dtype == PC_I1 && !op->regions[0]->arguments.count,
             "a mask holds i1, and its region has no arguments");
  if (!pc_operand(op, 1))
    return;
  pc_require_same_types(verifier, "the passthru", &op->operands[1], &op->results);
  if (!pc_type_same_shape(pc_operand_type(op, 0), pc_operand_type(op, 1)))
    pc_reject(verifier, PC_UNSUPPORTED,
              "with no op inside, a mask of another shape than the passthru has no meaning");
}

// A lane for each point of the loops.
static const pc_type *loop_mask_type(pc_verifier *verifier, const pc_structured *loops) {
  int64_t counts[PC_MAX_MAP_SIZE];
  pc_verify_loop_shapes(verifier, loops, counts);
  return pc_shaped_type(verifier->arena, PC_VECTOR, PC_I1, loops->loop_count, counts);
}

void pc_verify_mask(pc_verifier *verifier, pc_op *op) {
  const pc_block *body = op->regions[0];
  const pc_op *yield = pc_require_terminator(verifier, body, PC_OP_VECTOR_YIELD),
              *masked = body->first;
  if (masked == yield) {
    verify_empty_mask(verifier, op, yield);
    return;
  }
  bool is_transfer = masked->kind == PC_OP_TRANSFER_READ || masked->kind == PC_OP_TRANSFER_WRITE;
  if (!pc_op_is(masked->kind, PC_MASKABLE))
    pc_reject(verifier, PC_UNSUPPORTED, "a mask around %s is not supported",
              pc_op_name(masked->kind));
  PC_REQUIRE(verifier, masked->next == yield && !body->arguments.count,
             "the region must hold one op");
  pc_require_same_types(verifier, "the result", &op->results, &masked->results);
  PC_REQUIRE(verifier,
             yield->operands[0].count == masked->results.count &&
                 (!masked->results.count || pc_operand(yield, 0) == pc_result(masked)),
             "the region must yield the masked op's result");
  if (is_transfer)
    require_mask_for(verifier, masked, pc_operand(op, 0));
  else
    pc_require_type(verifier, "the mask", pc_operand_type(op, 0),
                    masked->structured ? loop_mask_type(verifier, masked->structured)
                                       : pc_operand_type(masked, 3));
  if (pc_operand(op, 1)) {
    PC_REQUIRE(verifier, masked->kind == PC_OP_TRANSFER_READ || masked->kind == PC_OP_GATHER,
               "only a read takes a passthru");
    pc_require_type(verifier, "the passthru", pc_operand_type(op, 1), pc_result(op)->type);
  }
}

void pc_verify_broadcast(pc_verifier *verifier, pc_op *op) {
  const pc_type *from = pc_operand_type(op, 0), *to = pc_result(op)->type;
  bool is_legal = (from->kind == PC_SCALAR || from->kind == PC_VECTOR) &&
                  from->dtype == to->dtype && from->rank <= to->rank;
  for (int d = 0; d < from->rank && is_legal; d++)
    is_legal = from->shape[d] == 1 || from->shape[d] == to->shape[to->rank - from->rank + d];
  PC_REQUIRE(verifier, is_legal, "this cannot turn %s into %s", pc_type_format(from).text,
             pc_type_format(to).text);
}

void pc_verify_transpose(pc_verifier *verifier, pc_op *op) {
  const pc_type *from = pc_operand_type(op, 0);
  const int64_t *order = pc_require_permutation(verifier, from->rank);
  pc_type wanted = *from;
  for (int d = 0; d < from->rank; d++)
    wanted.shape[d] = from->shape[order[d]];
  pc_require_type(verifier, "the result", pc_result(op)->type, &wanted);
}

void pc_verify_step(pc_verifier *verifier, pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  PC_REQUIRE(verifier, type->rank == 1 && !pc_dtype_is_float(type->dtype),
             "the result must be a vector of integers with one dim");
}
