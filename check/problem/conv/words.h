// Splitting a pasted command line into words, much as a shell would. Nothing is expanded.
#ifndef PADCHECK_CHECK_PROBLEM_CONV_WORDS_H
#define PADCHECK_CHECK_PROBLEM_CONV_WORDS_H

#include "interp/base/names.h"

enum { PC_MAX_WORDS = 512, PC_MAX_LINE_BYTES = 16384 };

typedef struct pc_words {
  int count;
  char *items[PC_MAX_WORDS];
  char storage[PC_MAX_LINE_BYTES + 1];
} pc_words;

pc_status pc_split_words(pc_span text, pc_words *words, pc_diag *diag);

#endif
