#include "check/inputs/fill_edges.h"

#include <math.h>

enum { MOST_OUTLIERS = 1 << 16 };

// Takes a number below `count` out of `*bits`.
static int64_t take(uint64_t *bits, int64_t count) {
  unsigned __int128 product = (unsigned __int128)*bits * (uint64_t)count;
  *bits = (uint64_t)product;
  return (int64_t)(product >> 64);
}

// ldexp() for the exponents of normal doubles, without a call.
static double scaled(double value, int exponent) {
  return value * (pc_double_bits){.bits = (uint64_t)(exponent + 1023) << 52}.value;
}

static double take_sign(uint64_t *bits) { return (double)(1 - 2 * take(bits, 2)); }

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
  double largest = pc_largest_finite(other), half_ulp = scaled(1, -pc_dtype_precision(other));
  switch (take(bits, 7)) {
  case 0:
    return largest;
  case 1:
    return largest + scaled(half_ulp, ilogb(largest));
  case 2:
    return pc_smallest_normal(other);
  case 3:
    return pc_float_decode(other, 1);
  case 4:
    return 1 + half_ulp * (double)take(bits, 4);
  case 5:
    return 0.5 * (double)take(bits, 6);
  default:
    return scaled(1, (int)((8 << take(bits, 4)) - take(bits, 2)));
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
  return scaled(sign * (1 + scaled((double)(fraction | !!filler->precision), 1 - precision)),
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
  return take(&bits, 2) ? scaled(small, exponent) : 0;
}

static double small_or_zero(const pc_filler *filler, pc_dtype dtype, uint64_t bits) {
  double small = take_small(filler, &bits, (int64_t)fmin(pc_largest_finite(dtype), INT32_MAX));
  return take(&bits, 3) && take(&bits, pc_max(filler->sparsity, 1)) == 0 ? small
                                                                         : copysign(0, small);
}

// Halfway between two neighbours of the narrower type.
static double take_tie(pc_dtype narrow, uint64_t *bits) {
  int precision = pc_dtype_precision(narrow);
  int64_t least = (int64_t)1 << (precision - 1);
  return scaled((double)(least + take(bits, least)) + 0.5, 1 - precision + (int)take(bits, 3));
}

static uint64_t near_constant(const pc_filler *filler, pc_dtype dtype, uint64_t bits) {
  bool is_float = pc_dtype_is_float(dtype);
  int64_t step = take(&bits, 2) ? 0 : 2 * take(&bits, 2) - 1;
  long double value = take(&bits, 4) ? 1 : -1;
  if (filler->narrowed && (!filler->constant_count || take(&bits, 2))) {
    pc_dtype narrow = (pc_dtype)pc_pick_bit(&(pc_random){.state = bits}, filler->narrowed);
    value *= scaled(take_tie(narrow, &bits), is_float ? 0 : pc_dtype_precision(narrow));
  } else if (filler->constant_count) {
    const struct pc_constant *constant = &filler->constants[take(&bits, filler->constant_count)];
    value *= pc_dtype_is_float(constant->dtype)
                 ? pc_float_decode(constant->dtype, constant->bits)
                 : (long double)pc_sign_extend(constant->dtype, constant->bits);
  }
  if (!is_float)
    return pc_truncate(dtype, (uint64_t)(__int128)fmodl(value, 0x1p64L) + (uint64_t)step);
  uint64_t largest = pc_float_encode(dtype, pc_largest_finite(dtype));
  uint64_t size = pc_float_encode(dtype, fmin((double)fabsl(value), pc_largest_finite(dtype)));
  size += size > 0 && size < largest ? (uint64_t)step : 0;
  return pc_float_encode(dtype, copysign(pc_float_decode(dtype, size), (double)value));
}

// Where floats are summed they stay small, since one infinity would spoil everything.
static uint64_t end_of_range(const pc_filler *filler, pc_dtype dtype, bool is_low) {
  uint64_t half = pc_truncate(dtype, UINT64_MAX) / 2;
  if (!pc_dtype_is_float(dtype))
    return dtype == PC_I1 ? !is_low : half + is_low;
  double size = filler->precision ? 1
                : isinf(pc_float_decode(dtype, pc_float_encode(dtype, INFINITY)))
                    ? INFINITY
                    : pc_largest_finite(dtype);
  return pc_float_encode(dtype, is_low && dtype != PC_F8E8M0FNU ? -size : size);
}

uint64_t pc_edge_element(const pc_filler *filler, pc_dtype dtype, uint64_t bits) {
  pc_fill_style style = filler->style;
  if (style >= PC_FILL_LOWEST)
    return end_of_range(filler, dtype, style == PC_FILL_LOWEST);
  if (style == PC_FILL_SPIKES && dtype != PC_F8E8M0FNU)
    return pc_scalar_from_int(dtype, take(&bits, 5) - 2);
  if (style == PC_FILL_CONSTANTS && dtype != PC_F8E8M0FNU)
    return near_constant(filler, dtype, bits);
  if (!pc_dtype_is_float(dtype))
    return style == PC_FILL_PRECISE   ? pc_truncate(dtype, bits)
           : style == PC_FILL_SPECIAL ? pc_scalar_from_int(dtype, take(&bits, 5) - 2)
                                      : extreme_integer(dtype, bits);
  // It has no sign, no zero and no mantissa.
  if (dtype == PC_F8E8M0FNU)
    return style == PC_FILL_EXTREMES ? (uint64_t)take(&bits, 255)
                                     : pc_float_encode(dtype, scaled(1, (int)take(&bits, 3) - 1));
  if (style == PC_FILL_EXTREMES)
    return extreme_float(dtype, bits);
  return pc_float_encode(dtype, style == PC_FILL_PRECISE     ? precise(filler, dtype, bits)
                                : style == PC_FILL_SUBNORMAL ? subnormal(filler, dtype, bits)
                                                             : small_or_zero(filler, dtype, bits));
}

// Along each dim it is often at or near an end, where a clamped or wrapped index would land, or a
// peeled loop would run.
static void put_somewhere(pc_random *random, const pc_view *view, int percent_at_ends,
                          uint64_t bits) {
  int64_t position[PC_MAX_RANK];
  for (int d = 0; d < view->rank; d++) {
    int64_t last = view->shape[d] - 1, reach = last;
    if (pc_chance(random, percent_at_ends))
      reach = pc_chance(random, 60) ? 0 : pc_min(last, (int64_t)2 << pc_below(random, 5));
    int64_t distance = pc_between(random, 0, reach);
    position[d] = pc_chance(random, 50) ? distance : last - distance;
  }
  pc_store_bits(view->data, pc_dtype_size(view->dtype), pc_view_offset(view, position), bits);
}

// An infinity or a NaN spoils each result that it meets, so they are few.
static void scatter_nonfinite(pc_filler *filler, const pc_view *view, int64_t count) {
  static const double values[] = {INFINITY, -INFINITY, NAN};
  pc_random *random = &filler->random;
  int64_t wanted =
      pc_min(pc_ceil_div(count, filler->terms > 1 ? 6 * filler->terms : 3), MOST_OUTLIERS);
  // A scalar meets every result, so it waits for its own turn.
  if (count == 1 && __builtin_popcountll(filler->singled) > 1)
    wanted = pc_chance(random, 20);
  // An index that is clamped lands on a corner, and only an infinity times 0 is not itself.
  if (count > filler->terms && filler->terms > 1)
    pc_store_bits(view->data, pc_dtype_size(view->dtype), pc_chance(random, 50) ? 0 : count - 1,
                  pc_float_encode(view->dtype, INFINITY));
  for (int64_t i = 0; i < wanted; i++) {
    uint64_t bits = pc_float_encode(view->dtype, PC_PICK(random, values));
    put_somewhere(random, view, i % 2 ? 0 : 75, bits);
  }
}

// Where floats are summed, the ends of the range would leave nothing to judge.
static uint64_t special_scalar(const pc_filler *filler, pc_dtype dtype) {
  double largest = filler->precision ? 4 : pc_largest_finite(dtype);
  double least = filler->precision ? 2 : pc_float_decode(dtype, 1);
  const double values[PC_SPECIAL_SCALARS] = {
      0, -0.0, 1, -1, NAN, INFINITY, -INFINITY, largest, -largest, least, -least, 3 * least, 0.5};
  int64_t step = filler->step - 1;
  int place = __builtin_popcountll(filler->singled & (PC_BIT(filler->argument % 64) - 1));
  return pc_float_encode(dtype,
                         values[(step + place * (step / PC_SPECIAL_SCALARS)) % PC_SPECIAL_SCALARS]);
}

// Each reduction gets one, whichever dim it runs along; one over several dims is taken to run along
// the last ones. The steps work inwards from both ends.
static void put_exceptions(const pc_filler *filler, const pc_view *view, uint64_t bits) {
  int64_t step = filler->step - 1, index = 0;
  int64_t chosen = step % 2 ? step / 2 : filler->terms - 1 - step / 2;
  bool is_one_dim = false;
  for (int d = 0; d < view->rank; d++)
    is_one_dim |= view->shape[d] == filler->terms;
  PC_FOR_EACH_POSITION (position, view) {
    int64_t diagonal = 0;
    for (int d = 0; d < view->rank; d++)
      diagonal += position[d];
    if ((is_one_dim ? diagonal : index) % filler->terms == chosen)
      pc_store_bits(view->data, pc_dtype_size(view->dtype), index, bits);
    index++;
  }
}

static void take_step(const pc_filler *filler, const pc_view *view) {
  pc_dtype dtype = view->dtype;
  if (filler->style == PC_FILL_SPECIAL && is_singled(filler) && view->rank == 0 &&
      pc_dtype_is_float(dtype))
    pc_store_bits(view->data, pc_dtype_size(dtype), 0, special_scalar(filler, dtype));
  else if (filler->style >= PC_FILL_LOWEST && pc_view_count(view) >= filler->terms)
    put_exceptions(filler, view, end_of_range(filler, dtype, filler->style != PC_FILL_LOWEST));
}

void pc_scatter_outliers(pc_filler *filler, const pc_view *view) {
  if (filler->step) {
    take_step(filler, view);
    return;
  }
  pc_random *random = &filler->random;
  pc_dtype dtype = view->dtype;
  int64_t count = pc_view_count(view);
  if (filler->style == PC_FILL_SPECIAL && is_singled(filler) && pc_dtype_is_float(dtype) && count)
    scatter_nonfinite(filler, view, count);
  if (filler->style >= PC_FILL_LOWEST && count > 1 && is_singled(filler))
    put_somewhere(random, view, 75, end_of_range(filler, dtype, filler->style != PC_FILL_LOWEST));
  int64_t spikes = filler->style == PC_FILL_SPIKES && dtype != PC_F8E8M0FNU
                       ? pc_min(pc_ceil_div(3 * count, pc_max(filler->terms, 4)), MOST_OUTLIERS)
                       : 0;
  for (int64_t i = 0; i < spikes; i++) {
    int64_t size = pc_between(random, 3, 14);
    put_somewhere(random, view, 75, pc_scalar_from_int(dtype, i % 2 ? -size : size));
  }
}
