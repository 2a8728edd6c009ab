// Terms for integer arithmetic. Types of 64 bits are taken not to wrap.
#include "check/inputs/model/trace.h"
#include "interp/ir/predicates.h"

static pc_wide half_range(pc_dtype dtype) { return (pc_wide)1 << (pc_dtype_bits(dtype) - 1); }

const pc_term *pc_unknown_of(pc_model *model, pc_dtype dtype, bool is_on_inputs) {
  return pc_term_unknown(&model->terms, -half_range(dtype), half_range(dtype) - 1, is_on_inputs);
}

const pc_term *pc_constant_of(pc_model *model, pc_dtype dtype, uint64_t bits) {
  return pc_term_constant(&model->terms,
                          dtype == PC_I1 ? (int64_t)bits - 1 : pc_sign_extend(dtype, bits));
}

const pc_term *pc_value_of_number(pc_dtype dtype, const pc_term *number) {
  pc_wide half = half_range(dtype);
  const pc_term *range = pc_term_constant(number->owner, 2 * half);
  if (dtype == PC_I1)
    return pc_term_plus(pc_term_mod(number, range), -1);
  if (number->low >= -half && number->high < half)
    return number;
  if (pc_dtype_bits(dtype) == 64 && !pc_term_is_constant(number))
    return number;
  return pc_term_plus(pc_term_mod(pc_term_plus(number, half), range), -half);
}

static const pc_term *signed_term(pc_dtype dtype, const pc_term *value) {
  return dtype == PC_I1 ? pc_term_times(pc_unsigned_term(dtype, value), -1) : value;
}

const pc_term *pc_unsigned_term(pc_dtype dtype, const pc_term *value) {
  pc_terms *terms = value->owner;
  if (dtype == PC_I1)
    return pc_term_select(value, pc_term_constant(terms, 1), pc_term_constant(terms, 0));
  if (pc_dtype_bits(dtype) < 64)
    return pc_term_mod(value, pc_term_constant(terms, 2 * half_range(dtype)));
  return pc_term_select(value, value, pc_term_plus(value, 2 * half_range(dtype)));
}

// For the result of an op on unsigned numbers, which may use the sign bit.
static const pc_term *from_unsigned(pc_dtype dtype, const pc_term *number) {
  if (pc_dtype_bits(dtype) < 64)
    return pc_value_of_number(dtype, number);
  return pc_term_select(pc_term_plus(number, -half_range(dtype)),
                        pc_term_plus(number, -2 * half_range(dtype)), number);
}

static const pc_term *divide_toward_zero(const pc_term *a, const pc_term *b) {
  const pc_term *down = pc_term_floordiv(a, b), *up = pc_term_ceildiv(a, b);
  return pc_term_select(b, pc_term_select(a, down, up), pc_term_select(a, up, down));
}

static const pc_term *compare(int predicate, const pc_term *a, const pc_term *b) {
  if (predicate <= PC_NE)
    return predicate == PC_EQ ? pc_term_equal(a, b) : pc_term_not(pc_term_equal(a, b));
  int order = (predicate - PC_SLT) % 4; // <, <=, > or >=
  return pc_term_plus(order < 2 ? pc_term_sub(b, a) : pc_term_sub(a, b), order % 2 - 1);
}

static bool is_unsigned(const pc_op *op) {
  switch (op->kind) {
  case PC_OP_CMPI:
    return op->predicate >= PC_ULT;
  case PC_OP_DIVUI:
  case PC_OP_REMUI:
  case PC_OP_CEILDIVUI:
  case PC_OP_MINUI:
  case PC_OP_MAXUI:
  case PC_OP_SHRUI:
  case PC_OP_EXTUI:
  case PC_OP_INDEX_CASTUI:
    return true;
  default:
    return false;
  }
}

static const pc_term *shift(pc_op_kind kind, const pc_term *a, const pc_term *amount) {
  if (!pc_term_is_constant(amount) || amount->low < 0 || amount->low >= 64)
    return NULL;
  const pc_term *power = pc_term_constant(a->owner, (pc_wide)1 << amount->low);
  return kind == PC_OP_SHLI ? pc_term_mul(a, power) : pc_term_floordiv(a, power);
}

