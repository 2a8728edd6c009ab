// Converting between f32 and the 16-bit floats, all held as bits.
#ifndef PADCHECK_GPU_KERNELS_ROUNDING_H
#define PADCHECK_GPU_KERNELS_ROUNDING_H

#include "gpu/kernels/conv.h"

GPU_FUNCTION float gpu_as_float(uint32_t bits) {
  float value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

GPU_FUNCTION uint32_t gpu_as_bits(float value) {
  uint32_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

// Widens the 16-bit float in the low half of `bits`.
GPU_FUNCTION float gpu_widen(gpu_number number, uint32_t bits) {
  if (number == GPU_BF16)
    return gpu_as_float(bits << 16);
#ifdef __HIP__
  return __builtin_bit_cast(_Float16, (uint16_t)bits);
#else
  uint32_t magnitude = gpu_as_bits(gpu_as_float((bits & 0x7fff) << 13) * 0x1p112F);
  uint32_t not_finite = (bits & 0x7c00) == 0x7c00 ? 0x7f800000 : 0;
  return gpu_as_float((bits & 0x8000) << 16 | magnitude | not_finite);
#endif
}

// To nearest, ties to even.
GPU_FUNCTION uint32_t gpu_round_to_bf16(uint32_t bits) {
  bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
  return is_nan ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

GPU_FUNCTION uint32_t gpu_round_to_f16(uint32_t bits) {
#ifdef __HIP__
  return __builtin_bit_cast(uint16_t, (_Float16)gpu_as_float(bits));
#else
  uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
  if (magnitude >= gpu_as_bits(0x1p16F))
    return sign | (magnitude > 0x7f800000 ? 0x7e00 : 0x7c00);
  if (magnitude < gpu_as_bits(0x1p-14F)) // The last bit of this sum is worth the least subnormal.
    return sign | (gpu_as_bits(gpu_as_float(magnitude) + 0.5F) - gpu_as_bits(0.5F));
  return sign | (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
#endif
}

// Rounds two f32 into one word.
GPU_FUNCTION uint32_t gpu_round_pair(gpu_number number, uint32_t low, uint32_t high) {
#if GPU_HAS_PTX
  uint32_t pair;
  if (number == GPU_BF16)
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "r"(high), "r"(low));
  else
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "r"(high), "r"(low));
  return pair;
#else
  return number == GPU_BF16 ? gpu_round_to_bf16(low) | gpu_round_to_bf16(high) << 16
                            : gpu_round_to_f16(low) | gpu_round_to_f16(high) << 16;
#endif
}

#endif
