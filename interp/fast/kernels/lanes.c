// The arithmetic that threads spend their time in, on one 64-bit word for each (interp/simt).
#include "interp/fast/kernels/vector.h"

void OWN(add_scaled)(uint64_t *sums, const uint64_t *starts, uint64_t start, const uint64_t *terms,
                     uint64_t factor, int count) {
  if (starts) {
    for (int i = 0; i < count; i++)
      sums[i] = starts[i] + terms[i] * factor;
  } else {
    for (int i = 0; i < count; i++)
      sums[i] = start + terms[i] * factor;
  }
}

bool OWN(add_indices)(const uint64_t *a, const uint64_t *b, uint64_t *restrict sums, int count) {
  uint64_t overflows = 0;
  for (int i = 0; i < count; i++) {
    sums[i] = a[i] + b[i];
    overflows |= (sums[i] ^ a[i]) & (sums[i] ^ b[i]);
  }
  return !(overflows >> 63);
}

bool OWN(extend_halves)(const uint64_t *halves, uint64_t *restrict results, int count) {
  enum { SMALLEST_NORMAL = 0x400, INFINITE = 0x7C00, MORE_BIAS = 127 - 15 };
  uint32_t largest = 0;
  for (int i = 0; i < count; i++) {
    uint32_t size = halves[i] & 0x7FFF, is_normal = -(uint32_t)(size >= SMALLEST_NORMAL);
    uint32_t subnormal = (pc_float_bits){.value = (float)(int32_t)size * 0x1p-24F}.bits;
    results[i] = (halves[i] & 0x8000) << 16 | (((size << 13) + (MORE_BIAS << 23)) & is_normal) |
                 (subnormal & ~is_normal);
    largest = size > largest ? size : largest;
  }
  return largest < INFINITE;
}