// The result before it is cut to its type.
static const pc_term *compute(pc_op_kind kind, const pc_term *a, const pc_term *b) {
  switch (kind) {
  case PC_OP_ADDI:
    return pc_term_add(a, b);
  case PC_OP_SUBI:
    return pc_term_sub(a, b);
  case PC_OP_MULI:
    return pc_term_mul(a, b);
  case PC_OP_DIVSI:
    return divide_toward_zero(a, b);
  case PC_OP_REMSI:
    return a->low >= 0 && b->low > 0 ? pc_term_mod(a, b)
                                     : pc_term_sub(a, pc_term_mul(divide_toward_zero(a, b), b));
  case PC_OP_DIVUI:
  case PC_OP_FLOORDIVSI:
    return pc_term_floordiv(a, b);
  case PC_OP_REMUI:
    return pc_term_mod(a, b);
  case PC_OP_CEILDIVSI:
  case PC_OP_CEILDIVUI:
    return pc_term_ceildiv(a, b);
  case PC_OP_MINSI:
  case PC_OP_MINUI:
    return pc_term_min(a, b);
  case PC_OP_MAXSI:
  case PC_OP_MAXUI:
    return pc_term_max(a, b);
  case PC_OP_ANDI:
    return pc_term_binary(PC_TERM_AND, a, b);
  case PC_OP_ORI:
    return pc_term_binary(PC_TERM_OR, a, b);
  case PC_OP_XORI:
    return pc_term_binary(PC_TERM_XOR, a, b);
  case PC_OP_SHLI:
  case PC_OP_SHRSI:
  case PC_OP_SHRUI:
    return shift(kind, a, b);
  default:
    return pc_op_is(kind, PC_CAST) ? a : NULL;
  }
}

static const pc_term *logic(pc_op_kind kind, const pc_term *a, const pc_term *b) {
  if (kind != PC_OP_XORI)
    return kind == PC_OP_ANDI ? pc_term_both(a, b) : pc_term_either(a, b);
  return pc_term_either(pc_term_both(a, pc_term_not(b)), pc_term_both(pc_term_not(a), b));
}

static void aim_at_division(pc_trace *trace, const pc_op *op, const pc_term *a, const pc_term *b) {
  if (!((a->depends | b->depends) & PC_ON_INPUTS) || b->low == 1)
    return;
  const pc_term *rest = pc_term_mod(a, b), *several = pc_term_less(b, a);
  pc_aim_at(trace, op, PC_GOAL_SEVERAL, "a quotient and a remainder",
            pc_term_both(several, pc_term_plus(rest, -1)));
  pc_aim_at(trace, op, PC_GOAL_SIDE, "no remainder",
            pc_term_both(pc_term_sub(a, b), pc_term_is(rest, 0)));
  pc_aim_at(trace, op, PC_GOAL_EXTRA, "the largest remainder", pc_term_is(pc_term_sub(b, rest), 1));
  pc_aim_at(trace, op, PC_GOAL_EXTRA, "a negative dividend",
            pc_term_both(pc_term_not(a), pc_term_plus(rest, -1)));
}

static void aim_at_arith(pc_trace *trace, const pc_op *op, const pc_term *a, const pc_term *b,
                         const pc_term *exact) {
  pc_op_kind kind = op->kind;
  pc_dtype to = pc_result(op)->type->dtype;
  if (kind == PC_OP_CMPI || kind == PC_OP_MINSI || kind == PC_OP_MAXSI || kind == PC_OP_MINUI ||
      kind == PC_OP_MAXUI) {
    pc_aim_around(trace, op, a, b);
  } else if (pc_op_is(kind, PC_DIVIDES)) {
    pc_require_holds(trace, op, pc_term_not(pc_term_is(b, 0)));
    aim_at_division(trace, op, a, b);
  } else if (kind == PC_OP_ANDI && (pc_term_is_constant(a) || pc_term_is_constant(b))) {
    const pc_term *mask = pc_term_is_constant(b) ? b : a;
    pc_aim_at(trace, op, PC_GOAL_EXTRA, "a bit above the mask",
              pc_term_sub(mask == b ? a : b, pc_term_times(mask, 2)));
  } else if (exact && pc_dtype_bits(to) < 64) {
    pc_aim_at(trace, op, PC_GOAL_EXTRA, "an overflow", pc_term_plus(exact, -half_range(to)));
    pc_aim_at(trace, op, PC_GOAL_EXTRA, "an unsigned overflow",
              pc_term_plus(exact, -2 * half_range(to)));
    pc_aim_at(trace, op, PC_GOAL_EXTRA, "an underflow",
              pc_term_not(pc_term_plus(exact, half_range(to))));
  }
}

