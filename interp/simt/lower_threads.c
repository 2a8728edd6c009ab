// The ops that only threads have: their numbers, barriers, and what a subgroup does together.
#include "interp/ir/inner_tiled.h"
#include "interp/simt/lowering.h"

#include <inttypes.h>

int64_t pc_subgroup_size(pc_lowering *lowering) {
  if (!lowering->code->grid.subgroup_size)
    pc_cannot_lower(lowering, PC_UNSUPPORTED, "@%s does not say how many threads a subgroup has",
                    lowering->code->function->name);
  return lowering->code->grid.subgroup_size;
}

static pc_reg emit_by_constant(pc_lowering *lowering, pc_op_kind kind, pc_reg left, int64_t right) {
  return pc_emit_index_op(lowering, kind, left, pc_int_reg(lowering, right));
}

static pc_reg emit_lane(pc_lowering *lowering) {
  return emit_by_constant(lowering, PC_OP_REMUI, PC_REG_THREAD, pc_subgroup_size(lowering));
}

void pc_emit_place(pc_lowering *lowering, pc_mapping level, pc_reg *id, pc_reg *count) {
  int64_t threads = lowering->code->thread_count;
  *id = pc_int_reg(lowering, 0);
  *count = pc_int_reg(lowering, 1);
  if (level == PC_TO_THREADS) {
    *id = PC_REG_THREAD;
    *count = pc_int_reg(lowering, threads);
  } else if (level == PC_TO_LANES) {
    *id = emit_lane(lowering);
    *count = pc_int_reg(lowering, pc_subgroup_size(lowering));
  } else if (level == PC_TO_SUBGROUPS) {
    *id = emit_by_constant(lowering, PC_OP_DIVUI, PC_REG_THREAD, pc_subgroup_size(lowering));
    *count = pc_int_reg(lowering, pc_ceil_div(threads, pc_subgroup_size(lowering)));
  }
  for (int axis = 0; level == PC_TO_WORKGROUPS && axis < 3; axis++) {
    *id = pc_emit_index_op(
        lowering, PC_OP_ADDI, *id,
        pc_emit_index_op(lowering, PC_OP_MULI, PC_REG_WORKGROUP_ID + axis, *count));
    *count = pc_emit_index_op(lowering, PC_OP_MULI, *count, PC_REG_WORKGROUP_COUNT + axis);
  }
}

// `*is_id` says whether it is a number from 0, or else a count.
static pc_reg emit_number(pc_lowering *lowering, const pc_op *op, bool *is_id) {
  const int64_t *sizes = lowering->code->grid.workgroup_size;
  pc_reg id, count;
  *is_id = op->kind == PC_OP_THREAD_ID || op->kind == PC_OP_WORKGROUP_ID ||
           op->kind == PC_OP_BLOCK_ID || op->kind == PC_OP_LANE_ID || op->kind == PC_OP_SUBGROUP_ID;
  switch (op->kind) {
  case PC_OP_THREAD_ID:
    id = emit_by_constant(lowering, PC_OP_DIVUI, PC_REG_THREAD, pc_shape_count(sizes, op->axis));
    return sizes[op->axis] == 1 ? pc_int_reg(lowering, 0)
                                : emit_by_constant(lowering, PC_OP_REMUI, id, sizes[op->axis]);
  case PC_OP_BLOCK_DIM:
  case PC_OP_WORKGROUP_SIZE:
    return pc_int_reg(lowering, sizes[op->axis]);
  case PC_OP_LANE_ID:
  case PC_OP_SUBGROUP_SIZE:
    pc_emit_place(lowering, PC_TO_LANES, &id, &count);
    return *is_id ? id : count;
  case PC_OP_SUBGROUP_ID:
  case PC_OP_NUM_SUBGROUPS:
    pc_emit_place(lowering, PC_TO_SUBGROUPS, &id, &count);
    return *is_id ? id : count;
  default:
    lowering->uses_workgroup_ids = true;
    return (*is_id ? PC_REG_WORKGROUP_ID : PC_REG_WORKGROUP_COUNT) + op->axis;
  }
}

static void lower_number(pc_lowering *lowering, const pc_op *op) {
  bool is_id;
  pc_reg number = *pc_define_regs(lowering, pc_result(op)) = emit_number(lowering, op, &is_id);
  const pc_attr *bound = pc_op_list(op, 0);
  if (bound->count)
    pc_emit_check(lowering,
                  pc_emit_compare(lowering, is_id ? PC_SLT : PC_SLE, number,
                                  pc_int_reg(lowering, bound->ints[0])),
                  "the value is past its upper_bound");
}

