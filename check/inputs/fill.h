// Data for inputs that padcheck chooses. docs/rounding.md says what each style can show.
#ifndef PADCHECK_CHECK_INPUTS_FILL_H
#define PADCHECK_CHECK_INPUTS_FILL_H

#include "check/support/random.h"
#include "interp/tensor/tensor.h"

// The usual pad value of generated programs.
#define PC_PAD_NUMBER (-77)

typedef enum pc_fill_style {
  // In these three nothing is zero, except in an i1, or equals PC_PAD_NUMBER or the poison pattern.
  PC_FILL_COUNTING,    // Ascending and as distinct as the type allows: easy to read in a report.
  PC_FILL_FINITE_BITS, // Every bit matters.
  PC_FILL_ANY_BITS,    // NaNs with payloads too.

  PC_FILL_SMALL, // Integers from -magnitude to magnitude, so that sums are exact.
  PC_FILL_NEGATIVE,
  PC_FILL_POSITIVE,

  // These treat the `singled` arguments in one way, and the others so that products stay exact.
  PC_FILL_PRECISE,   // Every mantissa bit is used; the others are 1, -1 or mostly 0.
  PC_FILL_SUBNORMAL, // The others are huge, or 0.
  PC_FILL_SPECIAL,   // A few infinities and NaNs among small integers; all have zeros and -0.

  PC_FILL_EXTREMES,  // The ends of the type's range, and of each narrower type's.
  PC_FILL_CONSTANTS, // At and beside the `constants`, and ties in rounding to the `narrowed` types.
  PC_FILL_SPIKES,    // Small integers, and a few that are larger, so that those win a maximum.
  PC_FILL_RISING,    // Along every dim, with each value twice: a maximum is last, and often a tie.
  PC_FILL_FALLING,
  PC_FILL_LOWEST, // The same everywhere, but for one element if it is singled. An i1 is false.
  PC_FILL_HIGHEST,
} pc_fill_style;

enum { PC_MOST_CONSTANTS = 12 };
// A prime. The square of it in steps gives any two of that many scalars every pair of values.
enum { PC_SPECIAL_SCALARS = 13 };

typedef struct pc_filler {
  pc_fill_style style;
  int magnitude;
  bool keeps_to_largest; // Small integers lie in the top quarter of the magnitude.
  int64_t counted;       // Counting goes on from one tensor to the next.
  pc_random random;
  int argument;     // Which one is filled next.
  uint64_t singled; // A bit for each argument, modulo 64.
  // If not 0, the place in a series, from 1. It then fixes what would be random: the value of a
  // singled scalar in PC_FILL_SPECIAL, or which elements are the exceptions in the last two styles.
  int64_t step;
  // These three are set by pc_fit_filler(), and may be 0.
  int64_t terms;    // How many elements meet in one result.
  int precision;    // Of the narrowest accumulator.
  int64_t sparsity; // Of small integers, one in so many is not 0.
  int constant_count;
  struct pc_constant {
    pc_dtype dtype;
    uint64_t bits;
  } constants[PC_MOST_CONSTANTS];
  unsigned narrowed; // A bit for each pc_dtype.
} pc_filler;

// Fills a dense view, and goes on to the next argument.
void pc_fill(pc_filler *filler, const pc_view *view);
// "all negative"
const char *pc_fill_style_name(pc_fill_style style);
// Makes small integers so small, and then so sparse, that a sum of `terms` products of `factors`
// of them is exact in an accumulator of this precision.
void pc_fit_filler(pc_filler *filler, int64_t terms, int factors, int precision);
// For sums of i8 products, makes a style that is meant for floats one that tests integers: the ends
// of the range, or products so large that a long sum has more bits than an f32. No sum overflows.
void pc_fit_filler_to_i8(pc_filler *filler, int64_t terms, bool starts_from_zero);
// Makes small integers smaller, for a sum that still rounds. False if it cannot, or if the style is
// one that may round.
bool pc_soften_filler(pc_filler *filler);

// PC_PAD_NUMBER, or what stands for it in a type that cannot hold it.
uint64_t pc_pad_bits(pc_dtype dtype);

#endif
