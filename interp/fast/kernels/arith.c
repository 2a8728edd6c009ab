// The commonest arith ops on arrays, without branches.
#include "interp/fast/kernels/vector.h"

static inline uint32_t bits_of(float value) { return (pc_float_bits){.value = value}.bits; }

static inline float either(uint32_t takes_first, float a, float b) {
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

int OWN(float_arith)(pc_op_kind kind, const float *a, const float *b, float *restrict results,
                     int count) {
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
    APPLY(MAXIMUMF, either(is_above(a[i], b[i]) | (a[i] != a[i]), a[i], b[i]));
    APPLY(MINIMUMF, either(is_below(a[i], b[i]) | (a[i] != a[i]), a[i], b[i]));
    APPLY(MAXNUMF, either(is_above(a[i], b[i]) | ((a[i] == a[i]) & (b[i] != b[i])), a[i], b[i]));
    APPLY(MINNUMF, either(is_below(a[i], b[i]) | ((a[i] == a[i]) & (b[i] != b[i])), a[i], b[i]));
  default:
    return -1;
  }
#undef APPLY
}

#define DEFINE_INTEGER_ARITH(type)                                                                 \
  static bool apply_to_##type(pc_op_kind kind, const type *a, const type *b,                       \
                              void *restrict results, int count) {                                 \
    switch (kind) {                                                                                \
      INTEGER_CASE(type, ADDI, (uint32_t)a[i] + (uint32_t)b[i]);                                   \
      INTEGER_CASE(type, SUBI, (uint32_t)a[i] - (uint32_t)b[i]);                                   \
      INTEGER_CASE(type, MULI, (uint32_t)a[i] * (uint32_t)b[i]);                                   \
      INTEGER_CASE(type, MAXSI, a[i] > b[i] ? a[i] : b[i]);                                        \
      INTEGER_CASE(type, MINSI, a[i] < b[i] ? a[i] : b[i]);                                        \
    default:                                                                                       \
      return false;                                                                                \
    }                                                                                              \
  }
#define INTEGER_CASE(type, op, formula)                                                            \
  case PC_OP_##op:                                                                                 \
    for (int i = 0; i < count; i++)                                                                \
      ((type *)results)[i] = (type)(formula);                                                      \
    return true
DEFINE_INTEGER_ARITH(int8_t)
DEFINE_INTEGER_ARITH(int16_t)
DEFINE_INTEGER_ARITH(int32_t)

bool OWN(integer_arith)(pc_op_kind kind, pc_dtype dtype, const void *a, const void *b,
                        void *results, int count) {
  return dtype == PC_I8    ? apply_to_int8_t(kind, a, b, results, count)
         : dtype == PC_I16 ? apply_to_int16_t(kind, a, b, results, count)
                           : dtype == PC_I32 && apply_to_int32_t(kind, a, b, results, count);
}

enum { EQUAL = 1, ABOVE = 2, BELOW = 4, UNORDERED = 8 };

static void compare(int accepted, const float *a, const float *b, uint8_t *restrict results,
                    int count) {
  for (int i = 0; i < count; i++) {
    int order = (a[i] == b[i]) * EQUAL | (a[i] > b[i]) * ABOVE | (a[i] < b[i]) * BELOW;
    results[i] = ((order | (order == 0) * UNORDERED) & accepted) != 0;
  }
}

// The first eight predicates are numbered by the orders that they accept. The next six repeat them
// from "equal" on, and accept a NaN too; the last two are "unordered" and "true".
void OWN(float_compare)(int predicate, const float *left, const float *right, uint8_t *results,
                        int count) {
  int accepted = predicate < 8     ? predicate
                 : predicate < 14  ? (predicate - 7) | UNORDERED
                 : predicate == 14 ? UNORDERED
                                   : predicate;
  compare(accepted, left, right, results, count);
}
