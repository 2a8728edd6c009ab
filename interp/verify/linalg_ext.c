// Verifiers of IREE's ops that gather, scatter, scan and sort.
#include "interp/verify/verifier.h"

static bool holds_integers(const pc_value *value) { return !pc_dtype_is_float(value->type->dtype); }

// The operands from group `first` to `last` are outputs, and each has a result unless it is a
// memref.
static void verify_results(pc_verifier *verifier, const pc_op *op, int first, int last) {
  pc_values wanted = {0};
  for (int group = first; group <= last; group++) {
    for (int i = 0; i < op->operands[group].count; i++) {
      pc_value *output = op->operands[group].items[i];
      PC_REQUIRE(verifier, output->type->kind == pc_operand_type(op, first)->kind,
                 "the outputs must be all tensors or all memrefs");
      if (output->type->kind != PC_MEMREF)
        pc_values_append(verifier->arena, &wanted, output);
    }
  }
  pc_require_same_types(verifier, "a result", &op->results, &wanted);
}

// The region takes two elements of each of `operands`, and gives one of this type.
static void verify_pairwise_region(pc_verifier *verifier, const pc_op *op,
                                   const pc_values *operands, pc_dtype result) {
  const pc_block *body = op->regions[0];
  PC_REQUIRE(verifier, body->arguments.count == 2 * operands->count,
             "the region has %d arguments, but needs %d", body->arguments.count,
             2 * operands->count);
  for (int i = 0; i < body->arguments.count; i++)
    pc_require_type(verifier, "an argument of the region", body->arguments.items[i]->type,
                    pc_scalar_type(operands->items[i / 2]->type->dtype));
  const pc_op *yield = pc_require_terminator(
      verifier, body,
      op->kind == PC_OP_VECTOR_ARG_COMPARE ? PC_OP_VECTOR_EXT_YIELD : PC_OP_LINALG_EXT_YIELD);
  PC_REQUIRE(verifier, yield->operands[0].count == 1, "the region must yield one value");
  pc_require_type(verifier, "the yielded value", pc_operand_type(yield, 0), pc_scalar_type(result));
}

void pc_verify_indexed_copy(pc_verifier *verifier, pc_op *op) {
  bool scatters = op->kind == PC_OP_EXT_SCATTER;
  const pc_type *indexed = pc_operand_type(op, scatters ? 3 : 0),
                *batched = pc_operand_type(op, scatters ? 0 : 3), *indices = pc_operand_type(op, 1);
  const pc_attr *dims = pc_require_list(verifier, 0, "dimension_map", -1);
  int batch_rank = batched->rank - (indexed->rank - dims->count);
  PC_REQUIRE(verifier, pc_is_permutation(dims->ints, dims->count) && dims->count <= indexed->rank,
             "dimension_map must be a permutation of the first dims");
  PC_REQUIRE(
      verifier,
      batch_rank >= 0 && holds_integers(pc_operand(op, 1)) &&
          (indices->rank == batch_rank + 1 || (indices->rank == batch_rank && dims->count == 1)),
      "the indices must be integers, with the batch dims and then the index depth");
  PC_REQUIRE(verifier,
             !pc_operand(op, 2) ||
                 (holds_integers(pc_operand(op, 2)) && pc_operand_type(op, 2)->rank == batch_rank),
             "the mask must have the batch dims");
  pc_require_same_elements(verifier, indexed, batched);
  verify_results(verifier, op, 3, 3);
  if (!scatters)
    return;
  verify_pairwise_region(verifier, op, &op->operands[0], batched->dtype);
  if (!pc_op_attr(op, "unique_indices"))
    pc_attrs_set(verifier->arena, &op->attrs, "unique_indices",
                 pc_attr_scalar(verifier->arena, PC_I1, true));
  op->flags |= pc_require_integer(verifier, "unique_indices") ? PC_FLAG_DISJOINT : 0;
}

// An index vector or the mask, which `map` indexes by the vector's dims.
static void verify_lane_operand(pc_verifier *verifier, const pc_value *operand, const pc_map *map,
                                const pc_type *vector) {
  const pc_type *type = operand->type;
  PC_REQUIRE(verifier,
             holds_integers(operand) && (type->kind == PC_VECTOR || type->kind == PC_SCALAR) &&
                 map->result_count == type->rank,
             "%s does not fit its indexing map", pc_type_format(type).text);
  for (int d = 0; d < type->rank; d++)
    PC_REQUIRE(verifier,
               map->results[d]->kind == PC_EXPR_DIM &&
                   vector->shape[map->results[d]->value] == type->shape[d],
               "dim %d of %s is not a dim of the vector", d, pc_type_format(type).text);
}

