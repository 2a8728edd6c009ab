// Every value of every 8-bit and 16-bit float type, against the formats' published limits.
#include "interp/tensor/scalar.h"
#include "tests/support/check.h"

#include <math.h>

SUITE(floats);

typedef struct format {
  pc_dtype dtype;
  int fraction_bits;
  double smallest, largest; // Of the positive finite values.
  int nans, infinities;
} format;

static const format formats[] = {
    {PC_F16, 10, 0x1p-24, 65504, 2046, 2},  {PC_BF16, 7, 0x1p-133, 0x1.FEp127, 254, 2},
    {PC_F8E5M2, 2, 0x1p-16, 57344, 6, 2},   {PC_F8E4M3, 3, 0x1p-9, 240, 14, 2},
    {PC_F8E4M3FN, 3, 0x1p-9, 448, 2, 0},    {PC_F8E5M2FNUZ, 2, 0x1p-17, 57344, 1, 0},
    {PC_F8E4M3FNUZ, 3, 0x1p-10, 240, 1, 0}, {PC_F8E4M3B11FNUZ, 3, 0x1p-13, 30, 1, 0},
    {PC_F8E3M4, 4, 0x1p-6, 15.5, 30, 2}};

#define FOR_EACH_FORMAT(type)                                                                      \
  for (const format *(type) = formats;                                                             \
       (type) < formats + PC_COUNT_OF(formats) && (test_subject = pc_dtype_name((type)->dtype));   \
       (type)++)

static uint64_t sign_of(const format *type) {
  return (uint64_t)1 << (pc_dtype_bits(type->dtype) - 1);
}

// The distance to the next value up: that of the subnormals, until the fraction runs out of bits.
static double gap_above(const format *type, double value) {
  return value == 0 ? type->smallest
                    : fmax(type->smallest, ldexp(1, ilogb(value) - type->fraction_bits));
}

Test(floats, bit_patterns_count_up_through_the_finite_values) {
  FOR_EACH_FORMAT(type) {
    uint64_t bits = 0;
    for (double value = 0; bits == 0 || value <= type->largest; bits++) {
      CHECK_THAT(pc_float_decode(type->dtype, bits) == value, "0x%" PRIx64 " is not %a", bits,
                 value);
      CHECK(bits == 0 || pc_float_decode(type->dtype, bits | sign_of(type)) == -value);
      value += gap_above(type, value);
    }
    int nans = 0, infinities = 0;
    for (uint64_t any = 0; any < 2 * sign_of(type); any++) {
      nans += isnan(pc_float_decode(type->dtype, any)) != 0;
      infinities += isinf(pc_float_decode(type->dtype, any)) != 0;
    }
    CHECK_EQUAL(nans, type->nans);
    CHECK_EQUAL(infinities, type->infinities);
  }
}

Test(floats, encoding_rounds_to_nearest_and_ties_to_even) {
  FOR_EACH_FORMAT(type) {
    for (uint64_t bits = 0; pc_float_decode(type->dtype, bits) < type->largest; bits++) {
      double value = pc_float_decode(type->dtype, bits), tie = value + gap_above(type, value) / 2;
      CHECK_EQUAL(pc_float_encode(type->dtype, nextafter(tie, 0)), bits);
      CHECK_EQUAL(pc_float_encode(type->dtype, tie), bits + (bits & 1));
      CHECK_EQUAL(pc_float_encode(type->dtype, nextafter(tie, INFINITY)), bits + 1);
      CHECK_EQUAL(pc_float_encode(type->dtype, -nextafter(tie, INFINITY)),
                  (bits + 1) | sign_of(type));
    }
  }
}

static double rounded(pc_dtype dtype, double value) {
  return pc_float_decode(dtype, pc_float_encode(dtype, value));
}

Test(floats, overflow_gives_infinity_or_else_nan) {
  FOR_EACH_FORMAT(type) {
    double tie = type->largest + gap_above(type, type->largest) / 2;
    CHECK(rounded(type->dtype, nextafter(tie, 0)) == type->largest);
    const double too_large[] = {nextafter(tie, INFINITY), -1e300, INFINITY};
    for (int i = 0; i < PC_COUNT_OF(too_large); i++) {
      double result = rounded(type->dtype, too_large[i]);
      CHECK(type->infinities ? result == too_large[i] * INFINITY : isnan(result));
    }
    CHECK(isnan(rounded(type->dtype, NAN)));
    // Where the pattern of -0 is the NaN, a tiny negative number must become +0.
    CHECK_EQUAL(pc_float_encode(type->dtype, -1e-300), type->nans == 1 ? 0 : sign_of(type));
  }
}

Test(floats, the_scale_type_holds_powers_of_two) {
  for (int bits = 0; bits < 255; bits++) {
    CHECK(pc_float_decode(PC_F8E8M0FNU, (uint64_t)bits) == ldexp(1, bits - 127));
    CHECK_EQUAL(pc_float_encode(PC_F8E8M0FNU, ldexp(1.4, bits - 127)), bits);
    CHECK_EQUAL(pc_float_encode(PC_F8E8M0FNU, ldexp(1.6, bits - 127)), bits + 1);
  }
  CHECK(isnan(pc_float_decode(PC_F8E8M0FNU, 255)));
  CHECK_EQUAL(pc_float_encode(PC_F8E8M0FNU, -1), 255);
}

Test(floats, every_value_reads_back_from_its_text) {
  for (pc_dtype dtype = PC_F16; dtype < PC_DTYPE_COUNT; dtype++) {
    test_subject = pc_dtype_name(dtype);
    for (uint64_t bits = 0; pc_dtype_size(dtype) <= 2 && bits >> pc_dtype_bits(dtype) == 0;
         bits++) {
      pc_scalar_text text = pc_scalar_format(dtype, bits);
      uint64_t read;
      CHECK(pc_scalar_parse((pc_span){text.text, strlen(text.text)}, dtype, &read));
      if (isnan(pc_float_decode(dtype, bits)))
        CHECK(isnan(pc_float_decode(dtype, read)));
      else
        CHECK_EQUAL(read, bits);
    }
  }
}
