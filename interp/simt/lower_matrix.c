// Matrix instructions.
#include "interp/ir/tiling/inner_tiled.h"
#include "interp/simt/lowering.h"

#include <inttypes.h>

static const float *table_of_values(pc_lowering *lowering, pc_dtype dtype) {
  if (!pc_dtype_is_float(dtype) || pc_dtype_bits(dtype) > 16 || lowering->float_values[dtype])
    return lowering->float_values[dtype];
  float *values = PC_NEW(lowering->arena, float, 1 << pc_dtype_bits(dtype));
  for (uint64_t bits = 0; bits < 1U << pc_dtype_bits(dtype); bits++)
    values[bits] = (float)pc_float_decode(dtype, bits);
  return lowering->float_values[dtype] = values;
}

static const pc_matrix_product *describe_product(pc_lowering *lowering, const pc_op *op,
                                                 const pc_matrix_layout *layout,
                                                 const pc_dtype *dtypes) {
  int lanes = pc_matrix_lane_count(layout);
  if (lanes != pc_subgroup_size(lowering))
    pc_cannot_lower(lowering, PC_UNSUPPORTED,
                    "this form is for subgroups of %d lanes, but they have %" PRId64, lanes,
                    pc_subgroup_size(lowering));
  pc_matrix_product *product = PC_NEW(lowering->arena, pc_matrix_product, 1);
  product->layout = layout;
  product->is_unsigned[PC_MATRIX_A] = op->flags & PC_FLAG_UNSIGNED_A;
  product->is_unsigned[PC_MATRIX_B] = op->flags & PC_FLAG_UNSIGNED_B;
  const pc_matrix_product *last = lowering->last_product;
  for (pc_matrix_operand operand = PC_MATRIX_A; operand <= PC_MATRIX_C; operand++) {
    int size = product->fragment_sizes[operand] = pc_matrix_fragment_size(layout, operand);
    product->dtypes[operand] = dtypes[operand];
    product->values[operand] = table_of_values(lowering, dtypes[operand]);
    if (last && last->layout == layout) {
      product->indices[operand] = last->indices[operand];
      continue;
    }
    uint16_t *indices = PC_NEW(lowering->arena, uint16_t, size * lanes);
    for (int i = 0; i < size * lanes; i++)
      indices[i] = (uint16_t)pc_matrix_index(layout, operand, i % lanes, i / lanes);
    product->indices[operand] = indices;
  }
  return lowering->last_product = product;
}

// `result` may be the last fragment.
static void emit_product(pc_lowering *lowering, const pc_matrix_product *product,
                         const pc_reg *const *fragments, pc_reg *result) {
  pc_regs in = {0};
  for (int operand = 0; operand < 3; operand++)
    for (int i = 0; i < product->fragment_sizes[operand]; i++)
      PC_APPEND(lowering->arena, in.items, in.count, fragments[operand][i]);
  pc_instruction *instruction = pc_add_instruction(lowering, PC_DO_MATRIX, in.items, in.count,
                                                   product->fragment_sizes[PC_MATRIX_C]);
  instruction->product = product;
  memcpy(result, instruction->out.items, (size_t)instruction->out.count * sizeof *result);
}

static void lower_matrix_op(pc_lowering *lowering, const pc_op *op) {
  pc_dtype dtypes[3];
  const pc_reg *fragments[3];
  for (int i = 0; i < 3; i++) {
    dtypes[i] = pc_operand_type(op, i)->dtype;
    fragments[i] = pc_regs_of(lowering, pc_operand(op, i)).items;
  }
  emit_product(lowering, describe_product(lowering, op, op->layout, dtypes), fragments,
               pc_define_regs(lowering, pc_result(op)));
}

// The tile of an operand of inner_tiled at one point of its loops.
static int64_t tile_start(const pc_inner_tiled *tiled, int operand, const int64_t *point) {
  const pc_tile *tile = &tiled->tiles[operand];
  int64_t number = 0;
  for (int d = 0; d < tile->outer_rank; d++)
    number = number * tiled->product.operands[operand]->type->shape[d] +
             point[tiled->product.maps[operand]->results[d]->value];
  return number * tile->size;
}

static void lower_inner_tiled(pc_lowering *lowering, const pc_op *op) {
  const pc_inner_tiled *tiled = op->tiled;
  pc_value *const *operands = tiled->product.operands;
  // Which operand is each of the instruction's.
  const int order[3] = {tiled->is_transposed, !tiled->is_transposed, PC_MATRIX_C};
  pc_dtype dtypes[3];
  int64_t counts[PC_MAX_MAP_SIZE] = {0}, point[PC_MAX_MAP_SIZE] = {0};
  const pc_reg *sources[3];
  pc_reg *sums = pc_define_regs(lowering, pc_result(op)), *fragments[3];
  for (int i = 0; i < 3; i++) {
    const pc_value *operand = operands[order[i]];
    dtypes[i] = operand->type->dtype;
    sources[i] = pc_regs_of(lowering, operand).items;
    fragments[i] = PC_NEW(lowering->arena, pc_reg, tiled->tiles[order[i]].size);
    for (int d = 0; d < tiled->tiles[i].outer_rank; d++)
      counts[tiled->product.maps[i]->results[d]->value] = operands[i]->type->shape[d];
  }
  memcpy(sums, sources[PC_MATRIX_C], (size_t)pc_reg_count_of(pc_result(op)->type) * sizeof *sums);
  sources[PC_MATRIX_C] = sums;

  const pc_matrix_product *product = describe_product(lowering, op, tiled->layout, dtypes);
  int loop_count = tiled->product.loop_count - 3;
  for (bool remains = pc_count_points(counts, loop_count) > 0; remains;
       remains = pc_next_position(point, counts, loop_count)) {
    for (int i = 0; i < 3; i++) {
      const pc_tile *tile = &tiled->tiles[order[i]];
      const pc_reg *source = sources[i] + tile_start(tiled, order[i], point);
      for (int element = 0; element < tile->size; element++)
        fragments[i][element] = source[tile->fragment[element]];
    }
    emit_product(lowering, product, (const pc_reg *const *)fragments, fragments[PC_MATRIX_C]);
    const pc_tile *tile = &tiled->tiles[PC_MATRIX_C];
    pc_reg *target = sums + tile_start(tiled, PC_MATRIX_C, point);
    for (int element = 0; element < tile->size; element++)
      target[tile->fragment[element]] = fragments[PC_MATRIX_C][element];
  }
}

bool pc_lower_matrix(pc_lowering *lowering, const pc_op *op) {
  switch (op->kind) {
  case PC_OP_MFMA:
  case PC_OP_WMMA:
  case PC_OP_MMA_SYNC:
    lower_matrix_op(lowering, op);
    return true;
  case PC_OP_INNER_TILED:
    if (op->tiled->layout)
      lower_inner_tiled(lowering, op);
    return op->tiled->layout;
  default:
    return false;
  }
}
