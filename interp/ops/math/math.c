// A float result is computed in long double and then rounded, so it is the correctly rounded one
// but for rare near ties.
#include "interp/ops/math/math.h"

#include <math.h>

static long double (*const unary_functions[PC_OP_KIND_COUNT])(long double) = {
    [PC_OP_CEIL] = ceill,
    [PC_OP_FLOOR] = floorl,
    [PC_OP_ROUND] = roundl,
    [PC_OP_TRUNC] = truncl,
    [PC_OP_ROUNDEVEN] = nearbyintl,
    [PC_OP_CBRT] = cbrtl,
    [PC_OP_EXP] = expl,
    [PC_OP_EXP2] = exp2l,
    [PC_OP_EXPM1] = expm1l,
    [PC_OP_LOG] = logl,
    [PC_OP_LOG2] = log2l,
    [PC_OP_LOG10] = log10l,
    [PC_OP_LOG1P] = log1pl,
    [PC_OP_SIN] = sinl,
    [PC_OP_COS] = cosl,
    [PC_OP_TAN] = tanl,
    [PC_OP_ASIN] = asinl,
    [PC_OP_ACOS] = acosl,
    [PC_OP_ATAN] = atanl,
    [PC_OP_SINH] = sinhl,
    [PC_OP_COSH] = coshl,
    [PC_OP_TANH] = tanhl,
    [PC_OP_ASINH] = asinhl,
    [PC_OP_ACOSH] = acoshl,
    [PC_OP_ATANH] = atanhl,
    [PC_OP_ERF] = erfl,
    [PC_OP_ERFC] = erfcl,
    [PC_OP_ABSF] = fabsl,
};

static uint64_t apply_integer(pc_op_kind kind, pc_dtype dtype, uint64_t bits) {
  int width = pc_dtype_bits(dtype);
  switch (kind) {
  case PC_OP_ABSI:
    return pc_sign_extend(dtype, bits) < 0 ? pc_truncate(dtype, -bits) : bits;
  case PC_OP_CTLZ:
    return (uint64_t)(bits ? __builtin_clzll(bits) - (64 - width) : width);
  case PC_OP_CTTZ:
    return (uint64_t)(bits ? __builtin_ctzll(bits) : width);
  default:
    return (uint64_t)__builtin_popcountll(bits);
  }
}

static long double apply_float(pc_op_kind kind, double a, double b) {
  if (unary_functions[kind])
    return unary_functions[kind](a);
  switch (kind) {
  case PC_OP_SQRT:
    return sqrt(a);
  case PC_OP_RSQRT:
    return 1 / sqrtl(a);
  case PC_OP_COPYSIGN:
    return copysign(a, b);
  case PC_OP_ATAN2:
    return atan2l(a, b);
  case PC_OP_REMF:
    return fmod(a, b);
  default:
    return powl(a, b);
  }
}

uint64_t pc_math_apply(pc_op_kind kind, pc_dtype dtype, uint64_t left, pc_dtype right_type,
                       uint64_t right) {
  if (!pc_dtype_is_float(dtype))
    return apply_integer(kind, dtype, left);
  double a = pc_float_decode(dtype, left);
  switch (kind) {
  case PC_OP_ISNAN:
    return pc_is_nan(dtype, left);
  case PC_OP_ISINF:
    return isinf(a) != 0;
  case PC_OP_ISFINITE:
    return isfinite(a) != 0;
  case PC_OP_FPOWI:
    return pc_float_encode(dtype, (double)powl(a, (long double)pc_sign_extend(right_type, right)));
  default:
    return pc_float_encode(dtype, (double)apply_float(kind, a, pc_float_decode(dtype, right)));
  }
}
