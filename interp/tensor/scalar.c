#include "interp/tensor/scalar.h"

#include <math.h>

typedef enum specials {
  LIKE_IEEE,      // The top exponent holds infinities and NaNs.
  NAN_ON_TOP,     // No infinity; all ones is NaN.
  NAN_FOR_MINUS0, // No infinity and no -0, whose pattern is NaN.
  POWERS_OF_TWO,  // No sign, zero or infinity; all ones is NaN.
} specials;

static const struct format {
  const char *name;
  int exponent_bits, fraction_bits, bias;
  specials specials;
} formats[PC_DTYPE_COUNT] = {
    [PC_I1] = {.name = "i1"},
    [PC_I8] = {.name = "i8"},
    [PC_I16] = {.name = "i16"},
    [PC_I32] = {.name = "i32"},
    [PC_I64] = {.name = "i64"},
    [PC_INDEX] = {.name = "index"},
    [PC_F16] = {"f16", 5, 10, 15, LIKE_IEEE},
    [PC_BF16] = {"bf16", 8, 7, 127, LIKE_IEEE},
    [PC_F32] = {"f32", 8, 23, 127, LIKE_IEEE},
    [PC_F64] = {"f64", 11, 52, 1023, LIKE_IEEE},
    [PC_F8E5M2] = {"f8E5M2", 5, 2, 15, LIKE_IEEE},
    [PC_F8E4M3] = {"f8E4M3", 4, 3, 7, LIKE_IEEE},
    [PC_F8E4M3FN] = {"f8E4M3FN", 4, 3, 7, NAN_ON_TOP},
    [PC_F8E5M2FNUZ] = {"f8E5M2FNUZ", 5, 2, 16, NAN_FOR_MINUS0},
    [PC_F8E4M3FNUZ] = {"f8E4M3FNUZ", 4, 3, 8, NAN_FOR_MINUS0},
    [PC_F8E4M3B11FNUZ] = {"f8E4M3B11FNUZ", 4, 3, 11, NAN_FOR_MINUS0},
    [PC_F8E3M4] = {"f8E3M4", 3, 4, 3, LIKE_IEEE},
    [PC_F8E8M0FNU] = {"f8E8M0FNU", 8, 0, 127, POWERS_OF_TWO},
};

const char *pc_dtype_name(pc_dtype dtype) { return formats[dtype].name; }

bool pc_dtype_from_name(pc_span name, pc_dtype *dtype) {
  for (int i = 0; i < PC_DTYPE_COUNT; i++) {
    if (pc_span_is(name, formats[i].name)) {
      *dtype = (pc_dtype)i;
      return true;
    }
  }
  return false;
}

int pc_dtype_precision(pc_dtype dtype) { return formats[dtype].fraction_bits + 1; }

static double power_of_two(int exponent) {
  return (pc_double_bits){.bits = (uint64_t)(exponent + 1023) << 52}.value;
}

static uint64_t sign_bit(const struct format *format) {
  return (uint64_t)1 << (format->exponent_bits + format->fraction_bits);
}

// The first magnitude that is not a finite number.
static uint64_t end_of_finite(const struct format *format) {
  if (format->specials == LIKE_IEEE)
    return sign_bit(format) - ((uint64_t)1 << format->fraction_bits);
  return sign_bit(format) - (format->specials != NAN_FOR_MINUS0);
}

double pc_largest_finite(pc_dtype dtype) {
  return pc_float_decode(dtype, end_of_finite(&formats[dtype]) - 1);
}

double pc_smallest_normal(pc_dtype dtype) {
  return power_of_two((formats[dtype].specials != POWERS_OF_TWO) - formats[dtype].bias);
}

double pc_narrow_float_decode(pc_dtype dtype, uint64_t bits) {
  const struct format *format = &formats[dtype];
  uint64_t magnitude = bits & (sign_bit(format) - 1), hidden = (uint64_t)1 << format->fraction_bits;
  // A branch on the sign would cost more than all the rest.
  double sign = 1 - 2 * (int)((bits & sign_bit(format)) != 0);
  if (format->specials == NAN_FOR_MINUS0 && bits == sign_bit(format))
    return NAN;
  if (magnitude >= end_of_finite(format))
    return format->specials == LIKE_IEEE && magnitude == end_of_finite(format) ? sign * INFINITY
                                                                               : NAN;
  int exponent = (int)(magnitude >> format->fraction_bits);
  uint64_t significand = magnitude & (hidden - 1);
  if (exponent > 0 || format->specials == POWERS_OF_TWO)
    significand |= hidden;
  else
    exponent = 1;
  return sign * (double)significand * power_of_two(exponent - format->bias - format->fraction_bits);
}

static uint64_t encode_nan(const struct format *format) {
  if (format->specials == LIKE_IEEE)
    return end_of_finite(format) | (uint64_t)1 << (format->fraction_bits - 1);
  return end_of_finite(format);
}

uint64_t pc_narrow_float_encode(pc_dtype dtype, double value) {
  const struct format *format = &formats[dtype];
  bool is_unsigned = format->specials == POWERS_OF_TWO;
  if (isnan(value) || (is_unsigned && value <= 0))
    return encode_nan(format);

  // Every format here overflows well below 2^200.
  double size = fabs(value) < 0x1p200 ? fabs(value) : 0x1p200;
  int lowest = (is_unsigned ? 0 : 1) - format->bias;
  int exponent = (int)((pc_double_bits){.value = size}.bits >> 52) - 1023;
  exponent = exponent > lowest ? exponent : lowest;
  // Adding and taking away 2^52 rounds to an integer, ties to even.
  double significand = size * power_of_two(format->fraction_bits - exponent) + 0x1p52 - 0x1p52;
  uint64_t magnitude =
      ((uint64_t)(exponent - lowest) << format->fraction_bits) + (uint64_t)significand;
  if (is_unsigned && magnitude > 0)
    magnitude--;

  uint64_t sign = signbit(value) ? sign_bit(format) : 0;
  if (magnitude >= end_of_finite(format))
    return format->specials == LIKE_IEEE ? sign | end_of_finite(format) : encode_nan(format);
  return magnitude == 0 && format->specials == NAN_FOR_MINUS0 ? 0 : sign | magnitude;
}

uint64_t pc_scalar_from_int(pc_dtype dtype, int64_t value) {
  return pc_dtype_is_float(dtype) ? pc_float_encode(dtype, (double)value)
                                  : pc_truncate(dtype, (uint64_t)value);
}

double pc_quantum_of(double value) {
  if (value == 0 || !isfinite(value))
    return INFINITY;
  // Taking away the lowest set bit of the fraction leaves its value as the difference.
  uint64_t size = pc_float_encode(PC_F64, fabs(value));
  return fabs(value) - pc_float_decode(PC_F64, size << 12 ? size & (size - 1) : 0);
}
