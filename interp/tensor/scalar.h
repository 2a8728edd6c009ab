// Element types, and single elements. An element is held as its bits, zero-extended to 64.
#ifndef PADCHECK_INTERP_TENSOR_SCALAR_H
#define PADCHECK_INTERP_TENSOR_SCALAR_H

#include "interp/base/names.h"

#include <string.h>

const char *pc_dtype_name(pc_dtype dtype);
bool pc_dtype_from_name(pc_span name, pc_dtype *dtype);
static inline bool pc_dtype_is_float(pc_dtype dtype) { return dtype >= PC_F16; }
static inline int pc_dtype_bits(pc_dtype dtype) {
  return dtype == PC_I1 ? 1 : 8 * (int)pc_dtype_size(dtype);
}
// What a contraction of such inputs sums in.
static inline pc_dtype pc_accumulator_of(pc_dtype dtype) {
  return pc_dtype_size(dtype) == 8 ? dtype : pc_dtype_is_float(dtype) ? PC_F32 : PC_I32;
}
// Of a float type: the significant bits, with the hidden one.
int pc_dtype_precision(pc_dtype dtype);
double pc_largest_finite(pc_dtype dtype);
double pc_smallest_normal(pc_dtype dtype);

static inline uint64_t pc_truncate(pc_dtype dtype, uint64_t bits) {
  return bits & (UINT64_MAX >> (64 - pc_dtype_bits(dtype)));
}
static inline int64_t pc_sign_extend(pc_dtype dtype, uint64_t bits) {
  int unused = 64 - pc_dtype_bits(dtype);
  return (int64_t)(bits << unused) >> unused;
}

// For the float types of 16 bits or fewer; the two below take any.
double pc_narrow_float_decode(pc_dtype dtype, uint64_t bits);
uint64_t pc_narrow_float_encode(pc_dtype dtype, double value);

typedef union {
  double value;
  uint64_t bits;
} pc_double_bits;

typedef union {
  float value;
  uint32_t bits;
} pc_float_bits;

static inline double pc_float_decode(pc_dtype dtype, uint64_t bits) {
  return dtype == PC_F32   ? (pc_float_bits){.bits = (uint32_t)bits}.value
         : dtype == PC_F64 ? (pc_double_bits){.bits = bits}.value
                           : pc_narrow_float_decode(dtype, bits);
}

// Rounds to nearest, ties to even. Overflow gives infinity, or NaN where the type has none.
static inline uint64_t pc_float_encode(pc_dtype dtype, double value) {
  return dtype == PC_F32   ? (pc_float_bits){.value = (float)value}.bits
         : dtype == PC_F64 ? (pc_double_bits){.value = value}.bits
                           : pc_narrow_float_encode(dtype, value);
}

static inline bool pc_is_nan(pc_dtype dtype, uint64_t bits) {
  return pc_dtype_is_float(dtype) && __builtin_isnan(pc_float_decode(dtype, bits));
}

// A small integer as an element of any type.
uint64_t pc_scalar_from_int(pc_dtype dtype, int64_t value);

static inline uint64_t pc_load_bits(const void *data, size_t size, int64_t index) {
  switch (size) {
  case 1:
    return ((const uint8_t *)data)[index];
  case 2:
    return ((const uint16_t *)data)[index];
  case 4:
    return ((const uint32_t *)data)[index];
  default:
    return ((const uint64_t *)data)[index];
  }
}

static inline void pc_store_bits(void *data, size_t size, int64_t index, uint64_t bits) {
  switch (size) {
  case 1:
    ((uint8_t *)data)[index] = (uint8_t)bits;
    break;
  case 2:
    ((uint16_t *)data)[index] = (uint16_t)bits;
    break;
  case 4:
    ((uint32_t *)data)[index] = (uint32_t)bits;
    break;
  default:
    ((uint64_t *)data)[index] = bits;
  }
}

// Reads a number, "true" or "false". For a float type, a hex integer gives the bits.
// False if the text is malformed or out of the type's range.
bool pc_scalar_parse(pc_span text, pc_dtype dtype, uint64_t *bits);

typedef struct pc_scalar_text {
  char text[40];
} pc_scalar_text;
// The shortest decimal that reads back as the same bits; "inf" and "nan" for the rest.
pc_scalar_text pc_scalar_format(pc_dtype dtype, uint64_t bits);

// The largest power of two that divides `value`; infinity for 0 and for what is not finite.
double pc_quantum_of(double value);

#endif
