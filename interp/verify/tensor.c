// Verifiers of the ops that make, pad, slice and reshape tensors.
#include "interp/ir/shapes.h"
#include "interp/verify/verifier.h"

#include <inttypes.h>

void pc_require_same_elements(pc_verifier *verifier, const pc_type *a, const pc_type *b) {
  PC_REQUIRE(verifier, a->dtype == b->dtype, "the element types %s and %s differ",
             pc_dtype_name(a->dtype), pc_dtype_name(b->dtype));
}

static void verify_sizes(pc_verifier *verifier, const pc_op *op, int group) {
  const pc_type *type = pc_result(op)->type;
  int dynamic = pc_count_dynamic(type->shape, type->rank);
  PC_REQUIRE(verifier, op->operands[group].count == dynamic, "%s takes %d sizes, but has %d",
             pc_type_format(type).text, dynamic, op->operands[group].count);
}

void pc_verify_dynamic_sizes(pc_verifier *verifier, pc_op *op) { verify_sizes(verifier, op, 0); }

void pc_verify_splat(pc_verifier *verifier, pc_op *op) {
  verify_sizes(verifier, op, 1);
  pc_require_same_elements(verifier, pc_operand_type(op, 0), pc_result(op)->type);
}

void pc_verify_from_elements(pc_verifier *verifier, pc_op *op) {
  bool splits = op->kind == PC_OP_TO_ELEMENTS;
  const pc_type *type = splits ? pc_operand_type(op, 0) : pc_result(op)->type;
  const pc_values *elements = splits ? &op->results : &op->operands[0];
  int64_t count;
  PC_REQUIRE(verifier,
             !pc_count_dynamic(type->shape, type->rank) &&
                 pc_checked_product(type->shape, type->rank, &count) && count == elements->count,
             "%s does not have %d elements", pc_type_format(type).text, elements->count);
  for (int i = 0; i < elements->count; i++)
    pc_require_same_elements(verifier, elements->items[i]->type, type);
}

void pc_verify_shape_cast(pc_verifier *verifier, pc_op *op) {
  const pc_type *from = pc_operand_type(op, 0), *to = pc_result(op)->type;
  pc_require_same_elements(verifier, from, to);
  if (op->kind == PC_OP_ASSUME_ALIGNMENT)
    pc_attrs_set(verifier->arena, &op->attrs, "alignment",
                 pc_attr_scalar(verifier->arena, PC_I32,
                                (uint32_t)pc_require_integer(verifier, "alignment")));
  int64_t before, after;
  bool is_legal = op->kind == PC_OP_SHAPE_CAST
                      ? pc_checked_product(from->shape, from->rank, &before) &&
                            pc_checked_product(to->shape, to->rank, &after) && before == after
                      : pc_type_admits_shape(to, from->rank, from->shape);
  PC_REQUIRE(verifier, is_legal, "this cannot turn %s into %s", pc_type_format(from).text,
             pc_type_format(to).text);
}

static void verify_element_access(pc_verifier *verifier, const pc_type *shaped, int index_count,
                                  const pc_type *element) {
  int rank = shaped->rank - shaped->vector_rank;
  PC_REQUIRE(verifier, index_count == rank, "%d indices for rank %d", index_count, rank);
  pc_require_type(verifier, "the element", element, pc_element_type(verifier->arena, shaped));
}

void pc_verify_load(pc_verifier *verifier, pc_op *op) {
  verify_element_access(verifier, pc_operand_type(op, 0), op->operands[1].count,
                        pc_result(op)->type);
}

void pc_verify_store(pc_verifier *verifier, pc_op *op) {
  verify_element_access(verifier, pc_operand_type(op, 1), op->operands[2].count,
                        pc_operand_type(op, 0));
  if (op->results.count)
    pc_require_type(verifier, "the result", pc_result(op)->type, pc_operand_type(op, 1));
}

static void verify_element_region(pc_verifier *verifier, const pc_op *op) {
  const pc_type *result = pc_result(op)->type;
  const pc_block *body = op->regions[0];
  PC_REQUIRE(verifier, body->arguments.count == result->rank,
             "the region has %d arguments, but needs one for each of the %d dims",
             body->arguments.count, result->rank);
  for (int d = 0; d < result->rank; d++)
    pc_require_type(verifier, "an argument of the region", body->arguments.items[d]->type,
                    pc_scalar_type(PC_INDEX));
  const pc_op *yield = pc_require_terminator(verifier, body, PC_OP_TENSOR_YIELD);
  pc_require_type(verifier, "the yielded value", pc_operand_type(yield, 0),
                  pc_scalar_type(result->dtype));
}

void pc_verify_generate(pc_verifier *verifier, pc_op *op) {
  pc_verify_dynamic_sizes(verifier, op);
  verify_element_region(verifier, op);
}

void pc_verify_pad(pc_verifier *verifier, pc_op *op) {
  const pc_type *source = pc_operand_type(op, 0), *result = pc_result(op)->type;
  pc_require_same_elements(verifier, source, result);
  PC_REQUIRE(verifier, source->rank == result->rank, "the source has rank %d, but the result %d",
             source->rank, result->rank);
  const int64_t *low = pc_require_indices(verifier, 1, "static_low", source->rank)->ints;
  const int64_t *high = pc_require_indices(verifier, 2, "static_high", source->rank)->ints;
  for (int d = 0; d < source->rank; d++) {
    if (source->shape[d] == PC_DYNAMIC || low[d] == PC_DYNAMIC || high[d] == PC_DYNAMIC)
      continue;
    PC_REQUIRE(verifier,
               result->shape[d] != PC_DYNAMIC &&
                   (__int128)low[d] + source->shape[d] + high[d] == result->shape[d],
               "dim %d of %s is not low + source + high = %" PRId64 " + %" PRId64 " + %" PRId64, d,
               pc_type_format(result).text, low[d], source->shape[d], high[d]);
  }
  verify_element_region(verifier, op);
}

