#include "interp/fast/convert.h"

#include "interp/base/checked.h"
#include "interp/base/parallel.h"
#include "interp/fast/convert_f16.h"
#include "interp/fast/vectorized.h"

#include <math.h>

// These use masks and not branches, so that loops around them vectorize.

SPECIALIZED float as_float(uint32_t bits) { return (pc_float_bits){.bits = bits}.value; }
SPECIALIZED uint32_t as_bits(float value) { return (pc_float_bits){.value = value}.bits; }
SPECIALIZED uint32_t choose(bool condition, uint32_t a, uint32_t b) {
  return (a & -(uint32_t)condition) | (b & ~-(uint32_t)condition);
}

// Exact for floats, and for integers up to 2^24.
SPECIALIZED float load_float(const void *data, pc_dtype dtype, int64_t index) {
  if (dtype == PC_I8)
    return ((const int8_t *)data)[index];
  if (dtype == PC_I16)
    return ((const int16_t *)data)[index];
  if (dtype == PC_I32)
    return (float)((const int32_t *)data)[index];
  if (dtype == PC_F32)
    return ((const float *)data)[index];
  uint32_t half = ((const uint16_t *)data)[index];
  if (dtype == PC_BF16)
    return as_float(half << 16);
  // The product moves the exponent's bias, and makes a subnormal normal.
  int32_t size = (int32_t)(half & 0x7FFF) << 13;
  return as_float(as_bits(as_float((uint32_t)size) * 0x1p112F) | (half & 0x8000) << 16 |
                  choose(size >= 0x0F800000, 0x7F800000, 0));
}

SPECIALIZED uint16_t round_to_half(float value, pc_dtype dtype) {
  uint32_t bits = as_bits(value), size = bits & INT32_MAX;
  bool is_nan = (int32_t)size > 0x7F800000;
  if (dtype == PC_BF16)
    return (uint16_t)choose(is_nan, 0x7FC0, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
  // Next to 0.5, floats are as far apart as f16's subnormals.
  uint32_t half = choose((int32_t)size < 0x38800000, as_bits(as_float(size) + 0.5F) - as_bits(0.5F),
                         (size - 0x38000000 + 0xFFF + (size >> 13 & 1)) >> 13);
  return (uint16_t)choose(is_nan, 0x7E00,
                          choose((int32_t)half < 0x7C00, half, 0x7C00) | (bits >> 16 & 0x8000));
}

SPECIALIZED void convert_run(void *restrict target, pc_dtype to, const void *restrict source,
                             pc_dtype from, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    if (from == PC_F64 && to == PC_F32)
      ((float *)target)[i] = (float)((const double *)source)[i];
    else if (from == PC_F64)
      ((uint32_t *)target)[i] = (uint32_t)(int64_t)((const double *)source)[i];
    else if (from == PC_I32 && to == PC_F64)
      ((double *)target)[i] = ((const int32_t *)source)[i];
    else if (to == PC_F64)
      ((double *)target)[i] = load_float(source, from, i);
    else if (to == PC_F32)
      ((float *)target)[i] = load_float(source, from, i);
    else if (to == PC_I32)
      ((int32_t *)target)[i] = (int32_t)load_float(source, from, i);
    else
      ((uint16_t *)target)[i] = round_to_half(load_float(source, from, i), to);
  }
}

// clang-format off
#define COMMON_PAIRS(PAIR) \
  PAIR(I8, F32) PAIR(I16, F32) PAIR(I32, F32) PAIR(F16, F32) PAIR(BF16, F32) PAIR(F64, F32) \
  PAIR(I8, F64) PAIR(I16, F64) PAIR(I32, F64) PAIR(F16, F64) PAIR(BF16, F64) PAIR(F32, F64) \
  PAIR(F32, F16) PAIR(F32, BF16) PAIR(F32, I32) PAIR(F64, I32)
// clang-format on

