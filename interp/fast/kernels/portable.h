// The compiler's own vectors of 16 bytes, which become NEON or SSE2. Only for vector.h, which
// describes these.
#ifndef PADCHECK_INTERP_FAST_KERNELS_PORTABLE_H
#define PADCHECK_INTERP_FAST_KERNELS_PORTABLE_H

#include "interp/fast/kernels/without_masks.h"

#define NARROWEST_FACTOR 4
enum { STRIP_VECTORS = 2 };

#define EACH_DOUBLE(F) F(0, 2), F(1, 2)
#define EACH_FLOAT(F) F(0, 4), F(1, 4), F(2, 4), F(3, 4)

typedef int8_t bytes_of_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t shorts __attribute__((vector_size(VECTOR_BYTES)));

SPECIALIZED vector load_part(const void *source, int64_t bytes) {
  return load_bytes(source, bytes);
}
SPECIALIZED void store_part(void *target, vector value, int64_t bytes) {
  store_bytes(target, value, bytes);
}

SPECIALIZED ints widen(vector packed, int64_t size) {
  bytes_of_vector bytes = (bytes_of_vector)packed;
  if (size == 1)
    packed = (vector)__builtin_shufflevector(bytes, bytes, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6,
                                             7, 7);
  ints repeated =
      (ints)__builtin_shufflevector((shorts)packed, (shorts)packed, 0, 0, 1, 1, 2, 2, 3, 3);
  return repeated >> (size == 1 ? 24 : 16);
}

SPECIALIZED vector narrow(ints wide, int64_t size) {
  if (size == 1)
    return (vector)(bytes_of_vector){(int8_t)wide[0], (int8_t)wide[1], (int8_t)wide[2],
                                     (int8_t)wide[3]};
  return (vector)__builtin_shufflevector((shorts)wide, (shorts)wide, 0, 2, 4, 6, 0, 2, 4, 6);
}

// The product moves the exponent's bias, and makes a subnormal normal.
SPECIALIZED floats widen_f16(vector packed) {
  vector half = (vector)widen(packed, 2), size = (half & 0x7FFF) << 13;
  return (floats)((vector)((floats)size * 0x1p112F) | (half & 0x8000) << 16 |
                  ((vector)((ints)size >= 0x0F800000) & 0x7F800000));
}

// Next to 0.5, floats are as far apart as f16's subnormals.
SPECIALIZED vector narrow_f16(floats wide) {
  vector bits = (vector)wide, size = bits & INT32_MAX, infinity = (vector){0} + 0x7C00;
  vector half = choose((ints)size < 0x38800000, (vector)((floats)size + 0.5F) - 0x3F000000,
                       (size - 0x38000000 + 0xFFF + (size >> 13 & 1)) >> 13);
  half = choose((ints)half < 0x7C00, half, infinity) | ((vector)((ints)size > 0x7F800000) & 0x200);
  return narrow((ints)(half | (bits >> 16 & 0x8000)), 2);
}

SPECIALIZED ints larger(ints a, ints b) { return (ints)choose(a > b, (vector)a, (vector)b); }
SPECIALIZED ints smaller(ints a, ints b) { return (ints)choose(a < b, (vector)a, (vector)b); }
SPECIALIZED vector smaller_unsigned(vector a, vector b) { return choose(a < b, a, b); }

// This instruction set is compiled with -ffp-contract=fast.
SPECIALIZED floats add_floats(floats sum, floats a, floats b) { return sum + a * b; }
SPECIALIZED doubles add_doubles(doubles sum, doubles a, doubles b) { return sum + a * b; }

enum { WINDOW_BYTES = 16, SHUFFLE_COST = 24 };

SPECIALIZED vector pick_bytes(vector kept, const void *window, vector picks, bool moves_bytes) {
  (void)moves_bytes;
  bytes_of_vector picked = (bytes_of_vector)kept, places = (bytes_of_vector)picks;
  for (int i = 0; i < VECTOR_BYTES; i++)
    if (places[i] >= 0)
      picked[i] = ((const int8_t *)window)[places[i]];
  return (vector)picked;
}

#endif
