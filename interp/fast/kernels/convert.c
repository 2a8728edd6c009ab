// Converting and measuring, LANES elements at a time.
#include "interp/base/checked.h"
#include "interp/fast/kernels/vector.h"

typedef double twice_doubles __attribute__((vector_size(2 * VECTOR_BYTES)));
typedef union both_halves {
  twice_doubles whole;
  vector halves[2];
} both_halves;

SPECIALIZED int64_t size_of(pc_dtype dtype) { return (int64_t)pc_dtype_size(dtype); }

// Not for f64. Gives floats for a float type, and else ints.
SPECIALIZED vector load_lanes(const char *source, pc_dtype dtype, int64_t count) {
  vector packed = load_part(source, count * size_of(dtype));
  if (dtype == PC_F16)
    return (vector)widen_f16(packed);
  if (dtype == PC_BF16)
    return (vector)widen(packed, 2) << 16;
  return size_of(dtype) < 4 ? (vector)widen(packed, size_of(dtype)) : packed;
}

// Every NaN becomes the one that pc_float_encode() gives.
SPECIALIZED vector round_to_half(vector bits, pc_dtype dtype) {
  bits = choose((ints)(bits & INT32_MAX) > 0x7F800000, (vector){0} + 0x7FC00000, bits);
  if (dtype == PC_BF16)
    return narrow((ints)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16), 2);
  return narrow_f16((floats)bits);
}

SPECIALIZED void convert_lanes(char *target, pc_dtype to, const char *source, pc_dtype from,
                               int64_t count) {
  int64_t low = pc_min(8 * count, VECTOR_BYTES), high = 8 * count - low;
  both_halves wide;
  vector lanes;
  if (from == PC_F64) {
    wide.halves[0] = load_part(source, low);
    wide.halves[1] = load_part(source + low, high);
    lanes = (vector) __builtin_convertvector(wide.whole, floats);
  } else {
    lanes = load_lanes(source, from, count);
  }
  if (to == PC_F64) {
    wide.whole = pc_dtype_is_float(from) ? __builtin_convertvector((floats)lanes, twice_doubles)
                                         : __builtin_convertvector((ints)lanes, twice_doubles);
    store_part(target, wide.halves[0], low);
    store_part(target + low, wide.halves[1], high);
    return;
  }
  if (pc_dtype_is_float(from) && !pc_dtype_is_float(to))
    lanes = (vector) __builtin_convertvector((floats)lanes, ints);
  else if (!pc_dtype_is_float(from) && pc_dtype_is_float(to))
    lanes = (vector) __builtin_convertvector((ints)lanes, floats);
  if (size_of(to) < 4)
    lanes = pc_dtype_is_float(to) ? round_to_half(lanes, to) : narrow((ints)lanes, size_of(to));
  store_part(target, lanes, count * size_of(to));
}

// The last vector may overlap the one before.
SPECIALIZED void convert_run(char *target, pc_dtype to, const char *source, pc_dtype from,
                             int64_t count) {
  if (count < LANES) {
    convert_lanes(target, to, source, from, count);
    return;
  }
  int64_t last = count - LANES;
#pragma GCC unroll 2
  for (int64_t i = 0; i < last; i += LANES)
    convert_lanes(target + i * size_of(to), to, source + i * size_of(from), from, LANES);
  convert_lanes(target + last * size_of(to), to, source + last * size_of(from), from, LANES);
}

SPECIALIZED void convert_lines_of(pc_lines lines, char *dense, bool scatters, pc_dtype to,
                                  pc_dtype from) {
  const pc_side *along = lines.along;
  int64_t near_size = size_of(scatters ? from : to), far_size = size_of(scatters ? to : from);
  int64_t pitch = along->count * near_size;
  for (const struct pc_side_run *run = along->runs; run < along->runs + along->run_count; run++) {
    int64_t count = run->count;
    char *first = (char *)lines.data + run->offset * far_size;
    for (int line = 0; line < lines.count; line++) {
      char *near = dense + line * pitch, *far = first + lines.offsets[line] * far_size;
      convert_run(scatters ? far : near, to, scatters ? near : far, from, count);
    }
    dense += count * near_size;
  }
}

// clang-format off
#define TO_FACTORS(PAIR, from) PAIR(from, I8) PAIR(from, I16) PAIR(from, I32) PAIR(from, F64)
#define GATHERED_PAIRS(PAIR) \
  TO_FACTORS(PAIR, F32) TO_FACTORS(PAIR, F16) TO_FACTORS(PAIR, BF16) \
  PAIR(I8, I16) PAIR(I8, I32) PAIR(I8, F64) PAIR(I16, I8) PAIR(I16, I32) PAIR(I16, F64) \
  PAIR(I32, I8) PAIR(I32, I16) PAIR(I32, F64) \
  PAIR(I8, F32) PAIR(I16, F32) PAIR(F16, F32) PAIR(BF16, F32)
