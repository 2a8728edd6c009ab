// The ops on scalars and vectors that have a faster way than their plain definitions.
#include "interp/ir/structured.h"
#include "interp/simt/lowering.h"

// ---- Arithmetic and indices

static void lower_arith(pc_lowering *lowering, const pc_op *op) {
  pc_arith arith = pc_arith_of(op);
  pc_regs left = pc_regs_of(lowering, pc_operand(op, 0)),
          right = pc_regs_of(lowering, pc_operand(op, op->operands[1].count));
  pc_reg *result = pc_define_regs(lowering, pc_result(op));
  for (int i = 0; i < left.count; i++)
    result[i] = pc_emit_arith(lowering, arith, left.items[i], right.items[i]);
}

static void lower_fma(pc_lowering *lowering, const pc_op *op) {
  pc_reg *result = pc_define_regs(lowering, pc_result(op));
  for (int i = 0; i < pc_regs_of(lowering, pc_result(op)).count; i++) {
    pc_reg in[3];
    for (int group = 0; group < 3; group++)
      in[group] = pc_regs_of(lowering, pc_operand(op, group)).items[i];
    pc_instruction *fma = pc_add_instruction(lowering, PC_DO_FMA, in, 3, 1);
    fma->arith.to = pc_result(op)->type->dtype;
    result[i] = fma->out.items[0];
  }
}

static void lower_select(pc_lowering *lowering, const pc_op *op) {
  pc_regs condition = pc_regs_of(lowering, pc_operand(op, 0)),
          yes = pc_regs_of(lowering, pc_operand(op, 1)),
          no = pc_regs_of(lowering, pc_operand(op, 2));
  pc_reg *result = pc_define_regs(lowering, pc_result(op));
  bool is_memref = pc_result(op)->type->kind == PC_MEMREF;
  for (int i = 0; i < yes.count; i++)
    result[i] = is_memref && yes.items[i] == no.items[i]
                    ? yes.items[i]
                    : pc_emit_select(lowering, condition.items[condition.count > 1 ? i : 0],
                                     yes.items[i], no.items[i]);
}

static pc_reg undefined_unless(pc_lowering *lowering, pc_reg condition, pc_reg value) {
  return pc_emit_select(lowering, condition, value,
                        pc_constant_reg(lowering, (pc_scalar){.is_undefined = true}));
}

static pc_reg emit_is_positive(pc_lowering *lowering, pc_reg value) {
  return pc_emit_compare(lowering, PC_SGT, value, pc_int_reg(lowering, 0));
}

// Affine ops may be hoisted past the test of a divisor, so a bad one is no fault yet.
static pc_reg emit_quotient(pc_lowering *lowering, pc_op_kind kind, pc_reg left, pc_reg right) {
  pc_reg divisor = pc_emit_index_op(lowering, PC_OP_MAXSI, right, pc_int_reg(lowering, 1));
  return undefined_unless(lowering, emit_is_positive(lowering, right),
                          pc_emit_index_op(lowering, kind, left, divisor));
}

static pc_reg emit_remainder(pc_lowering *lowering, pc_reg left, pc_reg right, pc_reg quotient) {
  // The product may wrap, but the difference is right.
  pc_arith wrapping = {.kind = PC_OP_MULI, .from = PC_INDEX, .to = PC_INDEX};
  pc_reg product = pc_emit_arith(lowering, wrapping, quotient, right);
  wrapping.kind = PC_OP_SUBI;
  return pc_emit_arith(lowering, wrapping, left, product);
}

