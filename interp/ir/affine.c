#include "interp/ir/affine.h"

#include "interp/base/checked.h"

#include <inttypes.h>

static const pc_expr *leaf(pc_arena *arena, pc_expr_kind kind, int64_t value) {
  pc_expr *expr = PC_NEW(arena, pc_expr, 1);
  expr->kind = kind;
  expr->value = value;
  return expr;
}

const pc_expr *pc_expr_constant(pc_arena *arena, int64_t value) {
  return leaf(arena, PC_EXPR_CONSTANT, value);
}
const pc_expr *pc_expr_dim(pc_arena *arena, int dim) { return leaf(arena, PC_EXPR_DIM, dim); }
const pc_expr *pc_expr_symbol(pc_arena *arena, int symbol) {
  return leaf(arena, PC_EXPR_SYMBOL, symbol);
}

static bool apply(pc_expr_kind kind, int64_t left, int64_t right, int64_t *value) {
  if (kind == PC_EXPR_ADD)
    return !__builtin_add_overflow(left, right, value);
  if (kind == PC_EXPR_MUL)
    return !__builtin_mul_overflow(left, right, value);
  if (right <= 0)
    return false;
  *value = kind == PC_EXPR_FLOORDIV  ? pc_floor_div(left, right)
           : kind == PC_EXPR_CEILDIV ? pc_ceil_div(left, right)
                                     : pc_floor_mod(left, right);
  return true;
}

static bool is_constant(const pc_expr *expr, int64_t value) {
  return expr->kind == PC_EXPR_CONSTANT && expr->value == value;
}

const pc_expr *pc_expr_binary(pc_arena *arena, pc_expr_kind kind, const pc_expr *left,
                              const pc_expr *right) {
  int64_t folded;
  if (left->kind == PC_EXPR_CONSTANT && right->kind == PC_EXPR_CONSTANT &&
      apply(kind, left->value, right->value, &folded))
    return pc_expr_constant(arena, folded);
  if (kind != PC_EXPR_MOD && is_constant(right, kind != PC_EXPR_ADD))
    return left;
  if ((kind == PC_EXPR_ADD || kind == PC_EXPR_MUL) && is_constant(left, kind == PC_EXPR_MUL))
    return right;
  pc_expr *expr = PC_NEW(arena, pc_expr, 1);
  *expr = (pc_expr){kind, (int)pc_max(left->depth, right->depth) + 1, 0, left, right};
  return expr;
}

const pc_expr *pc_expr_scaled(pc_arena *arena, const pc_expr *expr, int64_t factor) {
  return pc_expr_binary(arena, PC_EXPR_MUL, expr, pc_expr_constant(arena, factor));
}

const pc_map *pc_map_of_dims(pc_arena *arena, int dim_count, int result_count, const int *dims) {
  pc_map *map = PC_NEW(arena, pc_map, 1);
  map->dim_count = dim_count;
  map->result_count = result_count;
  for (int i = 0; i < result_count; i++) {
    int dim = dims ? dims[i] : dim_count - result_count + i;
    map->results[i] = dim < 0 ? pc_expr_constant(arena, 0) : pc_expr_dim(arena, dim);
  }
  return map;
}

bool pc_map_is_identity(const pc_map *map) {
  bool holds = map->result_count == map->dim_count;
  for (int d = 0; d < map->result_count && holds; d++)
    holds = map->results[d]->kind == PC_EXPR_DIM && map->results[d]->value == d;
  return holds;
}

bool pc_map_as_dims(const pc_map *map, int *dims) {
  uint64_t seen = 0;
  for (int i = 0; i < map->result_count; i++) {
    const pc_expr *result = map->results[i];
    dims[i] = -1;
    if (is_constant(result, 0))
      continue;
    if (result->kind != PC_EXPR_DIM || seen >> result->value & 1)
      return false;
    seen |= (uint64_t)1 << result->value;
    dims[i] = (int)result->value;
  }
  return true;
}

