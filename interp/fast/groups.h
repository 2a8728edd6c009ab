// Small groups whose channels lie side by side, as in NHWC, fill only part of a vector. A few of
// them make one larger group, whose filter is block-diagonal.
#ifndef PADCHECK_INTERP_FAST_GROUPS_H
#define PADCHECK_INTERP_FAST_GROUPS_H

#include "interp/fast/contraction.h"

// If that is quicker, creates the `filter`, and gives the same sums with it in `merged`.
pc_status pc_merge_groups(const pc_contraction *sums, pc_contraction *merged, pc_tensor *filter,
                          pc_diag *diag);

#endif
