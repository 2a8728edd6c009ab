// Small programs and sets for the tests of golden make and golden check.
#ifndef PADCHECK_TESTS_GOLDEN_SETS_H
#define PADCHECK_TESTS_GOLDEN_SETS_H

#include "tests/support/shell.h"

#define COMMITTED_SET SOURCE_FOLDER "/golden/set"

// A function that pads a tensor<3xTYPE> with a 7 on the low side.
const char *pad_function(const char *name, const char *type);
// Makes "set" with the cases a, b and c, each such a function. Also writes "subject", a command
// that first runs the shell text $BEFORE, then the case on the interpreter, then $AFTER.
void make_small_set(void);

// The object lives until the test ends.
json_t *manifest_of(const char *set);
// "a b c"
const char *case_names(const char *set);
json_t *case_at(const json_t *manifest, size_t index);
// Brings the manifest's entry for a file up to date, as if the set had been made so.
void reseal(const char *set, size_t index, const char *file);

#endif
