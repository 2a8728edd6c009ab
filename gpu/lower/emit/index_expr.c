#include "gpu/lower/emit/index_expr.h"

// INT64_MIN marks a dynamic entry in MLIR's lists, so no constant may have that value.
pc_index_expr pc_constant_expr(int64_t constant) {
  return (pc_index_expr){.constant = constant, .overflows = constant == PC_DYNAMIC};
}

pc_index_expr pc_value_expr(pc_value *value) {
  uint64_t bits;
  if (pc_match_constant(value, &bits))
    return pc_constant_expr((int64_t)bits);
  return (pc_index_expr){.count = 1, .terms = {{value, 1}}};
}

int pc_read_exprs(const pc_op *op, int group, const char *name, pc_index_expr *sums) {
  pc_indices indices = pc_op_indices(op, group, name);
  for (int i = 0; i < indices.count; i++) {
    pc_index index = indices.items[i];
    sums[i] = index.value ? pc_value_expr(index.value) : pc_constant_expr(index.constant);
  }
  return indices.count;
}

// False on overflow.
static bool accumulate(int64_t *total, int64_t factor, int64_t amount) {
  return !__builtin_mul_overflow(factor, amount, &amount) &&
         !__builtin_add_overflow(*total, amount, total) && *total != PC_DYNAMIC;
}

static bool add_term(pc_index_expr *sum, int64_t factor, pc_index_term term) {
  int at = 0;
  while (at < sum->count && sum->terms[at].value != term.value)
    at++;
  if (at == PC_MAX_TERMS)
    return false;
  if (at == sum->count)
    sum->terms[sum->count++] = (pc_index_term){term.value, 0};
  if (!accumulate(&sum->terms[at].factor, factor, term.factor))
    return false;
  if (sum->terms[at].factor == 0)
    memmove(&sum->terms[at], &sum->terms[at + 1], (size_t)(--sum->count - at) * sizeof term);
  return true;
}

pc_index_expr pc_add_scaled(pc_index_expr a, int64_t factor, pc_index_expr b) {
  bool fits = !a.overflows && !b.overflows && accumulate(&a.constant, factor, b.constant);
  for (int i = 0; i < b.count && fits; i++)
    fits = add_term(&a, factor, b.terms[i]);
  return fits ? a : (pc_index_expr){.overflows = true};
}

int64_t pc_factor_of(pc_index_expr sum, const pc_value *value) {
  for (int i = 0; i < sum.count; i++)
    if (sum.terms[i].value == value)
      return sum.terms[i].factor;
  return 0;
}
