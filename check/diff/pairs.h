// Which functions of a program to compare, and with which of its transformed copy.
#ifndef PADCHECK_CHECK_DIFF_PAIRS_H
#define PADCHECK_CHECK_DIFF_PAIRS_H

#include "interp/ir/ir.h"

typedef struct pc_pair {
  const pc_function *reference;
  const pc_function *other; // Null if the copy lacks it.
  // Private, and not called, in a module that has a public function. A pass may do anything to it.
  bool is_dead;
} pc_pair;

typedef struct pc_pairs {
  int count;
  pc_pair *items;
} pc_pairs;

// Lists the functions called `name`; or with null, all but the private ones that another calls,
// since a pass may specialize those. `copy` may be null. The list is in `program`'s arena.
pc_status pc_pair_functions(pc_program *program, const pc_program *copy, const char *name,
                            pc_pairs *pairs, pc_diag *diag);

// Whether the program has that function only as an op that the parser passes over.
bool pc_has_lowered(const pc_program *program, const char *name);
#define PC_LOWERED_REASON                                                                          \
  "the function has become one of a dialect that is not supported, such as llvm.func"

#endif
