// Choosing the kernels by the features of the processor, never by its name.
#ifndef PADCHECK_INTERP_FAST_INSTRUCTION_SET_H
#define PADCHECK_INTERP_FAST_INSTRUCTION_SET_H

#include "interp/fast/kernels/kernels.h"

// Those that this processor can run, from the best to the portable ones; then null.
const pc_kernels *pc_runnable_kernels(int place);
// The best, unless a test has chosen others.
const pc_kernels *pc_kernels_in_use(void);
// For tests, while nothing runs. Null goes back to the best.
void pc_use_kernels(const pc_kernels *kernels);

#endif
