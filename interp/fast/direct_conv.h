// Direct convolution, for contractions in which an element of one factor meets only a few of the
// other at each place in a window, as in a depthwise convolution or a Freivalds check. Gathering
// windows would cost more than the products, so a box of the large factor is converted once and its
// windows are read in place.
#ifndef PADCHECK_INTERP_FAST_DIRECT_CONV_H
#define PADCHECK_INTERP_FAST_DIRECT_CONV_H

#include "interp/fast/contraction.h"

enum { PC_DIRECT_MOST_LOOPS = 12 };

typedef struct pc_direct_loop {
  int64_t count, steps[PC_CONTRACTION_OPERANDS];
  int role;
  int64_t size;        // Of a box.
  int64_t staged_step; // In the converted box of the left factor.
  int64_t packed_step; // In the converted right factor.
} pc_direct_loop;

typedef struct pc_direct_plan {
  pc_contraction sums; // With the large factor on the left. Its loops are replaced by those below.
  pc_dtype dtype;
  int64_t lane_count;
  pc_direct_lanes lanes;
  int loop_count, lane_loop;
  pc_direct_loop loops[PC_DIRECT_MOST_LOOPS]; // By falling step in the left factor.
  int first_near; // The loops from here on cover a stretch of it that is converted as one run.
  int64_t staged_count, packed_count;
} pc_direct_plan;

// False if gathering panels is quicker, or the sums are of a kind that the kernel does not make.
bool pc_plan_direct_conv(const pc_contraction *sums, pc_direct_plan *plan);
pc_status pc_run_direct_conv(const pc_direct_plan *plan, pc_diag *diag);

#endif
