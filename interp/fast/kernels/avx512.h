// AVX-512 with BW, DQ, VL and VNNI. Only for vector.h, which describes these.
#ifndef PADCHECK_INTERP_FAST_KERNELS_AVX512_H
#define PADCHECK_INTERP_FAST_KERNELS_AVX512_H

#include <immintrin.h>

#define NARROWEST_FACTOR 1
enum { STRIP_VECTORS = 4, HAS_MASKS = true };

#define FOUR(F, i, count) F(i, count), F((i) + 1, count), F((i) + 2, count), F((i) + 3, count)
#define EACH_DOUBLE(F) FOUR(F, 0, 8), FOUR(F, 4, 8)
#define EACH_FLOAT(F) FOUR(F, 0, 16), FOUR(F, 4, 16), FOUR(F, 8, 16), FOUR(F, 12, 16)

#define IS_CONSTANT(bytes, value) (__builtin_constant_p(bytes) && (bytes) == (value))

// Masked moves are in assembly: clang 14 takes minutes to put a sanitizer's checks on their 64
// lanes, and then crashes. The other instruction sets have the same accesses checked.
typedef struct __attribute__((may_alias)) any_bytes {
  char bytes[64];
} any_bytes;

SPECIALIZED __mmask64 first_bytes(int64_t bytes) { return _bzhi_u64(UINT64_MAX, (unsigned)bytes); }

SPECIALIZED vector load_part(const void *source, int64_t bytes) {
  if (IS_CONSTANT(bytes, 16))
    return (vector)_mm512_zextsi128_si512(_mm_loadu_si128(source));
  if (IS_CONSTANT(bytes, 32))
    return (vector)_mm512_zextsi256_si512(_mm256_loadu_si256(source));
  if (IS_CONSTANT(bytes, 64))
    return load(source);
  vector value;
  __asm__("vmovdqu8 %1, %0%{%2%}%{z%}"
          : "=v"(value)
          : "m"(*(const any_bytes *)source), "Yk"(first_bytes(bytes)));
  return value;
}

SPECIALIZED void store_part(void *target, vector value, int64_t bytes) {
  if (IS_CONSTANT(bytes, 16))
    _mm_storeu_si128(target, _mm512_castsi512_si128((__m512i)value));
  else if (IS_CONSTANT(bytes, 32))
    _mm256_storeu_si256(target, _mm512_castsi512_si256((__m512i)value));
  else if (IS_CONSTANT(bytes, 64))
    store(target, value);
  else
    __asm__("vmovdqu8 %1, %0%{%2%}"
            : "+m"(*(any_bytes *)target)
            : "v"(value), "Yk"(first_bytes(bytes)));
}

SPECIALIZED ints widen(vector packed, int64_t size) {
  return (ints)(size == 1 ? _mm512_cvtepi8_epi32(_mm512_castsi512_si128((__m512i)packed))
                          : _mm512_cvtepi16_epi32(_mm512_castsi512_si256((__m512i)packed)));
}

SPECIALIZED vector narrow(ints wide, int64_t size) {
  return (vector)(size == 1 ? _mm512_castsi128_si512(_mm512_cvtepi32_epi8((__m512i)wide))
                            : _mm512_castsi256_si512(_mm512_cvtepi32_epi16((__m512i)wide)));
}

SPECIALIZED floats widen_f16(vector packed) {
  return _mm512_cvtph_ps(_mm512_castsi512_si256((__m512i)packed));
}

SPECIALIZED vector narrow_f16(floats wide) {
  return (vector)_mm512_castsi256_si512(
      _mm512_maskz_cvtps_ph(0xFFFF, wide, _MM_FROUND_TO_NEAREST_INT));
}

// The first `count` lanes, backwards.
SPECIALIZED vector reversed(vector lanes, int count) {
  ints places = count - 1 - (ints){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return (vector)_mm512_permutexvar_epi32((__m512i)places, (__m512i)lanes);
}

SPECIALIZED ints larger(ints a, ints b) { return (ints)_mm512_max_epi32((__m512i)a, (__m512i)b); }
SPECIALIZED ints smaller(ints a, ints b) { return (ints)_mm512_min_epi32((__m512i)a, (__m512i)b); }
SPECIALIZED vector smaller_unsigned(vector a, vector b) {
  return (vector)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

SPECIALIZED floats add_floats(floats sum, floats a, floats b) { return _mm512_fmadd_ps(a, b, sum); }
SPECIALIZED doubles add_doubles(doubles sum, doubles a, doubles b) {
  return _mm512_fmadd_pd(a, b, sum);
}

// With the intrinsics, gcc 12 copies each sum to another register and back.
SPECIALIZED vector add_pairs(vector sum, vector a, vector b) {
  __asm__("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
}
SPECIALIZED vector add_quads(vector sum, vector a, vector b) {
  __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
}

enum { WINDOW_BYTES = 64, SHUFFLE_COST = 4 };

// Without VBMI only pairs cross the vector. A byte then comes with its pair, and is taken from
// that.
SPECIALIZED vector pick_bytes(vector kept, const void *window, vector picks, bool moves_bytes) {
  __m512i source = _mm512_loadu_si512(window), places = (__m512i)picks;
  __asm__("" : "+v"(source)); // Or gcc loads it twice.
  __m512i picked = _mm512_permutexvar_epi16(_mm512_srli_epi16(places, 1), source);
  if (moves_bytes) {
    __m512i odd = _mm512_permutexvar_epi16(_mm512_srli_epi16(places, 9), source);
    __m512i pairs = _mm512_set4_epi32(0x0E0E0C0C, 0x0A0A0808, 0x06060404, 0x02020000);
    __m512i halves = pairs | (places & _mm512_set1_epi8(1));
    picked = _mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(picked, halves), 0xAAAAAAAAAAAAAAAA, odd,
                                      halves);
  }
  return (vector)_mm512_mask_blend_epi8(_mm512_movepi8_mask(places), picked, (__m512i)kept);
}

#endif
