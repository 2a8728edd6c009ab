// What else than the reference's bits an element may be, because sums round or NaNs are computed.
#ifndef PADCHECK_FUZZ_LEEWAY_H
#define PADCHECK_FUZZ_LEEWAY_H

#include "fuzz/judge.h"
#include "fuzz/reach.h"
#include "interp/ops/sums_bound.h"

typedef struct pc_leeway {
  pc_sum_bounds bounds; // As the runs have left it.
  bool is_ready;
  pc_reach *sums;                       // By output: how sums that round reach it.
  pc_tensors runs[PC_MARK_INEXACT + 1]; // By mode; empty if it was not needed, or did not end.
  pc_tensors marked_nans;               // The same for a run with `marks_nans`.
} pc_leeway;

// Reruns the reference, which has a leeway, as often as pc_allowed_for() needs; the first time
// only.
pc_status pc_prepare_leeway(const pc_reference *reference, pc_diag *diag);
void pc_leeway_free(pc_leeway *leeway);

#endif
