// Thin sums: those in which an element of one factor meets only a few of the other at each place in
// a window, as in a depthwise or a folded convolution. Gathering windows would cost more than the
// products, so a box of the large factor is converted once and its windows are read in place.
#ifndef PADCHECK_OPS_THIN_H
#define PADCHECK_OPS_THIN_H

#include "interp/ops/sums.h"

enum { PC_THIN_VECTOR_BYTES = 32, PC_THIN_MOST_LOOPS = 12 };
// The kernel makes the sums of this many rows and columns at once.
enum { PC_THIN_ROWS = 4, PC_THIN_COLUMNS = 2 };

typedef enum pc_thin_lanes {
  PC_LANES_SHARE,     // Each lane is a sum, and all take one element of the right factor.
  PC_LANES_ALTERNATE, // Likewise, with every other element of the left factor.
  PC_LANES_PAIR,      // Each lane is a sum, with its own element of both factors.
  PC_LANES_ADD_UP,    // The lanes are terms of one sum.
} pc_thin_lanes;

typedef struct pc_thin_loop {
  int64_t count, steps[PC_SUM_OPERANDS];
  int role;
  int64_t size;        // Of a box.
  int64_t staged_step; // In the converted box of the left factor.
  int64_t packed_step; // In the converted right factor.
} pc_thin_loop;

typedef struct pc_thin_plan {
  pc_sums sums; // With the large factor on the left. Its loops are replaced by those below.
  pc_dtype dtype;
  int64_t lane_count;
  pc_thin_lanes lanes;
  int loop_count, lane_loop;
  pc_thin_loop loops[PC_THIN_MOST_LOOPS]; // By falling step in the left factor.
  int first_near; // The loops from here on cover a stretch of it that is converted as one run.
  int64_t staged_count, packed_count;
} pc_thin_plan;

// False if the sums are not thin, or are of a kind that the kernel does not make.
bool pc_plan_thin_sums(const pc_sums *sums, pc_thin_plan *plan);
pc_status pc_make_thin_sums(const pc_thin_plan *plan, pc_diag *diag);

// Offsets in elements. A product's are the total of one entry for each role.
typedef struct pc_thin_entry {
  int32_t left, right, tile;
  int32_t lane; // The position on the lane loop.
} pc_thin_entry;

// The rows are filled up to a multiple of PC_THIN_ROWS with entries whose `lane` is `lane_end`.
typedef struct pc_thin_box {
  void *left; // Is followed by two vectors of finite elements.
  const void *right;
  void *tile; // Has room for a vector past its end.
  pc_thin_entry *entries[PC_ROLES];
  int counts[PC_ROLES];
  int32_t lane_end;
} pc_thin_box;

// Adds the box's products to its tile.
void pc_add_thin_box(const pc_thin_plan *plan, const pc_thin_box *box);

#endif
