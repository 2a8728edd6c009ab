// The ops that only threads have: their numbers, barriers, and hints.
#include "interp/simt/lowering.h"

int64_t pc_subgroup_size(pc_lowering *lowering) {
  if (!lowering->code->grid.subgroup_size)
    pc_cannot_lower(lowering, PC_UNSUPPORTED, "@%s does not say how many threads a subgroup has",
                    lowering->code->function->name);
  return lowering->code->grid.subgroup_size;
}

pc_reg pc_emit_by_constant(pc_lowering *lowering, pc_op_kind kind, pc_reg left, int64_t right) {
  return pc_emit_index_op(lowering, kind, left, pc_int_reg(lowering, right));
}

pc_reg pc_emit_lane(pc_lowering *lowering) {
  return pc_emit_by_constant(lowering, PC_OP_REMUI, PC_REG_THREAD, pc_subgroup_size(lowering));
}

void pc_emit_place(pc_lowering *lowering, pc_mapping level, pc_reg *id, pc_reg *count) {
  int64_t threads = lowering->code->thread_count;
  *id = pc_int_reg(lowering, 0);
  *count = pc_int_reg(lowering, 1);
  if (level == PC_TO_THREADS) {
    *id = PC_REG_THREAD;
    *count = pc_int_reg(lowering, threads);
  } else if (level == PC_TO_LANES) {
    *id = pc_emit_lane(lowering);
    *count = pc_int_reg(lowering, pc_subgroup_size(lowering));
  } else if (level == PC_TO_SUBGROUPS) {
    *id = pc_emit_by_constant(lowering, PC_OP_DIVUI, PC_REG_THREAD, pc_subgroup_size(lowering));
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
    id = pc_emit_by_constant(lowering, PC_OP_DIVUI, PC_REG_THREAD, pc_shape_count(sizes, op->axis));
    return sizes[op->axis] == 1 ? pc_int_reg(lowering, 0)
                                : pc_emit_by_constant(lowering, PC_OP_REMUI, id, sizes[op->axis]);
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
  default:
    return false;
  }
}
