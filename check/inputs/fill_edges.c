#include "check/inputs/fill_edges.h"

#include <math.h>

// Takes a number below `count` out of `*bits`.
static int64_t take(uint64_t *bits, int64_t count) {
  unsigned __int128 scaled = (unsigned __int128)*bits * (uint64_t)count;
  *bits = (uint64_t)scaled;
  return (int64_t)(scaled >> 64);
}

static double take_sign(uint64_t *bits) { return take(bits, 2) ? -1 : 1; }

static double take_small(const pc_filler *filler, uint64_t *bits, int64_t most) {
  double sign = take_sign(bits);
  return sign * (double)(1 + take(bits, pc_clamp(filler->magnitude, 1, most)));
}

static bool is_singled(const pc_filler *filler) {
  return filler->singled >> filler->argument % 64 & 1;
}

// A power of two or a neighbour of one, most often where some integer type ends.
static uint64_t extreme_integer(pc_dtype dtype, uint64_t bits) {
  int64_t width = pc_dtype_bits(dtype), exponent = take(&bits, width);
  if (take(&bits, 2))
    exponent = pc_min(((int64_t)8 << take(&bits, 4)) - take(&bits, 2), width - 1);
  else if (take(&bits, 3) == 0)
    exponent = 0;
  uint64_t value = ((uint64_t)1 << exponent) + (uint64_t)(take(&bits, 3) - 1);
  return pc_truncate(dtype, take(&bits, 2) ? -value : value);
}

// Where a float type's range begins or ends, a tie in its rounding, or the end of an integer type.
static double take_landmark(pc_dtype dtype, uint64_t *bits) {
  pc_dtype other = take(bits, 2) ? dtype : (pc_dtype)(PC_F16 + take(bits, PC_F8E3M4 - PC_F16 + 1));
  double largest = pc_largest_finite(other), half_ulp = ldexp(1, -pc_dtype_precision(other));
  switch (take(bits, 7)) {
  case 0:
    return largest;
  case 1:
    return largest + ldexp(half_ulp, ilogb(largest));
  case 2:
    return pc_smallest_normal(other);
  case 3:
    return pc_float_decode(other, 1);
  case 4:
    return 1 + half_ulp * (double)take(bits, 4);
  case 5:
    return 0.5 * (double)take(bits, 6);
  default:
    return ldexp(1, (int)((8 << take(bits, 4)) - take(bits, 2)));
  }
}

static uint64_t extreme_float(pc_dtype dtype, uint64_t bits) {
  uint64_t largest = pc_float_encode(dtype, pc_largest_finite(dtype)), size = pc_mix(bits);
  double sign = take_sign(&bits);
  if (take(&bits, 4)) {
    size = pc_float_encode(dtype, fmin(take_landmark(dtype, &bits), pc_largest_finite(dtype)));
    int64_t step = take(&bits, 4);
    size += (uint64_t)(step == 1 && size < largest) - (step == 2 && size > 0);
  }
  return pc_float_encode(dtype, sign * pc_float_decode(dtype, size % (largest + 1)));
}

// A product of the two kinds is exact. So is a sum of them, if the accumulator has room for that
// many: the others are as sparse as that takes.
static double precise(const pc_filler *filler, pc_dtype dtype, uint64_t bits) {
  int precision = pc_dtype_precision(dtype);
  uint64_t fraction = pc_mix(bits) >> (65 - precision);
  double sign = take_sign(&bits);
  if (!is_singled(filler)) {
    int64_t room = (int64_t)1 << pc_clamp(filler->precision - precision - 1, 0, 40);
    return take(&bits, pc_max(filler->terms, room)) < room ? sign : 0;
  }
  // With no sum to keep exact, sizes vary too, so that additions round.
  int exponent = filler->precision ? 0 : (int)take(&bits, 4) - 2;
  return ldexp(sign * (1 + ldexp((double)(fraction | !!filler->precision), 1 - precision)),
               exponent);
}

// The huge ones make the products normal numbers, which nothing may flush. Half are 0, so that an
// accumulator's first value leaves some sums exact.
static double subnormal(const pc_filler *filler, pc_dtype dtype, uint64_t bits) {
  enum { HUGE_EXPONENT = 48 };
  int precision = pc_dtype_precision(dtype);
  double small = take_small(filler, &bits, pc_min(31, ((int64_t)1 << (precision - 1)) - 1));
  if (is_singled(filler))
    return small * pc_float_decode(dtype, 1);
  int exponent = (int)pc_min(pc_max(HUGE_EXPONENT, precision), ilogb(pc_largest_finite(dtype)) - 5);
  return take(&bits, 2) ? ldexp(small, exponent) : 0;
}

static double small_or_zero(const pc_filler *filler, pc_dtype dtype, uint64_t bits) {
  double small = take_small(filler, &bits, (int64_t)fmin(pc_largest_finite(dtype), INT32_MAX));
  return take(&bits, 3) && take(&bits, pc_max(filler->sparsity, 1)) == 0 ? small
                                                                         : copysign(0, small);
}

uint64_t pc_edge_element(const pc_filler *filler, pc_dtype dtype, uint64_t bits) {
  pc_fill_style style = filler->style;
  if (!pc_dtype_is_float(dtype))
    return style == PC_FILL_PRECISE   ? pc_truncate(dtype, bits)
           : style == PC_FILL_SPECIAL ? pc_scalar_from_int(dtype, take(&bits, 5) - 2)
                                      : extreme_integer(dtype, bits);
  // It has no sign, no zero and no mantissa.
  if (dtype == PC_F8E8M0FNU)
    return style == PC_FILL_EXTREMES ? (uint64_t)take(&bits, 255)
                                     : pc_float_encode(dtype, ldexp(1, (int)take(&bits, 3) - 1));
  if (style == PC_FILL_EXTREMES)
    return extreme_float(dtype, bits);
  return pc_float_encode(dtype, style == PC_FILL_PRECISE     ? precise(filler, dtype, bits)
                                : style == PC_FILL_SUBNORMAL ? subnormal(filler, dtype, bits)
                                                             : small_or_zero(filler, dtype, bits));
}

// One of them spoils each result that it meets, so they are few. Half stand where a kernel's
// clamped or wrapped index would land: at an end of each dim, or anywhere along it.
void pc_scatter_nonfinite(pc_filler *filler, const pc_view *view) {
  enum { MOST = 1 << 16 };
  static const double values[] = {INFINITY, -INFINITY, NAN};
  int64_t count = pc_view_count(view);
  if (!is_singled(filler) || !pc_dtype_is_float(view->dtype) || count == 0)
    return;
  pc_random *random = &filler->random;
  int64_t rarity = filler->terms > 1 ? 6 * filler->terms : 3;
  // A scalar meets every result.
  int64_t wanted = count == 1 ? pc_chance(random, 33) : pc_min(pc_ceil_div(count, rarity), MOST);
  for (int64_t i = 0; i < wanted; i++) {
    int64_t position[PC_MAX_RANK];
    for (int d = 0; d < view->rank; d++) {
      int64_t last = view->shape[d] - 1;
      position[d] = i % 2 == 0 && pc_chance(random, 60) ? last * pc_below(random, 2)
                                                        : pc_between(random, 0, last);
    }
    pc_store_bits(view->data, pc_dtype_size(view->dtype), pc_view_offset(view, position),
                  pc_float_encode(view->dtype, PC_PICK(random, values)));
  }
}
