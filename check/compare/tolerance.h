// What else than the reference's bits an element may be, because sums round or NaNs are computed.
#ifndef PADCHECK_CHECK_COMPARE_TOLERANCE_H
#define PADCHECK_CHECK_COMPARE_TOLERANCE_H

#include "check/compare/judge.h"
#include "check/compare/monotonicity.h"
#include "interp/exec/rounding_bound.h"

typedef struct pc_tolerance {
  pc_sum_bounds bounds; // As the runs have left it.
  bool is_ready;
  pc_monotonicity *sums;                // By output: how sums that round reach it.
  pc_tensors runs[PC_MARK_INEXACT + 1]; // By mode; empty if it was not needed, or did not end.
  pc_tensors marked_nans;               // The same for a run with `marks_nans`.
} pc_tolerance;

// Reruns the reference, which has a tolerance, as often as pc_allowed_for() needs; the first time
// only.
pc_status pc_prepare_tolerance(const pc_reference *reference, pc_diag *diag);
void pc_tolerance_free(pc_tolerance *tolerance);

#endif
