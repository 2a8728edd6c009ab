// Division by a number known at planning time, as a multiplication (Granlund and Montgomery).
#ifndef PADCHECK_GPU_KERNELS_DIVIDE_H
#define PADCHECK_GPU_KERNELS_DIVIDE_H

#include "gpu/kernels/dialect.h"

typedef struct gpu_divider {
  uint64_t value, magic;
  uint32_t shift;
} gpu_divider;

typedef struct gpu_division {
  uint64_t quotient, remainder;
} gpu_division;

// Exact for every dividend below 2^63.
GPU_FUNCTION gpu_division gpu_divide(uint64_t dividend, const gpu_divider *by) {
#ifdef __CUDACC__
  uint64_t high = __umul64hi(dividend << 1, by->magic);
#else
  uint64_t high = (uint64_t)(((__uint128_t)(dividend << 1) * by->magic) >> 64);
#endif
  uint64_t quotient = high >> by->shift;
  gpu_division result = {quotient, dividend - quotient * by->value};
  return result;
}

#if !GPU_COMPILER
// The least n with 2^n >= value.
static inline uint32_t gpu_log2_up(uint64_t value) {
  return value <= 1 ? 0 : 64 - (uint32_t)__builtin_clzll(value - 1);
}

// No extent or tile of a launch is empty, which analysers cannot see for themselves.
static inline uint64_t gpu_nonzero(uint64_t value) {
  if (value == 0)
    __builtin_unreachable();
  return value;
}

static inline uint64_t gpu_divide_up(uint64_t value, uint64_t by) {
  return (value + by - 1) / gpu_nonzero(by);
}

// `value` is in [1, 2^63].
static inline gpu_divider gpu_make_divider(uint64_t value) {
  uint32_t shift = gpu_log2_up(value);
  uint64_t magic = (uint64_t)((((__uint128_t)1 << (63 + shift)) - 1) / gpu_nonzero(value)) + 1;
  return (gpu_divider){value, magic, shift};
}
#endif

#endif