pc_reg pc_emit_expr(pc_lowering *lowering, const pc_expr *expr, const pc_reg *dims,
                    const pc_reg *symbols) {
  if (expr->kind == PC_EXPR_CONSTANT)
    return pc_int_reg(lowering, expr->value);
  if (expr->kind == PC_EXPR_DIM || expr->kind == PC_EXPR_SYMBOL)
    return (expr->kind == PC_EXPR_DIM ? dims : symbols)[expr->value];
  pc_reg left = pc_emit_expr(lowering, expr->left, dims, symbols);
  pc_reg right = pc_emit_expr(lowering, expr->right, dims, symbols);
  if (expr->kind == PC_EXPR_ADD || expr->kind == PC_EXPR_MUL)
    return pc_emit_index_op(lowering, expr->kind == PC_EXPR_ADD ? PC_OP_ADDI : PC_OP_MULI, left,
                            right);
  pc_reg quotient = emit_quotient(
      lowering, expr->kind == PC_EXPR_CEILDIV ? PC_OP_CEILDIVSI : PC_OP_FLOORDIVSI, left, right);
  return expr->kind == PC_EXPR_MOD ? emit_remainder(lowering, left, right, quotient) : quotient;
}

static void lower_affine(pc_lowering *lowering, const pc_op *op) {
  pc_reg operands[PC_MAX_MAP_SIZE], *result = pc_define_regs(lowering, pc_result(op));
  for (int i = 0; i < op->operands[0].count; i++)
    operands[i] = pc_reg_of(lowering, op->operands[0].items[i]);
  pc_op_kind choice = op->kind == PC_OP_AFFINE_MIN ? PC_OP_MINSI : PC_OP_MAXSI;
  for (int i = 0; i < op->map->result_count; i++) {
    pc_reg value =
        pc_emit_expr(lowering, op->map->results[i], operands, operands + op->map->dim_count);
    *result = i == 0 ? value : pc_emit_index_op(lowering, choice, *result, value);
  }
}

// The outermost entry takes no part, and may be left out. IREE often passes it, and clamps later.
static void read_basis(pc_lowering *lowering, const pc_op *op, int count, pc_reg *basis) {
  pc_mixed_regs(lowering, op, 1, basis + count - pc_op_list(op, 1)->count);
}

static void lower_delinearize(pc_lowering *lowering, const pc_op *op) {
  pc_reg basis[PC_MAX_INDICES + 1] = {0}, parts[PC_MAX_INDICES + 1];
  read_basis(lowering, op, op->results.count, basis);
  parts[0] = pc_reg_of(lowering, pc_operand(op, 0));
  for (int i = op->results.count - 1; i > 0; i--) {
    pc_reg quotient = emit_quotient(lowering, PC_OP_FLOORDIVSI, parts[0], basis[i]);
    parts[i] = emit_remainder(lowering, parts[0], basis[i], quotient);
    parts[0] = quotient;
  }
  for (int i = 0; i < op->results.count; i++)
    *pc_define_regs(lowering, op->results.items[i]) = parts[i];
}

static void lower_linearize(pc_lowering *lowering, const pc_op *op) {
  const pc_values *parts = &op->operands[0];
  pc_reg basis[PC_MAX_INDICES + 1] = {0}, index = pc_reg_of(lowering, parts->items[0]);
  pc_reg holds = pc_int_reg(lowering, true);
  read_basis(lowering, op, parts->count, basis);
  for (int i = 1; i < parts->count; i++) {
    pc_reg part = pc_reg_of(lowering, parts->items[i]);
    index = pc_emit_index_op(lowering, PC_OP_ADDI,
                             pc_emit_index_op(lowering, PC_OP_MULI, index, basis[i]), part);
    if (op->flags & PC_FLAG_DISJOINT)
      holds = pc_emit_and(lowering, holds,
                          pc_emit_and(lowering, emit_is_positive(lowering, basis[i]),
                                      pc_emit_compare(lowering, PC_ULT, part, basis[i])));
  }
  *pc_define_regs(lowering, pc_result(op)) = undefined_unless(lowering, holds, index);
}

bool pc_lower_scalars(pc_lowering *lowering, const pc_op *op) {
  if (op->kind == PC_OP_SELECT)
    lower_select(lowering, op);
  else if (op->kind == PC_OP_FMA || op->kind == PC_OP_MATH_FMA)
    lower_fma(lowering, op);
  else if (pc_is_arith(op->kind))
    lower_arith(lowering, op);
  else if (op->kind == PC_OP_AFFINE_APPLY || op->kind == PC_OP_AFFINE_MIN ||
           op->kind == PC_OP_AFFINE_MAX)
    lower_affine(lowering, op);
  else if (op->kind == PC_OP_DELINEARIZE && pc_result(op)->type->kind == PC_SCALAR)
    lower_delinearize(lowering, op);
  else if (op->kind == PC_OP_LINEARIZE && pc_result(op)->type->kind == PC_SCALAR)
    lower_linearize(lowering, op);
  else
    return false;
  return true;
}