void pc_verify_indexed_transfer(pc_verifier *verifier, pc_op *op) {
  int stores = op->kind == PC_OP_TRANSFER_SCATTER;
  const pc_type *memory = pc_operand_type(op, 0),
                *vector = stores ? pc_operand_type(op, 1) : pc_result(op)->type;
  const pc_values *indices = &op->operands[2 + stores];
  const pc_attr *maps = op->lists[0] = pc_require_attr(verifier, "indexing_maps", PC_ATTR_LIST);
  PC_REQUIRE(verifier, maps->count == 1 + indices->count + op->operands[4].count,
             "there must be a map for the base, each index vector and the mask");
  for (int i = 0; i < maps->count; i++) {
    const pc_attr *map = maps->items[i];
    PC_REQUIRE(verifier,
               map->kind == PC_ATTR_MAP && map->map->dim_count == vector->rank &&
                   map->map->symbol_count == indices->count,
               "indexing map %d must have %d dims and %d symbols", i, vector->rank, indices->count);
    if (i > 0)
      verify_lane_operand(verifier, i <= indices->count ? indices->items[i - 1] : pc_operand(op, 4),
                          map->map, vector);
  }
  PC_REQUIRE(verifier,
             maps->items[0]->map->result_count == memory->rank &&
                 op->operands[1 + stores].count == memory->rank,
             "the offsets and the first map must have one entry for each dim of the base");
  pc_require_same_elements(verifier, memory, vector);
  if (stores)
    pc_require_result_for(verifier, pc_operand(op, 0));
  else
    pc_require_same_elements(verifier, pc_operand_type(op, 3), vector);
}

static void decode_dimension(pc_verifier *verifier, pc_op *op, const pc_type *type) {
  int64_t dimension = pc_require_integer(verifier, "dimension");
  PC_REQUIRE(verifier, dimension >= 0 && dimension < type->rank, "%s has no such dimension",
             pc_type_format(type).text);
  op->lists[0] = pc_attr_ints(verifier->arena, &dimension, 1);
}

static void require_rank(pc_verifier *verifier, const pc_value *value, int rank) {
  PC_REQUIRE(verifier, !value || value->type->rank == rank, "an operand must have rank %d", rank);
}

void pc_verify_scan(pc_verifier *verifier, pc_op *op) {
  const pc_type *input = pc_operand_type(op, 0);
  decode_dimension(verifier, op, input);
  for (int group = 1; group <= 2; group++) {
    pc_require_same_elements(verifier, input, pc_operand_type(op, group));
    require_rank(verifier, pc_operand(op, group), input->rank - (group == 2));
  }
  verify_results(verifier, op, 1, 2);
  verify_pairwise_region(verifier, op, &op->operands[0], input->dtype);
  op->flags |= pc_require_integer(verifier, "inclusive") ? PC_FLAG_INCLUSIVE : 0;
}

void pc_verify_sort(pc_verifier *verifier, pc_op *op) {
  const pc_values *outputs = &op->operands[1];
  PC_REQUIRE(verifier, op->operands[0].count == 0 && outputs->count > 0,
             "this takes outputs, and no inputs");
  if (outputs->count > PC_MAX_STRUCTURED_OPERANDS)
    pc_reject(verifier, PC_UNSUPPORTED, "past the limit of %d operands",
              PC_MAX_STRUCTURED_OPERANDS);
  decode_dimension(verifier, op, pc_operand_type(op, 1));
  for (int i = 0; i < outputs->count; i++)
    require_rank(verifier, outputs->items[i], pc_operand_type(op, 1)->rank);
  verify_results(verifier, op, 1, 1);
  verify_pairwise_region(verifier, op, outputs, PC_I1);
}

void pc_verify_selection(pc_verifier *verifier, pc_op *op) {
  const pc_type *input = pc_operand_type(op, 0);
  bool keeps_one = op->kind == PC_OP_EXT_ARG_COMPARE || op->kind == PC_OP_VECTOR_ARG_COMPARE;
  decode_dimension(verifier, op, input);
  for (int group = 1; group <= 3; group++)
    require_rank(verifier, pc_operand(op, group), input->rank - (keeps_one && group > 1));
  pc_require_same_elements(verifier, input, pc_operand_type(op, 2));
  PC_REQUIRE(verifier, pc_operand(op, 3) ? holds_integers(pc_operand(op, 3)) : !pc_operand(op, 1),
             "the indices need an output of integers");
  if (pc_operand(op, 1))
    pc_require_same_elements(verifier, pc_operand_type(op, 1), pc_operand_type(op, 3));
  verify_results(verifier, op, 2, 3);
  verify_pairwise_region(verifier, op, &op->operands[0], PC_I1);
  op->flags |= pc_op_attr(op, "is_sorted") ? PC_FLAG_SORTED : 0;
}
