#include "interp/fast/convert.h"

#include "interp/base/checked.h"
#include "interp/base/parallel.h"
#include "interp/fast/instruction_set.h"

#include <math.h>

void pc_convert(void *target, pc_dtype to, const void *source, pc_dtype from, int64_t count) {
  if (pc_kernels_in_use()->convert(target, to, source, from, count))
    return;
  if (to == from) {
    memcpy(target, source, (size_t)count * pc_dtype_size(to));
    return;
  }
  if (from == PC_F64 && to == PC_I32) {
    for (int64_t i = 0; i < count; i++)
      ((uint32_t *)target)[i] = (uint32_t)(int64_t)((const double *)source)[i];
    return;
  }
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

enum { STRETCH = 4096, SHORT_STRETCH = 64, MOST_SHARES = 64 };

static pc_measure measure_plainly(const void *data, pc_dtype dtype, int64_t count) {
  double values[SHORT_STRETCH];
  pc_convert(values, PC_F64, data, dtype, count);
  pc_measure measure = {.quantum = INFINITY};
  for (int64_t i = 0; i < count; i++)
    pc_merge_measures(
        &measure, (pc_measure){isfinite(values[i]) ? fabs(values[i]) : 0, pc_quantum_of(values[i]),
                               values[i] == 0 && signbit(values[i]), !isfinite(values[i])});
  measure.quantum = pc_dtype_is_float(dtype) ? measure.quantum : 1;
  return measure;
}

// Elements that are not finite are mostly few, so halving finds long stretches without them.
static pc_measure measure_stretch(const char *data, pc_dtype dtype, int64_t count) {
  pc_measure measure = pc_kernels_in_use()->measure(data, dtype, count);
  if (!measure.has_nonfinite)
    return measure;
  if (count <= SHORT_STRETCH)
    return measure_plainly(data, dtype, count);
  int64_t half = count / 2;
  measure = measure_stretch(data, dtype, half);
  pc_merge_measures(
      &measure, measure_stretch(data + (size_t)half * pc_dtype_size(dtype), dtype, count - half));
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
