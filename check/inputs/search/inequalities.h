// Systems of linear inequalities over the integers.
#ifndef PADCHECK_CHECK_INPUTS_SEARCH_INEQUALITIES_H
#define PADCHECK_CHECK_INPUTS_SEARCH_INEQUALITIES_H

#include "check/inputs/model/term.h"

enum { PC_MOST_UNKNOWNS = 48, PC_MOST_INEQUALITIES = 384 };

// constant + the sum of factors[i] * unknown i >= 0
typedef struct pc_inequality {
  pc_wide constant;
  int64_t factors[PC_MOST_UNKNOWNS];
} pc_inequality;

// True only if no integers satisfy all of them. `scratch` has room for twice the most inequalities.
bool pc_is_contradiction(const pc_inequality *system, int count, int unknown_count,
                         pc_inequality *scratch);

#endif