static void lower_count_hint(pc_lowering *lowering, const pc_op *op) {
  pc_reg counts[PC_MAX_INDICES];
  int rank = pc_op_list(op, 0)->count;
  pc_mixed_regs(lowering, op, 0, counts);
  int64_t hinted[3] = {1, 1, 1};
  bool is_known = rank <= 3;
  for (int axis = 0; axis < rank && is_known; axis++)
    is_known = pc_known_int(lowering, counts[axis], &hinted[axis]);
  if (!is_known || (lowering->has_counts && !lowering->has_hint))
    return;
  int64_t *grid = lowering->code->grid.workgroup_count;
  for (int axis = 0; axis < 3; axis++)
    grid[axis] = pc_max(grid[axis], hinted[axis]);
  lowering->has_counts = lowering->has_hint = true;
}

// ---- Subgroups

static pc_reg emit_shuffle(pc_lowering *lowering, pc_reg value, pc_reg lane) {
  pc_subgroup_size(lowering);
  return pc_add_instruction(lowering, PC_DO_SHUFFLE, (pc_reg[]){value, lane}, 2, 1)->out.items[0];
}

static void lower_shuffle(pc_lowering *lowering, const pc_op *op) {
  static const pc_op_kind steps[] = {
      [PC_SHUFFLE_XOR] = PC_OP_XORI, [PC_SHUFFLE_UP] = PC_OP_SUBI, [PC_SHUFFLE_DOWN] = PC_OP_ADDI};
  pc_reg lane = emit_lane(lowering), source = pc_index_operand(lowering, pc_operand(op, 1)),
         width = pc_index_operand(lowering, pc_operand(op, 2));
  if (op->shuffle != PC_SHUFFLE_IDX)
    source = pc_emit_index_op(lowering, steps[op->shuffle], lane, source);
  pc_reg is_valid = pc_emit_and(lowering, pc_emit_compare(lowering, PC_ULT, source, width),
                                pc_emit_compare(lowering, PC_ULT, lane, width));
  source = pc_emit_select(lowering, is_valid, source, pc_int_reg(lowering, -1));
  pc_regs values = pc_regs_of(lowering, pc_operand(op, 0));
  pc_reg *results = pc_define_regs(lowering, op->results.items[0]);
  for (int i = 0; i < values.count; i++)
    results[i] = emit_shuffle(lowering, values.items[i], source);
  *pc_define_regs(lowering, op->results.items[1]) = is_valid;
}

