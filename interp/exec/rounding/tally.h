// Bounding the floating-point sums and products of an op that is run one term at a time.
#ifndef PADCHECK_INTERP_EXEC_ROUNDING_TALLY_H
#define PADCHECK_INTERP_EXEC_ROUNDING_TALLY_H

#include "interp/exec/rounding/bound.h"

typedef struct pc_tallies {
  pc_op_kind combiner;    // PC_OP_ADDF or PC_OP_MULF.
  pc_sum_rule rule;       // The caller sets its `flags`, `factor_count` and each factor's type.
  bool has_rounded_terms; // They are products that lost something, which a fused form would keep.
  pc_tensor memory;
} pc_tallies;

// `results` holds what each starts from. An undefined one starts from nothing.
pc_status pc_open_tallies(const pc_exec *exec, pc_tallies *tallies, const pc_tensor *results);
// Adds the product of the factors to the result with this row-major index.
void pc_tally_term(pc_tallies *tallies, int64_t index, const double *factors);
// Once `results` are computed: notes whether they are exact, and pushes them if the run wants that.
pc_status pc_bound_tallies(const pc_exec *exec, const pc_op *op, pc_tallies *tallies,
                           const pc_tensor *results);
void pc_close_tallies(pc_tallies *tallies);

#endif
