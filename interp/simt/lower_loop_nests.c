// The ops that loop over memrefs. One thread runs the whole of each.
#include "interp/ir/structured.h"
#include "interp/simt/lowering.h"

static pc_reg load_at(pc_lowering *lowering, const pc_memref *memref, const pc_reg *position) {
  return pc_emit_load(lowering, memref,
                      pc_emit_address(lowering, memref, position, memref->type->rank),
                      pc_int_reg(lowering, true), pc_int_reg(lowering, 0));
}

static void store_at(pc_lowering *lowering, const pc_memref *memref, const pc_reg *position,
                     pc_reg enabled, pc_reg value) {
  pc_emit_store(lowering, memref, pc_emit_address(lowering, memref, position, memref->type->rank),
                enabled, value);
}

// Bufferization leaves copies of a view onto itself. They touch nothing, and later passes drop
// them.
static void lower_copy(pc_lowering *lowering, const pc_value *source, const pc_value *target) {
  pc_memref from = pc_memref_of(lowering, source), to = pc_memref_of(lowering, target);
  int rank = from.type->rank;
  pc_reg is_same = pc_emit_and(lowering, pc_emit_compare(lowering, PC_EQ, from.buffer, to.buffer),
                               pc_emit_compare(lowering, PC_EQ, from.offset, to.offset));
  for (int d = 0; d < rank; d++) {
    pc_emit_check(lowering, pc_emit_compare(lowering, PC_EQ, from.sizes[d], to.sizes[d]),
                  "the source and the target differ in shape");
    is_same = pc_emit_and(lowering, is_same,
                          pc_emit_compare(lowering, PC_EQ, from.strides[d], to.strides[d]));
  }
  pc_flat_loop loops[PC_MAX_RANK];
  pc_flat_loop guard =
      pc_begin_guard(lowering, pc_emit_compare(lowering, PC_EQ, is_same, pc_int_reg(lowering, 0)));
  pc_reg position[PC_MAX_RANK];
  pc_begin_nest(lowering, from.sizes, rank, loops, position);
  store_at(lowering, &to, position, pc_int_reg(lowering, true), load_at(lowering, &from, position));
  pc_end_nest(lowering, loops, rank);
  pc_end_loop(lowering, &guard);
}

// Each from the first operand dim that the loop alone indexes.
static void find_trip_counts(pc_lowering *lowering, const pc_structured *structured,
                             pc_reg *counts) {
  for (int i = structured->operand_count - 1; i >= 0; i--) {
    const pc_map *map = structured->maps[i];
    for (int d = map->result_count - 1; d >= 0; d--)
      if (map->results[d]->kind == PC_EXPR_DIM)
        counts[map->results[d]->value] = pc_memref_of(lowering, structured->operands[i]).sizes[d];
  }
}

static void lower_structured(pc_lowering *lowering, const pc_op *op) {
  const pc_structured *structured = op->structured;
  const pc_block *body = op->regions[0];
  pc_reg counts[PC_MAX_MAP_SIZE] = {0}, point[PC_MAX_MAP_SIZE];
  pc_reg positions[PC_MAX_STRUCTURED_OPERANDS][PC_MAX_RANK];
  pc_flat_loop loops[PC_MAX_MAP_SIZE];
  for (int i = 0; i < structured->operand_count; i++)
    if (structured->operands[i]->type->kind != PC_MEMREF &&
        structured->operands[i]->type->kind != PC_SCALAR)
      pc_cannot_lower(lowering, PC_UNSUPPORTED,
                      "threads cannot run this op on both tensors and memrefs");
  find_trip_counts(lowering, structured, counts);
  pc_begin_nest(lowering, counts, structured->loop_count, loops, point);
  for (int i = 0; i < structured->operand_count; i++) {
    const pc_value *operand = structured->operands[i], *argument = body->arguments.items[i];
    pc_reg *element = pc_define_regs(lowering, argument);
    *element = pc_reg_of(lowering, operand);
    if (operand->type->kind == PC_SCALAR)
      continue;
    for (int d = 0; d < operand->type->rank; d++)
      positions[i][d] = pc_emit_expr(lowering, structured->maps[i]->results[d], point, NULL);
    pc_memref memref = pc_memref_of(lowering, operand);
    if (pc_count_uses(op, argument))
      *element = load_at(lowering, &memref, positions[i]);
  }
  const pc_reg *outer = lowering->loop_position;
  lowering->loop_position = point;
  pc_lower_block(lowering, body);
  lowering->loop_position = outer;
  for (int i = structured->input_count; i < structured->operand_count; i++) {
    pc_memref memref = pc_memref_of(lowering, structured->operands[i]);
    store_at(lowering, &memref, positions[i], pc_int_reg(lowering, true),
             pc_reg_of(lowering, body->last->operands[0].items[i - structured->input_count]));
  }
  pc_end_nest(lowering, loops, structured->loop_count);
}

