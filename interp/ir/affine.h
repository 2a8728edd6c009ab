// Affine expressions and maps. They are immutable.
#ifndef PADCHECK_INTERP_IR_AFFINE_H
#define PADCHECK_INTERP_IR_AFFINE_H

#include "interp/base/arena.h"

#include <stdio.h>

// Dims and symbols together, and also results.
#define PC_MAX_MAP_SIZE 32

typedef enum pc_expr_kind {
  PC_EXPR_CONSTANT,
  PC_EXPR_DIM,
  PC_EXPR_SYMBOL,
  PC_EXPR_ADD,
  PC_EXPR_MUL,
  PC_EXPR_FLOORDIV,
  PC_EXPR_CEILDIV,
  PC_EXPR_MOD,
} pc_expr_kind;

typedef struct pc_expr {
  pc_expr_kind kind;
  int depth;
  int64_t value; // The constant, or which dim or symbol.
  const struct pc_expr *left, *right;
} pc_expr;

typedef struct pc_map {
  int dim_count, symbol_count, result_count;
  const pc_expr *results[PC_MAX_MAP_SIZE];
} pc_map;

const pc_expr *pc_expr_constant(pc_arena *arena, int64_t value);
const pc_expr *pc_expr_dim(pc_arena *arena, int dim);
const pc_expr *pc_expr_symbol(pc_arena *arena, int symbol);
// Folds constants, and drops "+ 0" and "* 1".
const pc_expr *pc_expr_binary(pc_arena *arena, pc_expr_kind kind, const pc_expr *left,
                              const pc_expr *right);
const pc_expr *pc_expr_scaled(pc_arena *arena, const pc_expr *expr, int64_t factor);

// A map whose result i is dim dims[i], or 0 where that is negative. Null `dims` means the minor
// identity.
const pc_map *pc_map_of_dims(pc_arena *arena, int dim_count, int result_count, const int *dims);
// The reverse. False if a result is anything else, or a dim stands twice.
bool pc_map_as_dims(const pc_map *map, int *dims);

// False on overflow, or a divisor that is not positive.
bool pc_expr_evaluate(const pc_expr *expr, const int64_t *dims, const int64_t *symbols,
                      int64_t *value);

// constant + the sum of factors[d] * dim d
typedef struct pc_linear {
  int64_t constant, factors[PC_MAX_MAP_SIZE];
} pc_linear;
// False if the expression has a symbol, a division or a product of dims, or overflows.
bool pc_expr_as_linear(const pc_expr *expr, pc_linear *linear);

bool pc_map_is_identity(const pc_map *map);

void pc_map_print(const pc_map *map, FILE *stream);

#endif
