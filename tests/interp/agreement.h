// Holding the fast paths to the plain definitions, on whole programs.
#ifndef PADCHECK_TESTS_INTERP_AGREEMENT_H
#define PADCHECK_TESTS_INTERP_AGREEMENT_H

#include "tests/support/programs.h"

// A fast run, an observed run, and a fast run that is given the right outputs as candidates must
// each end as the plain run does, with the same bits.
void check_plain_run_agrees(const pc_function *function, const pc_tensors *inputs);

#endif