// Runs the region on a position. Gives the last value that it yields, after the mapped position.
static pc_reg map_position(pc_lowering *lowering, const pc_op *op, const pc_reg *position,
                           pc_reg *mapped) {
  const pc_block *body = op->regions[0];
  const pc_values *yielded = &body->last->operands[0];
  for (int d = 0; d < body->arguments.count; d++)
    *pc_define_regs(lowering, body->arguments.items[d]) = position[d];
  pc_lower_block(lowering, body);
  for (int d = 0; d < yielded->count - 1; d++)
    mapped[d] = pc_reg_of(lowering, yielded->items[d]);
  return pc_reg_of(lowering, yielded->items[yielded->count - 1]);
}

static void lower_map_store(pc_lowering *lowering, const pc_op *op) {
  const pc_value *source = pc_operand(op, 0);
  const pc_type *type = source->type;
  pc_memref target = pc_memref_of(lowering, pc_operand(op, 1));
  pc_reg position[PC_MAX_RANK] = {0}, mapped[PC_MAX_RANK] = {0};
  if (type->kind == PC_MEMREF) {
    pc_memref from = pc_memref_of(lowering, source);
    pc_flat_loop loops[PC_MAX_RANK];
    pc_begin_nest(lowering, from.sizes, type->rank, loops, position);
    pc_flat_loop guard = pc_begin_guard(lowering, map_position(lowering, op, position, mapped));
    store_at(lowering, &target, mapped, pc_int_reg(lowering, true),
             load_at(lowering, &from, position));
    pc_end_loop(lowering, &guard);
    pc_end_nest(lowering, loops, type->rank);
    return;
  }
  int64_t lane[PC_MAX_RANK] = {0};
  for (int i = 0; i < pc_regs_of(lowering, source).count; i++) {
    for (int d = 0; d < type->rank; d++)
      position[d] = pc_int_reg(lowering, lane[d]);
    pc_reg enabled = map_position(lowering, op, position, mapped);
    store_at(lowering, &target, mapped, enabled, pc_regs_of(lowering, source).items[i]);
    pc_next_position(lane, type->shape, type->rank);
  }
}

static void lower_map_load(pc_lowering *lowering, const pc_op *op) {
  pc_memref source = pc_memref_of(lowering, pc_operand(op, 0)),
            target = pc_memref_of(lowering, pc_operand(op, 1));
  pc_reg position[PC_MAX_RANK] = {0}, mapped[PC_MAX_RANK] = {0},
         is_inside = pc_int_reg(lowering, true);
  pc_flat_loop loops[PC_MAX_RANK];
  pc_begin_nest(lowering, target.sizes, target.type->rank, loops, position);
  pc_reg padding = map_position(lowering, op, position, mapped);
  for (int d = 0; d < source.type->rank; d++)
    is_inside = pc_emit_and(lowering, is_inside,
                            pc_emit_compare(lowering, PC_ULT, mapped[d], source.sizes[d]));
  pc_address address = pc_emit_address(lowering, &source, mapped, source.type->rank);
  store_at(lowering, &target, position, pc_int_reg(lowering, true),
           pc_emit_load(lowering, &source, address, is_inside, padding));
  pc_end_nest(lowering, loops, target.type->rank);
}

static bool is_plain_copy(const pc_op *op) {
  return op->kind == PC_OP_MEMREF_COPY ||
         (op->kind == PC_OP_COPY && pc_operand_type(op, 0)->kind == PC_MEMREF &&
          pc_operand_type(op, 0)->dtype == pc_operand_type(op, 1)->dtype);
}

bool pc_lower_loop_nests(pc_lowering *lowering, const pc_op *op) {
  if (op->kind == PC_OP_LINALG_INDEX) {
    *pc_define_regs(lowering, pc_result(op)) = lowering->loop_position[op->loop];
    return true;
  }
  if (!pc_operand(op, 1) || pc_operand_type(op, 1)->kind != PC_MEMREF)
    return false;
  if (is_plain_copy(op))
    lower_copy(lowering, pc_operand(op, 0), pc_operand(op, 1));
  else if (pc_op_is(op->kind, PC_STRUCTURED))
    lower_structured(lowering, op);
  else if (op->kind == PC_OP_MAP_STORE)
    lower_map_store(lowering, op);
  else if (op->kind == PC_OP_MAP_LOAD && pc_operand_type(op, 0)->kind == PC_MEMREF)
    lower_map_load(lowering, op);
  else
    return false;
  return true;
}
