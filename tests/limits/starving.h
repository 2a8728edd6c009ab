// Failing the calling thread's allocations on purpose: malloc and its kin, and mmap, whoever calls
// them.
#ifndef PADCHECK_TESTS_LIMITS_STARVING_H
#define PADCHECK_TESTS_LIMITS_STARVING_H

#include <stdbool.h>
#include <stdint.h>

// Fails allocation `number`, counted from 1, and with `is_lasting` all later ones too.
void begin_starving(int64_t number, bool is_lasting);
// Whether one was failed.
bool end_starving(void);

// Has the same value before and after code that leaks no block and no mapping.
int64_t memory_held(void);

#endif
