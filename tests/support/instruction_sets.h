// Trying each copy of the kernels.
#ifndef PADCHECK_TESTS_SUPPORT_INSTRUCTION_SETS_H
#define PADCHECK_TESTS_SUPPORT_INSTRUCTION_SETS_H

#include "interp/fast/instruction_set.h"

// Runs the statement with each instruction set that this processor has, and ends on the best.
#define FOR_EACH_INSTRUCTION_SET()                                                                 \
  for (int set_place = 0;                                                                          \
       pc_use_kernels(pc_runnable_kernels(set_place)), pc_runnable_kernels(set_place);             \
       set_place++)

#endif
