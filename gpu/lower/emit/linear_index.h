// Index arithmetic at compile time. A sum makes no op until it is emitted, so terms cancel and
// constants fold first.
#ifndef PADCHECK_GPU_LOWER_EMIT_LINEAR_INDEX_H
#define PADCHECK_GPU_LOWER_EMIT_LINEAR_INDEX_H

#include "interp/base/checked.h"
#include "interp/ir/build.h"

#define PC_MAX_TERMS 8

typedef struct pc_term {
  pc_value *value;
  int64_t factor;
} pc_term;

// constant + the sum of factor * value. A zeroed sum is 0.
typedef struct pc_sum {
  int64_t constant;
  int count;
  bool overflows; // Then nothing is known of it, and emitting it refuses the rewrite.
  pc_term terms[PC_MAX_TERMS];
} pc_sum;

pc_sum pc_constant_sum(int64_t constant);
// An arith.constant becomes its number.
pc_sum pc_value_sum(pc_value *value);
// One of an op's lists, as sums; returns its length.
int pc_read_sums(const pc_op *op, int group, const char *name, pc_sum *sums);

// a + factor * b
pc_sum pc_add_scaled(pc_sum a, int64_t factor, pc_sum b);
static inline pc_sum pc_add(pc_sum a, pc_sum b) { return pc_add_scaled(a, 1, b); }
static inline pc_sum pc_subtract(pc_sum a, pc_sum b) { return pc_add_scaled(a, -1, b); }
static inline pc_sum pc_negate(pc_sum a) { return pc_subtract((pc_sum){0}, a); }
static inline pc_sum pc_shift(pc_sum a, int64_t by) { return pc_add(a, pc_constant_sum(by)); }

static inline bool pc_is_constant(pc_sum sum) { return !sum.count && !sum.overflows; }
static inline bool pc_is(pc_sum sum, int64_t constant) {
  return pc_is_constant(sum) && sum.constant == constant;
}
int64_t pc_factor_of(pc_sum sum, const pc_value *value);

// What holds on every run, going by the ops that define the terms.
typedef struct pc_bounds {
  int64_t least, most; // INT64_MIN and INT64_MAX stand for no bound.
  int64_t divisor;     // 0 if the value is 0.
} pc_bounds;
pc_bounds pc_bounds_of(pc_sum sum);

#endif
