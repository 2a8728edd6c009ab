// Holding an op's result in the caller's memory to the result that it makes for itself.
#ifndef PADCHECK_TESTS_INTERP_CALLERS_MEMORY_H
#define PADCHECK_TESTS_INTERP_CALLERS_MEMORY_H

#include "tests/support/programs.h"

// For a program that returns one im2col or pad. A destination must get the same elements, a right
// candidate must be borrowed, and none with one wrong bit may be. That is tried at every element of
// a small result, and at some of a large one. Returns how many wrong candidates were tried.
int check_callers_memory(pc_random *random, const char *text, const pc_tensors *inputs);
// By those checks so far, with the instruction set that moved the fewest.
int64_t fewest_tiles_moved(void);

#endif