static void lower_subgroup_reduce(pc_lowering *lowering, const pc_op *op) {
  const int64_t *cluster = pc_op_list(op, 0)->ints;
  int64_t size = cluster[0] ? cluster[0] : pc_subgroup_size(lowering);
  if (size * cluster[1] > pc_subgroup_size(lowering))
    pc_cannot_lower(lowering, PC_INVALID, "the cluster is larger than a subgroup");
  pc_dtype dtype = pc_result(op)->type->dtype;
  pc_regs values = pc_regs_of(lowering, pc_operand(op, 0));
  pc_reg *results = pc_define_regs(lowering, pc_result(op));
  for (int i = 0; i < values.count; i++) {
    pc_instruction *reduce = pc_add_instruction(lowering, PC_DO_REDUCE, &values.items[i], 1, 1);
    reduce->arith = (pc_arith){op->combiner, dtype, .to = dtype};
    reduce->cluster_size = (int)size;
    reduce->cluster_stride = (int)cluster[1];
    results[i] = reduce->out.items[0];
  }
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

static void forward_operands(pc_lowering *lowering, const pc_op *op) {
  for (int i = 0; i < op->results.count; i++)
    lowering->values[op->results.items[i]->slot] = pc_regs_of(lowering, op->operands[0].items[i]);
}

// A load straight into shared memory bypasses the hint, so the compiler swizzles its source
// instead.
static void lower_swizzle_hint(pc_lowering *lowering, const pc_op *op) {
  PC_WALK (other, lowering->function->body)
    if (other->kind == PC_OP_GATHER_TO_LDS)
      pc_cannot_lower(lowering, PC_UNSUPPORTED,
                      "this is not supported in a function with amdgpu.gather_to_lds");
  forward_operands(lowering, op);
}

static pc_reg emit_own_address(pc_lowering *lowering, const pc_op *op, int group,
                               const pc_memref *memref) {
  pc_reg position[PC_MAX_RANK];
  for (int d = 0; d < memref->type->rank; d++)
    position[d] = pc_reg_of(lowering, op->operands[group].items[d]);
  return pc_emit_offset(lowering, memref, position);
}

// Sixteen lanes read a matrix with rows of sixteen elements, each lane a piece of a row, in order.
// Each lane then gets a column.
static void lower_transpose_load(pc_lowering *lowering, const pc_op *op) {
  enum { ROW = 16 };
  pc_memref memref = pc_memref_of(lowering, pc_operand(op, 0));
  int64_t piece = pc_result(op)->type->shape[0];
  pc_reg own = emit_own_address(lowering, op, 1, &memref), lane = emit_lane(lowering);
  pc_reg column = emit_by_constant(lowering, PC_OP_REMUI, lane, ROW);
  pc_reg in_first_row =
      pc_emit_index_op(lowering, PC_OP_ADDI, pc_emit_index_op(lowering, PC_OP_SUBI, lane, column),
                       emit_by_constant(lowering, PC_OP_DIVUI, column, piece));
  pc_reg *result = pc_define_regs(lowering, pc_result(op));
  for (int64_t row = 0; row < piece; row++) {
    pc_reg reader = emit_by_constant(lowering, PC_OP_ADDI, in_first_row, row * ROW / piece);
    pc_reg address = pc_emit_index_op(lowering, PC_OP_ADDI, emit_shuffle(lowering, own, reader),
                                      emit_by_constant(lowering, PC_OP_REMUI, column, piece));
    result[row] = pc_emit_load(lowering, &memref, (pc_address){address, .displacement = 0},
                               pc_int_reg(lowering, true), pc_int_reg(lowering, 0));
  }
}

// The lanes' pieces land one after another, from the first lane's place in the target.
static void lower_gather_to_lds(pc_lowering *lowering, const pc_op *op) {
  pc_memref source = pc_memref_of(lowering, pc_operand(op, 0)),
            target = pc_memref_of(lowering, pc_operand(op, 2));
  int64_t piece = pc_op_list(op, 0)->ints[0];
  pc_reg yes = pc_int_reg(lowering, true), zero = pc_int_reg(lowering, 0);
  pc_reg from = emit_own_address(lowering, op, 1, &source);
  pc_reg to = emit_shuffle(lowering, emit_own_address(lowering, op, 3, &target), zero);
  to = pc_emit_index_op(lowering, PC_OP_ADDI, to,
                        emit_by_constant(lowering, PC_OP_MULI, emit_lane(lowering), piece));
  for (int64_t i = 0; i < piece; i++)
    pc_emit_store(
        lowering, &target, (pc_address){to, .displacement = i}, yes,
        pc_emit_load(lowering, &source, (pc_address){from, .displacement = i}, yes, zero));
}

bool pc_lower_threads(pc_lowering *lowering, const pc_op *op) {
  switch (op->kind) {
  case PC_OP_THREAD_ID:
  case PC_OP_BLOCK_DIM:
  case PC_OP_BLOCK_ID:
  case PC_OP_GRID_DIM:
  case PC_OP_WORKGROUP_ID:
  case PC_OP_WORKGROUP_COUNT:
  case PC_OP_WORKGROUP_SIZE:
  case PC_OP_LANE_ID:
  case PC_OP_SUBGROUP_ID:
  case PC_OP_SUBGROUP_SIZE:
  case PC_OP_NUM_SUBGROUPS:
    lower_number(lowering, op);
    return true;
  case PC_OP_COUNT_HINT:
    lower_count_hint(lowering, op);
    return true;
  case PC_OP_GPU_BARRIER:
  case PC_OP_LDS_BARRIER: {
    // NVIDIA has one barrier, which orders all memory.
    unsigned fences = lowering->code->is_for_amd ? op->fences : ~0U;
    pc_emit_barrier(lowering, fences & 1U << PC_WORKGROUP_MEMORY, fences & 1U << PC_GLOBAL_MEMORY);
    return true;
  }
  case PC_OP_SCHED_BARRIER:
    return true;
  case PC_OP_GPU_SHUFFLE:
    lower_shuffle(lowering, op);
    return true;
  case PC_OP_SUBGROUP_REDUCE:
    lower_subgroup_reduce(lowering, op);
    return true;
  case PC_OP_MFMA:
  case PC_OP_WMMA:
  case PC_OP_MMA_SYNC:
    lower_matrix_op(lowering, op);
    return true;
  case PC_OP_INNER_TILED:
    if (op->tiled->layout)
      lower_inner_tiled(lowering, op);
    return op->tiled->layout;
  case PC_OP_VALUE_BARRIER:
    pc_emit_barrier(lowering, true, false);
    forward_operands(lowering, op);
    return true;
  case PC_OP_INDEX_HINT:
  case PC_OP_TO_LAYOUT:
    forward_operands(lowering, op);
    return true;
  case PC_OP_SWIZZLE_HINT:
    lower_swizzle_hint(lowering, op);
    return true;
  case PC_OP_TRANSPOSE_LOAD:
    lower_transpose_load(lowering, op);
    return true;
  case PC_OP_GATHER_TO_LDS:
    lower_gather_to_lds(lowering, op);
    return true;
  default:
    return false;
  }
}
