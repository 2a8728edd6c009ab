// Attributes that bear on a case's result. A class says only that an op has one: a dilation of a
// one-tap window is a class, but a kernel that ignores it still passes.
#ifndef PADCHECK_GOLDEN_EFFECTS_H
#define PADCHECK_GOLDEN_EFFECTS_H

#include "fuzz/families/generate.h"

// A bit for each effect of each kind of op; and apart from those, for each that needs a huge index.
typedef struct pc_effects {
  uint64_t ordinary, huge;
} pc_effects;

pc_status pc_effects_of(const pc_case *generated, pc_effects *effects, pc_diag *diag);

#endif
