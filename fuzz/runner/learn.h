// Learning a space from a kernel that only declines. It is asked about many small problems, and
// what it declines for one parameter's sake becomes a constraint.
#ifndef PADCHECK_FUZZ_RUNNER_LEARN_H
#define PADCHECK_FUZZ_RUNNER_LEARN_H

#include "check/compare/subject.h"
#include "fuzz/families/generate.h"

// What the threads of a run share. Null if there is no memory.
typedef struct pc_learning pc_learning;
pc_learning *pc_new_learning(void);
// Takes null.
void pc_free_learning(pc_learning *learning);

typedef struct pc_learned {
  pc_recipe recipe; // It has only problems, and no space if the kernel took none.
  char *text;       // The constraints that were found, or null.
} pc_learned;

// The first call learns, on its own subject, and the others wait for it. The answer depends only on
// the kernel, the recipe and the seed, and lives as long as `recipe->learning`.
pc_status pc_learn_space(const pc_subject *subject, const pc_recipe *recipe, uint64_t seed,
                         const pc_learned **learned, pc_diag *diag);

#endif
