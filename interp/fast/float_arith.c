#include "interp/fast/float_arith.h"

#include "interp/fast/vectorized.h"

static inline uint32_t bits_of(float value) { return (pc_float_bits){.value = value}.bits; }

static inline float choose(uint32_t takes_first, float a, float b) {
  return (pc_float_bits){.bits = (bits_of(a) & -takes_first) | (bits_of(b) & (takes_first - 1))}
      .value;
}

// -0 is below 0. Branches on random data would cost more than all the rest.
static inline uint32_t is_above(float a, float b) {
  return (uint32_t)(a > b) | ((a == b) & bits_of(b) >> 31);
}
static inline uint32_t is_below(float a, float b) {
  return (uint32_t)(a < b) | ((a == b) & ~bits_of(b) >> 31);
}

FOR_EACH_ISA static int apply(pc_op_kind kind, const float *a, const float *b,
                              float *restrict results, int count) {
  int nans = 0;
#define APPLY(op, formula)                                                                         \
  case PC_OP_##op:                                                                                 \
    for (int i = 0; i < count; i++) {                                                              \
      float result = results[i] = (formula);                                                       \
      nans += result != result;                                                                    \
    }                                                                                              \
    return nans
  switch (kind) {
    APPLY(ADDF, a[i] + b[i]);
    APPLY(SUBF, a[i] - b[i]);
    APPLY(MULF, a[i] * b[i]);
    APPLY(DIVF, a[i] / b[i]);
    APPLY(MAXIMUMF, choose(is_above(a[i], b[i]) | (a[i] != a[i]), a[i], b[i]));
    APPLY(MINIMUMF, choose(is_below(a[i], b[i]) | (a[i] != a[i]), a[i], b[i]));
    APPLY(MAXNUMF, choose(is_above(a[i], b[i]) | ((a[i] == a[i]) & (b[i] != b[i])), a[i], b[i]));
    APPLY(MINNUMF, choose(is_below(a[i], b[i]) | ((a[i] == a[i]) & (b[i] != b[i])), a[i], b[i]));
  default:
    return -1;
  }
#undef APPLY
}

int pc_float_arith(pc_op_kind kind, const float *left, const float *right, float *results,
                   int count) {
  return apply(kind, left, right, results, count);
}

enum { EQUAL = 1, ABOVE = 2, BELOW = 4, UNORDERED = 8 };

FOR_EACH_ISA static void compare(int accepted, const float *a, const float *b,
                                 uint8_t *restrict results, int count) {
  for (int i = 0; i < count; i++) {
    int order = (a[i] == b[i]) * EQUAL | (a[i] > b[i]) * ABOVE | (a[i] < b[i]) * BELOW;
    results[i] = ((order | (order == 0) * UNORDERED) & accepted) != 0;
  }
}

// The first eight predicates are numbered by the orders that they accept. The next six repeat them
// from "equal" on, and accept a NaN too; the last two are "unordered" and "true".
void pc_float_compare(int predicate, const float *left, const float *right, uint8_t *results,
                      int count) {
  int accepted = predicate < 8     ? predicate
                 : predicate < 14  ? (predicate - 7) | UNORDERED
                 : predicate == 14 ? UNORDERED
                                   : predicate;
  compare(accepted, left, right, results, count);
}
