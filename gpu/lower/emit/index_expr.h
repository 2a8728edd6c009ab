// Index arithmetic at compile time. An expression makes no op until it is emitted, so terms
// cancel and constants fold first.
#ifndef PADCHECK_GPU_LOWER_EMIT_INDEX_EXPR_H
#define PADCHECK_GPU_LOWER_EMIT_INDEX_EXPR_H

#include "interp/base/checked.h"
#include "interp/ir/build.h"

#define PC_MAX_TERMS 8

typedef struct pc_index_term {
  pc_value *value;
  int64_t factor;
} pc_index_term;

// A linear index expression: constant + the sum of factor * value. A zeroed one is 0.
typedef struct pc_index_expr {
  int64_t constant;
  int count;
  bool overflows; // Then nothing is known of it, and emitting it refuses the rewrite.
  pc_index_term terms[PC_MAX_TERMS];
} pc_index_expr;

pc_index_expr pc_constant_expr(int64_t constant);
// An arith.constant becomes its number.
pc_index_expr pc_value_expr(pc_value *value);
// One of an op's lists, as index expressions; returns its length.
int pc_read_exprs(const pc_op *op, int group, const char *name, pc_index_expr *sums);

// a + factor * b
pc_index_expr pc_add_scaled(pc_index_expr a, int64_t factor, pc_index_expr b);
static inline pc_index_expr pc_add(pc_index_expr a, pc_index_expr b) {
  return pc_add_scaled(a, 1, b);
}
static inline pc_index_expr pc_subtract(pc_index_expr a, pc_index_expr b) {
  return pc_add_scaled(a, -1, b);
}
static inline pc_index_expr pc_negate(pc_index_expr a) {
  return pc_subtract((pc_index_expr){0}, a);
}
static inline pc_index_expr pc_shift(pc_index_expr a, int64_t by) {
  return pc_add(a, pc_constant_expr(by));
}

static inline bool pc_is_constant(pc_index_expr sum) { return !sum.count && !sum.overflows; }
static inline bool pc_is(pc_index_expr sum, int64_t constant) {
  return pc_is_constant(sum) && sum.constant == constant;
}
int64_t pc_factor_of(pc_index_expr sum, const pc_value *value);

// What holds on every run, going by the ops that define the terms.
typedef struct pc_bounds {
  int64_t least, most; // INT64_MIN and INT64_MAX stand for no bound.
  int64_t divisor;     // 0 if the value is 0.
} pc_bounds;
pc_bounds pc_bounds_of(pc_index_expr sum);

#endif