FOR_EACH_ISA static bool convert_common(void *target, pc_dtype to, const void *source,
                                        pc_dtype from, int64_t count) {
  switch (from * PC_DTYPE_COUNT + to) {
#define PAIR(from, to)                                                                             \
  case PC_##from *PC_DTYPE_COUNT + PC_##to:                                                        \
    convert_run(target, PC_##to, source, PC_##from, count);                                        \
    return true;
    COMMON_PAIRS(PAIR)
#undef PAIR
  default:
    return false;
  }
}

void pc_convert(void *target, pc_dtype to, const void *source, pc_dtype from, int64_t count) {
  if (to == from)
    memcpy(target, source, (size_t)count * pc_dtype_size(to));
  if (to == from || pc_try_converting_f16(target, to, source, from, count) ||
      convert_common(target, to, source, from, count))
    return;
  for (int64_t i = 0; i < count; i++) {
    uint64_t bits = pc_load_bits(source, pc_dtype_size(from), i);
    if (!pc_dtype_is_float(from))
      bits = pc_scalar_from_int(to, pc_sign_extend(from, bits));
    else if (pc_dtype_is_float(to))
      bits = pc_float_encode(to, pc_float_decode(from, bits));
    else
      bits = pc_truncate(to, (uint64_t)(int64_t)pc_float_decode(from, bits));
    pc_store_bits(target, pc_dtype_size(to), i, bits);
  }
}

void *pc_convert_via(void *first, void *second, pc_dtype to, pc_dtype via, void *source,
                     pc_dtype from, int64_t count) {
  if (via != from) {
    pc_convert(first, via, source, from, count);
    source = first;
  }
  if (to == via)
    return source;
  pc_convert(second, to, source, via, count);
  return second;
}

void pc_merge_measures(pc_measure *whole, pc_measure part) {
  whole->largest = part.largest > whole->largest ? part.largest : whole->largest;
  whole->quantum = part.quantum < whole->quantum ? part.quantum : whole->quantum;
  whole->has_negative_zero |= part.has_negative_zero;
  whole->has_nonfinite |= part.has_nonfinite;
}

// Sizes are ordered as their bits are, with NaN above all. Where that shows, the rest means
// nothing.
SPECIALIZED pc_measure measure_run(const void *data, pc_dtype dtype, int64_t count) {
  uint32_t largest = 0, below_quantum = as_bits(INFINITY) - 1;
  int32_t lowest = 0;
  for (int64_t i = 0; i < count; i++) {
    uint32_t bits = as_bits(load_float(data, dtype, i)), size = bits & INT32_MAX;
    largest = size > largest ? size : largest;
    if (pc_dtype_is_float(dtype)) {
      uint32_t rest = choose(size << 9, size & (size - 1), 0);
      uint32_t below = as_bits(as_float(size) - as_float(rest)) - 1;
      below_quantum = below < below_quantum ? below : below_quantum;
      lowest = (int32_t)bits < lowest ? (int32_t)bits : lowest;
    }
  }
  // A large i32 may have been rounded down.
  largest += dtype == PC_I32 && largest >= as_bits(0x1p24F);
  return (pc_measure){as_float(largest), pc_dtype_is_float(dtype) ? as_float(below_quantum + 1) : 1,
                      lowest == INT32_MIN, largest >= as_bits(INFINITY)};
}

FOR_EACH_ISA static pc_measure measure_common(const void *data, pc_dtype dtype, int64_t count) {
  switch (dtype) {
  case PC_I8:
    return measure_run(data, PC_I8, count);
  case PC_I16:
    return measure_run(data, PC_I16, count);
  case PC_I32:
    return measure_run(data, PC_I32, count);
  case PC_F16:
    return measure_run(data, PC_F16, count);
  case PC_BF16:
    return measure_run(data, PC_BF16, count);
  case PC_F32:
    return measure_run(data, PC_F32, count);
  default:
    return (pc_measure){.has_nonfinite = true};
  }
}

enum { STRETCH = 2048, MOST_SHARES = 64 };

static pc_measure measure_stretch(const void *data, pc_dtype dtype, int64_t count) {
  _Alignas(PC_CACHE_LINE) float widened[STRETCH];
  pc_measure measure = pc_try_converting_f16(widened, PC_F32, data, dtype, count)
                           ? measure_common(widened, PC_F32, count)
                           : measure_common(data, dtype, count);
  if (!measure.has_nonfinite)
    return measure;
  double values[STRETCH];
  pc_convert(values, PC_F64, data, dtype, count);
  measure = (pc_measure){.quantum = INFINITY};
  for (int64_t i = 0; i < count; i++)
    pc_merge_measures(
        &measure, (pc_measure){isfinite(values[i]) ? fabs(values[i]) : 0, pc_quantum_of(values[i]),
                               values[i] == 0 && signbit(values[i]), !isfinite(values[i])});
  measure.quantum = pc_dtype_is_float(dtype) ? measure.quantum : 1;
  return measure;
}

typedef struct survey {
  const char *data;
  pc_dtype dtype;
  int64_t count, share;
  pc_measure *parts;
} survey;

static void measure_shares(const void *context, int64_t begin, int64_t end) {
  const survey *job = context;
  for (int64_t part = begin; part < end; part++) {
    pc_measure measure = {.quantum = INFINITY};
    int64_t last = pc_min(job->count, (part + 1) * job->share);
    for (int64_t i = part * job->share; i < last; i += STRETCH)
      pc_merge_measures(&measure,
                        measure_stretch(job->data + i * (int64_t)pc_dtype_size(job->dtype),
                                        job->dtype, pc_min(STRETCH, last - i)));
    job->parts[part] = measure;
  }
}

pc_measure pc_measure_elements(const void *data, pc_dtype dtype, int64_t count) {
  pc_measure parts[MOST_SHARES], whole = {.quantum = INFINITY};
  int64_t share = STRETCH * (count / ((int64_t)STRETCH * MOST_SHARES) + 1);
  int64_t shares = pc_ceil_div(count, share);
  pc_parallel_for(shares, 4 * count, measure_shares, &(survey){data, dtype, count, share, parts});
  for (int64_t i = 0; i < shares; i++)
    pc_merge_measures(&whole, parts[i]);
  return whole;
}
