// The verifier of vector contractions and reductions, which also derives their loops.
#include "interp/verify/verifier.h"

// The arith op that `kind` names for these elements. Without one, it is a sum.
pc_op_kind pc_decode_combiner(pc_verifier *verifier, const pc_attr *kind, pc_dtype dtype) {
  static const pc_enum_case cases[] = {{"add", PC_OP_ADDI},          {"mul", PC_OP_MULI},
                                       {"minui", PC_OP_MINUI},       {"minsi", PC_OP_MINSI},
                                       {"maxui", PC_OP_MAXUI},       {"maxsi", PC_OP_MAXSI},
                                       {"and", PC_OP_ANDI},          {"or", PC_OP_ORI},
                                       {"xor", PC_OP_XORI},          {"minnumf", PC_OP_MINNUMF},
                                       {"maxnumf", PC_OP_MAXNUMF},   {"minimumf", PC_OP_MINIMUMF},
                                       {"maximumf", PC_OP_MAXIMUMF}, {NULL, 0}};
  pc_op_kind combiner =
      kind ? pc_require_enum(verifier, kind, &(pc_enum){"#vector.kind", false, cases}) : PC_OP_ADDI;
  bool is_float = pc_dtype_is_float(dtype);
  if (is_float && (combiner == PC_OP_ADDI || combiner == PC_OP_MULI))
    return combiner == PC_OP_ADDI ? PC_OP_ADDF : PC_OP_MULF;
  PC_REQUIRE(verifier, is_float == (pc_signature_of(combiner).results.letter == 'F'),
             "this kind cannot combine %s", pc_dtype_name(dtype));
  return combiner;
}

static void derive_maps(pc_verifier *verifier, pc_op *op, pc_structured *loops) {
  pc_arena *arena = verifier->arena;
  if (op->kind == PC_OP_CONTRACT) {
    pc_read_iterators(verifier, op, loops);
    pc_read_indexing_maps(verifier, loops);
  } else if (op->kind == PC_OP_OUTER_PRODUCT) {
    int count = loops->loop_count = pc_operand_type(op, 1)->rank ? 2 : 1;
    loops->maps[0] = pc_map_of_dims(arena, count, 1, (int[]){0});
    loops->maps[1] = pc_map_of_dims(arena, count, count - 1, NULL);
    loops->maps[2] = pc_map_of_dims(arena, count, count, NULL);
  } else {
    int rank = loops->loop_count = pc_operand_type(op, 0)->rank, kept[PC_MAX_RANK], kept_count = 0;
    pc_require_attr(verifier, "kind", PC_ATTR_OPAQUE);
    if (op->kind == PC_OP_MULTI_REDUCTION)
      kept_count = pc_other_dims(
          verifier, pc_require_attr(verifier, "reduction_dims", PC_ATTR_INTS), rank, kept);
    loops->maps[0] = pc_map_of_dims(arena, rank, rank, NULL);
    loops->maps[1] = pc_map_of_dims(arena, rank, kept_count, kept);
  }
}

void pc_verify_combine(pc_verifier *verifier, pc_op *op) {
  pc_structured *loops = PC_NEW(verifier->arena, pc_structured, 1);
  const pc_type *result = pc_result(op)->type;
  loops->input_count = op->kind == PC_OP_CONTRACT || op->kind == PC_OP_OUTER_PRODUCT ? 2 : 1;
  for (; loops->operand_count <= loops->input_count; loops->operand_count++) {
    int i = loops->operand_count;
    const pc_type *type =
        (loops->operands[i] = i < loops->input_count ? op->operands[i].items[0] : pc_result(op))
            ->type;
    PC_REQUIRE(verifier, type->kind == PC_SCALAR || type->kind == PC_VECTOR,
               "the operands must be vectors or scalars");
    if (pc_dtype_is_float(type->dtype) != pc_dtype_is_float(result->dtype))
      pc_reject(verifier, PC_UNSUPPORTED, "a mix of floats and integers is not supported");
  }
  if (pc_operand(op, loops->input_count))
    pc_require_type(verifier, "the accumulator", pc_operand_type(op, loops->input_count), result);
  op->combiner = pc_decode_combiner(verifier, pc_op_attr(op, "kind"), result->dtype);
  derive_maps(verifier, op, loops);
  int64_t counts[PC_MAX_MAP_SIZE];
  pc_verify_loop_shapes(verifier, loops, counts);
  int dims[PC_MAX_MAP_SIZE];
  for (int i = 0; i < loops->operand_count; i++)
    PC_REQUIRE(verifier, pc_map_as_dims(loops->maps[i], dims),
               "indexing map %d must be a list of distinct dims", i);
  op->structured = loops;
}

void pc_verify_vector_scan(pc_verifier *verifier, pc_op *op) {
  const pc_type *source = pc_operand_type(op, 0), *initial = pc_operand_type(op, 1);
  int64_t dim = pc_require_integer(verifier, "reduction_dim");
  PC_REQUIRE(verifier, dim >= 0 && dim < source->rank && initial->rank == source->rank - 1,
             "the initial value must have the source's dims but reduction_dim");
  pc_require_same_elements(verifier, source, initial);
  pc_require_same_types(verifier, "a result", &op->results,
                        &(pc_values){2, (pc_value *[]){pc_operand(op, 0), pc_operand(op, 1)}});
  op->lists[0] = pc_attr_ints(verifier->arena, &dim, 1);
  op->combiner = pc_decode_combiner(verifier, pc_require_attr(verifier, "kind", PC_ATTR_OPAQUE),
                                    source->dtype);
  op->flags |= pc_require_integer(verifier, "inclusive") ? PC_FLAG_INCLUSIVE : 0;
}
