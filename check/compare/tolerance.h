// What else than the reference's bits an element may be, because results round in more than one
// way or NaNs are computed. It is found by running the reference again, and only when it is needed.
#ifndef PADCHECK_CHECK_COMPARE_TOLERANCE_H
#define PADCHECK_CHECK_COMPARE_TOLERANCE_H

#include "check/compare/judge.h"
#include "check/compare/monotonicity.h"
#include "interp/exec/rounding/bound.h"

// Each of these takes some runs.
typedef enum pc_tolerance_part {
  PC_SURVEY = 1 << 0, // Which ops have results that are not fixed.
  PC_LIKELY_RANGES = 1 << 1,
  PC_WORST_RANGES = 1 << 2, // And which NaNs may be any.
  PC_FREE_ZEROS = 1 << 3,
} pc_tolerance_part;

typedef struct pc_tolerance {
  pc_sum_bounds bounds; // As the runs have left it.
  unsigned ready;       // Of pc_tolerance_part.
  bool computes_nans;
  bool is_strict;                  // Whether all that is past the likely range is a mismatch.
  pc_monotonicity *trends;         // By output: how results that are not fixed reach it.
  double *scales;                  // With the likely ranges: each output's root mean square.
  pc_tensors runs[PC_BOUND_MODES]; // By mode; empty if it was not needed, or did not end.
  pc_tensors marked_nans;          // The same for a run with `marks_nans`.
} pc_tolerance;

// Forgets all that was found, and takes these pc_math bits.
void pc_reset_tolerance(pc_tolerance *tolerance, unsigned math);
// Reruns the reference for a part that is not ready. Threads must not share it meanwhile.
pc_status pc_prepare_tolerance(const pc_reference *reference, pc_tolerance_part part,
                               pc_diag *diag);

// These three are about a defined element, and know only the parts that are ready.
pc_allowed pc_worst_range(const pc_reference *reference, int output, int64_t index);
// PC_IN_RANGE, or else PC_SAME_BITS.
pc_allowed pc_likely_range(const pc_reference *reference, int output, int64_t index);
bool pc_sign_is_free(const pc_reference *reference, int output, int64_t index);

// An element of any type as a number.
static inline double pc_number_of(pc_dtype dtype, uint64_t bits) {
  return pc_dtype_is_float(dtype) ? pc_float_decode(dtype, bits)
                                  : (double)pc_sign_extend(dtype, bits);
}

#endif
