// Faults in launch plans. In a program that links this, `sim` alters each plan before it runs it.
#ifndef PADCHECK_TESTS_FAULTS_PLANTING_PLANS_H
#define PADCHECK_TESTS_FAULTS_PLANTING_PLANS_H

#include "padcheck/backend.h"

// The plain kernels, which also make `sim`'s plans, though only to meet the faults in those.
pc_status open_scout(pc_backend *scout, pc_diag *diag);

#endif