// ---- Vectors

static void lower_create_mask(pc_lowering *lowering, const pc_op *op) {
  const pc_type *type = pc_result(op)->type;
  pc_reg *lanes = pc_define_regs(lowering, pc_result(op));
  int64_t position[PC_MAX_RANK] = {0};
  do {
    pc_reg is_set = pc_int_reg(lowering, true);
    for (int d = 0; d < op->operands[0].count; d++)
      is_set = pc_emit_and(lowering, is_set,
                           pc_emit_compare(lowering, PC_SLT, pc_int_reg(lowering, position[d]),
                                           pc_reg_of(lowering, op->operands[0].items[d])));
    *lanes++ = is_set;
  } while (pc_next_position(position, type->shape, type->rank));
}

// Which of the vector's parts a position names, or -1 if it lies outside.
static pc_reg emit_part_number(pc_lowering *lowering, const pc_op *op, int group,
                               const pc_type *whole) {
  pc_reg position[PC_MAX_RANK], is_inside = pc_int_reg(lowering, true);
  int64_t factors[PC_MAX_RANK], constant = 0;
  int count = pc_op_list(op, group)->count;
  pc_mixed_regs(lowering, op, group, position);
  for (int d = 0; d < count; d++) {
    factors[d] = pc_shape_count(whole->shape + d + 1, count - d - 1);
    is_inside = pc_emit_and(
        lowering, is_inside,
        pc_emit_compare(lowering, PC_ULT, position[d], pc_int_reg(lowering, whole->shape[d])));
  }
  pc_reg number = pc_emit_linear(lowering, position, factors, count, &constant);
  number = pc_emit_arith(lowering, (pc_arith){.kind = PC_OP_ADDI, .from = PC_INDEX, .to = PC_INDEX},
                         number, pc_int_reg(lowering, constant));
  return pc_emit_select(lowering, is_inside, number, pc_int_reg(lowering, -1));
}

static void lower_dynamic_extract(pc_lowering *lowering, const pc_op *op) {
  pc_regs whole = pc_regs_of(lowering, pc_operand(op, 0));
  pc_reg *result = pc_define_regs(lowering, pc_result(op));
  int size = pc_regs_of(lowering, pc_result(op)).count;
  pc_regs choices = pc_new_regs(lowering, 1 + whole.count / size);
  choices.items[0] = emit_part_number(lowering, op, 1, pc_operand_type(op, 0));
  for (int i = 0; i < size; i++) {
    for (int part = 0; part < whole.count / size; part++)
      choices.items[1 + part] = whole.items[part * size + i];
    result[i] =
        pc_add_instruction(lowering, PC_DO_PICK, choices.items, choices.count, 1)->out.items[0];
  }
}

static void lower_dynamic_insert(pc_lowering *lowering, const pc_op *op) {
  pc_regs part = pc_regs_of(lowering, pc_operand(op, 0)),
          whole = pc_regs_of(lowering, pc_operand(op, 1));
  pc_reg number = emit_part_number(lowering, op, 2, pc_operand_type(op, 1));
  pc_reg is_outside = pc_emit_compare(lowering, PC_EQ, number, pc_int_reg(lowering, -1));
  pc_reg poison = pc_constant_reg(lowering, (pc_scalar){.is_undefined = true});
  pc_reg *result = pc_define_regs(lowering, pc_result(op));
  for (int i = 0; i < whole.count; i++) {
    pc_reg is_here = pc_emit_compare(lowering, PC_EQ, number, pc_int_reg(lowering, i / part.count));
    result[i] = pc_emit_select(
        lowering, is_outside, poison,
        pc_emit_select(lowering, is_here, part.items[i % part.count], whole.items[i]));
  }
}

