// Checks claimed sums without computing them. The loops that move only one factor, such as a
// convolution's output channels, are folded away with random integer weights, in that factor and in
// the claim. What is left of the claim must equal a far smaller sum of products, which doubles hold
// exactly. docs/semantics.md gives the chance of a miss.
#ifndef PADCHECK_OPS_SUMS_FOLD_H
#define PADCHECK_OPS_SUMS_FOLD_H

#include "interp/ops/sums.h"

// An operand of one of the smaller sums.
typedef struct pc_fold_array {
  void *data;
  pc_dtype dtype;
  int64_t steps[PC_MAX_MAP_SIZE], fold_step; // In the loops of the whole sum, and between folds.
} pc_fold_array;

typedef struct pc_folding {
  const pc_sums *sums;
  int factor; // The one that is folded.
  bool is_folded[PC_MAX_MAP_SIZE];
  int weight_bits;
  int64_t folds;
  // For each fold: a weight for each folded point; and for each position that is left, the total
  // over those points of weight * (claim - sum).
  pc_fold_array weights, residues;
  pc_tensor weight_memory, residue_memory;
} pc_folding;

// Takes the factor with fewer points of its own. Gives their number, or 0 if it saves too little.
int64_t pc_choose_folded_factor(pc_folding *fold);
// The largest weights with which no partial sum passes 2^52 grains, if it has `grains` without
// them. False if they are too small.
bool pc_choose_fold_weights(pc_folding *fold, double grains);
// The caller releases the two tensors, also after a failure.
pc_status pc_find_residues(pc_folding *fold, pc_diag *diag);

#endif
