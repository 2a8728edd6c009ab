// The ops in which the lanes of a subgroup exchange values or addresses.
#include "interp/simt/lowering.h"
#include "interp/verify/dpp.h"

static pc_reg emit_shuffle(pc_lowering *lowering, pc_reg value, pc_reg lane) {
  pc_subgroup_size(lowering);
  return pc_add_instruction(lowering, PC_DO_SHUFFLE, (pc_reg[]){value, lane}, 2, 1)->out.items[0];
}

static void define_shuffled(pc_lowering *lowering, const pc_op *op, int group, pc_reg source) {
  pc_regs values = pc_regs_of(lowering, pc_operand(op, group));
  pc_reg *results = pc_define_regs(lowering, pc_result(op));
  for (int i = 0; i < values.count; i++)
    results[i] = emit_shuffle(lowering, values.items[i], source);
}

static void lower_shuffle(pc_lowering *lowering, const pc_op *op) {
  static const pc_op_kind steps[] = {
      [PC_SHUFFLE_XOR] = PC_OP_XORI, [PC_SHUFFLE_UP] = PC_OP_SUBI, [PC_SHUFFLE_DOWN] = PC_OP_ADDI};
  pc_reg lane = pc_emit_lane(lowering), source = pc_index_operand(lowering, pc_operand(op, 1)),
         width = pc_index_operand(lowering, pc_operand(op, 2));
  if (op->shuffle != PC_SHUFFLE_IDX)
    source = pc_emit_index_op(lowering, steps[op->shuffle], lane, source);
  pc_reg is_valid = pc_emit_and(lowering, pc_emit_compare(lowering, PC_ULT, source, width),
                                pc_emit_compare(lowering, PC_ULT, lane, width));
  source = pc_emit_select(lowering, is_valid, source, pc_int_reg(lowering, -1));
  define_shuffled(lowering, op, 0, source);
  *pc_define_regs(lowering, op->results.items[1]) = is_valid;
}

static void lower_dpp(pc_lowering *lowering, const pc_op *op) {
  const pc_attr *sources = pc_op_list(op, 0);
  pc_regs choices = pc_new_regs(lowering, 1 + sources->count);
  choices.items[0] = pc_emit_lane(lowering);
  for (int lane = 0; lane < sources->count; lane++)
    choices.items[1 + lane] = pc_int_reg(lowering, sources->ints[lane]);
  pc_reg source =
      pc_add_instruction(lowering, PC_DO_PICK, choices.items, choices.count, 1)->out.items[0];
  define_shuffled(lowering, op, 1, source);
  pc_reg keeps = pc_emit_compare(lowering, PC_EQ, source, pc_int_reg(lowering, PC_DPP_OLD));
  pc_reg is_outside =
      pc_emit_compare(lowering, PC_EQ, source, pc_int_reg(lowering, PC_DPP_OUTSIDE));
  pc_regs old = pc_regs_of(lowering, pc_operand(op, 0)),
          results = pc_regs_of(lowering, pc_result(op));
  for (int i = 0; i < results.count; i++)
    results.items[i] = pc_emit_select(
        lowering, keeps, old.items[i],
        pc_emit_select(lowering, is_outside, pc_int_reg(lowering, 0), results.items[i]));
}

// Each lane reads from the other row of 16. The two selectors have four bits for each lane of a
// row.
static void lower_permlanex16(pc_lowering *lowering, const pc_op *op) {
  pc_reg lane = pc_emit_lane(lowering),
         within = pc_emit_by_constant(lowering, PC_OP_ANDI, lane, 15);
  pc_reg selectors = pc_emit_index_op(
      lowering, PC_OP_ORI, pc_reg_of(lowering, pc_operand(op, 2)),
      pc_emit_by_constant(lowering, PC_OP_SHLI, pc_reg_of(lowering, pc_operand(op, 3)), 32));
  pc_reg chosen = pc_emit_index_op(lowering, PC_OP_SHRUI, selectors,
                                   pc_emit_by_constant(lowering, PC_OP_MULI, within, 4));
  pc_reg row = pc_emit_by_constant(lowering, PC_OP_XORI,
                                   pc_emit_index_op(lowering, PC_OP_SUBI, lane, within), 16);
  define_shuffled(lowering, op, 1,
                  pc_emit_index_op(lowering, PC_OP_ADDI, row,
                                   pc_emit_by_constant(lowering, PC_OP_ANDI, chosen, 15)));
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
    reduce->is_unordered = pc_op_is(op->combiner, PC_ROUNDS);
    reduce->cluster_size = (int)size;
    reduce->cluster_stride = (int)cluster[1];
    results[i] = reduce->out.items[0];
  }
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
  pc_reg own = emit_own_address(lowering, op, 1, &memref), lane = pc_emit_lane(lowering);
  pc_reg column = pc_emit_by_constant(lowering, PC_OP_REMUI, lane, ROW);
  pc_reg in_first_row =
      pc_emit_index_op(lowering, PC_OP_ADDI, pc_emit_index_op(lowering, PC_OP_SUBI, lane, column),
                       pc_emit_by_constant(lowering, PC_OP_DIVUI, column, piece));
  pc_reg *result = pc_define_regs(lowering, pc_result(op));
  for (int64_t row = 0; row < piece; row++) {
    pc_reg reader = pc_emit_by_constant(lowering, PC_OP_ADDI, in_first_row, row * ROW / piece);
    pc_reg address = pc_emit_index_op(lowering, PC_OP_ADDI, emit_shuffle(lowering, own, reader),
                                      pc_emit_by_constant(lowering, PC_OP_REMUI, column, piece));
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
                        pc_emit_by_constant(lowering, PC_OP_MULI, pc_emit_lane(lowering), piece));
  for (int64_t i = 0; i < piece; i++)
    pc_emit_store(
        lowering, &target, (pc_address){to, .displacement = i}, yes,
        pc_emit_load(lowering, &source, (pc_address){from, .displacement = i}, yes, zero));
}

bool pc_lower_subgroup(pc_lowering *lowering, const pc_op *op) {
  switch (op->kind) {
  case PC_OP_GPU_SHUFFLE:
    lower_shuffle(lowering, op);
    return true;
  case PC_OP_SUBGROUP_REDUCE:
    lower_subgroup_reduce(lowering, op);
    return true;
  case PC_OP_DPP:
    lower_dpp(lowering, op);
    return true;
  case PC_OP_READLANE:
    define_shuffled(lowering, op, 0, pc_reg_of(lowering, pc_operand(op, 1)));
    return true;
  case PC_OP_PERMLANEX16:
    lower_permlanex16(lowering, op);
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