void pc_verify_slice(pc_verifier *verifier, pc_op *op) {
  int group = pc_slice_first_group(op);
  const pc_type *whole = pc_operand_type(op, group - 1);
  const pc_type *slice = group == 1 ? pc_result(op)->type : pc_operand_type(op, 0);
  pc_require_same_elements(verifier, whole, slice);
  if (op->kind == PC_OP_INSERT_SLICE)
    pc_require_type(verifier, "the result", pc_result(op)->type, whole);
  PC_REQUIRE(verifier,
             op->kind != PC_OP_PARALLEL_INSERT_SLICE ||
                 (op->parent->parent && op->parent->parent->kind == PC_OP_IN_PARALLEL),
             "this must stand in scf.forall.in_parallel");

  const int64_t *offsets = pc_require_indices(verifier, group, "static_offsets", whole->rank)->ints;
  const pc_attr *sizes = pc_require_indices(verifier, group + 1, "static_sizes", whole->rank);
  const int64_t *strides =
      pc_require_indices(verifier, group + 2, "static_strides", whole->rank)->ints;
  int kept[PC_MAX_RANK];
  // IREE checks neither the shape nor the bounds of these two, so they cannot be called malformed.
  bool is_unchecked = op->kind == PC_OP_DISPATCH_LOAD || op->kind == PC_OP_DISPATCH_STORE;
  if (!pc_match_slice_shape(sizes, slice, kept))
    pc_reject(verifier, is_unchecked ? PC_UNSUPPORTED : PC_INVALID,
              "%s is not the slice's sizes, less some that are 1", pc_type_format(slice).text);
  for (int d = 0; d < whole->rank && !is_unchecked; d++) {
    PC_REQUIRE(verifier, offsets[d] >= 0 || offsets[d] == PC_DYNAMIC,
               "the offset in dim %d is negative", d);
    if (whole->shape[d] != PC_DYNAMIC && offsets[d] != PC_DYNAMIC && strides[d] != PC_DYNAMIC &&
        sizes->ints[d] > 0)
      PC_REQUIRE(verifier, pc_slice_fits(offsets[d], sizes->ints[d], strides[d], whole->shape[d]),
                 "the slice runs out of dim %d of %s", d, pc_type_format(whole).text);
  }
}

// Checks the group of expanded dims that starts at `first`, and returns its length.
static int verify_reassociation(pc_verifier *verifier, const pc_attr *group, int first,
                                const pc_type *expanded, int64_t collapsed_extent) {
  PC_REQUIRE(verifier,
             group->kind == PC_ATTR_LIST && group->count > 0 &&
                 group->count <= expanded->rank - first,
             "the reassociation does not fit %s", pc_type_format(expanded).text);
  for (int i = 0; i < group->count; i++)
    PC_REQUIRE(verifier,
               group->items[i]->kind == PC_ATTR_SCALAR &&
                   (int64_t)group->items[i]->bits == first + i,
               "the reassociation must list the dims in order");
  int64_t product = PC_DYNAMIC;
  bool is_dynamic = pc_count_dynamic(expanded->shape + first, group->count) > 0;
  PC_REQUIRE(verifier,
             (is_dynamic || pc_checked_product(expanded->shape + first, group->count, &product)) &&
                 product == collapsed_extent,
             "dims %d to %d of %s do not multiply to the collapsed extent", first,
             first + group->count - 1, pc_type_format(expanded).text);
  return group->count;
}

void pc_verify_reshape(pc_verifier *verifier, pc_op *op) {
  const pc_type *source = pc_operand_type(op, 0), *result = pc_result(op)->type;
  bool expands = pc_signature_of(op->kind).group_count > 1;
  const pc_type *expanded = expands ? result : source, *collapsed = expands ? source : result;
  pc_require_same_elements(verifier, source, result);
  const pc_attr *groups = pc_require_attr(verifier, "reassociation", PC_ATTR_LIST);
  PC_REQUIRE(verifier, groups->count == collapsed->rank, "%d groups of dims for rank %d",
             groups->count, collapsed->rank);
  int covered = 0;
  int64_t lengths[PC_MAX_RANK];
  for (int d = 0; d < collapsed->rank; covered += (int)lengths[d++])
    lengths[d] =
        verify_reassociation(verifier, groups->items[d], covered, expanded, collapsed->shape[d]);
  op->lists[0] = pc_attr_ints(verifier->arena, lengths, collapsed->rank);
  for (; covered < expanded->rank; covered++)
    PC_REQUIRE(verifier, collapsed->rank == 0 && expanded->shape[covered] == 1,
               "the reassociation leaves out dim %d", covered);
  if (expands) {
    const pc_attr *shape = pc_require_indices(verifier, 1, "static_output_shape", result->rank);
    PC_REQUIRE(verifier, pc_type_admits_shape(result, shape->count, shape->ints),
               "output_shape differs from %s", pc_type_format(result).text);
  }
}
