// Direct convolution, for contractions in which an element of one factor meets only a few of the
// other at each place in a window, as in a depthwise convolution or a Freivalds check. Gathering
// windows would cost more than the products, so a box of the large factor is converted once and its
// windows are read in place.
#ifndef PADCHECK_INTERP_FAST_DIRECT_CONV_H
#define PADCHECK_INTERP_FAST_DIRECT_CONV_H

#include "interp/fast/contraction.h"

enum { PC_DIRECT_VECTOR_BYTES = 32, PC_DIRECT_MOST_LOOPS = 12 };
// The kernel makes the sums of this many rows and columns at once.
enum { PC_DIRECT_ROWS = 4, PC_DIRECT_COLUMNS = 2 };

typedef enum pc_direct_lanes {
  PC_LANES_SHARE,     // Each lane is a sum, and all take one element of the right factor.
  PC_LANES_ALTERNATE, // Likewise, with every other element of the left factor.
  PC_LANES_PAIR,      // Each lane is a sum, with its own element of both factors.
  PC_LANES_ADD_UP,    // The lanes are terms of one sum.
} pc_direct_lanes;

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

// Offsets in elements. A product's are the total of one entry for each role.
typedef struct pc_direct_entry {
  int32_t left, right, tile;
  int32_t lane; // The position on the lane loop.
} pc_direct_entry;

// The rows are filled up to a multiple of PC_DIRECT_ROWS with entries whose `lane` is `lane_end`.
typedef struct pc_direct_box {
  void *left; // Is followed by two vectors of finite elements.
  const void *right;
  void *tile; // Has room for a vector past its end.
  pc_direct_entry *entries[PC_ROLES];
  int counts[PC_ROLES];
  int32_t lane_end;
} pc_direct_box;

// Adds the box's products to its tile.
void pc_add_direct_box(const pc_direct_plan *plan, const pc_direct_box *box);

#endif
