// Random programs that are valid and free of undefined behaviour, with their inputs.
#ifndef PADCHECK_FUZZ_FAMILIES_GENERATE_H
#define PADCHECK_FUZZ_FAMILIES_GENERATE_H

#include "check/problem/space.h"
#include "fuzz/families/family.h"

// "im2col"
const char *pc_family_name(pc_family family);
// Reads "im2col,pad" as a bit for each. Null means all.
pc_status pc_parse_families(const char *list, unsigned *chosen, pc_diag *diag);

// Who is to get the programs. Each later one gets only what the one before it would.
typedef enum pc_audience {
  PC_FOR_KERNELS,  // Anything that has a meaning, in sizes that fill several blocks.
  PC_FOR_PASSES,   // Small, and without the corners on which upstream is silent.
  PC_FOR_RUNTIMES, // Arguments and results are tensors and scalars of types that .npy can hold.
} pc_audience;

struct pc_recipe {
  unsigned families; // A bit for each.
  pc_audience audience;
  int64_t elements; // About how many a result is to have; 0 for a mix that suits the audience.
  // What a backend can take. Most cases keep to it, not all.
  unsigned missing_entries;
  pc_support support;
  unsigned math;             // What the subject may do, as pc_math bits.
  bool favours_matrix_units; // Most contractions are static, wide and deep, and start from zero.
  bool keeps_sums_exact;     // No sum rounds or is a NaN, so that right results have the same bits.
  pc_classes avoided;        // No case has any of these: see avoid.h.

  const char *space_text; // As --space takes it, or null.
  // The rest is set by pc_fit_recipe().
  pc_space *space;           // Its problems; or null.
  unsigned problem_families; // Those that have no cases but problems.
  bool takes_only_sizes;     // A problem only gives its sizes to a case of its family's own kind.
  int64_t most_work;         // Of a problem; or 0 for the usual limit.
  struct pc_learning *learning; // See fuzz/runner/learn.h; may be null.
};

// Gives the recipe its space, and narrows it to what the backend supports, unless that is null. An
// error if nothing is left. Whatever the status, free the space afterwards.
pc_status pc_fit_recipe(pc_recipe *recipe, const pc_backend *backend, pc_diag *diag);

typedef struct pc_case {
  pc_family family;
  pc_program *program;
  pc_function *function;
  pc_tensors inputs;
  uint64_t placement;       // See fuzz/runner/placement.h.
  const pc_case_spec *spec; // Only its steps in use are there: see pc_spec_copy().
} pc_case;

// For all of these, release the case afterwards, whatever the status.
pc_status pc_generate(pc_random *random, const pc_recipe *recipe, pc_case *generated,
                      pc_diag *diag);
// The same, but the problem is given. The case borrows nothing.
pc_status pc_case_of_problem(pc_random *random, const pc_recipe *recipe, const pc_problem *problem,
                             const pc_clause *clause, pc_case *made, pc_diag *diag);
// The spec's shapes are inferred. The case borrows what the spec does.
pc_status pc_case_from_spec(const pc_case_spec *spec, pc_case *made, pc_diag *diag);
void pc_case_release(pc_case *generated);

#endif
