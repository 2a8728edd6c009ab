// Data for inputs that padcheck chooses. Nothing is zero, except in an i1, and only small integers
// can equal PC_PAD_NUMBER or the poison pattern.
#ifndef PADCHECK_CHECK_INPUTS_FILL_H
#define PADCHECK_CHECK_INPUTS_FILL_H

#include "check/support/random.h"
#include "interp/tensor/tensor.h"

// The usual pad value of generated programs.
#define PC_PAD_NUMBER (-77)

typedef enum pc_fill_style {
  PC_FILL_COUNTING,    // Ascending and as distinct as the type allows: easy to read in a report.
  PC_FILL_FINITE_BITS, // Every bit matters.
  PC_FILL_ANY_BITS,    // NaNs with payloads too.
  PC_FILL_SMALL,       // Integers from -magnitude to magnitude, so that sums are exact.
} pc_fill_style;

typedef struct pc_filler {
  pc_fill_style style;
  int magnitude;
  int64_t counted; // Counting goes on from one tensor to the next.
  pc_random random;
} pc_filler;

// Fills a dense view.
void pc_fill(pc_filler *filler, const pc_view *view);
// PC_PAD_NUMBER, or what stands for it in a type that cannot hold it.
uint64_t pc_pad_bits(pc_dtype dtype);

#endif