// An i32 that f32 rounds is infinite in f16 either way.
#define SCATTERED_PAIRS(PAIR) PAIR(I32, F32) PAIR(F64, F32) PAIR(F32, F16) PAIR(F32, BF16) \
  PAIR(I32, F16)
// clang-format on
#define PAIR_CASE(from, to) case PC_##from *PC_DTYPE_COUNT + PC_##to:

bool OWN(convert)(void *target, pc_dtype to, const void *source, pc_dtype from, int64_t count) {
  switch (from * PC_DTYPE_COUNT + to) {
#define PAIR(from, to)                                                                             \
  PAIR_CASE(from, to)                                                                              \
  convert_run(target, PC_##to, source, PC_##from, count);                                          \
  return true;
    GATHERED_PAIRS(PAIR)
    SCATTERED_PAIRS(PAIR)
    PAIR(F32, F32) // Into the cache, this is quicker than memcpy().
#undef PAIR
  default:
    return false;
  }
}

#define LINES_CASE(from, to, scatters)                                                             \
  PAIR_CASE(from, to)                                                                              \
  convert_lines_of(*lines, dense, scatters, PC_##to, PC_##from);                                   \
  return true;
#define GATHER(from, to) LINES_CASE(from, to, false)
#define SCATTER(from, to) LINES_CASE(from, to, true)

bool OWN(convert_lines)(const pc_lines *lines, void *dense, pc_dtype dtype, bool scatters) {
  if (scatters) {
    switch (dtype * PC_DTYPE_COUNT + lines->dtype) {
      SCATTERED_PAIRS(SCATTER)
    default:
      return false;
    }
  }
  switch (lines->dtype * PC_DTYPE_COUNT + dtype) {
    GATHERED_PAIRS(GATHER)
  default:
    return false;
  }
}

// The sizes of floats are ordered as their bits are, with NaN above all.
typedef struct extremes {
  ints highest, lowest;
  vector below_quantum; // The least quantum's bits less 1, so that a zero's come last.
} extremes;

SPECIALIZED void measure_lanes(extremes *found, vector bits, pc_dtype dtype) {
  vector size = pc_dtype_is_float(dtype) ? bits & INT32_MAX : bits;
  found->highest = larger(found->highest, (ints)size);
  found->lowest = smaller(found->lowest, (ints)bits);
  vector rest = size & (size - 1) & (vector)((size & 0x7FFFFF) != 0);
  if (pc_dtype_is_float(dtype))
    found->below_quantum =
        smaller_unsigned(found->below_quantum, (vector)((floats)size - (floats)rest) - 1);
}

SPECIALIZED pc_measure measure_run(const char *data, pc_dtype dtype, int64_t count) {
  const uint32_t infinity = 0x7F800000;
  extremes found = {.below_quantum = (vector){0} + (infinity - 1)};
  int64_t whole = count - count % LANES;
#pragma GCC unroll 2
  for (int64_t i = 0; i < whole; i += LANES)
    measure_lanes(&found, load_lanes(data + i * size_of(dtype), dtype, LANES), dtype);
  measure_lanes(&found, load_lanes(data + whole * size_of(dtype), dtype, count - whole), dtype);
  UNROLLED (step, __builtin_ctz(LANES)) {
    vector highest = (vector)found.highest, lowest = (vector)found.lowest;
    vector below = found.below_quantum;
    found = (extremes){
        larger((ints)even_lanes(highest, highest, 4), (ints)odd_lanes(highest, highest, 4)),
        smaller((ints)even_lanes(lowest, lowest, 4), (ints)odd_lanes(lowest, lowest, 4)),
        smaller_unsigned(even_lanes(below, below, 4), odd_lanes(below, below, 4))};
  }
  if (!pc_dtype_is_float(dtype))
    return (pc_measure){(double)pc_max(found.highest[0], -(int64_t)found.lowest[0]), .quantum = 1};
  return (pc_measure){((floats)found.highest)[0], ((floats)(found.below_quantum + 1))[0],
                      found.lowest[0] == INT32_MIN, (uint32_t)found.highest[0] >= infinity};
}

pc_measure OWN(measure)(const void *data, pc_dtype dtype, int64_t count) {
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
