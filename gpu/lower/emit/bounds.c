// Interval analysis of index values, which lets a rewrite leave out clamps and masks that cannot
// matter.
#include "gpu/lower/emit/index_expr.h"

// How many definitions are followed before a value counts as unknown.
enum { SEARCH_DEPTH = 6 };

static const pc_bounds unknown = {INT64_MIN, INT64_MAX, 1};

static pc_bounds exactly(int64_t value) {
  return value == INT64_MIN ? unknown : (pc_bounds){value, value, value < 0 ? -value : value};
}

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

static bool is_bound(int64_t bound) { return bound != INT64_MIN && bound != INT64_MAX; }

// a + factor * b, or `none` if that gives no bound.
static int64_t add_bound(int64_t a, int64_t factor, int64_t b, int64_t none) {
  bool is_known = is_bound(a) && is_bound(b) && !__builtin_mul_overflow(factor, b, &b) &&
                  !__builtin_add_overflow(a, b, &a) && is_bound(a);
  return is_known ? a : none;
}

static pc_bounds add_scaled(pc_bounds a, int64_t factor, pc_bounds b) {
  int64_t step = add_bound(0, factor, b.divisor, 1);
  return (pc_bounds){add_bound(a.least, factor, factor < 0 ? b.most : b.least, INT64_MIN),
                     add_bound(a.most, factor, factor < 0 ? b.least : b.most, INT64_MAX),
                     common_divisor(a.divisor, step < 0 ? -step : step)};
}

static pc_bounds of_value(const pc_value *value, int depth);

static pc_bounds of_expr(const pc_expr *expr, const pc_values *operands, int depth) {
  if (expr->kind == PC_EXPR_MOD && expr->right->kind == PC_EXPR_CONSTANT && expr->right->value > 0)
    return (pc_bounds){0, expr->right->value - 1, 1};
  pc_linear linear;
  if (!pc_expr_as_linear(expr, &linear))
    return unknown;
  pc_bounds bounds = exactly(linear.constant);
  for (int i = 0; i < operands->count; i++)
    if (linear.factors[i])
      bounds = add_scaled(bounds, linear.factors[i], of_value(operands->items[i], depth));
  return bounds;
}

static pc_bounds of_affine_op(const pc_op *op, int depth) {
  const pc_map *map = pc_op_attr(op, "map")->map;
  int64_t (*choose)(int64_t, int64_t) = op->kind == PC_OP_AFFINE_MIN ? pc_min : pc_max;
  pc_bounds bounds = of_expr(map->results[0], &op->operands[0], depth);
  for (int i = 1; i < map->result_count; i++) {
    pc_bounds next = of_expr(map->results[i], &op->operands[0], depth);
    bounds = (pc_bounds){choose(bounds.least, next.least), choose(bounds.most, next.most),
                         common_divisor(bounds.divisor, next.divisor)};
  }
  return bounds;
}

static pc_bounds of_counter(const pc_op *loop, int depth) {
  pc_bounds lower = of_value(pc_operand(loop, 0), depth);
  pc_bounds upper = of_value(pc_operand(loop, 1), depth);
  pc_bounds step = of_value(pc_operand(loop, 2), depth);
  int64_t most = add_bound(upper.most, -1, 1, INT64_MAX);
  int64_t span = add_bound(most, -1, lower.least, -1);
  if (lower.least == lower.most && step.least == step.most && step.least > 0 && span >= 0)
    most -= span % step.least;
  return (pc_bounds){lower.least, most, common_divisor(lower.divisor, step.divisor)};
}

static pc_bounds of_value(const pc_value *value, int depth) {
  uint64_t bits;
  if (pc_match_constant(value, &bits))
    return exactly((int64_t)bits);
  if (depth == 0)
    return unknown;
  if (!value->op) {
    const pc_op *loop = value->block->parent;
    bool is_counter = loop && loop->kind == PC_OP_FOR && !(loop->flags & PC_FLAG_UNSIGNED_CMP) &&
                      value == value->block->arguments.items[0];
    return is_counter ? of_counter(loop, depth - 1) : unknown;
  }
  switch (value->op->kind) {
  case PC_OP_DIM:
    return (pc_bounds){0, INT64_MAX, 1};
  case PC_OP_AFFINE_APPLY:
  case PC_OP_AFFINE_MIN:
  case PC_OP_AFFINE_MAX:
    return of_affine_op(value->op, depth - 1);
  default:
    return unknown;
  }
}

pc_bounds pc_bounds_of(pc_index_expr sum) {
  pc_bounds bounds = sum.overflows ? unknown : exactly(sum.constant);
  for (int i = 0; i < sum.count; i++)
    bounds = add_scaled(bounds, sum.terms[i].factor, of_value(sum.terms[i].value, SEARCH_DEPTH));
  return bounds;
}
