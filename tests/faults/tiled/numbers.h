// Loads and stores of the element types.
#ifndef PADCHECK_TESTS_FAULTS_TILED_NUMBERS_H
#define PADCHECK_TESTS_FAULTS_TILED_NUMBERS_H

#include "tests/faults/tiled/launch.h"

#include <math.h>

static inline float from_bf16(uint16_t bits) { return (word){.bits = (uint32_t)bits << 16}.real; }

static inline float from_f16(uint16_t bits, tiled_fault fault) {
  uint32_t magnitude = bits & 0x7FFFU;
  word value = {.bits = (magnitude << 13) + (112U << 23)};
  if (magnitude < 0x400)
    value.real = fault == F16_SUBNORMALS ? 0 : (float)magnitude * 0x1p-24F;
  else if (magnitude >= 0x7C00 && fault != F16_INFINITY)
    value.bits |= 0x7F800000;
  value.bits |= (bits & 0x8000U) << 16;
  return value.real;
}

static inline uint16_t to_bf16(float value, tiled_fault fault) {
  uint32_t bits = (word){.real = value}.bits;
  if (isnan(value))
    return 0x7FC0;
  if (fault == BF16_TIES)
    bits += 0x8000;
  else if (fault != BF16_TRUNCATION)
    bits += 0x7FFF + (bits >> 16 & 1);
  return (uint16_t)(bits >> 16);
}

static inline uint16_t to_f16(float value, tiled_fault fault) {
  uint32_t sign = (word){.real = value}.bits >> 16 & 0x8000;
  word size = {.real = fabsf(value)};
  if (isnan(value))
    return 0x7E00;
  if (size.real >= 65520)
    return (uint16_t)(sign | (fault == F16_SATURATION ? 0x7BFF : 0x7C00));
  if (size.real < 0x1p-14F)
    return (uint16_t)(sign | (uint32_t)lrintf(size.real * 0x1p24F));
  return (uint16_t)(sign | (size.bits - (112U << 23) + 0xFFF + (size.bits >> 13 & 1)) >> 13);
}

static inline float rounded_to(pc_dtype dtype, float value) {
  if (dtype == PC_F16)
    return from_f16(to_f16(value, NO_FAULT), NO_FAULT);
  return dtype == PC_BF16 ? from_bf16(to_bf16(value, NO_FAULT)) : value;
}

static inline float load(const tiled_tensor *from, int64_t offset, tiled_fault fault) {
  switch (from->dtype) {
  case PC_I8:
    return ((const int8_t *)from->data)[offset];
  case PC_F16:
    return from_f16(((const uint16_t *)from->data)[offset], fault);
  case PC_BF16:
    return from_bf16(((const uint16_t *)from->data)[offset]);
  default:
    return ((const float *)from->data)[offset];
  }
}

static inline word load_sum(const tiled_tensor *from, int64_t offset) {
  if (from->dtype == PC_I32)
    return (word){.bits = ((const uint32_t *)from->data)[offset]};
  return (word){.real = load(from, offset, NO_FAULT)};
}

static inline void store_sum(const tiled_tensor *to, int64_t offset, word sum, tiled_fault fault) {
  if (to->dtype == PC_F16)
    ((uint16_t *)to->data)[offset] = to_f16(sum.real, fault);
  else if (to->dtype == PC_BF16)
    ((uint16_t *)to->data)[offset] = to_bf16(sum.real, fault);
  else
    ((word *)to->data)[offset] = sum;
}

#endif
