// pc_run() with options that the C API does not have.
#ifndef PADCHECK_INTERP_EXEC_RUN_H
#define PADCHECK_INTERP_EXEC_RUN_H

#include "interp/tensor/tensors.h"

typedef struct pc_run_options {
  // What someone says each output is: dense, defined tensors. An op that can confirm a candidate
  // more cheaply than it can make its result does so, and that output then borrows the candidate's
  // memory.
  const pc_tensor *candidates;
  // Where each output is wanted. An op that can write there does so, and that output then borrows
  // the destination's memory; the others are left to the caller to copy.
  const pc_view *destinations;
  // The first `lazy_count` outputs may be left to be made later. Such an output is undefined, and
  // has an entry here, which the caller frees whatever the status. It may borrow from the inputs
  // and the program.
  struct pc_lazy_tensor **lazy;
  int lazy_count;
  struct pc_sum_bounds *bounds; // How sums that round are to be bounded; may be null.
  // A contraction whose accumulator has fewer significant bits than this rounds after each term.
  int expected_precision;
  bool wraps_outer_bounds; // Whether a coordinate past an affine op's outer bound wraps round.
  bool marks_nans;         // Whether a NaN that arithmetic gives is an undefined element.
  const struct pc_run_observer *observer; // May be null.
  // For tests: each op runs by its plain definition, with no fusion, no update in place and no use
  // of candidates or destinations. It takes more steps, and no backend.
  bool plain;
} pc_run_options;

pc_status pc_run_with(const pc_function *function, const pc_backend *backend,
                      const pc_tensor *inputs, int input_count, const pc_run_options *options,
                      pc_tensor *outputs, pc_run_report *report, pc_diag *diag);

// Whether a view from the caller has a shape that a tensor may have, and data to go with it.
pc_status pc_check_callers_view(const pc_view *view, pc_diag *diag);

// pc_run() into a list, which is to be released whatever the status.
pc_status pc_run_into(const pc_function *function, const pc_backend *backend,
                      const pc_tensors *inputs, pc_tensors *outputs, pc_run_report *report,
                      pc_diag *diag);

#endif