const pc_term *pc_arith_term(pc_trace *trace, const pc_op *op, const pc_term *const *operands,
                             bool aims) {
  pc_op_kind kind = op->kind;
  pc_dtype from = pc_operand_type(op, 0)->dtype, to = pc_result(op)->type->dtype;
  if (kind == PC_OP_SELECT)
    return to == PC_I1 ? pc_term_either(pc_term_both(operands[0], operands[1]),
                                        pc_term_both(pc_term_not(operands[0]), operands[2]))
                       : pc_term_select(operands[0], operands[1], operands[2]);
  const pc_term *a = operands[0], *b = operands[1] ? operands[1] : a;
  if (from == PC_I1 && (kind == PC_OP_ANDI || kind == PC_OP_ORI || kind == PC_OP_XORI))
    return logic(kind, a, b);
  a = is_unsigned(op) ? pc_unsigned_term(from, a) : signed_term(from, a);
  b = is_unsigned(op) ? pc_unsigned_term(from, b) : signed_term(from, b);
  const pc_term *exact = kind == PC_OP_CMPI ? compare(op->predicate, a, b) : compute(kind, a, b);
  if (aims)
    aim_at_arith(trace, op, a, b, exact);
  if (!exact || kind == PC_OP_CMPI)
    return exact;
  return is_unsigned(op) ? from_unsigned(to, exact) : pc_value_of_number(to, exact);
}

const pc_term *pc_affine_term(pc_trace *trace, const pc_op *op, const pc_expr *expr,
                              const pc_term *const *dims, const pc_term *const *symbols) {
  if (expr->kind == PC_EXPR_CONSTANT)
    return pc_number(trace, expr->value);
  if (expr->kind == PC_EXPR_DIM || expr->kind == PC_EXPR_SYMBOL)
    return (expr->kind == PC_EXPR_DIM ? dims : symbols)[expr->value];
  const pc_term *a = pc_affine_term(trace, op, expr->left, dims, symbols);
  const pc_term *b = pc_affine_term(trace, op, expr->right, dims, symbols);
  if (expr->kind == PC_EXPR_ADD || expr->kind == PC_EXPR_MUL)
    return expr->kind == PC_EXPR_ADD ? pc_term_add(a, b) : pc_term_mul(a, b);
  if (op) {
    pc_require_holds(trace, op, pc_term_plus(b, -1));
    aim_at_division(trace, op, a, b);
  }
  return expr->kind == PC_EXPR_MOD       ? pc_term_mod(a, b)
         : expr->kind == PC_EXPR_CEILDIV ? pc_term_ceildiv(a, b)
                                         : pc_term_floordiv(a, b);
}

static void trace_affine(pc_trace *trace, const pc_op *op) {
  const pc_term *operands[PC_MAX_MAP_SIZE] = {0}, *result = NULL;
  for (int i = 0; i < op->operands[0].count; i++)
    operands[i] = pc_position_term(trace, op->operands[0].items[i]);
  for (int i = 0; i < op->map->result_count; i++) {
    const pc_term *value =
        pc_affine_term(trace, op, op->map->results[i], operands, operands + op->map->dim_count);
    if (result)
      pc_aim_around(trace, op, result, value);
    result = !result                        ? value
             : op->kind == PC_OP_AFFINE_MIN ? pc_term_min(result, value)
                                            : pc_term_max(result, value);
  }
  pc_symbol_of(trace, pc_result(op))->value = result;
}

// The outermost entry is null if the op leaves it out.
static void read_basis(pc_trace *trace, const pc_op *op, int count, const pc_term **basis) {
  pc_mixed_terms(trace, op, 1, basis + count - pc_op_list(op, 1)->count);
}

