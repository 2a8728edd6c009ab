// AVX2 with FMA and F16C. Only for vector.h, which describes these.
#ifndef PADCHECK_INTERP_FAST_KERNELS_AVX2_H
#define PADCHECK_INTERP_FAST_KERNELS_AVX2_H

#include "interp/fast/kernels/without_masks.h"

#include <immintrin.h>

#define NARROWEST_FACTOR 2
enum { STRIP_VECTORS = 2 };

#define EACH_DOUBLE(F) F(0, 4), F(1, 4), F(2, 4), F(3, 4)
#define EACH_FLOAT(F) F(0, 8), F(1, 8), F(2, 8), F(3, 8), F(4, 8), F(5, 8), F(6, 8), F(7, 8)

SPECIALIZED __m128i low_half(vector value) { return _mm256_castsi256_si128((__m256i)value); }

SPECIALIZED vector load_part(const void *source, int64_t bytes) {
  return bytes == 8    ? (vector)_mm256_zextsi128_si256(_mm_loadl_epi64(source))
         : bytes == 16 ? (vector)_mm256_zextsi128_si256(_mm_loadu_si128(source))
         : bytes == 32 ? load(source)
                       : load_bytes(source, bytes);
}

SPECIALIZED void store_part(void *target, vector value, int64_t bytes) {
  if (bytes == 8)
    _mm_storel_epi64(target, low_half(value));
  else if (bytes == 16)
    _mm_storeu_si128(target, low_half(value));
  else if (bytes == 32)
    store(target, value);
  else
    store_bytes(target, value, bytes);
}

SPECIALIZED ints widen(vector packed, int64_t size) {
  return (ints)(size == 1 ? _mm256_cvtepi8_epi32(low_half(packed))
                          : _mm256_cvtepi16_epi32(low_half(packed)));
}

SPECIALIZED vector narrow(ints wide, int64_t size) {
  __m256i kept = (__m256i)(wide & (size == 1 ? 0xFF : 0xFFFF));
  __m128i packed =
      _mm_packus_epi32(_mm256_castsi256_si128(kept), _mm256_extracti128_si256(kept, 1));
  return (vector)_mm256_castsi128_si256(size == 1 ? _mm_packus_epi16(packed, packed) : packed);
}

SPECIALIZED floats widen_f16(vector packed) { return _mm256_cvtph_ps(low_half(packed)); }
SPECIALIZED vector narrow_f16(floats wide) {
  return (vector)_mm256_castsi128_si256(_mm256_cvtps_ph(wide, _MM_FROUND_TO_NEAREST_INT));
}

SPECIALIZED ints larger(ints a, ints b) { return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b); }
SPECIALIZED ints smaller(ints a, ints b) { return (ints)_mm256_min_epi32((__m256i)a, (__m256i)b); }
SPECIALIZED vector smaller_unsigned(vector a, vector b) {
  return (vector)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

SPECIALIZED floats add_floats(floats sum, floats a, floats b) { return _mm256_fmadd_ps(a, b, sum); }
SPECIALIZED doubles add_doubles(doubles sum, doubles a, doubles b) {
  return _mm256_fmadd_pd(a, b, sum);
}
SPECIALIZED vector add_pairs(vector sum, vector a, vector b) {
  return sum + (vector)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

enum { WINDOW_BYTES = 16, SHUFFLE_COST = 2 };

SPECIALIZED vector pick_bytes(vector kept, const void *window, vector picks, bool moves_bytes) {
  (void)moves_bytes;
  __m256i source = _mm256_broadcastsi128_si256(_mm_loadu_si128(window));
  return (vector)_mm256_blendv_epi8(_mm256_shuffle_epi8(source, (__m256i)picks), (__m256i)kept,
                                    (__m256i)picks);
}

#endif