bool pc_expr_evaluate(const pc_expr *expr, const int64_t *dims, const int64_t *symbols,
                      int64_t *value) {
  if (!expr->left) {
    *value = expr->kind == PC_EXPR_CONSTANT ? expr->value
             : expr->kind == PC_EXPR_DIM    ? dims[expr->value]
                                            : symbols[expr->value];
    return true;
  }
  int64_t left, right;
  return pc_expr_evaluate(expr->left, dims, symbols, &left) &&
         pc_expr_evaluate(expr->right, dims, symbols, &right) &&
         apply(expr->kind, left, right, value);
}

static bool add_scaled(const pc_expr *expr, int64_t scale, pc_linear *sum) {
  int64_t term;
  switch (expr->kind) {
  case PC_EXPR_CONSTANT:
    return apply(PC_EXPR_MUL, expr->value, scale, &term) &&
           apply(PC_EXPR_ADD, sum->constant, term, &sum->constant);
  case PC_EXPR_DIM:
    return apply(PC_EXPR_ADD, sum->factors[expr->value], scale, &sum->factors[expr->value]);
  case PC_EXPR_ADD:
    return add_scaled(expr->left, scale, sum) && add_scaled(expr->right, scale, sum);
  case PC_EXPR_MUL: {
    const pc_expr *factor = expr->left->kind == PC_EXPR_CONSTANT ? expr->left : expr->right;
    return factor->kind == PC_EXPR_CONSTANT && apply(PC_EXPR_MUL, factor->value, scale, &term) &&
           add_scaled(factor == expr->left ? expr->right : expr->left, term, sum);
  }
  default:
    return false;
  }
}

bool pc_expr_as_linear(const pc_expr *expr, pc_linear *linear) {
  *linear = (pc_linear){0};
  return add_scaled(expr, 1, linear);
}

static int tightness(const pc_expr *expr) { return !expr->left ? 2 : expr->kind != PC_EXPR_ADD; }

static void print_expr(const pc_expr *expr, int needed_tightness, FILE *stream) {
  static const char *const spellings[] = {"",    "d",          "s",         " + ",
                                          " * ", " floordiv ", " ceildiv ", " mod "};
  // A minus sign is an operator here, and 2^63 is no literal.
  if (is_constant(expr, INT64_MIN)) {
    fprintf(stream, "(%" PRId64 " - 1)", -INT64_MAX);
    return;
  }
  if (!expr->left) {
    fprintf(stream, "%s%" PRId64, spellings[expr->kind], expr->value);
    return;
  }
  bool needs_parentheses = tightness(expr) < needed_tightness;
  fputs(needs_parentheses ? "(" : "", stream);
  print_expr(expr->left, tightness(expr), stream);
  const pc_expr *right = expr->right;
  if (expr->kind == PC_EXPR_ADD && right->kind == PC_EXPR_CONSTANT && right->value < 0 &&
      right->value != INT64_MIN) {
    fprintf(stream, " - %" PRIu64, -(uint64_t)right->value);
  } else if (expr->kind == PC_EXPR_ADD && right->kind == PC_EXPR_MUL &&
             is_constant(right->right, -1)) {
    fputs(" - ", stream);
    print_expr(right->left, 1, stream);
  } else {
    fputs(spellings[expr->kind], stream);
    print_expr(right, tightness(expr) + 1, stream);
  }
  fputs(needs_parentheses ? ")" : "", stream);
}

void pc_map_print(const pc_map *map, FILE *stream) {
  fputs("affine_map<(", stream);
  for (int i = 0; i < map->dim_count; i++)
    fprintf(stream, "%sd%d", i ? ", " : "", i);
  fputc(')', stream);
  for (int i = 0; i < map->symbol_count; i++)
    fprintf(stream, "%ss%d%s", i ? ", " : "[", i, i + 1 == map->symbol_count ? "]" : "");
  fputs(" -> (", stream);
  for (int i = 0; i < map->result_count; i++) {
    fputs(i ? ", " : "", stream);
    print_expr(map->results[i], 0, stream);
  }
  fputs(")>", stream);
}
