// The Freivalds check of a candidate output. The loops that move only one factor, such as a
// convolution's output channels, are projected away with random integer weights, in that factor and
// in the candidate. What is left of the candidate must equal a far smaller sum of products, which
// doubles hold exactly. docs/semantics.md gives the chance of a miss.
#ifndef PADCHECK_INTERP_FAST_FREIVALDS_H
#define PADCHECK_INTERP_FAST_FREIVALDS_H

#include "interp/fast/contraction.h"

// An operand of one of the smaller sums.
typedef struct pc_freivalds_array {
  void *data;
  pc_dtype dtype;
  int64_t steps[PC_MAX_MAP_SIZE], round_step; // In the loops of the whole sum, and between rounds.
  pc_pending_pad *pad;
} pc_freivalds_array;

typedef struct pc_freivalds {
  const pc_contraction *sums;
  int factor; // The one that is projected.
  bool is_projected[PC_MAX_MAP_SIZE];
  int weight_bits;
  int64_t rounds;
  // For each round: a weight for each projected point; and for each position that is left, the
  // total over those points of weight * (candidate - sum).
  pc_freivalds_array weights, residues;
  pc_tensor weight_memory, residue_memory;
} pc_freivalds;

// Takes the factor with fewer points of its own. Gives their number, or 0 if it saves too little.
int64_t pc_choose_projected_factor(pc_freivalds *check);
// The largest weights with which no partial sum passes 2^52 quanta, if it has `quanta` without
// them. False if they are too small.
bool pc_choose_freivalds_weights(pc_freivalds *check, double quanta);
// The caller releases the two tensors, also after a failure.
pc_status pc_find_residues(pc_freivalds *check, pc_diag *diag);

#endif