static int64_t index_at(const pc_map *map, const pc_type *type, const int64_t *point) {
  int64_t index = 0;
  for (int d = 0; d < map->result_count; d++)
    index = index * type->shape[d] +
            (map->results[d]->kind == PC_EXPR_DIM ? point[map->results[d]->value] : 0);
  return index;
}

static pc_reg emit_step(pc_lowering *lowering, pc_op_kind kind, pc_dtype dtype, pc_reg left,
                        pc_reg right) {
  pc_reg result = pc_emit_arith(lowering, (pc_arith){kind, dtype, .to = dtype}, left, right);
  // Float arithmetic is never folded or shared, so its instruction is the last.
  if (pc_op_is(kind, PC_ROUNDS))
    lowering->code->instructions[lowering->code->instruction_count - 1].is_unordered = true;
  return result;
}

// In the order of the plain definition, so that sums round alike.
static void lower_combine(pc_lowering *lowering, const pc_op *op) {
  const pc_structured *loops = op->structured;
  const pc_type *type = pc_result(op)->type;
  pc_dtype dtype = type->dtype;
  const int64_t *shapes[3];
  for (int i = 0; i < loops->operand_count; i++)
    shapes[i] = loops->operands[i]->type->shape;
  int64_t counts[PC_MAX_MAP_SIZE], point[PC_MAX_MAP_SIZE] = {0};
  pc_structured_trip_counts(loops, shapes, counts, pc_arena_diag(lowering->arena));
  const pc_value *start = pc_operand(op, loops->input_count);
  pc_reg *sums = pc_define_regs(lowering, pc_result(op));
  for (int i = 0; i < pc_regs_of(lowering, pc_result(op)).count; i++)
    sums[i] = start ? pc_regs_of(lowering, start).items[i] : -1;
  pc_op_kind multiply = pc_dtype_is_float(dtype) ? PC_OP_MULF : PC_OP_MULI;
  do {
    pc_reg term = 0;
    for (int i = 0; i < loops->input_count; i++) {
      const pc_type *input = loops->operands[i]->type;
      pc_reg factor =
          pc_regs_of(lowering, loops->operands[i]).items[index_at(loops->maps[i], input, point)];
      if (input->dtype != dtype)
        factor = pc_emit_arith(
            lowering,
            (pc_arith){pc_cast_between(input->dtype, dtype, false), input->dtype, .to = dtype},
            factor, factor);
      term = i == 0 ? factor : emit_step(lowering, multiply, dtype, term, factor);
    }
    pc_reg *sum = &sums[index_at(loops->maps[loops->input_count], type, point)];
    *sum = *sum < 0 ? term : emit_step(lowering, op->combiner, dtype, *sum, term);
  } while (pc_next_position(point, counts, loops->loop_count));
}

bool pc_lower_vectors(pc_lowering *lowering, const pc_op *op) {
  if (op->kind == PC_OP_CREATE_MASK)
    lower_create_mask(lowering, op);
  else if (op->kind == PC_OP_VECTOR_EXTRACT && op->operands[1].count)
    lower_dynamic_extract(lowering, op);
  else if (op->kind == PC_OP_VECTOR_INSERT && op->operands[2].count)
    lower_dynamic_insert(lowering, op);
  else if (pc_op_is(op->kind, PC_COMBINES))
    lower_combine(lowering, op);
  else if (op->kind == PC_OP_BROADCAST || op->kind == PC_OP_SHAPE_CAST ||
           op->kind == PC_OP_TRANSPOSE || op->kind == PC_OP_VECTOR_EXTRACT ||
           op->kind == PC_OP_VECTOR_INSERT || op->kind == PC_OP_EXTRACT_STRIDED ||
           op->kind == PC_OP_INSERT_STRIDED || op->kind == PC_OP_SHUFFLE ||
           op->kind == PC_OP_VECTOR_FROM_ELEMENTS || op->kind == PC_OP_TO_ELEMENTS)
    pc_lower_by_renaming(lowering, op);
  else
    return false;
  return true;
}
