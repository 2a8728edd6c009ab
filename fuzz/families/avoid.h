// Keeping cases off the features that --avoid names. A feature is a need or a listed class.
#ifndef PADCHECK_FUZZ_FAMILIES_AVOID_H
#define PADCHECK_FUZZ_FAMILIES_AVOID_H

#include "fuzz/families/generate.h"

// Adds the feature of this name. The error for an unknown one lists the needs.
pc_status pc_add_avoided(const char *name, pc_classes *avoided, pc_diag *diag);
// Finds out by running the case on the interpreter. `avoided` may be null.
pc_status pc_has_avoided(const pc_case *made, const pc_classes *avoided, bool *has_one,
                         pc_diag *diag);

#endif