static void require_below(pc_trace *trace, const pc_op *op, const pc_term *index,
                          const pc_term *bound) {
  pc_require_within(trace, op, pc_number(trace, 0), index);
  pc_require_within(trace, op, pc_number(trace, 0), pc_term_less(index, bound));
}

// An index outside its basis gives poison or is left open, so it is avoided but proves nothing.
static void prefer_below(pc_trace *trace, const pc_op *op, const pc_term *index,
                         const pc_term *bound) {
  int first = trace->model->requirement_count;
  require_below(trace, op, index, bound);
  for (int i = first; i < trace->model->requirement_count; i++)
    trace->model->requirements[i].kind = PC_PREFERRED;
}

static void trace_delinearize(pc_trace *trace, const pc_op *op) {
  const pc_term *basis[2 * PC_MAX_RANK + 1] = {0},
                                         *index = pc_position_term(trace, pc_operand(op, 0));
  read_basis(trace, op, op->results.count, basis);
  for (int i = op->results.count - 1; i > 0; i--) {
    pc_require_holds(trace, op, pc_term_plus(basis[i], -1));
    aim_at_division(trace, op, index, basis[i]);
    pc_symbol_of(trace, op->results.items[i])->value = pc_term_mod(index, basis[i]);
    index = pc_term_floordiv(index, basis[i]);
  }
  if (basis[0])
    prefer_below(trace, op, index, basis[0]);
  pc_symbol_of(trace, pc_result(op))->value = index;
}

static void trace_linearize(pc_trace *trace, const pc_op *op) {
  const pc_term *basis[2 * PC_MAX_RANK + 1] = {0}, *index = NULL;
  read_basis(trace, op, op->operands[0].count, basis);
  for (int i = 0; i < op->operands[0].count; i++) {
    const pc_term *part = pc_position_term(trace, op->operands[0].items[i]);
    if (basis[i] && op->flags & PC_FLAG_DISJOINT)
      prefer_below(trace, op, part, basis[i]);
    index = index ? pc_term_add(pc_term_mul(index, basis[i]), part) : part;
  }
  pc_symbol_of(trace, pc_result(op))->value = index;
}

static void trace_assume_int(pc_trace *trace, const pc_op *op, int operand) {
  const pc_value *value = op->operands[0].items[operand];
  const pc_term *term = pc_symbol_of(trace, value)->value, *holds = pc_number(trace, -1);
  const pc_attr *cases = pc_op_list(op, 0)->items[operand];
  pc_symbol_of(trace, op->results.items[operand])->value = term;
  if (!term || cases->count == 0)
    return;
  for (int i = 0; i < cases->count; i += 3) {
    const uint64_t *bounds = (const uint64_t *)cases->ints + i;
    const pc_term *number =
        value->type->dtype != PC_I1 && bounds[1] < half_range(value->type->dtype)
            ? term
            : pc_unsigned_term(value->type->dtype, term);
    const pc_term *low = pc_number(trace, bounds[0]), *high = pc_number(trace, bounds[1]);
    const pc_term *divides = pc_term_is(pc_term_mod(number, pc_number(trace, bounds[2])), 0);
    holds = pc_term_either(
        holds,
        pc_term_both(pc_term_both(pc_term_sub(number, low), pc_term_sub(high, number)), divides));
    pc_aim_at(trace, op, PC_GOAL_EXTRA, "the least that is assumed", pc_term_equal(number, low));
    pc_aim_at(trace, op, PC_GOAL_EXTRA, "the most that is assumed", pc_term_equal(number, high));
  }
  pc_require_holds(trace, op, holds);
}

bool pc_trace_index_op(pc_trace *trace, const pc_op *op) {
  if (op->results.count == 0 || pc_result(op)->type->kind != PC_SCALAR)
    return false;
  switch (op->kind) {
  case PC_OP_AFFINE_APPLY:
  case PC_OP_AFFINE_MIN:
  case PC_OP_AFFINE_MAX:
    trace_affine(trace, op);
    return true;
  case PC_OP_DELINEARIZE:
    trace_delinearize(trace, op);
    return true;
  case PC_OP_LINEARIZE:
    trace_linearize(trace, op);
    return true;
  case PC_OP_ASSUME_INT:
    for (int i = 0; i < op->results.count; i++)
      trace_assume_int(trace, op, i);
    return true;
  default:
    return false;
  }
}
