#include "fuzz/fill.h"

#include <math.h>

uint64_t pc_pad_bits(pc_dtype dtype) {
  if (pc_dtype_is_float(dtype) && pc_dtype_size(dtype) == 1)
    return pc_float_encode(dtype, dtype == PC_F8E8M0FNU ? 8 : -7);
  return pc_scalar_from_int(dtype, PC_PAD_NUMBER);
}

// The periods are primes, so that no power-of-two slip of an index lands on an equal value.
static uint64_t counting_bits(pc_dtype dtype, int64_t count) {
  switch (pc_dtype_size(dtype)) {
  case 1:
    return (uint64_t)(1 + count % (pc_dtype_is_float(dtype) ? 107 : 163));
  case 2:
    if (!pc_dtype_is_float(dtype))
      return (uint64_t)(1 + count % 32749);
    return pc_float_encode(dtype, 1) + (uint64_t)(count % 16381);
  default:
    return pc_scalar_from_int(dtype, 1 + count % 16777213);
  }
}

static uint64_t random_bits(pc_filler *filler, pc_dtype dtype, uint64_t padding) {
  uint64_t poison = pc_truncate(dtype, 0x0101010101010101 * (uint64_t)PC_POISON_BYTE);
  bool must_be_finite = filler->style == PC_FILL_FINITE_BITS && pc_dtype_is_float(dtype);
  for (;;) {
    uint64_t bits = pc_truncate(dtype, pc_random_bits(&filler->random));
    if (bits && bits != padding && bits != poison &&
        (!must_be_finite || isfinite(pc_float_decode(dtype, bits))))
      return bits;
  }
}

static uint64_t small_bits(pc_filler *filler, pc_dtype dtype) {
  uint64_t bits = pc_random_bits(&filler->random);
  int64_t size = 1 + (int64_t)((bits >> 32) * (uint64_t)filler->magnitude >> 32);
  return pc_scalar_from_int(dtype, bits & 1 && dtype != PC_F8E8M0FNU ? -size : size);
}

void pc_fill(pc_filler *filler, const pc_view *view) {
  pc_dtype dtype = view->dtype;
  uint64_t padding = pc_pad_bits(dtype);
  int64_t count = pc_view_count(view);
  for (int64_t i = 0; i < count; i++) {
    uint64_t bits = dtype == PC_I1                      ? pc_random_bits(&filler->random) & 1
                    : filler->style == PC_FILL_COUNTING ? counting_bits(dtype, filler->counted + i)
                    : filler->style == PC_FILL_SMALL    ? small_bits(filler, dtype)
                                                        : random_bits(filler, dtype, padding);
    pc_store_bits(view->data, pc_dtype_size(dtype), i, bits);
  }
  filler->counted += count;
}
