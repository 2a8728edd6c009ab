#include "interp/fast/convert_f16.h"

#ifdef __x86_64__
#include "interp/fast/vectorized.h"

#include <immintrin.h>
#include <math.h>

#define WITH_F16C __attribute__((target("avx2,f16c")))

enum { LANES = 8 };

WITH_F16C SPECIALIZED void convert_lanes(void *target, pc_dtype to, const void *source,
                                         int64_t at) {
  if (to == PC_F16) {
    __m256 wide = _mm256_loadu_ps((const float *)source + at);
    // The one NaN that every other way to round gives.
    wide = _mm256_blendv_ps(wide, _mm256_set1_ps(NAN), _mm256_cmp_ps(wide, wide, _CMP_UNORD_Q));
    _mm_storeu_si128((void *)((uint16_t *)target + at),
                     _mm256_cvtps_ph(wide, _MM_FROUND_TO_NEAREST_INT));
    return;
  }
  __m256 wide = _mm256_cvtph_ps(_mm_loadu_si128((const void *)((const uint16_t *)source + at)));
  if (to == PC_F32) {
    _mm256_storeu_ps((float *)target + at, wide);
    return;
  }
  _mm256_storeu_pd((double *)target + at, _mm256_cvtps_pd(_mm256_castps256_ps128(wide)));
  _mm256_storeu_pd((double *)target + at + 4, _mm256_cvtps_pd(_mm256_extractf128_ps(wide, 1)));
}

// The last vector may overlap the one before.
WITH_F16C SPECIALIZED void convert_run(void *target, pc_dtype to, const void *source,
                                       int64_t count) {
#pragma GCC unroll 2
  for (int64_t at = 0; at < count - LANES; at += LANES)
    convert_lanes(target, to, source, at);
  convert_lanes(target, to, source, count - LANES);
}

WITH_F16C static void convert(void *target, pc_dtype to, const void *source, int64_t count) {
  if (to == PC_F16)
    convert_run(target, PC_F16, source, count);
  else if (to == PC_F32)
    convert_run(target, PC_F32, source, count);
  else
    convert_run(target, PC_F64, source, count);
}

bool pc_try_converting_f16(void *target, pc_dtype to, const void *source, pc_dtype from,
                           int64_t count) {
  bool is_pair = from == PC_F16 ? to == PC_F32 || to == PC_F64 : from == PC_F32 && to == PC_F16;
  // Every processor with AVX2 has F16C, which clang 14 cannot ask about.
  if (!is_pair || count < LANES || !__builtin_cpu_supports("avx2"))
    return false;
  convert(target, to, source, count);
  return true;
}
#else
bool pc_try_converting_f16(void *target, pc_dtype to, const void *source, pc_dtype from,
                           int64_t count) {
  (void)target, (void)to, (void)source, (void)from, (void)count;
  return false;
}
#endif
